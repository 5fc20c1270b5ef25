#include <math.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

enum reduction {
    OVERWRITE,
    ADD,
    MULTIPLY,
    MAXIMUM,
    REDUCTION_COUNT,
};

enum addressing {
    BY_ELEMENT, /* an index replaces one coordinate of its own position */
    BY_TUPLE,   /* a row of indices gives the leading coordinates of a block */
};

/* The blocks of a table that indices pick: where each one starts. */
struct picks {
    size_t count;
    size_t block;
    size_t *starts;
};

static bool
pick_elements(struct ql_call *call, const struct ql_view *table, const struct ql_view *indices,
              struct picks *picks)
{
    struct ql_walk walk = ql_walk_over(indices);
    uint32_t axis;

    if (!ql_axis(call, "axis", 0, table->rank, &axis) ||
        !ql_expect_rank(call, indices, table->rank, table->rank))
        return false;
    for (uint32_t other = 0; other < table->rank; other++) {
        if (other != axis && indices->dims[other] > table->dims[other])
            return ql_refuse(call, "the indices are larger than the data on axis %u", other);
    }
    *picks = (struct picks){indices->count, 1, ql_scratch(call, indices->count, sizeof(size_t))};
    if (!picks->starts)
        return false;

    struct ql_split split = ql_split_at(table, axis);
    ql_strides(table, walk.strides[0]);
    walk.strides[0][axis] = 0;
    for (size_t i = 0, index; i < picks->count; i++, ql_walk_step(&walk)) {
        if (!ql_checked_index(call, indices->values[i], split.size, &index))
            return false;
        picks->starts[i] = (size_t)walk.at[0] + index * split.inner;
    }
    return true;
}

static bool
pick_tuples(struct ql_call *call, const struct ql_view *table, const struct ql_view *indices,
            struct picks *picks)
{
    uint32_t batch_axes;

    if (!ql_axis(call, "batch_dims", 0, indices->rank, &batch_axes))
        return false;

    uint32_t width = indices->dims[indices->rank - 1];
    if ((uint64_t)batch_axes + width > table->rank)
        return ql_refuse(call, "the indices address more axes than the data's %u", table->rank);
    if (ql_span(indices, 0, batch_axes) != ql_span(table, 0, batch_axes))
        return ql_refuse(call, "the indices and the data differ in their batch dims");
    picks->count = ql_span(indices, 0, indices->rank - 1);
    picks->block = ql_span(table, batch_axes + width, table->rank);
    picks->starts = ql_scratch(call, picks->count, sizeof(size_t));
    if (!picks->starts)
        return false;

    size_t per_batch = ql_span(indices, batch_axes, indices->rank - 1);
    for (size_t i = 0; i < picks->count; i++) {
        size_t cell = i / per_batch;

        for (size_t k = 0, index; k < width; k++) {
            size_t size = table->dims[batch_axes + k];

            if (!ql_checked_index(call, indices->values[i * width + k], size, &index))
                return false;
            cell = cell * size + index;
        }
        picks->starts[i] = cell * picks->block;
    }
    return true;
}

/* `moved` is the tensor that holds the picked blocks end to end. */
static bool
pick(struct ql_call *call, const struct ql_view *moved, struct picks *picks)
{
    const struct ql_view *table = ql_input(call, 0);
    const struct ql_view *indices = ql_input(call, 1);

    return (call->variant == BY_ELEMENT ? pick_elements : pick_tuples)(call, table, indices,
                                                                       picks) &&
           ql_expect_count(call, moved, picks->count * picks->block);
}

static bool
gather_picks(struct ql_call *call)
{
    const struct ql_view *table = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    struct picks picks = {0};

    if (!pick(call, y, &picks))
        return false;
    for (size_t i = 0; i < picks.count; i++)
        ql_read(call, table, picks.starts[i], picks.block, y->values + i * picks.block);
    return true;
}

static double
reduce(enum reduction reduction, double old, double update)
{
    switch (reduction) {
    case ADD:
        return old + update;
    case MULTIPLY:
        return old * update;
    case MAXIMUM:
        return fmax(old, update);
    default:
        return update;
    }
}

static bool
scatter_picks(struct ql_call *call)
{
    const struct ql_view *data = ql_input(call, 0);
    const struct ql_view *updates = ql_input(call, 2);
    const struct ql_view *y = ql_output(call, 0);
    struct picks picks = {0};
    int reduction;

    if (!ql_choice(call, "reduction", OVERWRITE, REDUCTION_COUNT, &reduction) ||
        !ql_expect_count(call, y, data->count) || !pick(call, updates, &picks))
        return false;
    ql_read(call, data, 0, data->count, y->values);
    for (size_t i = 0; i < picks.count; i++) {
        double *target = y->values + picks.starts[i];

        for (size_t j = 0; j < picks.block; j++)
            target[j] = reduce(reduction, target[j], updates->values[i * picks.block + j]);
    }
    return true;
}

