#include <string.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

enum mode {
    BLOCKING,
    NON_BLOCKING_LEFT,
    NON_BLOCKING_RIGHT,
    MODE_COUNT,
};

/* Laid out as the output is, with the oldest frame in slot 0. */
struct window {
    size_t filled;
    bool has_been_full;
    double values[];
};

/* Copies `count` frames along the middle axis of two tensors, which may be one and the same. */
static void
move_frames(double *to, struct ql_split to_split, size_t to_slot, const double *from,
            size_t from_size, size_t from_slot, size_t count)
{
    for (size_t outer = 0; outer < to_split.outer; outer++)
        memmove(to + (outer * to_split.size + to_slot) * to_split.inner,
                from + (outer * from_size + from_slot) * to_split.inner,
                count * to_split.inner * sizeof *to);
}

static bool
buffer(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *reset = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    size_t stride = ql_has_param(call, "stride") ? ql_limit(call, "stride") : 1;
    uint32_t axis;
    int mode;

    if (!ql_choice(call, "mode", BLOCKING, MODE_COUNT, &mode) ||
        !ql_axis(call, "buffer_dim", 0, x->rank, &axis) ||
        !ql_expect_rank(call, y, x->rank, x->rank) || (reset && !ql_expect_count(call, reset, 1)))
        return false;
    if (ql_flag(call, "buffer_padding", false))
        return ql_refuse(call, "the meaning of a non-zero buffer_padding is not published");

    struct ql_split split = ql_split_at(y, axis);
    size_t frames = x->dims[axis];
    if (!frames || split.size % frames || stride % frames || !stride || stride > split.size)
        return ql_refuse(
            call, "%zu frames must divide the stride and the size, and the stride be 1 to the size",
            frames);

    struct window *window = ql_state(call, sizeof *window + y->count * sizeof(double), 1);
    if (!window || !ql_expect_count(call, x, split.outer * frames * split.inner))
        return false;
    if (reset && reset->values[0] != 0)
        *window = (struct window){0};
    if (window->filled == split.size) {
        window->filled -= stride;
        move_frames(window->values, split, 0, window->values, split.size, stride, window->filled);
    }
    move_frames(window->values, split, window->filled, x->values, frames, 0, frames);
    window->filled += frames;
    window->has_been_full |= window->filled == split.size;

    size_t first =
        mode == NON_BLOCKING_RIGHT && !window->has_been_full ? split.size - window->filled : 0;
    move_frames(y->values, split, first, window->values, split.size, 0, window->filled);
    call->withholds_outputs = mode == BLOCKING && window->filled < split.size;
    return true;
}

const struct ql_kernel ql_buffer_kernels[] = {
    {"Buffer", buffer, .inputs = 1},
    {0},
};
