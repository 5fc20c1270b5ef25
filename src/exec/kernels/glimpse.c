#include <math.h>

#include "exec/kernels/families.h"
#include "exec/kernels/image.h"
#include "exec/kernels/random.h"
#include "exec/shape.h"

enum noise_kind {
    UNIFORM,
    GAUSSIAN,
    ZEROES,
    NOISE_KIND_COUNT,
};

/* What fills the cells off an image: noise over its range, or with its mean and deviation. */
struct noise {
    int kind;
    struct ql_random *random;
    double origin;
    double spread;
};

static void
fit_noise(struct noise *noise, const double *values, size_t count)
{
    double least = INFINITY, most = -INFINITY, mean = 0, mean_square = 0;

    for (size_t i = 0; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
        mean += values[i] / (double)count;
        mean_square += values[i] * values[i] / (double)count;
    }
    noise->origin = noise->kind == UNIFORM ? least : mean;
    noise->spread =
        noise->kind == UNIFORM ? most - least : sqrt(fmax(mean_square - mean * mean, 0));
}

static double
draw_noise(const struct noise *noise)
{
    if (noise->kind == ZEROES)
        return 0;
    return noise->origin +
           noise->spread *
               (noise->kind == UNIFORM ? ql_random_uniform : ql_random_normal)(noise->random);
}

static double
window_start(const struct ql_call *call, double offset, double image_size, double window_size)
{
    bool centered = ql_flag(call, "centered", true);

    if (!ql_flag(call, "normalized", true))
        return trunc(centered ? offset + image_size / 2 : offset);
    return trunc(centered ? (offset + 1) * image_size / 2 - window_size / 2 : offset * image_size);
}

static bool
extract_glimpse(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *offsets = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    struct noise noise = {.random = ql_node_random(call, NULL)};
    int64_t size[2];

    if (!noise.random || !ql_choice(call, "noise", UNIFORM, NOISE_KIND_COUNT, &noise.kind) ||
        !ql_sizes(call, "size", 2, 0, 1, size) || !ql_expect_rank(call, x, 4, 4) ||
        !QL_EXPECT_DIMS(call, offsets, x->dims[0], 2) ||
        !QL_EXPECT_DIMS(call, y, x->dims[0], size[0], size[1], x->dims[3]))
        return false;

    double *target = y->values;
    for (size_t batch = 0; batch < x->dims[0]; batch++) {
        struct ql_image image = ql_image_at(x, batch);
        double top = window_start(call, offsets->values[batch * 2], image.height, y->dims[1]);
        double left = window_start(call, offsets->values[batch * 2 + 1], image.width, y->dims[2]);

        fit_noise(&noise, image.pixels, ql_span(x, 1, 4));
        for (uint32_t row = 0; row < y->dims[1]; row++) {
            for (uint32_t column = 0; column < y->dims[2]; column++) {
                const double *pixel = ql_pixel(&image, top + row, left + column);

                for (size_t c = 0; c < image.channels; c++)
                    *target++ = pixel ? pixel[c] : draw_noise(&noise);
            }
        }
    }
    return true;
}

const struct ql_kernel ql_glimpse_kernels[] = {
    {"ExtractGlimpse", extract_glimpse, .inputs = 2},
    {0},
};