/* Only this op takes negative indices. */
static bool
gather(struct ql_call *call)
{
    const struct ql_view *table = ql_input(call, 0);
    const struct ql_view *indices = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    uint32_t axis;

    if (!ql_axis(call, "axis", 0, table->rank, &axis))
        return false;

    struct ql_split split = ql_split_at(table, axis);
    if (!ql_expect_count(call, y, split.outer * indices->count * split.inner))
        return false;

    double *target = y->values;
    for (size_t outer = 0; outer < split.outer; outer++) {
        for (size_t i = 0, index; i < indices->count; i++, target += split.inner) {
            double given = indices->values[i];
            bool from_end = given < 0 && given >= -(double)split.size;

            if (!ql_checked_index(call, from_end ? given + (double)split.size : given, split.size,
                                  &index))
                return false;
            ql_read(call, table, (outer * split.size + index) * split.inner, split.inner, target);
        }
    }
    return true;
}

/* The one op for which an index out of range is valid: it is skipped. */
static bool
batch_permutation(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *indices = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);

    if (!ql_expect_rank(call, x, 1, QL_MAX_RANK))
        return false;

    size_t block = ql_span(x, 1, x->rank);
    if (!ql_expect_count(call, y, indices->count * block))
        return false;
    for (size_t i = 0, written = 0; i < indices->count; i++) {
        double index = indices->values[i];

        if (index >= 0 && index < x->dims[0])
            ql_read(call, x, (size_t)index * block, block, y->values + written++ * block);
    }
    return true;
}

static bool
one_hot(struct ql_call *call)
{
    const struct ql_view *indices = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    double on = ql_fill_value(call, "on_value", 1, y);
    double off = ql_fill_value(call, "off_value", 0, y);
    uint32_t axis;

    if (!ql_axis(call, "axis", indices->rank, y->rank, &axis))
        return false;

    struct ql_split split = ql_split_at(y, axis);
    if (!ql_expect_count(call, indices, split.outer * split.inner))
        return false;
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = off;
    for (size_t outer = 0; outer < split.outer; outer++) {
        for (size_t inner = 0, hot; inner < split.inner; inner++) {
            if (!ql_checked_index(call, indices->values[outer * split.inner + inner], split.size,
                                  &hot))
                return false;
            y->values[(outer * split.size + hot) * split.inner + inner] = on;
        }
    }
    return true;
}

/* Unused rows are zero, except on HTP, whose emulation sets all their bits. */
static bool
non_zero(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    struct ql_walk walk = ql_walk_over(x);
    size_t found = 0;

    if (!ql_expect_rank(call, y, 2, 2) || !QL_EXPECT_DIMS(call, y, y->dims[0], x->rank))
        return false;
    for (size_t i = 0; i < x->count; i++, ql_walk_step(&walk)) {
        if (x->values[i] == 0)
            continue;
        if (found == y->dims[0])
            return ql_refuse(call, "more than %zu elements are non-zero", found);
        for (uint32_t axis = 0; axis < x->rank; axis++)
            y->values[found * x->rank + axis] = walk.coords[axis];
        found++;
    }
    for (size_t i = found * x->rank; call->on_htp && i < y->count; i++)
        y->values[i] = ql_datatypes[y->tensor->datatype].is_signed ? -1.0 : UINT32_MAX;
    return true;
}

const struct ql_kernel ql_indexing_kernels[] = {
    {"BatchPermutation", batch_permutation, .inputs = 2, .lazy_inputs = 1},
    {"Gather", gather, .inputs = 2, .lazy_inputs = 1},
    {"GatherElements", gather_picks, .inputs = 2, .variant = BY_ELEMENT, .lazy_inputs = 1},
    {"GatherNd", gather_picks, .inputs = 2, .variant = BY_TUPLE, .lazy_inputs = 1},
    {"NonZero", non_zero, .inputs = 1},
    {"OneHot", one_hot, .inputs = 1},
    {"ScatterElements", scatter_picks, .inputs = 3, .variant = BY_ELEMENT, .lazy_inputs = 1},
    {"ScatterNd", scatter_picks, .inputs = 3, .variant = BY_TUPLE, .lazy_inputs = 1},
    {0},
};
