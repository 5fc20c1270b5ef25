#include <string.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

enum direction {
    TO_SPACE,
    FROM_SPACE,
};

enum depth_order {
    DCR,
    CRD,
    DEPTH_ORDER_COUNT,
};

/* Sees x as having `dims`, and makes axis i of y its axis perm[i]. */
static void
permute(const struct ql_view *x, uint32_t rank, const uint32_t *dims, const int64_t *perm,
        const struct ql_view *y)
{
    uint32_t permuted[QL_MAX_RANK];
    ptrdiff_t strides[QL_MAX_RANK];
    struct ql_walk walk = {.rank = rank, .dims = permuted};

    ql_strides(&(struct ql_view){.rank = rank, .dims = dims}, strides);
    for (uint32_t axis = 0; axis < rank; axis++) {
        permuted[axis] = dims[perm[axis]];
        walk.strides[0][axis] = strides[perm[axis]];
    }

    size_t length = rank ? permuted[--walk.rank] : 1;
    size_t step = (size_t)walk.strides[0][walk.rank];
    for (size_t row = 0; row < y->count; row += length, ql_walk_step(&walk)) {
        const double *source = x->values + walk.at[0];

        for (size_t i = 0; i < length; i++)
            y->values[row + i] = source[i * step];
    }
}

static bool
transpose(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    int64_t perm[QL_MAX_RANK];
    int64_t dims[QL_MAX_RANK];
    bool taken[QL_MAX_RANK] = {0};

    if (!ql_sizes(call, "perm", x->rank, 0, 0, perm))
        return false;
    for (uint32_t axis = 0; axis < x->rank; axis++) {
        if (perm[axis] >= x->rank || taken[perm[axis]])
            return ql_refuse(call, "perm must name each axis once");
        taken[perm[axis]] = true;
        dims[axis] = x->dims[perm[axis]];
    }
    if (!ql_expect_dims(call, y, x->rank, dims))
        return false;
    permute(x, x->rank, x->dims, perm, y);
    return true;
}

static bool
channel_shuffle(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    int64_t groups;
    uint32_t axis;

    if (!ql_axis(call, "axis", (int64_t)x->rank - 1, x->rank, &axis) ||
        !ql_sizes(call, "num_groups", 1, 0, 1, &groups) || !ql_expect_count(call, y, x->count))
        return false;
    if (x->dims[axis] % groups)
        return ql_refuse(call, "num_groups must divide the size %u", x->dims[axis]);

    struct ql_split split = ql_split_at(x, axis);
    uint32_t dims[] = {split.outer, groups, split.size / groups, split.inner};
    permute(x, 4, dims, (const int64_t[]){0, 2, 1, 3}, y);
    return true;
}

/* DepthToSpace and its inverse. */
static bool
exchange_depth(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    const struct ql_view *deep = call->variant == TO_SPACE ? x : y;
    const struct ql_view *wide = call->variant == TO_SPACE ? y : x;
    int64_t block[2];
    int order;

    if (!ql_expect_rank(call, deep, 4, 4) || !ql_sizes(call, "block_size", 2, 0, 1, block) ||
        !ql_choice(call, "mode", DCR, DEPTH_ORDER_COUNT, &order))
        return false;

    uint32_t batch = deep->dims[0], height = deep->dims[1], width = deep->dims[2];
    uint32_t rows = block[0], columns = block[1], channels = deep->dims[3] / rows / columns;
    if (!QL_EXPECT_DIMS(call, wide, batch, height * block[0], width * block[1], channels) ||
        !ql_expect_count(call, y, x->count))
        return false;

    if (call->variant == FROM_SPACE) {
        const int64_t perms[][6] = {[DCR] = {0, 1, 3, 2, 4, 5}, [CRD] = {0, 1, 3, 5, 2, 4}};

        permute(x, 6, (uint32_t[]){batch, height, rows, width, columns, channels}, perms[order], y);
    } else if (order == DCR) {
        permute(x, 6, (uint32_t[]){batch, height, width, rows, columns, channels},
                (int64_t[]){0, 1, 3, 2, 4, 5}, y);
    } else {
        permute(x, 6, (uint32_t[]){batch, height, width, channels, rows, columns},
                (int64_t[]){0, 1, 4, 2, 5, 3}, y);
    }
    return true;
}

/* BatchToSpace and its inverse. What one crops, the other pads. */
static bool
exchange_batch(struct ql_call *call)
{
    bool to_space = call->variant == TO_SPACE;
    const struct ql_view *many = to_space ? ql_input(call, 0) : ql_output(call, 0);
    const struct ql_view *wide = to_space ? ql_output(call, 0) : ql_input(call, 0);
    int64_t block[2];
    int64_t margins[4];

    if (!ql_expect_rank(call, many, 4, 4) || !ql_sizes(call, "block_size", 2, 0, 1, block) ||
        !ql_sizes(call, to_space ? "crops" : "pad_amount", 4, 0, 0, margins))
        return false;
    if (many->dims[0] % (block[0] * block[1]))
        return ql_refuse(call, "the block's area must divide the batch size %u", many->dims[0]);

    int64_t batch = many->dims[0] / (block[0] * block[1]);
    int64_t height = many->dims[1] * block[0] - margins[0] - margins[1];
    int64_t width = many->dims[2] * block[1] - margins[2] - margins[3];
    size_t channels = many->dims[3];
    if (!QL_EXPECT_DIMS(call, wide, batch, height, width, many->dims[3]))
        return false;

    struct ql_walk pixel = {.rank = 3, .dims = wide->dims};
    for (size_t i = 0; i < wide->count; i += channels, ql_walk_step(&pixel)) {
        int64_t row = pixel.coords[1] + margins[0];
        int64_t column = pixel.coords[2] + margins[2];
        int64_t image = (row % block[0] * block[1] + column % block[1]) * batch + pixel.coords[0];
        int64_t cell = (image * many->dims[1] + row / block[0]) * many->dims[2] + column / block[1];
        double *in_many = many->values + cell * channels;
        double *in_wide = wide->values + i;

        memcpy(to_space ? in_wide : in_many, to_space ? in_many : in_wide,
               channels * sizeof(double));
    }
    return true;
}

const struct ql_kernel ql_permute_kernels[] = {
    {"BatchToSpace", exchange_batch, .inputs = 1, .variant = TO_SPACE},
    {"ChannelShuffle", channel_shuffle, .inputs = 1},
    {"DepthToSpace", exchange_depth, .inputs = 1, .variant = TO_SPACE},
    {"SpaceToBatch", exchange_batch, .inputs = 1, .variant = FROM_SPACE},
    {"SpaceToDepth", exchange_depth, .inputs = 1, .variant = FROM_SPACE},
    {"Transpose", transpose, .inputs = 1},
    {0},
};
