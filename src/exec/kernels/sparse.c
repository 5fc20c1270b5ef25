#include "exec/kernels/sparse.h"

#include "exec/kernels/families.h"
#include "exec/shape.h"

static bool
expect_sparse(struct ql_call *call, const struct ql_view *view)
{
    return view->entries || ql_refuse(call, "%s is not sparse", view->tensor->name);
}

/* `listed` has a flag for each cell. */
static void
list_once(struct ql_entries *entries, bool *listed, size_t cell)
{
    if (!listed[cell])
        entries->cells[entries->count++] = (uint32_t)cell;
    listed[cell] = true;
}

bool
ql_unite_entries(struct ql_call *call)
{
    const struct ql_view *y = ql_output(call, 0);

    if (!y->entries)
        return true;

    bool *listed = ql_scratch(call, y->count, sizeof *listed);
    if (!listed)
        return false;
    y->entries->count = 0;
    for (uint32_t index = 0; ql_input(call, index); index++) {
        const struct ql_view *x = ql_input(call, index);

        if (!expect_sparse(call, x) || !ql_expect_rank(call, x, y->rank, y->rank) ||
            !ql_expect_count(call, x, y->count))
            return false;
        if (index > 0 && x->entries->axes != y->entries->axes)
            return ql_refuse(call, "the inputs' entries address different axes");
        y->entries->axes = x->entries->axes;
        for (size_t i = 0; i < x->entries->count; i++)
            list_once(y->entries, listed, x->entries->cells[i]);
    }
    return true;
}

/* Of entries with the same indices, the last one counts. */
static bool
create_sparse(struct ql_call *call)
{
    const struct ql_view *indices = ql_input(call, 0);
    const struct ql_view *values = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);

    if (!expect_sparse(call, y) || !ql_expect_rank(call, indices, 2, 2) ||
        !ql_expect_rank(call, y, indices->dims[1], QL_MAX_RANK))
        return false;

    uint32_t count = indices->dims[0], axes = indices->dims[1];
    size_t block = ql_span(y, axes, y->rank);
    bool *listed = ql_scratch(call, ql_span(y, 0, axes), sizeof *listed);
    if (!listed || !ql_expect_count(call, values, count * block))
        return false;
    y->entries->axes = axes;
    y->entries->count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t cell = 0;

        for (size_t axis = 0, index; axis < axes; axis++) {
            if (!ql_checked_index(call, indices->values[i * axes + axis], y->dims[axis], &index))
                return false;
            cell = cell * y->dims[axis] + index;
        }
        list_once(y->entries, listed, cell);
        ql_read(call, values, i * block, block, y->values + cell * block);
    }
    return true;
}

/* The output must have a row of `width` for each entry. */
static bool
expect_room(struct ql_call *call, const struct ql_entries *entries, size_t width)
{
    const struct ql_view *y = ql_output(call, 0);

    if (!ql_expect_rank(call, y, 1, QL_MAX_RANK) || !ql_expect_count(call, y, y->dims[0] * width))
        return false;
    return entries->count <= y->dims[0] ||
           ql_refuse(call, "%u entries do not fit in %u rows", entries->count, y->dims[0]);
}

static bool
get_indices(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);

    if (!expect_sparse(call, x) || !expect_room(call, x->entries, x->entries->axes))
        return false;
    for (size_t i = 0; i < x->entries->count; i++) {
        uint32_t cell = x->entries->cells[i];

        for (uint32_t axis = x->entries->axes; axis-- > 0; cell /= x->dims[axis])
            y->values[i * x->entries->axes + axis] = cell % x->dims[axis];
    }
    return true;
}

static bool
get_values(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);

    if (!expect_sparse(call, x))
        return false;

    size_t block = ql_span(x, x->entries->axes, x->rank);
    if (!expect_room(call, x->entries, block))
        return false;
    for (size_t i = 0; i < x->entries->count; i++)
        ql_read(call, x, x->entries->cells[i] * block, block, y->values + i * block);
    return true;
}

const struct ql_kernel ql_sparse_kernels[] = {
    {"CreateSparse", create_sparse, .inputs = 2, .lazy_inputs = 2},
    {"GetSparseIndices", get_indices, .inputs = 1, .lazy_inputs = 1},
    {"GetSparseValues", get_values, .inputs = 1, .lazy_inputs = 1},
    {0},
};
