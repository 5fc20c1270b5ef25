#include <math.h>

#include "exec/kernels/families.h"
#include "exec/kernels/image.h"
#include "exec/shape.h"

enum interpolation {
    BILINEAR,
    NEAREST,
    INTERPOLATION_COUNT,
};

enum grid_padding {
    ZEROS,
    BORDER,
    REFLECTION,
    GRID_PADDING_COUNT,
};

static void
add_bilinear(const struct ql_image *image, double row, double column, double weight, double *sum)
{
    double top = floor(row), down = row - top;
    double left = floor(column), across = column - left;

    ql_add_pixel(image, top, left, weight * (1 - down) * (1 - across), sum);
    ql_add_pixel(image, top, left + 1, weight * (1 - down) * across, sum);
    ql_add_pixel(image, top + 1, left, weight * down * (1 - across), sum);
    ql_add_pixel(image, top + 1, left + 1, weight * down * across, sum);
}

static void
add_sample(const struct ql_image *image, enum interpolation interpolation, double row,
           double column, double *sum)
{
    if (interpolation == NEAREST)
        ql_add_pixel(image, floor(row + 0.5), floor(column + 0.5), 1, sum);
    else
        add_bilinear(image, row, column, 1, sum);
}

struct grid_method {
    int interpolation;
    int padding;
    bool aligns_corners;
};

static double
grid_coordinate(const struct grid_method *method, double g, double size)
{
    if (method->padding == REFLECTION)
        g = 1 - fabs(fmod(fabs(g + 1), 4) - 2);

    double u = method->aligns_corners ? (g + 1) * (size - 1) / 2 : ((g + 1) * size - 1) / 2;
    if (method->padding != ZEROS)
        u = fmin(fmax(u, 0), size - 1);
    return method->interpolation == NEAREST ? nearbyint(u) : u;
}

/* A rank-4 input is a volume of one slice. */
static void
sample_volume(const struct grid_method *method, const struct ql_view *x, size_t batch,
              const double *point, double *sum)
{
    uint32_t depth = x->rank == 5 ? x->dims[1] : 1;
    double column = grid_coordinate(method, point[0], x->dims[x->rank - 2]);
    double row = grid_coordinate(method, point[1], x->dims[x->rank - 3]);
    double slice = x->rank == 5 ? grid_coordinate(method, point[2], depth) : 0;

    for (int side = 0; side <= 1; side++) {
        double cell = floor(slice) + side;

        if (cell >= 0 && cell < depth) {
            struct ql_image image = ql_image_at(x, batch * depth + (size_t)cell);

            add_bilinear(&image, row, column, 1 - fabs(slice - cell), sum);
        }
    }
}

static bool
grid_sample(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *grid = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    struct grid_method method = {.aligns_corners = ql_flag(call, "align_corners", false)};

    if (!ql_choice(call, "mode", BILINEAR, INTERPOLATION_COUNT, &method.interpolation) ||
        !ql_choice(call, "padding_mode", ZEROS, GRID_PADDING_COUNT, &method.padding) ||
        !ql_expect_rank(call, x, 4, 5) || !ql_expect_rank(call, grid, x->rank, x->rank))
        return false;

    size_t axes = x->rank - 2, channels = x->dims[x->rank - 1];
    size_t per_image = ql_span(grid, 1, grid->rank - 1);
    if (!ql_expect_count(call, grid, x->dims[0] * per_image * axes) ||
        !ql_expect_count(call, y, x->dims[0] * per_image * channels))
        return false;
    for (size_t i = 0; i < x->dims[0] * per_image; i++)
        sample_volume(&method, x, i / per_image, grid->values + i * axes, y->values + i * channels);
    return true;
}

/* Position `index` of `count` between two edges, which are fractions of `size`. */
static double
crop_coordinate(double low, double high, size_t index, size_t count, double size)
{
    double along = count > 1 ? (double)index / (double)(count - 1) : 0.5;

    return (size - 1) * (low * (1 - along) + high * along);
}

static bool
crop_and_resize(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *boxes = ql_input(call, 1);
    const struct ql_view *batch_index = ql_input(call, 2);
    const struct ql_view *y = ql_output(call, 0);
    double outside = ql_fill_value(call, "extrapolation_value", 0, x);
    int64_t size[2];
    int interpolation;

    if (!ql_choice(call, "interpolation_mode", BILINEAR, INTERPOLATION_COUNT, &interpolation) ||
        !ql_sizes(call, "resize_dims", 2, 0, 1, size) || !ql_expect_rank(call, x, 4, 4) ||
        !ql_expect_count(call, boxes, batch_index->count * 4) ||
        !QL_EXPECT_DIMS(call, y, (int64_t)batch_index->count, size[0], size[1], x->dims[3]))
        return false;

    struct ql_walk pixel = {.rank = 3, .dims = y->dims};
    for (size_t i = 0, batch; i < y->count; i += x->dims[3], ql_walk_step(&pixel)) {
        if (!ql_checked_index(call, batch_index->values[pixel.coords[0]], x->dims[0], &batch))
            return false;

        struct ql_image image = ql_image_at(x, batch);
        const double *box = boxes->values + (size_t)pixel.coords[0] * 4;
        double row = crop_coordinate(box[0], box[2], pixel.coords[1], y->dims[1], image.height);
        double column = crop_coordinate(box[1], box[3], pixel.coords[2], y->dims[2], image.width);

        if (row >= 0 && row + 1 <= image.height && column >= 0 && column + 1 <= image.width) {
            add_sample(&image, interpolation, row, column, y->values + i);
        } else {
            for (size_t c = 0; c < image.channels; c++)
                y->values[i + c] = outside;
        }
    }
    return true;
}

static bool
project_image(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *matrix = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    const double *m = matrix->values;
    int interpolation;

    if (!ql_choice(call, "interpolation_mode", BILINEAR, INTERPOLATION_COUNT, &interpolation) ||
        !ql_expect_rank(call, x, 4, 4) || !ql_expect_count(call, matrix, 8) ||
        !ql_expect_count(call, y, x->count))
        return false;

    struct ql_walk pixel = {.rank = 3, .dims = x->dims};
    for (size_t i = 0; i < y->count; i += x->dims[3], ql_walk_step(&pixel)) {
        struct ql_image image = ql_image_at(x, pixel.coords[0]);
        double row = pixel.coords[1], column = pixel.coords[2];
        double k = m[6] * column + m[7] * row + 1;

        add_sample(&image, interpolation, (m[3] * column + m[4] * row + m[5]) / k,
                   (m[0] * column + m[1] * row + m[2]) / k, y->values + i);
    }
    return true;
}

const struct ql_kernel ql_sampling_kernels[] = {
    {"CropAndResize", crop_and_resize, .inputs = 3},
    {"GridSample", grid_sample, .inputs = 2},
    {"ImageProjectionTransform", project_image, .inputs = 2},
    {0},
};
