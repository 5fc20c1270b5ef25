#include <math.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

enum alpha_place {
    ARGB,
    RGBA,
    ALPHA_PLACE_COUNT,
};

enum chroma_order {
    U_FIRST,
    V_FIRST,
};

enum output_order {
    RGB,
    BGR,
    OUTPUT_ORDER_COUNT,
};

static bool
drop_alpha(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    bool reverse = ql_flag(call, "reverse_output", false);
    size_t pixels = x->count / 4;
    int place;

    if (!ql_choice(call, "input_order", ARGB, ALPHA_PLACE_COUNT, &place) ||
        !ql_expect_count(call, y, pixels * 3))
        return false;
    for (size_t i = 0; i < pixels; i++)
        for (size_t c = 0; c < 3; c++)
            y->values[i * 3 + (reverse ? 2 - c : c)] = x->values[i * 4 + (place == ARGB) + c];
    return true;
}

/* Full-range BT.601 on the stored bytes, as the HTP emulation has it. */
static void
store_rgb(double luma, double u, double v, enum output_order order, double *pixel)
{
    const double rgb[] = {luma + 1.402 * (v - 128),
                          luma - 0.344136 * (u - 128) - 0.714136 * (v - 128),
                          luma + 1.772 * (u - 128)};

    for (size_t c = 0; c < 3; c++)
        pixel[order == BGR ? 2 - c : c] = fmin(fmax(rgb[c], 0), 255);
}

/* The input is a plane of luma, then one pair of chroma for each 2 x 2 pixels. */
static bool
yuv_to_rgb(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    size_t v_first = call->variant == V_FIRST;
    int order;

    if (!ql_choice(call, "output_order", RGB, OUTPUT_ORDER_COUNT, &order) ||
        !ql_expect_rank(call, y, 4, 4) ||
        !QL_EXPECT_DIMS(call, y, y->dims[0], y->dims[1], y->dims[2], 3))
        return false;
    if (y->dims[1] % 2 || y->dims[2] % 2)
        return ql_refuse(call, "the height and the width must be even");
    if (!ql_expect_count(call, x, y->count / 2))
        return false;

    size_t width = y->dims[2], plane = y->dims[1] * width;
    struct ql_walk pixel = {.rank = 3, .dims = y->dims};
    for (size_t i = 0; i < y->count; i += 3, ql_walk_step(&pixel)) {
        const double *image = x->values + pixel.coords[0] * (plane + plane / 2);
        size_t row = pixel.coords[1], column = pixel.coords[2];
        const double *chroma = image + plane + row / 2 * width + column / 2 * 2;

        store_rgb(image[row * width + column], chroma[v_first], chroma[!v_first], order,
                  y->values + i);
    }
    return true;
}

const struct ql_kernel ql_colour_kernels[] = {
    {"ArgbToRgb", drop_alpha, .inputs = 1},
    {"Nv12ToRgb", yuv_to_rgb, .inputs = 1, .variant = U_FIRST, .ignores_encodings = true},
    {"Nv21ToRgb", yuv_to_rgb, .inputs = 1, .variant = V_FIRST, .ignores_encodings = true},
    {0},
};
