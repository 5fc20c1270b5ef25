#include <math.h>
#include <string.h>

#include "exec/kernels/boxes.h"
#include "exec/kernels/families.h"
#include "exec/shape.h"

enum {
    MOST_LEVELS = 5, /* of a feature pyramid; CollectRpnProposals' scores start at this input */
};

/* Outputs with one row for each box that an op keeps. All but the boxes may be NULL. */
struct rows {
    const struct ql_view *boxes;
    const struct ql_view *scores;
    const struct ql_view *images;
    const struct ql_view *classes;
    const struct ql_view *indices;
    size_t used;
};

static bool
check_rows(struct ql_call *call, const struct rows *rows)
{
    const struct ql_view *columns[] = {rows->scores, rows->images, rows->classes, rows->indices};

    if (!rows->boxes)
        return ql_refuse(call, "the output of boxes is left out");
    for (size_t i = 0; i < QL_COUNT(columns); i++) {
        if (columns[i] && !ql_expect_count(call, columns[i], rows->boxes->count / 4))
            return false;
    }
    return true;
}

static bool
append_rows(struct ql_call *call, struct rows *rows, size_t image, const struct ql_candidate *kept,
            size_t count)
{
    const struct ql_view *columns[] = {rows->scores, rows->images, rows->classes, rows->indices};

    if (rows->used + count > rows->boxes->count / 4)
        return ql_refuse(call, "the kept boxes do not fit in %zu rows", rows->boxes->count / 4);
    for (; count--; kept++, rows->used++) {
        const double cells[] = {kept->score, (double)image, (double)kept->class_index,
                                (double)kept->index};

        memcpy(rows->boxes->values + rows->used * 4, kept->box.corners, sizeof kept->box);
        for (size_t i = 0; i < QL_COUNT(columns); i++) {
            if (columns[i])
                columns[i]->values[rows->used] = cells[i];
        }
    }
    return true;
}

/* One image's anchors, shifted to each cell of the feature map, decoded and clipped. */
static void
propose(const struct ql_call *call, size_t image, const double *ratio, struct ql_candidate *found)
{
    const struct ql_view *scores = ql_input(call, 0);
    const double *size = ql_input(call, 3)->values + image * 2;
    double most_growth = ql_flag(call, "bbox_xform_clip", false) ? log(1000.0 / 16) : INFINITY;
    struct ql_walk place = {.rank = 3, .dims = scores->dims + 1};
    size_t count = ql_span(scores, 1, 4);

    for (size_t i = 0; i < count; i++, ql_walk_step(&place)) {
        struct ql_box anchor = ql_box_at(ql_input(call, 2)->values, place.coords[2]);
        const double *given = ql_input(call, 1)->values + (image * count + i) * 4;
        const double deltas[] = {given[0], given[1], fmin(given[2], most_growth),
                                 fmin(given[3], most_growth)};

        for (size_t j = 0; j < 4; j++)
            anchor.corners[j] += j % 2 ? place.coords[0] * ratio[0] : place.coords[1] * ratio[1];
        found[i] =
            (struct ql_candidate){ql_box_clip(ql_box_decode(anchor, deltas), size[1], size[0]),
                                  scores->values[image * count + i], .index = i};
    }
}

static size_t
drop_small_boxes(struct ql_candidate *found, size_t count, double least_side)
{
    size_t left = 0;

    for (size_t i = 0; i < count; i++) {
        const double *corners = found[i].box.corners;

        if (corners[2] - corners[0] >= least_side && corners[3] - corners[1] >= least_side)
            found[left++] = found[i];
    }
    return left;
}

static bool
generate_proposals(struct ql_call *call)
{
    const struct ql_view *scores = ql_input(call, 0);
    struct rows rows = {
        .scores = ql_output(call, 0), .boxes = ql_output(call, 1), .images = ql_output(call, 2)};
    double ratio[2];

    if (!ql_numbers(call, "img_size_ratio", 2, 1, ratio) || !ql_expect_rank(call, scores, 4, 4) ||
        !ql_expect_count(call, ql_input(call, 1), scores->count * 4) ||
        !QL_EXPECT_DIMS(call, ql_input(call, 2), scores->dims[3], 4) ||
        !QL_EXPECT_DIMS(call, ql_input(call, 3), scores->dims[0], 2) || !check_rows(call, &rows))
        return false;

    struct ql_candidate *found = ql_scratch(call, ql_span(scores, 1, 4), sizeof *found);
    for (size_t image = 0; found && image < scores->dims[0]; image++) {
        propose(call, image, ratio, found);

        size_t count = ql_keep_best(found, ql_span(scores, 1, 4), ql_limit(call, "pre_nms_limit"));
        count = drop_small_boxes(found, count, ql_number(call, "min_size", 0));
        count = ql_suppress(found, count, ql_greedy_suppression(call, NULL, "post_nms_limit"));
        if (!append_rows(call, &rows, image, found, count))
            return false;
    }
    return found;
}

/* Suppresses rows [first, end) within each class but the background, which is class 0. */
static size_t
suppress_regions(const struct ql_call *call, struct ql_suppression rule, size_t first, size_t end,
                 struct ql_candidate *found)
{
    const struct ql_view *boxes = ql_input(call, 0);
    const struct ql_view *scores = ql_input(call, 1);
    double least_score = ql_number(call, "score_threshold", 0);
    size_t kept = 0;

    for (size_t class_index = 1; class_index < scores->dims[1]; class_index++) {
        size_t count = 0;

        for (size_t n = first; n < end; n++) {
            size_t pair = n * scores->dims[1] + class_index;

            if (scores->values[pair] >= least_score)
                found[kept + count++] =
                    (struct ql_candidate){ql_box_at(boxes->values, pair), scores->values[pair],
                                          .index = n, .class_index = class_index};
        }
        kept += ql_suppress(found + kept, count, rule);
    }
    return ql_keep_best(found, kept, ql_limit(call, "pre_nms_limit"));
}

