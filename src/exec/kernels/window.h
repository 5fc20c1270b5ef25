/* A window that slides over 1 to 3 spatial axes, for convolution and pooling. */
#ifndef QL_EXEC_KERNELS_WINDOW_H
#define QL_EXEC_KERNELS_WINDOW_H

#include "exec/kernel.h"

enum {
    QL_SPATIAL_AXES = 3, /* an op with fewer gets leading axes of size 1 */
    QL_OUTSIDE = -1,
};

/*
 * The window lies on a tensor, the field, and has one position for each cell of another. A cell is
 * all the channels at one place of one image.
 */
struct ql_window {
    size_t position_count;
    size_t tap_count; /* of a filter */
    struct ql_window_axis {
        int64_t field;
        int64_t positions;
        int64_t taps;
        int64_t stride;
        int64_t dilation;
        int64_t pad_before;
        int64_t pad_after;
    } axes[QL_SPATIAL_AXES];
};

/*
 * Checks that both tensors have `spatial` axes between batch and channels, and reads `stride`,
 * `dilation` and `pad_amount`. The size is the filter's or, if that is NULL, `filter_size`.
 */
bool ql_window_read(struct ql_call *call, uint32_t spatial, const struct ql_view *field,
                    const struct ql_view *positions, const struct ql_view *filter,
                    struct ql_window *window);

/* One tap of the window at one position. */
struct ql_tap {
    int64_t image;
    int64_t origin[QL_SPATIAL_AXES]; /* of the window in the field; negative in the padding */
    int64_t index[QL_SPATIAL_AXES];  /* within the window */
};

/* Positions and taps are numbered in row-major order. The window must have some of each. */
struct ql_tap ql_window_tap(const struct ql_window *window, uint32_t position, uint32_t tap);

static inline void
ql_tap_step(const struct ql_window *window, struct ql_tap *tap)
{
    for (int axis = QL_SPATIAL_AXES - 1; axis >= 0; axis--) {
        if (++tap->index[axis] < window->axes[axis].taps)
            return;
        tap->index[axis] = 0;
    }
}

/* The cell of the field under a tap, or QL_OUTSIDE. */
static inline int64_t
ql_tap_cell(const struct ql_window *window, const struct ql_tap *tap)
{
    int64_t cell = tap->image;

    for (int axis = 0; axis < QL_SPATIAL_AXES; axis++) {
        int64_t at = tap->origin[axis] + tap->index[axis] * window->axes[axis].dilation;

        if (at < 0 || at >= window->axes[axis].field)
            return QL_OUTSIDE;
        cell = cell * window->axes[axis].field + at;
    }
    return cell;
}

#endif
