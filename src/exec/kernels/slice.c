#include <inttypes.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

enum {
    MOST_ROWS = 32, /* one for each bit of a mask */
};

struct range {
    int64_t begin;
    int64_t step;
    int64_t length;
};

static bool
mask_has(const struct ql_call *call, const char *name, size_t row)
{
    return (uint64_t)ql_integer(call, name, 0) >> row & 1;
}

/* `given` is the row's begin, end and step. An end of -1 lies before index 0. */
static struct range
resolve_range(const struct ql_call *call, size_t row, const int64_t *given, int64_t size)
{
    int64_t begin = given[0], end = given[1], step = given[2];

    if (mask_has(call, "shrink_axes", row))
        return (struct range){begin, 1, 1};
    if (mask_has(call, "begin_mask", row))
        begin = step > 0 ? 0 : size - 1;
    if (mask_has(call, "end_mask", row))
        end = step > 0 ? size : -1;

    int64_t length = step ? (end - begin + step + (step > 0 ? -1 : 1)) / step : 1;
    return (struct range){begin, step, length > 1 ? length : 1};
}

static bool
expect_inside(struct ql_call *call, struct range range, uint32_t axis, int64_t size)
{
    int64_t last = range.begin + (range.length - 1) * range.step;

    return (range.begin >= 0 && range.begin < size && last >= 0 && last < size) ||
           ql_refuse(call, "indices %" PRId64 " to %" PRId64 " leave axis %u, of size %" PRId64,
                     range.begin, last, axis, size);
}

static bool
strided_slice(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    size_t rows = ql_param_elements(call, "ranges") / 3;
    int64_t ranges[MOST_ROWS * 3];
    uint32_t lengths[QL_MAX_RANK];
    struct ql_walk walk = {.dims = lengths};
    size_t count = 1;

    if (rows > MOST_ROWS)
        return ql_refuse(call, "ranges has more than %d rows", MOST_ROWS);
    if (!ql_sizes(call, "ranges", rows * 3, 0, INT32_MIN, ranges))
        return false;
    for (size_t row = 0; row < rows; row++) {
        if (mask_has(call, "new_axes_mask", row))
            continue;
        if (!ql_expect_rank(call, x, walk.rank + 1, QL_MAX_RANK))
            return false;

        uint32_t axis = walk.rank++;
        struct range range = resolve_range(call, row, ranges + row * 3, x->dims[axis]);
        ptrdiff_t stride = (ptrdiff_t)ql_span(x, axis + 1, x->rank);
        if (!expect_inside(call, range, axis, x->dims[axis]))
            return false;
        lengths[axis] = (uint32_t)range.length;
        walk.at[0] += range.begin * stride;
        walk.strides[0][axis] = range.length > 1 ? range.step * stride : 0;
        count *= lengths[axis];
    }
    if (!ql_expect_rank(call, x, walk.rank, walk.rank) || !ql_expect_count(call, y, count))
        return false;
    for (size_t i = 0; i < y->count; i++, ql_walk_step(&walk))
        y->values[i] = x->values[walk.at[0]];
    return true;
}

const struct ql_kernel ql_slice_kernels[] = {
    {"StridedSlice", strided_slice, .inputs = 1},
    {0},
};
