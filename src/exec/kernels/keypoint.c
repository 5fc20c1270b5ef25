#include <math.h>

#include "exec/kernels/families.h"
#include "exec/kernels/image.h"
#include "exec/shape.h"

/* A heatmap's peak: its value, and its column and row. */
struct peak {
    double score;
    double place[2];
};

static double
heat(const struct ql_image *maps, size_t point, size_t row, size_t column)
{
    return maps->pixels[(row * maps->width + column) * maps->channels + point];
}

/* The cell before, at or after `index` as `side` is 0, 1 or 2, mirrored at the edges. */
static size_t
neighbour(size_t index, size_t side, size_t size)
{
    if (size == 1)
        return 0;
    if (index + side == 0)
        return 1;
    return index + side - 1 < size ? index + side - 1 : size - 2;
}

/* Steps to the top of the quadratic through a 3 x 3 neighbourhood, by at most 1.5 cells. */
static void
refine(struct peak *peak, double around[3][3])
{
    double gx = (around[1][2] - around[1][0]) / 2, gy = (around[2][1] - around[0][1]) / 2;
    double xx = around[1][0] - 2 * around[1][1] + around[1][2];
    double yy = around[0][1] - 2 * around[1][1] + around[2][1];
    double xy = (around[2][2] - around[2][0] - around[0][2] + around[0][0]) / 4;
    double determinant = xx * yy - xy * xy;

    if (fabs(determinant) <= 1e-5 * (fabs(xx * yy) + xy * xy))
        return;

    double dx = (xy * gy - yy * gx) / determinant, dy = (xy * gx - xx * gy) / determinant;
    double excess = fmax(fmax(fabs(dx), fabs(dy)) / 1.5, 1);
    dx /= excess;
    dy /= excess;
    peak->score += gx * dx + gy * dy + (xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy) / 2;
    peak->place[0] += dx;
    peak->place[1] += dy;
}

static struct peak
find_peak(const struct ql_image *maps, size_t point)
{
    size_t top_row = 0, top_column = 0;
    double around[3][3];

    for (size_t row = 0; row < maps->height; row++) {
        for (size_t column = 0; column < maps->width; column++) {
            if (heat(maps, point, row, column) > heat(maps, point, top_row, top_column)) {
                top_row = row;
                top_column = column;
            }
        }
    }
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            around[i][j] = heat(maps, point, neighbour(top_row, i, maps->height),
                                neighbour(top_column, j, maps->width));

    struct peak peak = {around[1][1], {(double)top_column, (double)top_row}};
    refine(&peak, around);
    return peak;
}

static bool
max_key_points(struct ql_call *call)
{
    const struct ql_view *heatmaps = ql_input(call, 0);
    const struct ql_view *boxes = ql_input(call, 1);
    const struct ql_view *scores = ql_output(call, 0);
    const struct ql_view *places = ql_output(call, 1);

    if (!places || heatmaps->count == 0)
        return ql_refuse(call, "it needs heatmaps that are not empty, and two outputs");
    if (!ql_expect_rank(call, heatmaps, 4, 4) ||
        !QL_EXPECT_DIMS(call, boxes, heatmaps->dims[0], 4) ||
        !QL_EXPECT_DIMS(call, scores, heatmaps->dims[0], heatmaps->dims[3]) ||
        !ql_expect_count(call, places, scores->count * 2))
        return false;
    for (size_t i = 0; i < scores->count; i++) {
        size_t n = i / heatmaps->dims[3];
        struct ql_image maps = ql_image_at(heatmaps, n);
        struct peak peak = find_peak(&maps, i % maps.channels);
        const double *box = boxes->values + n * 4;

        scores->values[i] = peak.score;
        places->values[i * 2] = box[0] + (peak.place[0] + 0.5) * (box[2] - box[0]) / maps.width;
        places->values[i * 2 + 1] =
            box[1] + (peak.place[1] + 0.5) * (box[3] - box[1]) / maps.height;
    }
    return true;
}

const struct ql_kernel ql_keypoint_kernels[] = {
    {"HeatMapMaxKeyPoint", max_key_points, .inputs = 2},
    {0},
};
