#include <string.h>

#include "exec/kernels/boxes.h"
#include "exec/kernels/families.h"
#include "exec/shape.h"

enum nms_type {
    FAST,
    REGULAR,
    NMS_TYPE_COUNT,
};

/* One image's boxes and scores, and how to choose among them. */
struct detector {
    size_t anchors;
    size_t classes;
    bool shares_boxes;    /* one box for each anchor, not one for each of its classes */
    const double *boxes;  /* [anchors, 1 or classes, 4] */
    const double *scores; /* [anchors, classes] */
    size_t skipped_class;
    struct ql_suppression rule;
    struct ql_candidate *found; /* room for each pair of anchor and class */
};

/* The four outputs that these ops share: [batch, capacity] of each, and a count for each image. */
struct report {
    const struct ql_view *boxes;
    const struct ql_view *scores;
    const struct ql_view *classes;
    const struct ql_view *counts;
    size_t capacity;
};

static bool
open_report(struct ql_call *call, uint32_t batch, bool scores_first, struct report *report)
{
    *report = (struct report){ql_output(call, scores_first), ql_output(call, !scores_first),
                              ql_output(call, 2), ql_output(call, 3), 0};
    if (!report->boxes || !report->scores)
        return ql_refuse(call, "out[1] is left out");
    if (!ql_expect_rank(call, report->scores, 2, 2))
        return false;
    report->capacity = report->scores->dims[1];
    return QL_EXPECT_DIMS(call, report->scores, batch, report->scores->dims[1]) &&
           ql_expect_count(call, report->boxes, report->scores->count * 4) &&
           (!report->classes || ql_expect_count(call, report->classes, report->scores->count)) &&
           (!report->counts || ql_expect_count(call, report->counts, batch));
}

/* Writes the best of one image's candidates, and returns how many there was room for. */
static size_t
report_best(const struct report *report, size_t image, struct ql_candidate *found, size_t count)
{
    count = ql_keep_best(found, count, report->capacity);
    for (size_t i = 0; i < count; i++) {
        size_t slot = image * report->capacity + i;

        memcpy(report->boxes->values + slot * 4, found[i].box.corners, sizeof found[i].box);
        report->scores->values[slot] = found[i].score;
        if (report->classes)
            report->classes->values[slot] = (double)found[i].class_index;
    }
    if (report->counts)
        report->counts->values[image] = (double)count;
    return count;
}

static bool
open_detector(struct ql_call *call, const struct ql_view *boxes, const struct ql_view *scores,
              struct detector *detector)
{
    if (!ql_expect_rank(call, scores, 3, 3))
        return false;
    detector->anchors = scores->dims[1];
    detector->classes = scores->dims[2];
    detector->shares_boxes = boxes->count == ql_span(scores, 0, 2) * 4;
    detector->skipped_class = SIZE_MAX;
    detector->found = ql_scratch(call, ql_span(scores, 1, 3), sizeof *detector->found);
    return detector->found &&
           (detector->shares_boxes || ql_expect_count(call, boxes, scores->count * 4));
}

static size_t
boxes_per_anchor(const struct detector *detector)
{
    return detector->shares_boxes ? 1 : detector->classes;
}

static void
turn_to_image(struct detector *detector, const double *boxes, const double *scores, size_t image)
{
    detector->boxes = boxes + image * detector->anchors * boxes_per_anchor(detector) * 4;
    detector->scores = scores + image * detector->anchors * detector->classes;
}

static struct ql_candidate
candidate(const struct detector *detector, size_t anchor, size_t class_index)
{
    size_t pair = anchor * detector->classes + class_index;

    return (struct ql_candidate){
        .box = ql_box_at(detector->boxes, detector->shares_boxes ? anchor : pair),
        .score = detector->scores[pair],
        .index = anchor,
        .class_index = class_index,
    };
}

static size_t
suppress_each_class(const struct detector *detector)
{
    size_t count = 0;

    for (size_t class_index = 0; class_index < detector->classes; class_index++) {
        if (class_index == detector->skipped_class)
            continue;
        for (size_t anchor = 0; anchor < detector->anchors; anchor++)
            detector->found[count + anchor] = candidate(detector, anchor, class_index);
        count += ql_suppress(detector->found + count, detector->anchors, detector->rule);
    }
    return count;
}

/* An anchor's classes that reach the score threshold, best first. */
static size_t
rank_classes(const struct detector *detector, size_t anchor, size_t limit,
             struct ql_candidate *ranked)
{
    size_t count = 0;

