#include <math.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

enum form {
    PLAIN,
    LOGARITHM,
};

/* Over `size` elements that are `stride` apart. x may be y. */
static void
softmax_line(const double *x, double *y, size_t size, size_t stride, double beta, enum form form)
{
    double largest = -INFINITY;
    double sum = 0;

    for (size_t i = 0; i < size * stride; i += stride)
        largest = fmax(largest, beta * x[i]);
    for (size_t i = 0; i < size * stride; i += stride) {
        double exponent = beta * x[i] - largest;
        double power = exp(exponent);

        y[i] = form == LOGARITHM ? exponent : power;
        sum += power;
    }

    double log_sum = log(sum);
    for (size_t i = 0; i < size * stride; i += stride)
        y[i] = form == LOGARITHM ? y[i] - log_sum : y[i] / sum;
}

static bool
softmax(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    double beta = ql_number(call, "beta", 1);
    uint32_t axis;

    if (!ql_axis(call, "axis", (int64_t)x->rank - 1, x->rank, &axis) ||
        !ql_expect_count(call, y, x->count))
        return false;

    struct ql_split split = ql_split_at(x, axis);
    for (size_t outer = 0; outer < split.outer; outer++) {
        for (size_t inner = 0; inner < split.inner; inner++) {
            size_t first = outer * split.size * split.inner + inner;

            softmax_line(x->values + first, y->values + first, split.size, split.inner, beta,
                         call->variant);
        }
    }
    return true;
}

const struct ql_kernel ql_softmax_kernels[] = {
    {"Softmax", softmax, .inputs = 1, .variant = PLAIN},
    {"LogSoftmax", softmax, .inputs = 1, .variant = LOGARITHM},
    {0},
};
