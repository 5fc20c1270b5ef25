/* Boxes, and the non-maximum suppression that every detection op is built on. */
#ifndef QL_EXEC_KERNELS_BOXES_H
#define QL_EXEC_KERNELS_BOXES_H

#include "exec/kernel.h"

/* Two corners. Nothing here minds whether x or y comes first. */
struct ql_box {
    double corners[4];
};

struct ql_box ql_box_at(const double *values, size_t index);

/* From the centre's two coordinates, then the two sides. */
struct ql_box ql_box_about(const double *centre_and_sides);

/* Moves the centre by deltas 0 and 1, in sides, and scales the sides by e to deltas 2 and 3. */
struct ql_box ql_box_decode(struct ql_box anchor, const double *deltas);

/* Confines the first and second coordinates to 0..first and 0..second. */
struct ql_box ql_box_clip(struct ql_box box, double first, double second);

struct ql_candidate {
    struct ql_box box;
    double score;
    size_t index;
    size_t class_index;
    double overlap; /* the largest IoU with a kept box; starts at 0 */
};

/* What a kept box does to the others. The first three are BoxWithNmsLimit's numbers. */
enum ql_decay {
    QL_DROP_FROM_THRESHOLD,
    QL_DECAY_LINEARLY,
    QL_DECAY_BY_GAUSSIAN,
    QL_DROP_ABOVE_THRESHOLD,
};

struct ql_suppression {
    enum ql_decay decay;
    double iou_threshold;
    double score_threshold;
    double sigma; /* a Gaussian decay is e^(-IoU^2 / sigma) */
    double eta;   /* in (0, 1), it lowers an IoU threshold above 0.5 after each pick */
    size_t limit;
};

/* Plain greedy suppression by the op's `iou_threshold`, and the parameters with these names. */
struct ql_suppression ql_greedy_suppression(const struct ql_call *call, const char *score_threshold,
                                            const char *limit);

/* Moves the candidates that are kept to the front, best first, and returns how many they are. */
size_t ql_suppress(struct ql_candidate *candidates, size_t count, struct ql_suppression rule);

/* Sorts by falling score, then by class and index. Returns the lesser of `count` and `limit`. */
size_t ql_keep_best(struct ql_candidate *candidates, size_t count, size_t limit);

#endif
