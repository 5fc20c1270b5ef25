#include <math.h>
#include <string.h>

#include "exec/kernels/families.h"
#include "exec/kernels/image.h"
#include "exec/shape.h"

enum pooling {
    AVERAGE_OF_SAMPLES,
    MAXIMUM_OF_CELLS,
};

enum {
    MOST_SAMPLES = 65536, /* along one side of a bin */
};

/* One side of a region, in cells of the feature map, and the bins that it is cut into. */
struct side {
    double low;
    double high;
    uint32_t bins;
    uint32_t cells;
};

/* The cells along one side of a bin: [first, end). */
struct stretch {
    uint32_t first;
    uint32_t end;
};

static struct stretch
clipped_stretch(double first, double end, uint32_t cells)
{
    return (struct stretch){(uint32_t)fmin(fmax(first, 0), cells),
                            (uint32_t)fmin(fmax(end, 0), cells)};
}

/*
 * Averaging a grid of bilinear samples is separable. This gives each cell along one side the share
 * that a bin's samples take from it. A sample more than a cell off the map counts as zero.
 */
static struct stretch
weigh_cells(const struct side *side, uint32_t bin, double samples, double *weights)
{
    double size = (side->high - side->low) / side->bins;
    double start = side->low + bin * size;
    double last = side->cells - 1.0;

    memset(weights, 0, side->cells * sizeof *weights);
    for (uint32_t i = 0; i < samples; i++) {
        double u = start + (i + 0.5) * size / samples;

        if (!(u >= -1 && u <= side->cells))
            continue;
        u = fmin(fmax(u, 0), last);
        weights[(size_t)u] += (1 - (u - floor(u))) / samples;
        weights[(size_t)ceil(u)] += (u - floor(u)) / samples;
    }
    return clipped_stretch(fmin(fmin(start, start + size), last), fmax(start, start + size) + 3,
                           side->cells);
}

/* `weights` has room for the image's height and width. */
static bool
align_region(struct ql_call *call, const struct ql_image *image, struct side *sides,
             double *weights, double *y)
{
    bool aligned = ql_flag(call, "aligned", false);
    double samples[] = {ql_number(call, "num_samples_y", -1), ql_number(call, "num_samples_x", -1)};
    double *column_weights = weights + image->height;

    if (ql_flag(call, "allow_invalid_roi", false) && sides[0].low == sides[0].high &&
        sides[1].low == sides[1].high)
        return true;
    for (size_t axis = 0; axis < 2; axis++) {
        struct side *side = &sides[axis];

        side->high = aligned ? side->high - 0.5 : fmax(side->high, side->low + 1);
        side->low = aligned ? side->low - 0.5 : side->low;
        if (samples[axis] <= 0)
            samples[axis] = ceil((side->high - side->low) / side->bins);
        if (samples[axis] > MOST_SAMPLES)
            return ql_refuse(call, "a bin needs more than %d samples along a side", MOST_SAMPLES);
    }
    for (uint32_t i = 0; i < sides[0].bins; i++) {
        struct stretch rows = weigh_cells(&sides[0], i, samples[0], weights);

        for (uint32_t j = 0; j < sides[1].bins; j++, y += image->channels) {
            struct stretch columns = weigh_cells(&sides[1], j, samples[1], column_weights);

            for (uint32_t row = rows.first; row < rows.end; row++)
                for (uint32_t column = columns.first; column < columns.end; column++)
                    ql_add_pixel(image, row, column, weights[row] * column_weights[column], y);
        }
    }
    return true;
}

static struct stretch
whole_cells(const struct side *side, uint32_t bin)
{
    double low = round(side->low);
    double length = fmax(round(side->high) - low + 1, 1);

    return clipped_stretch(low + floor(bin * length / side->bins),
                           low + ceil((bin + 1.0) * length / side->bins), side->cells);
}

/* A bin that is off the map stays zero. */
static void
take_maximum(const struct ql_image *image, struct stretch rows, struct stretch columns, double *y)
{
    for (size_t row = rows.first; row < rows.end; row++) {
        for (size_t column = columns.first; column < columns.end; column++) {
            const double *pixel = image->pixels + (row * image->width + column) * image->channels;
            bool first = row == rows.first && column == columns.first;

            for (size_t c = 0; c < image->channels; c++)
                y[c] = first ? pixel[c] : fmax(y[c], pixel[c]);
        }
    }
}

static void
pool_region(const struct ql_image *image, const struct side *sides, double *y)
{
    for (uint32_t i = 0; i < sides[0].bins; i++)
        for (uint32_t j = 0; j < sides[1].bins; j++, y += image->channels)
            take_maximum(image, whole_cells(&sides[0], i), whole_cells(&sides[1], j), y);
}

static bool
pool_regions(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *rois = ql_input(call, 1);
    const struct ql_view *batch_index = ql_input(call, 2);
    const struct ql_view *y = ql_output(call, 0);
    double ratio[2];

    if (!ql_numbers(call, "img_size_ratio", 2, 1, ratio) || !ql_expect_rank(call, x, 4, 4) ||
        !ql_expect_rank(call, y, 4, 4) || !ql_expect_count(call, rois, batch_index->count * 4) ||
        !QL_EXPECT_DIMS(call, y, (int64_t)batch_index->count, y->dims[1], y->dims[2], x->dims[3]))
        return false;
    if (x->count == 0)
        return ql_refuse(call, "the feature map is empty");

    double *weights = ql_scratch(call, (size_t)x->dims[1] + x->dims[2], sizeof *weights);
    for (size_t n = 0, batch; weights && n < batch_index->count; n++) {
        if (!ql_checked_index(call, batch_index->values[n], x->dims[0], &batch))
            return false;

        const double *roi = rois->values + n * 4;
        struct ql_image image = ql_image_at(x, batch);
        struct side sides[] = {{roi[1] / ratio[0], roi[3] / ratio[0], y->dims[1], image.height},
                               {roi[0] / ratio[1], roi[2] / ratio[1], y->dims[2], image.width}};
        double *target = y->values + n * ql_span(y, 1, 4);

        if (call->variant == MAXIMUM_OF_CELLS)
            pool_region(&image, sides, target);
        else if (!align_region(call, &image, sides, weights, target))
            return false;
    }
    return weights;
}

const struct ql_kernel ql_roi_kernels[] = {
    {"RoiAlign", pool_regions, .inputs = 3, .variant = AVERAGE_OF_SAMPLES},
    {"RoiPooling", pool_regions, .inputs = 3, .variant = MAXIMUM_OF_CELLS},
    {0},
};
