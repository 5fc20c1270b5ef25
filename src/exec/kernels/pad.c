#include "exec/kernels/families.h"
#include "exec/shape.h"

/* QNN's numbers for Pad, then what Tile does. */
enum scheme {
    CONSTANT,
    MIRROR_SYMMETRIC,
    MIRROR_REFLECT,
    EDGE,
    SCHEME_COUNT,
    REPEAT,
};

struct padding {
    const struct ql_view *x;
    const struct ql_view *y;
    int scheme;
    double constant;
    int64_t amounts[QL_MAX_RANK * 2]; /* before and after each axis */
};

/* The index that a position outside 0..size-1 copies, or -1 for the constant. */
static int64_t
source_beyond_edge(enum scheme scheme, int64_t position, int64_t size)
{
    if (scheme == CONSTANT || size == 0)
        return -1;
    if (scheme == EDGE || size == 1)
        return position < 0 ? 0 : size - 1;
    if (scheme == REPEAT)
        return position % size;

    int64_t edge_repeats = scheme == MIRROR_SYMMETRIC;
    int64_t period = 2 * (size - 1 + edge_repeats);
    int64_t phase = (position % period + period) % period;
    return phase < size ? phase : period - edge_repeats - phase;
}

/* Fills the block at `y`, which spans the axes from `axis` on, from the one at `x`. */
static void
pad_block(const struct padding *padding, uint32_t axis, const double *x, double *y)
{
    struct ql_split from = ql_split_at(padding->x, axis);
    struct ql_split to = ql_split_at(padding->y, axis);

    for (size_t i = 0; i < to.size; i++, y += to.inner) {
        int64_t source = (int64_t)i - padding->amounts[(size_t)axis * 2];

        if (source < 0 || source >= (int64_t)from.size)
            source = source_beyond_edge(padding->scheme, source, (int64_t)from.size);
        if (source < 0) {
            for (size_t inner = 0; inner < to.inner; inner++)
                y[inner] = padding->constant;
        } else if (axis + 1 == padding->x->rank) {
            *y = x[source];
        } else {
            pad_block(padding, axis + 1, x + source * from.inner, y);
        }
    }
}

static bool
extend(struct ql_call *call, const struct padding *padding, const int64_t *dims)
{
    if (!ql_expect_rank(call, padding->x, 1, QL_MAX_RANK) ||
        !ql_expect_dims(call, padding->y, padding->x->rank, dims))
        return false;
    pad_block(padding, 0, padding->x->values, padding->y->values);
    return true;
}

static bool
pad(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    struct padding padding = {.x = x, .y = ql_output(call, 0)};
    int64_t dims[QL_MAX_RANK];

    if (!ql_choice(call, "scheme", CONSTANT, SCHEME_COUNT, &padding.scheme) ||
        !ql_sizes(call, "pad_amount", (size_t)x->rank * 2, 0, 0, padding.amounts))
        return false;
    padding.constant = ql_fill_value(call, "pad_constant_value", 0, x);
    for (size_t axis = 0; axis < x->rank; axis++)
        dims[axis] = padding.amounts[axis * 2] + x->dims[axis] + padding.amounts[axis * 2 + 1];
    return extend(call, &padding, dims);
}

static bool
tile(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    int64_t dims[QL_MAX_RANK];

    if (!ql_sizes(call, "multiples", x->rank, 1, 0, dims))
        return false;
    for (uint32_t axis = 0; axis < x->rank; axis++)
        dims[axis] *= x->dims[axis];
    return extend(call, &(struct padding){.x = x, .y = ql_output(call, 0), .scheme = REPEAT}, dims);
}

const struct ql_kernel ql_pad_kernels[] = {
    {"Pad", pad, .inputs = 1},
    {"Tile", tile, .inputs = 1},
    {0},
};
