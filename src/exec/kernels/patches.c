#include "exec/kernels/families.h"
#include "exec/kernels/options.h"
#include "exec/shape.h"

enum direction {
    TO_COLUMNS,
    TO_IMAGE,
};

enum padding {
    VALID,
    SAME,
    PADDING_COUNT,
};

/* A window that slides over a [batch, height, width, channels] image. Arrays are height, width. */
struct window {
    const struct ql_view *image;
    int64_t size[2];
    int64_t stride[2];
    int64_t dilation[2];
    int64_t pads[4]; /* before and after each axis */
    int64_t places[2];
};

static int64_t
extent(const struct window *window, size_t axis)
{
    return (window->size[axis] - 1) * window->dilation[axis] + 1;
}

static bool
read_window(struct ql_call *call, const char *size, const char *dilation, struct window *window)
{
    return ql_expect_rank(call, window->image, 4, 4) &&
           ql_sizes(call, size, 2, 0, 1, window->size) &&
           ql_sizes(call, "stride", 2, 1, 1, window->stride) &&
           ql_sizes(call, dilation, 2, 1, 1, window->dilation) &&
           ql_sizes(call, "pad_amount", 4, 0, 0, window->pads);
}

static void
count_places(struct window *window)
{
    for (size_t axis = 0; axis < 2; axis++) {
        int64_t room = window->pads[axis * 2] + window->image->dims[axis + 1] +
                       window->pads[axis * 2 + 1] - extent(window, axis);

        window->places[axis] = room < 0 ? 0 : room / window->stride[axis] + 1;
    }
}

/* The pixel that one tap of the window reads at one place, or NULL in the padding. */
static double *
tapped_pixel(const struct window *window, size_t batch, const uint32_t *place, const uint32_t *tap)
{
    const struct ql_view *image = window->image;
    size_t pixel = batch;

    for (size_t axis = 0; axis < 2; axis++) {
        int64_t at = place[axis] * window->stride[axis] - window->pads[axis * 2] +
                     tap[axis] * window->dilation[axis];

        if (at < 0 || at >= image->dims[axis + 1])
            return NULL;
        pixel = pixel * image->dims[axis + 1] + (size_t)at;
    }
    return image->values + pixel * image->dims[3];
}

/* A product for comparing with a dim: it saturates instead of overflowing. */
static int64_t
area(const int64_t *sides, uint32_t channels)
{
    return ql_to_integer((double)sides[0] * (double)sides[1] * channels);
}

/* Im2Col, and Col2Im, which adds back what Im2Col would read. */
static bool
exchange_columns(struct ql_call *call)
{
    bool to_image = call->variant == TO_IMAGE;
    const struct ql_view *columns = to_image ? ql_input(call, 0) : ql_output(call, 0);
    struct window w = {.image = to_image ? ql_output(call, 0) : ql_input(call, 0)};

    if (!read_window(call, "kernel_size", "dilation", &w))
        return false;
    count_places(&w);

    uint32_t batch = w.image->dims[0], channels = w.image->dims[3];
    if (!QL_EXPECT_DIMS(call, columns, batch, area(w.size, channels), area(w.places, 1)))
        return false;

    uint32_t dims[] = {batch, channels, w.size[0], w.size[1], w.places[0], w.places[1]};
    struct ql_walk walk = {.rank = 6, .dims = dims};
    for (size_t i = 0; i < columns->count; i++, ql_walk_step(&walk)) {
        double *pixel = tapped_pixel(&w, walk.coords[0], walk.coords + 4, walk.coords + 2);

        if (pixel && to_image)
            pixel[walk.coords[1]] += columns->values[i];
        else if (pixel)
            columns->values[i] = pixel[walk.coords[1]];
    }
    return true;
}

static void
pad_to_same(struct window *window, size_t axis)
{
    int64_t size = window->image->dims[axis + 1];
    int64_t last_place = (size - 1) / window->stride[axis] * window->stride[axis];
    int64_t missing = last_place + extent(window, axis) - size;

    if (missing > 0) {
        window->pads[axis * 2] = missing / 2;
        window->pads[axis * 2 + 1] = missing - missing / 2;
    }
}

static bool
extract_patches(struct ql_call *call)
{
    const struct ql_view *y = ql_output(call, 0);
    struct window w = {.image = ql_input(call, 0)};
    int padding;

    if (!read_window(call, "size", "rate", &w) ||
        !ql_choice(call, "padding", VALID, PADDING_COUNT, &padding))
        return false;
    for (size_t axis = 0; padding == SAME && axis < 2; axis++)
        pad_to_same(&w, axis);
    count_places(&w);

    uint32_t batch = w.image->dims[0], channels = w.image->dims[3];
    if (!QL_EXPECT_DIMS(call, y, batch, w.places[0], w.places[1], area(w.size, channels)))
        return false;

    uint32_t dims[] = {batch, w.places[0], w.places[1], w.size[0], w.size[1]};
    struct ql_walk walk = {.rank = 5, .dims = dims};
    for (size_t i = 0; i < y->count; i += channels, ql_walk_step(&walk)) {
        const double *pixel = tapped_pixel(&w, walk.coords[0], walk.coords + 1, walk.coords + 3);

        for (size_t c = 0; pixel && c < channels; c++)
            y->values[i + c] = pixel[c];
    }
    return true;
}

const struct ql_kernel ql_patches_kernels[] = {
    {"Col2Im", exchange_columns, .inputs = 1, .variant = TO_IMAGE},
    {"ExtractPatches", extract_patches, .inputs = 1},
    {"Im2Col", exchange_columns, .inputs = 1, .variant = TO_COLUMNS},
    {0},
};
