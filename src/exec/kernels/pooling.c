#include <math.h>

#include "exec/kernels/families.h"
#include "exec/kernels/window.h"

enum pooling {
    AVERAGE,
    MAXIMUM,
    L2,
};

/* The part of the window at one position that lies on the input. */
struct region {
    struct ql_window window;
    struct ql_tap tap;
    size_t cells;
    double cells_with_padding;
};

static int64_t
at_most(int64_t value, int64_t limit)
{
    return value < limit ? value : limit;
}

static struct region
region_at(const struct ql_window *window, size_t position)
{
    struct region region = {*window, ql_window_tap(window, position, 0), 1, 1};

    for (int i = 0; i < QL_SPATIAL_AXES; i++) {
        struct ql_window_axis *axis = &region.window.axes[i];
        int64_t start = region.tap.origin[i];
        int64_t first = start > 0 ? start : 0;
        int64_t end = at_most(start + axis->taps, axis->field);

        region.cells_with_padding *=
            (double)at_most(axis->taps, axis->field + axis->pad_after - start);
        region.tap.origin[i] = first;
        axis->taps = end > first ? end - first : 0;
        region.cells *= axis->taps;
    }
    return region;
}

static void
accumulate(enum pooling pooling, const double *x, size_t channels, double *y)
{
    for (size_t c = 0; c < channels; c++) {
        if (pooling == MAXIMUM)
            y[c] = x[c] > y[c] ? x[c] : y[c];
        else
            y[c] += pooling == L2 ? x[c] * x[c] : x[c];
    }
}

/* The variant is the number of spatial axes. A window that misses the input gives 0. */
static bool
pool(struct ql_call *call, enum pooling pooling)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    bool counts_padding = ql_flag(call, "count_pad_for_edges", false);
    struct ql_window window;

    if (!ql_window_read(call, call->variant, x, y, NULL, &window))
        return false;

    size_t channels = x->dims[x->rank - 1];
    if (y->dims[y->rank - 1] != channels)
        return ql_refuse(call, "the output does not have the input's %zu channels", channels);
    for (size_t position = 0; position < window.position_count; position++) {
        struct region region = region_at(&window, position);
        double *out = y->values + position * channels;

        if (region.cells == 0)
            continue;
        for (size_t c = 0; pooling == MAXIMUM && c < channels; c++)
            out[c] = -INFINITY;
        for (size_t i = 0; i < region.cells; i++, ql_tap_step(&region.window, &region.tap))
            accumulate(pooling, x->values + ql_tap_cell(&window, &region.tap) * channels, channels,
                       out);
        for (size_t c = 0; pooling == AVERAGE && c < channels; c++)
            out[c] /= counts_padding ? region.cells_with_padding : (double)region.cells;
        for (size_t c = 0; pooling == L2 && c < channels; c++)
            out[c] = sqrt(out[c]);
    }
    return true;
}

static bool
average_pool(struct ql_call *call)
{
    return pool(call, AVERAGE);
}

static bool
max_pool(struct ql_call *call)
{
    return pool(call, MAXIMUM);
}

static bool
l2_pool(struct ql_call *call)
{
    return pool(call, L2);
}

const struct ql_kernel ql_pooling_kernels[] = {
    {"PoolAvg2d", average_pool, .inputs = 1, .variant = 2},
    {"PoolAvg3d", average_pool, .inputs = 1, .variant = 3},
    {"PoolMax2d", max_pool, .inputs = 1, .variant = 2},
    {"PoolMax3d", max_pool, .inputs = 1, .variant = 3},
    {"L2Pool2d", l2_pool, .inputs = 1, .variant = 2},
    {0},
};
