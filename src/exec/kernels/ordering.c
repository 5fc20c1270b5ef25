#include <math.h>
#include <stdlib.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

struct ranked {
    double key;
    size_t index;
};

/* Falling keys with NaN last, and among equals the higher index first. */
static int
compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;

    if (!isnan(a->key) != !isnan(b->key))
        return isnan(a->key) ? 1 : -1;
    if (islessgreater(a->key, b->key))
        return a->key > b->key ? -1 : 1;
    return (a->index < b->index) - (a->index > b->index);
}

static bool
top_k(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *values = ql_output(call, 0);
    const struct ql_view *indices = ql_output(call, 1);
    double sign = ql_flag(call, "largest", true) ? 1 : -1;
    size_t k = ql_limit(call, "k");

    if (!ql_expect_rank(call, x, 1, QL_MAX_RANK))
        return false;

    struct ql_split split = ql_split_at(x, x->rank - 1);
    if (k > split.size)
        return ql_refuse(call, "k is more than the last axis's size %zu", split.size);
    if (!ql_expect_count(call, values, split.outer * k) ||
        (indices && !ql_expect_count(call, indices, values->count)))
        return false;

    struct ranked *ranking = ql_scratch(call, split.size, sizeof *ranking);
    if (!ranking)
        return false;
    for (size_t row = 0; row < split.outer; row++) {
        const double *line = x->values + row * split.size;

        for (size_t i = 0; i < split.size; i++)
            ranking[i] = (struct ranked){sign * line[i], i};
        qsort(ranking, split.size, sizeof *ranking, compare_ranked);
        for (size_t i = 0; i < k; i++) {
            values->values[row * k + i] = line[ranking[i].index];
            if (indices)
                indices->values[row * k + i] = (double)ranking[i].index;
        }
    }
    return true;
}

static bool
cumulative_sum(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    bool exclusive = ql_flag(call, "exclusive", false);
    bool reverse = ql_flag(call, "reverse", false);
    uint32_t axis;

    if (!ql_axis(call, "axis", 0, x->rank, &axis) || !ql_expect_count(call, y, x->count))
        return false;

    struct ql_split split = ql_split_at(x, axis);
    for (size_t outer = 0; outer < split.outer; outer++) {
        for (size_t inner = 0; inner < split.inner; inner++) {
            double sum = 0;

            for (size_t step = 0; step < split.size; step++) {
                size_t position = reverse ? split.size - 1 - step : step;
                size_t i = (outer * split.size + position) * split.inner + inner;

                y->values[i] = exclusive ? sum : sum + x->values[i];
                sum += x->values[i];
            }
        }
    }
    return true;
}

const struct ql_kernel ql_ordering_kernels[] = {
    {"CumulativeSum", cumulative_sum, .inputs = 1},
    {"TopK", top_k, .inputs = 1},
    {0},
};
