#include "exec/kernels/window.h"

#include "exec/shape.h"

bool
ql_window_read(struct ql_call *call, uint32_t spatial, const struct ql_view *field,
               const struct ql_view *positions, const struct ql_view *filter,
               struct ql_window *window)
{
    uint32_t rank = spatial + 2;
    int64_t sizes[QL_SPATIAL_AXES];
    int64_t strides[QL_SPATIAL_AXES];
    int64_t dilations[QL_SPATIAL_AXES];
    int64_t pads[2 * QL_SPATIAL_AXES];

    if (!ql_expect_rank(call, field, rank, rank) || !ql_expect_rank(call, positions, rank, rank) ||
        (filter && !ql_expect_rank(call, filter, rank, rank)) ||
        !ql_sizes(call, "filter_size", spatial, 1, 1, sizes) ||
        !ql_sizes(call, "stride", spatial, 1, 1, strides) ||
        !ql_sizes(call, "dilation", spatial, 1, 1, dilations) ||
        !ql_sizes(call, "pad_amount", (size_t)2 * spatial, 0, 0, pads))
        return false;
    for (size_t i = 0; i < spatial; i++) {
        /* With this, every coordinate fits in 64 bits. */
        if (strides[i] > 1 << 29 || dilations[i] > 1 << 29)
            return ql_refuse(call, "the stride or dilation is too large");
    }
    if (field->dims[0] != positions->dims[0])
        return ql_refuse(call, "the input and the output have different batch sizes");

    window->position_count = ql_span(positions, 0, rank - 1);
    window->tap_count = filter ? ql_span(filter, 0, spatial) : 0;
    for (size_t axis = 0; axis < QL_SPATIAL_AXES; axis++)
        window->axes[axis] = (struct ql_window_axis){1, 1, 1, 1, 1, 0, 0};
    for (size_t i = 0; i < spatial; i++) {
        window->axes[QL_SPATIAL_AXES - spatial + i] = (struct ql_window_axis){
            .field = field->dims[i + 1],
            .positions = positions->dims[i + 1],
            .taps = filter ? filter->dims[i] : sizes[i],
            .stride = strides[i],
            .dilation = dilations[i],
            .pad_before = pads[2 * i],
            .pad_after = pads[2 * i + 1],
        };
    }
    return true;
}

struct ql_tap
ql_window_tap(const struct ql_window *window, uint32_t position, uint32_t tap)
{
    struct ql_tap result;

    for (int i = QL_SPATIAL_AXES - 1; i >= 0; i--) {
        const struct ql_window_axis *axis = &window->axes[i];

        result.origin[i] =
            (int64_t)(position % (uint32_t)axis->positions) * axis->stride - axis->pad_before;
        result.index[i] = tap % (uint32_t)axis->taps;
        position /= (uint32_t)axis->positions;
        tap /= (uint32_t)axis->taps;
    }
    result.image = position;
    return result;
}