    for (size_t class_index = 0; class_index < detector->classes; class_index++) {
        ranked[count] = candidate(detector, anchor, class_index);
        count += class_index != detector->skipped_class &&
                 ranked[count].score >= detector->rule.score_threshold;
    }
    return ql_keep_best(ranked, count, limit);
}

/* Anchors compete by their best class, and the rule's limit is on the classes of each winner. */
static size_t
suppress_across_classes(const struct detector *detector, struct ql_candidate *leaders)
{
    struct ql_suppression rule = detector->rule;
    size_t leader_count = 0;
    size_t count = 0;

    for (size_t anchor = 0; anchor < detector->anchors; anchor++) {
        if (rank_classes(detector, anchor, 1, detector->found))
            leaders[leader_count++] = detector->found[0];
    }
    rule.limit = SIZE_MAX;
    leader_count = ql_suppress(leaders, leader_count, rule);
    for (size_t i = 0; i < leader_count; i++)
        count +=
            rank_classes(detector, leaders[i].index, detector->rule.limit, detector->found + count);
    return count;
}

static size_t
drop_class(struct ql_candidate *found, size_t count, size_t class_index)
{
    size_t left = 0;

    for (size_t i = 0; i < count; i++) {
        if (found[i].class_index != class_index)
            found[left++] = found[i];
    }
    return left;
}

/*
 * Overwrites in[1]'s deltas with the boxes that they make of in[2]'s anchors. The op's definition
 * multiplies by the scaling factors, but on HTP the emulation divides, as NNAPI does.
 */
static bool
decode_boxes(struct ql_call *call, const struct detector *detector, size_t batch)
{
    const struct ql_view *deltas = ql_input(call, 1);
    const struct ql_view *anchors = ql_input(call, 2);
    double factors[4];

    if (!ql_numbers(call, "delta_scaling_factors", 4, 1, factors) ||
        !ql_expect_count(call, anchors, batch * detector->anchors * 4))
        return false;
    for (size_t i = 0; i < deltas->count / 4; i++) {
        struct ql_box anchor = ql_box_about(anchors->values + i / boxes_per_anchor(detector) * 4);
        double *row = deltas->values + i * 4;

        for (size_t j = 0; j < 4; j++)
            row[j] = call->on_htp ? row[j] / factors[j] : row[j] * factors[j];

        struct ql_box box = ql_box_decode(anchor, row);
        memcpy(row, box.corners, sizeof box);
    }
    return true;
}

static bool
detection_output(struct ql_call *call)
{
    const struct ql_view *scores = ql_input(call, 0);
    const struct ql_view *boxes = ql_input(call, 1);
    struct detector detector = {
        .rule = ql_greedy_suppression(call, "confidence_threshold", "detection_limit")};
    size_t background = (size_t)ql_integer(call, "background_class_idx", 0);
    struct report report;
    int type;

    if (!ql_choice(call, "nms_type", FAST, NMS_TYPE_COUNT, &type) ||
        !open_detector(call, boxes, scores, &detector) ||
        !open_report(call, scores->dims[0], true, &report) ||
        !decode_boxes(call, &detector, scores->dims[0]))
        return false;
    if (type == REGULAR)
        detector.rule.eta = ql_number(call, "nms_eta", 1);
    if (!ql_flag(call, "use_bg_in_nms", false))
        detector.skipped_class = background;

    struct ql_candidate *leaders = ql_scratch(call, detector.anchors, sizeof *leaders);
    for (size_t image = 0; leaders && image < scores->dims[0]; image++) {
        turn_to_image(&detector, boxes->values, scores->values, image);

        size_t count = type == FAST ? suppress_across_classes(&detector, leaders)
                                    : suppress_each_class(&detector);
        if (!ql_flag(call, "output_background", true))
            count = drop_class(detector.found, count, background);
        report_best(&report, image, detector.found, count);
    }
    return leaders;
}

static bool
combined_nms(struct ql_call *call)
{
    const struct ql_view *boxes = ql_input(call, 0);
    const struct ql_view *scores = ql_input(call, 1);
    struct detector detector = {
        .rule = ql_greedy_suppression(call, "score_threshold", "max_boxes_per_class")};
    bool clips = ql_flag(call, "clip_boxes", false);
    struct report report;

    if (!open_detector(call, boxes, scores, &detector) ||
        !open_report(call, scores->dims[0], false, &report))
        return false;
    for (size_t image = 0; image < scores->dims[0]; image++) {
        turn_to_image(&detector, boxes->values, scores->values, image);

        size_t count = suppress_each_class(&detector);
        for (size_t i = 0; clips && i < count; i++)
            detector.found[i].box = ql_box_clip(detector.found[i].box, 1, 1);
        report_best(&report, image, detector.found, count);
    }
    return true;
}

