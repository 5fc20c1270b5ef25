#include "exec/kernels/boxes.h"

#include <math.h>
#include <stdlib.h>

struct ql_box
ql_box_at(const double *values, size_t index)
{
    const double *v = values + index * 4;

    return (struct ql_box){{v[0], v[1], v[2], v[3]}};
}

struct ql_box
ql_box_about(const double *centre_and_sides)
{
    const double *v = centre_and_sides;

    return (struct ql_box){{v[0] - v[2] / 2, v[1] - v[3] / 2, v[0] + v[2] / 2, v[1] + v[3] / 2}};
}

struct ql_box
ql_box_decode(struct ql_box anchor, const double *deltas)
{
    double decoded[4];

    for (size_t axis = 0; axis < 2; axis++) {
        double side = anchor.corners[axis + 2] - anchor.corners[axis];

        decoded[axis] = anchor.corners[axis] + (0.5 + deltas[axis]) * side;
        decoded[axis + 2] = side * exp(deltas[axis + 2]);
    }
    return ql_box_about(decoded);
}

struct ql_box
ql_box_clip(struct ql_box box, double first, double second)
{
    for (size_t i = 0; i < 4; i++)
        box.corners[i] = fmin(fmax(box.corners[i], 0), i % 2 ? second : first);
    return box;
}

/* The corners may be either diagonal. */
static double
intersection_over_union(const double *a, const double *b)
{
    double area_a = 1, area_b = 1, shared = 1;

    for (size_t i = 0; i < 2; i++) {
        double low = fmax(fmin(a[i], a[i + 2]), fmin(b[i], b[i + 2]));
        double high = fmin(fmax(a[i], a[i + 2]), fmax(b[i], b[i + 2]));

        if (high <= low)
            return 0;
        shared *= high - low;
        area_a *= fabs(a[i + 2] - a[i]);
        area_b *= fabs(b[i + 2] - b[i]);
    }
    return shared / (area_a + area_b - shared);
}

static int
compare_candidates(const void *left, const void *right)
{
    const struct ql_candidate *a = left, *b = right;

    if (!isnan(a->score) != !isnan(b->score))
        return isnan(a->score) ? 1 : -1;
    if (islessgreater(a->score, b->score))
        return a->score > b->score ? -1 : 1;
    if (a->class_index != b->class_index)
        return a->class_index < b->class_index ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

size_t
ql_keep_best(struct ql_candidate *candidates, size_t count, size_t limit)
{
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    return count < limit ? count : limit;
}

struct ql_suppression
ql_greedy_suppression(const struct ql_call *call, const char *score_threshold, const char *limit)
{
    return (struct ql_suppression){
        .decay = QL_DROP_ABOVE_THRESHOLD,
        .iou_threshold = ql_number(call, "iou_threshold", 0),
        .score_threshold = score_threshold ? ql_number(call, score_threshold, 0) : -INFINITY,
        .limit = limit ? ql_limit(call, limit) : SIZE_MAX,
    };
}

/* Applies a newly kept box to another. False when the other is to be dropped. */
static bool
survives(struct ql_candidate *other, const struct ql_box *kept, const struct ql_suppression *rule)
{
    double iou = intersection_over_union(kept->corners, other->box.corners);

    switch (rule->decay) {
    case QL_DROP_ABOVE_THRESHOLD:
        other->overlap = fmax(other->overlap, iou);
        return other->overlap <= rule->iou_threshold;
    case QL_DROP_FROM_THRESHOLD:
        return iou < rule->iou_threshold;
    case QL_DECAY_LINEARLY:
        other->score *= iou >= rule->iou_threshold ? 1 - iou : 1;
        break;
    case QL_DECAY_BY_GAUSSIAN:
        other->score *= exp(-iou * iou / rule->sigma);
        break;
    }
    return other->score >= rule->score_threshold;
}

static void
move_best_to_front(struct ql_candidate *candidates, size_t count)
{
    struct ql_candidate *best = candidates;
    struct ql_candidate front = candidates[0];

    for (size_t i = 1; i < count; i++) {
        if (compare_candidates(&candidates[i], best) < 0)
            best = &candidates[i];
    }
    candidates[0] = *best;
    *best = front;
}

size_t
ql_suppress(struct ql_candidate *candidates, size_t count, struct ql_suppression rule)
{
    size_t alive = 0;
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        if (candidates[i].score >= rule.score_threshold)
            candidates[alive++] = candidates[i];
    }
    while (kept < alive && kept < rule.limit) {
        move_best_to_front(candidates + kept, alive - kept);

        const struct ql_box *box = &candidates[kept++].box;
        if (rule.eta > 0 && rule.eta < 1 && rule.iou_threshold > 0.5)
            rule.iou_threshold *= rule.eta;
        for (size_t i = alive; i-- > kept;) {
            if (!survives(&candidates[i], box, &rule))
                candidates[i] = candidates[--alive];
        }
    }
    return kept;
}
