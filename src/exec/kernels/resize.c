#include <math.h>
#include <string.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

/* QNN's numbers for Resize. */
enum transformation {
    HALF_PIXEL,
    PYTORCH_HALF_PIXEL,
    ALIGN_CORNERS,
    ASYMMETRIC,
    TRANSFORMATION_COUNT,
};

enum interpolation {
    NEAREST,
    LINEAR,
    CUBIC,
    INTERPOLATION_COUNT,
};

enum rounding {
    ROUND_PREFER_FLOOR,
    ROUND_PREFER_CEIL,
    FLOOR,
    CEIL,
    ROUNDING_COUNT,
};

struct method {
    int transformation;
    int interpolation;
    int rounding;
    double cubic_coefficient;
    bool excludes_outside;
    bool antialiases;
};

static double
source_coordinate(enum transformation transformation, double index, double from, double to)
{
    if (to == 1 && (transformation == PYTORCH_HALF_PIXEL || transformation == ALIGN_CORNERS))
        return 0;
    if (transformation == ALIGN_CORNERS)
        return index * (from - 1) / (to - 1);
    if (transformation == ASYMMETRIC)
        return index * from / to;
    return (index + 0.5) * from / to - 0.5;
}

static double
nearest_cell(enum rounding rounding, double u)
{
    switch (rounding) {
    case ROUND_PREFER_FLOOR:
        return ceil(u - 0.5);
    case ROUND_PREFER_CEIL:
        return floor(u + 0.5);
    case FLOOR:
        return floor(u);
    default:
        return ceil(u);
    }
}

static double
filter(const struct method *method, double t)
{
    double a = method->cubic_coefficient;

    if (method->interpolation != CUBIC)
        return fmax(1 - t, 0);
    if (t <= 1)
        return ((a + 2) * t - (a + 3)) * t * t + 1;
    return a * (((t - 5) * t + 8) * t - 4);
}

/* The cells that one output position reads. */
struct taps {
    double centre;
    double stretch;
    int64_t first;
    int64_t last;
};

static struct taps
find_taps(const struct method *method, size_t index, double from, double to)
{
    double centre = source_coordinate(method->transformation, (double)index, from, to);
    double stretch = method->antialiases && from > to ? from / to : 1;
    double radius = method->interpolation == CUBIC ? 2 * stretch : stretch;

    if (method->interpolation == NEAREST) {
        centre = fmin(fmax(nearest_cell(method->rounding, centre), 0), from - 1);
        radius = 0;
    }

    double first = ceil(centre - radius), last = floor(centre + radius);
    if (method->excludes_outside) {
        first = fmax(first, 0);
        last = fmin(last, from - 1);
    }
    return (struct taps){centre, stretch, (int64_t)first, (int64_t)last};
}

static double
tap_weight(const struct method *method, const struct taps *taps, int64_t cell)
{
    return filter(method, fabs((double)cell - taps->centre) / taps->stretch);
}

/* Resamples the middle axis of x to `size`, adding into y. */
static void
resize_axis(const struct method *method, struct ql_split from, size_t size, const double *x,
            double *y)
{
    for (size_t index = 0; index < size; index++) {
        struct taps taps = find_taps(method, index, (double)from.size, (double)size);
        double total = 0;

        for (int64_t cell = taps.first; cell <= taps.last; cell++)
            total += tap_weight(method, &taps, cell);
        for (int64_t cell = taps.first; cell <= taps.last; cell++) {
            double weight = tap_weight(method, &taps, cell) / total;
            size_t source = cell < 0 ? 0 : (size_t)cell < from.size ? (size_t)cell : from.size - 1;

            for (size_t outer = 0; weight != 0 && outer < from.outer; outer++) {
                const double *line = x + (outer * from.size + source) * from.inner;
                double *target = y + (outer * size + index) * from.inner;

                for (size_t inner = 0; inner < from.inner; inner++)
                    target[inner] += weight * line[inner];
            }
        }
    }
}

/* Shrinking axes go first, so that no stage is larger than both the input and the output. */
static bool
resize_axes(struct ql_call *call, const struct method *method)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    uint32_t dims[QL_MAX_RANK];
    struct ql_view stage = {.rank = x->rank, .dims = dims, .values = x->values};

    if (!ql_expect_rank(call, y, x->rank, x->rank))
        return false;
    if (x->count == 0)
        return ql_refuse(call, "there is nothing to resize");
    memcpy(dims, x->dims, x->rank * sizeof *dims);
    for (int growing = 0; growing <= 1; growing++) {
        for (uint32_t axis = 0; axis < x->rank; axis++) {
            if (growing ? y->dims[axis] <= dims[axis] : y->dims[axis] >= dims[axis])
                continue;

            struct ql_split from = ql_split_at(&stage, axis);
            double *next = ql_scratch(call, from.outer * y->dims[axis] * from.inner, sizeof *next);
            if (!next)
                return false;
            resize_axis(method, from, y->dims[axis], stage.values, next);
            stage.values = next;
            dims[axis] = y->dims[axis];
        }
    }
    memcpy(y->values, stage.values, y->count * sizeof *y->values);
    return true;
}

static bool
resize(struct ql_call *call)
{
    struct method method = {
        .cubic_coefficient = ql_number(call, "cubic_coeff", -0.75),
        .excludes_outside = ql_flag(call, "exclude_outside", false),
    };

    return ql_choice(call, "transformation_mode", HALF_PIXEL, TRANSFORMATION_COUNT,
                     &method.transformation) &&
           ql_choice(call, "interpolation_mode", NEAREST, INTERPOLATION_COUNT,
                     &method.interpolation) &&
           ql_choice(call, "nearest_mode", ROUND_PREFER_FLOOR, ROUNDING_COUNT, &method.rounding) &&
           resize_axes(call, &method);
}

/* ResizeBilinear and ResizeNearestNeighbor, which take TensorFlow's flags. */
static bool
resize_by_flags(struct ql_call *call)
{
    struct method method = {.interpolation = call->variant, .rounding = ROUND_PREFER_CEIL};

    method.antialiases = method.excludes_outside = ql_flag(call, "antialias", false);
    if (ql_flag(call, "align_corners", false)) {
        method.transformation = ALIGN_CORNERS;
    } else if (ql_flag(call, "half_pixel_centers", false)) {
        method.transformation = HALF_PIXEL;
    } else {
        method.transformation = ASYMMETRIC;
        method.rounding = FLOOR;
    }
    return resize_axes(call, &method);
}

const struct ql_kernel ql_resize_kernels[] = {
    {"Resize", resize, .inputs = 1},
    {"ResizeBilinear", resize_by_flags, .inputs = 1, .variant = LINEAR},
    {"ResizeNearestNeighbor", resize_by_flags, .inputs = 1, .variant = NEAREST},
    {0},
};
