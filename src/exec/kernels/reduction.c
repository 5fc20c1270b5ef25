#include <math.h>

#include "exec/kernels/families.h"
#include "exec/kernels/groups.h"

enum reduction {
    MAXIMUM,
    MINIMUM,
    SUM,
    MEAN,
    PRODUCT,
    SUM_OF_SQUARES,
};

/* `keep_dims` changes the output's shape, but not the order of its elements. */
static bool
read_groups(struct ql_call *call, struct ql_groups *groups)
{
    const struct ql_view *x = ql_input(call, 0);
    struct ql_axes axes = {0};

    if (x->rank > 0 && !ql_read_axes(call, x->rank, &axes))
        return false;
    *groups = ql_groups_along(x, &axes);
    return ql_expect_count(call, ql_output(call, 0), groups->count);
}

static double
combine(enum reduction reduction, double so_far, double x)
{
    switch (reduction) {
    case MAXIMUM:
        return x > so_far ? x : so_far;
    case MINIMUM:
        return x < so_far ? x : so_far;
    case PRODUCT:
        return so_far * x;
    case SUM_OF_SQUARES:
        return so_far + x * x;
    default:
        return so_far + x;
    }
}

static bool
reduce(struct ql_call *call)
{
    static const double identities[SUM_OF_SQUARES + 1] = {
        [MAXIMUM] = -INFINITY, [MINIMUM] = INFINITY, [PRODUCT] = 1};
    const struct ql_view *x = ql_input(call, 0);
    double *y = ql_output(call, 0)->values;
    struct ql_groups groups;

    if (!read_groups(call, &groups))
        return false;
    for (size_t group = 0; group < groups.count; group++)
        y[group] = identities[call->variant];
    for (size_t i = 0; i < x->count; i++, ql_walk_step(&groups.walk))
        y[groups.walk.at[0]] = combine(call->variant, y[groups.walk.at[0]], x->values[i]);
    for (size_t group = 0; call->variant == MEAN && group < groups.count; group++)
        y[group] /= (double)groups.size;
    return true;
}

static bool
moments(struct ql_call *call)
{
    const double *x = ql_input(call, 0)->values;
    double *means = ql_output(call, 0)->values;
    const struct ql_view *variances = ql_output(call, 1);
    struct ql_groups groups;

    if (!variances)
        return ql_refuse(call, "out[1] is missing");
    if (!read_groups(call, &groups) || !ql_expect_count(call, variances, groups.count))
        return false;
    ql_group_means(&groups, x, means);
    ql_group_squares(&groups, x, means, variances->values);
    for (size_t group = 0; group < groups.count; group++)
        variances->values[group] /= (double)groups.size;
    return true;
}

/* The first index wins a tie. */
static bool
index_of_extreme(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    double sign = call->variant == MAXIMUM ? 1 : -1;
    uint32_t axis;

    if (!ql_axis(call, "axis", 0, x->rank, &axis))
        return false;

    struct ql_split split = ql_split_at(x, axis);
    if (split.size == 0)
        return ql_refuse(call, "axis %u is empty", axis);
    if (!ql_expect_count(call, y, split.outer * split.inner))
        return false;
    for (size_t i = 0; i < y->count; i++) {
        const double *line =
            x->values + i / split.inner * split.size * split.inner + i % split.inner;
        size_t best = 0;

        for (size_t j = 1; j < split.size; j++) {
            if (sign * line[j * split.inner] > sign * line[best * split.inner])
                best = j;
        }
        y->values[i] = (double)best;
    }
    return true;
}

const struct ql_kernel ql_reduction_kernels[] = {
    {"ReduceMax", reduce, .inputs = 1, .variant = MAXIMUM},
    {"ReduceMin", reduce, .inputs = 1, .variant = MINIMUM},
    {"ReduceSum", reduce, .inputs = 1, .variant = SUM},
    {"ReduceMean", reduce, .inputs = 1, .variant = MEAN},
    {"ReduceProd", reduce, .inputs = 1, .variant = PRODUCT},
    {"ReduceSumSquare", reduce, .inputs = 1, .variant = SUM_OF_SQUARES},
    {"Moments", moments, .inputs = 1},
    {"Argmax", index_of_extreme, .inputs = 1, .variant = MAXIMUM},
    {"Argmin", index_of_extreme, .inputs = 1, .variant = MINIMUM},
    {0},
};
