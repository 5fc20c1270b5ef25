#include <math.h>

#include "exec/kernels/families.h"
#include "exec/kernels/truth.h"
#include "exec/shape.h"

/* QNN's numbers for ElementWiseUnary. */
enum operation {
    ABS,
    ASIN,
    ATAN,
    CEIL,
    COS,
    EXP,
    FLOOR,
    LOG,
    NEG,
    NOT,
    RECIPROCAL,
    ROUND,
    RSQRT,
    SIGN,
    SIN,
    SQRT,
    OPERATION_COUNT,
    FROM_PARAMETER = -1,
};

static double
negate(double x)
{
    return -x;
}

static double
logical_not(double x)
{
    return x == 0;
}

static double
reciprocal(double x)
{
    return 1 / x;
}

static double
reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

static double
sign(double x)
{
    return x > 0 ? 1 : x == 0 ? 0 : -1;
}

static double (*const functions[OPERATION_COUNT])(double) = {
    [ABS] = fabs,
    [ASIN] = asin,
    [ATAN] = atan,
    [CEIL] = ceil,
    [COS] = cos,
    [EXP] = exp,
    [FLOOR] = floor,
    [LOG] = log,
    [NEG] = negate,
    [NOT] = logical_not,
    [RECIPROCAL] = reciprocal,
    [ROUND] = nearbyint,
    [RSQRT] = reciprocal_root,
    [SIGN] = sign,
    [SIN] = sin,
    [SQRT] = sqrt,
};

static bool
unary(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    int operation;

    if (!ql_choice(call, "operation", call->variant, OPERATION_COUNT, &operation) ||
        !ql_expect_count(call, y, x->count))
        return false;
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = functions[operation](x->values[i]);

    /* Unlike the binary ops, Not leaves false at real zero. */
    double truth = ql_truth_value(call, y, true);
    for (size_t i = 0; operation == NOT && i < y->count; i++)
        y->values[i] *= truth;
    return true;
}

static bool
is_nan(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);

    if (!ql_expect_count(call, y, x->count))
        return false;
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = isnan(x->values[i]) != 0;
    return true;
}

static bool
is_inf(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    bool positive = ql_flag(call, "detect_positive", true);
    bool negative = ql_flag(call, "detect_negative", true);

    if (!ql_expect_count(call, y, x->count))
        return false;
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = isinf(x->values[i]) && (x->values[i] > 0 ? positive : negative);
    return true;
}

const struct ql_kernel ql_unary_kernels[] = {
    {"ElementWiseUnary", unary, .inputs = 1, .variant = FROM_PARAMETER},
    {"ElementWiseAbs", unary, .inputs = 1, .variant = ABS},
    {"ElementWiseAsin", unary, .inputs = 1, .variant = ASIN},
    {"ElementWiseAtan", unary, .inputs = 1, .variant = ATAN},
    {"ElementWiseCeil", unary, .inputs = 1, .variant = CEIL},
    {"ElementWiseCos", unary, .inputs = 1, .variant = COS},
    {"ElementWiseExp", unary, .inputs = 1, .variant = EXP},
    {"ElementWiseFloor", unary, .inputs = 1, .variant = FLOOR},
    {"ElementWiseLog", unary, .inputs = 1, .variant = LOG},
    {"ElementWiseNeg", unary, .inputs = 1, .variant = NEG},
    {"ElementWiseNot", unary, .inputs = 1, .variant = NOT},
    {"ElementWiseRound", unary, .inputs = 1, .variant = ROUND},
    {"ElementWiseRsqrt", unary, .inputs = 1, .variant = RSQRT},
    {"ElementWiseSign", unary, .inputs = 1, .variant = SIGN},
    {"ElementWiseSin", unary, .inputs = 1, .variant = SIN},
    {"ElementWiseSquareRoot", unary, .inputs = 1, .variant = SQRT},
    {"IsInf", is_inf, .inputs = 1},
    {"IsNan", is_nan, .inputs = 1},
    {0},
};