/* Each input from in[2] on has a row for each box, which follows it to the output two further on.
 */
static bool
gather_features(struct ql_call *call, const struct detector *detector, const struct report *report,
                size_t image, size_t count)
{
    size_t batch = report->scores->dims[0];

    for (uint32_t index = 2; ql_input(call, index) && ql_output(call, index + 2); index++) {
        const struct ql_view *features = ql_input(call, index);
        const struct ql_view *chosen = ql_output(call, index + 2);
        size_t width = ql_span(features, 2, features->rank);

        if (!ql_expect_count(call, features, batch * detector->anchors * width) ||
            !ql_expect_count(call, chosen, batch * report->capacity * width))
            return false;
        for (size_t i = 0; i < count; i++)
            ql_read(call, features, (image * detector->anchors + detector->found[i].index) * width,
                    width, chosen->values + (image * report->capacity + i) * width);
    }
    return true;
}

static bool
multi_class_nms(struct ql_call *call)
{
    const struct ql_view *boxes = ql_input(call, 0);
    const struct ql_view *scores = ql_input(call, 1);
    struct detector detector = {.rule = ql_greedy_suppression(call, "score_threshold", NULL)};
    struct report report;

    if (!open_detector(call, boxes, scores, &detector) ||
        !open_report(call, scores->dims[0], false, &report))
        return false;
    detector.rule.limit = report.capacity;
    detector.rule.sigma = 2 * ql_number(call, "soft_nms_sigma", 0);
    if (detector.rule.sigma != 0)
        detector.rule.decay = QL_DECAY_BY_GAUSSIAN;
    for (size_t image = 0; image < scores->dims[0]; image++) {
        turn_to_image(&detector, boxes->values, scores->values, image);

        size_t count = report_best(&report, image, detector.found, suppress_each_class(&detector));
        if (!gather_features(call, &detector, &report, image, count))
            return false;
    }
    return true;
}

/* With one count, all rows are packed together. With one for each image, each has its own block. */
static bool
non_max_suppression(struct ql_call *call)
{
    const struct ql_view *boxes = ql_input(call, 0);
    const struct ql_view *scores = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    const struct ql_view *counts = ql_output(call, 1);
    struct ql_suppression rule = ql_greedy_suppression(call, "score_threshold", NULL);

    if (!ql_expect_rank(call, scores, 3, 3) ||
        !QL_EXPECT_DIMS(call, boxes, scores->dims[0], scores->dims[2], 4))
        return false;

    size_t batch = scores->dims[0], classes = scores->dims[1], anchors = scores->dims[2];
    bool centred = ql_integer(call, "center_point_box", 0) != 0;
    bool packed = !counts || counts->count == 1;
    struct ql_candidate *found = ql_scratch(call, anchors, sizeof *found);
    if (!found || (!packed && !ql_expect_count(call, counts, batch)))
        return false;
    rule.limit = (size_t)ql_integer(call, "max_boxes_selected", 0);
    for (size_t line = 0, row = 0; line < batch * classes; line++) {
        size_t image = line / classes;

        if (!packed && line % classes == 0)
            row = image * (y->count / 3 / batch);
        for (size_t i = 0; i < anchors; i++) {
            const double *box = boxes->values + 4 * (image * anchors + i);

            found[i] = (struct ql_candidate){centred ? ql_box_about(box) : ql_box_at(box, 0),
                                             scores->values[line * anchors + i], .index = i};
        }

        size_t count = ql_suppress(found, anchors, rule);
        if (row + count > y->count / 3)
            return ql_refuse(call, "the selected boxes do not fit in %zu rows", y->count / 3);
        for (size_t i = 0; i < count; i++, row++) {
            y->values[row * 3] = (double)image;
            y->values[row * 3 + 1] = (double)(line % classes);
            y->values[row * 3 + 2] = (double)found[i].index;
        }
        if (counts)
            counts->values[packed ? 0 : image] += (double)count;
    }
    return true;
}

const struct ql_kernel ql_detection_kernels[] = {
    {"CombinedNms", combined_nms, .inputs = 2},
    {"DetectionOutput", detection_output, .inputs = 3},
    {"MultiClassNms", multi_class_nms, .inputs = 2},
    {"NonMaxSuppression", non_max_suppression, .inputs = 2},
    {0},
};