static bool
box_with_nms_limit(struct ql_call *call)
{
    const struct ql_view *scores = ql_input(call, 1);
    const struct ql_view *batch_index = ql_input(call, 2);
    const struct ql_view *per_image = ql_output(call, 4);
    const struct ql_view *per_class = ql_output(call, 6);
    struct rows rows = {.boxes = ql_output(call, 0),
                        .scores = ql_output(call, 1),
                        .classes = ql_output(call, 2),
                        .images = ql_output(call, 3),
                        .indices = ql_output(call, 5)};
    struct ql_suppression rule = ql_greedy_suppression(call, "nms_score_threshold", NULL);
    struct ql_candidate *found = ql_scratch(call, scores->count, sizeof *found);
    int method;

    if (!found || !ql_choice(call, "nms_kernel_method", 0, QL_DECAY_BY_GAUSSIAN + 1, &method) ||
        !ql_expect_rank(call, scores, 2, 2) ||
        !ql_expect_count(call, ql_input(call, 0), scores->count * 4) ||
        !ql_expect_count(call, batch_index, scores->dims[0]) || !check_rows(call, &rows) ||
        (per_class && !ql_expect_count(call, per_class, scores->dims[1])))
        return false;
    rule.decay = method;
    rule.sigma = ql_number(call, "sigma", 1);
    for (size_t first = 0, end = 0, image; first < batch_index->count; first = end) {
        if (!ql_checked_index(call, batch_index->values[first],
                              per_image ? per_image->count : INT32_MAX, &image))
            return false;
        while (end < batch_index->count && batch_index->values[end] == batch_index->values[first])
            end++;

        size_t count = suppress_regions(call, rule, first, end, found);
        if (!append_rows(call, &rows, image, found, count))
            return false;
        if (per_image)
            per_image->values[image] += (double)count;
        for (size_t i = 0; per_class && i < count; i++)
            per_class->values[found[i].class_index]++;
    }
    return true;
}

/* The pyramid's levels are inputs 0 to 4. A region is (batch index, x1, y1, x2, y2). */
static bool
collect_proposals(struct ql_call *call)
{
    const struct ql_view *y = ql_output(call, 0);
    size_t count = 0;
    uint32_t levels = 0;

    for (; levels < MOST_LEVELS && ql_input(call, levels); levels++) {
        const struct ql_view *scores = ql_input(call, MOST_LEVELS + levels);

        if (!scores)
            return ql_refuse(call, "in[%u] has no scores", levels);
        if (!ql_expect_count(call, ql_input(call, levels), scores->count * 5))
            return false;
        count += scores->count;
    }

    struct ql_candidate *pool = ql_scratch(call, count, sizeof *pool);
    if (!pool)
        return false;
    count = 0;
    for (uint32_t level = 0; level < levels; level++) {
        const struct ql_view *scores = ql_input(call, MOST_LEVELS + level);

        for (size_t i = 0; i < scores->count; i++)
            pool[count++] =
                (struct ql_candidate){.score = scores->values[i], .index = i, .class_index = level};
    }
    count = ql_keep_best(pool, count, y->count / 5);
    for (size_t i = 0; i < count; i++)
        ql_read(call, ql_input(call, pool[i].class_index), pool[i].index * 5, 5, y->values + i * 5);
    return true;
}

/* Counted from the pyramid's first level, or -1 for a region with neither width nor height. */
static double
pyramid_level(const struct ql_call *call, const double *corners)
{
    double width = corners[2] - corners[0], height = corners[3] - corners[1];
    double least = ql_number(call, "roi_min_level", 2), most = ql_number(call, "roi_max_level", 5);
    double level = floor(ql_number(call, "roi_canonical_level", 4) +
                         log2(sqrt(width * height) / ql_number(call, "roi_canonical_scale", 224)));

    return width == 0 && height == 0 ? -1 : fmin(fmax(level, least), most) - least;
}

static bool
distribute_proposals(struct ql_call *call)
{
    const struct ql_view *rois = ql_input(call, 0);
    const struct ql_view *places = ql_output(call, 0);

    if (!ql_expect_rank(call, rois, 2, 2) ||
        !QL_EXPECT_DIMS(call, rois, (int64_t)places->count, rois->dims[1] == 5 ? 5 : 4))
        return false;

    size_t width = rois->dims[1];
    size_t rows_before = 0;
    for (size_t n = 0; n < places->count; n++)
        places->values[n] = -1;
    for (uint32_t level = 0; ql_output(call, level + 1); level++) {
        const struct ql_view *y = ql_output(call, level + 1);

        for (size_t n = 0, row = 0; n < places->count; n++) {
            if (pyramid_level(call, rois->values + (n + 1) * width - 4) != level)
                continue;
            if (row == y->count / width)
                return ql_refuse(call, "the regions of out[%u] do not fit in %zu rows", level + 1,
                                 row);
            ql_read(call, rois, n * width, width, y->values + row * width);
            places->values[n] = (double)(rows_before + row++);
        }
        rows_before += y->count / width;
    }
    return true;
}

const struct ql_kernel ql_proposals_kernels[] = {
    {"BoxWithNmsLimit", box_with_nms_limit, .inputs = 3},
    {"CollectRpnProposals", collect_proposals, .inputs = 1},
    {"DistributeFpnProposals", distribute_proposals, .inputs = 1},
    {"GenerateProposals", generate_proposals, .inputs = 4},
    {0},
};
