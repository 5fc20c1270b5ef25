#include "exec/kernels/families.h"
#include "exec/kernels/window.h"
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

/* Adds the padding that gives one position for each stride. */
static void
pad_to_same(struct ql_window_axis *axis, int64_t extent)
{
    int64_t missing = (axis->field - 1) / axis->stride * axis->stride + extent - axis->field;

    if (missing > 0) {
        axis->pad_before = missing / 2;
        axis->pad_after = missing - missing / 2;
    }
}

/* These ops name the size and the dilation differently, and no tensor gives their positions. */
static bool
lay_window(struct ql_call *call, const struct ql_view *image, const char *size_name,
           const char *dilation_name, struct ql_window *window)
{
    int64_t size[2], stride[2], dilation[2], pads[4];
    int padding;

    if (!ql_expect_rank(call, image, 4, 4) || !ql_sizes(call, size_name, 2, 0, 1, size) ||
        !ql_sizes(call, "stride", 2, 1, 1, stride) ||
        !ql_sizes(call, dilation_name, 2, 1, 1, dilation) ||
        !ql_sizes(call, "pad_amount", 4, 0, 0, pads) ||
        !ql_choice(call, "padding", VALID, PADDING_COUNT, &padding))
        return false;
    window->axes[0] = (struct ql_window_axis){.field = 1, .positions = 1, .taps = 1};
    for (size_t i = 0; i < 2; i++) {
        struct ql_window_axis *axis = &window->axes[i + 1];
        int64_t extent = (size[i] - 1) * dilation[i] + 1;

        *axis = (struct ql_window_axis){.field = image->dims[i + 1],
                                        .taps = size[i],
                                        .stride = stride[i],
                                        .dilation = dilation[i],
                                        .pad_before = pads[i * 2],
                                        .pad_after = pads[i * 2 + 1]};
        if (padding == SAME)
            pad_to_same(axis, extent);

        int64_t room = axis->pad_before + axis->field + axis->pad_after - extent;
        if (room < 0)
            return ql_refuse(call, "the window is larger than the padded image");
        axis->positions = room / axis->stride + 1;
    }
    window->tap_count = (size_t)(size[0] * size[1]);
    return true;
}

/* For comparing with a dim: it saturates instead of overflowing. */
static int64_t
product(int64_t a, int64_t b)
{
    return ql_to_integer((double)a * (double)b);
}

/* Im2Col, and Col2Im, which adds back what Im2Col would read. */
static bool
exchange_columns(struct ql_call *call)
{
    bool to_image = call->variant == TO_IMAGE;
    const struct ql_view *columns = to_image ? ql_input(call, 0) : ql_output(call, 0);
    const struct ql_view *image = to_image ? ql_output(call, 0) : ql_input(call, 0);
    struct ql_window window = {0};

    if (!lay_window(call, image, "kernel_size", "dilation", &window) ||
        !QL_EXPECT_DIMS(call, columns, image->dims[0],
                        product((int64_t)window.tap_count, image->dims[3]),
                        product(window.axes[1].positions, window.axes[2].positions)))
        return false;

    size_t channels = image->dims[3], length = columns->dims[2];
    for (size_t position = 0; position < image->dims[0] * length; position++) {
        struct ql_tap tap = ql_window_tap(&window, position, 0);
        double *column =
            columns->values + tap.image * columns->dims[1] * length + position % length;

        for (size_t t = 0; t < window.tap_count; t++, ql_tap_step(&window, &tap)) {
            int64_t cell = ql_tap_cell(&window, &tap);

            for (size_t c = 0; cell != QL_OUTSIDE && c < channels; c++) {
                size_t row = c * window.tap_count + t;

                if (to_image)
                    image->values[cell * channels + c] += column[row * length];
                else
                    column[row * length] = image->values[cell * channels + c];
            }
        }
    }
    return true;
}

static bool
extract_patches(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    struct ql_window window = {0};

    if (!lay_window(call, x, "size", "rate", &window) ||
        !QL_EXPECT_DIMS(call, y, x->dims[0], window.axes[1].positions, window.axes[2].positions,
                        product((int64_t)window.tap_count, x->dims[3])))
        return false;

    size_t channels = x->dims[3];
    double *target = y->values;
    for (size_t position = 0; position < ql_span(y, 0, 3); position++) {
        struct ql_tap tap = ql_window_tap(&window, position, 0);

        for (size_t t = 0; t < window.tap_count;
             t++, ql_tap_step(&window, &tap), target += channels) {
            int64_t cell = ql_tap_cell(&window, &tap);

            if (cell != QL_OUTSIDE)
                ql_read(call, x, cell * channels, channels, target);
        }
    }
    return true;
}

const struct ql_kernel ql_patches_kernels[] = {
    {"Col2Im", exchange_columns, .inputs = 1, .variant = TO_IMAGE},
    {"ExtractPatches", extract_patches, .inputs = 1, .lazy_inputs = 1},
    {"Im2Col", exchange_columns, .inputs = 1, .variant = TO_COLUMNS},
    {0},
};
