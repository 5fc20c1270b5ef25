#include <math.h>
#include <string.h>

#include "exec/kernels/boxes.h"
#include "exec/kernels/families.h"
#include "exec/shape.h"

enum box_form {
    UPRIGHT = 4, /* x1, y1, x2, y2 */
    ROTATED = 5, /* centre x, centre y, width, height, degrees */
};

struct transform {
    double weights[4];
    bool bounds_angle;
    double angle_bounds[2];
    double angle_threshold;
    bool applies_scale;
};

/* `image` is its height and width. */
static void
transform_upright(const double *roi, const double *deltas, const double *image, double *y)
{
    struct ql_box box = ql_box_clip(ql_box_decode(ql_box_at(roi, 0), deltas), image[1], image[0]);

    memcpy(y, box.corners, sizeof box);
}

static double
settle_angle(const struct transform *transform, double angle)
{
    double low = transform->angle_bounds[0], high = transform->angle_bounds[1];

    if (transform->bounds_angle && high > low && (angle < low || angle > high))
        angle -= floor((angle - low) / (high - low)) * (high - low);
    return fabs(angle) < transform->angle_threshold ? 0 : angle;
}

/* `image` is its height, width and scale. Only a box that ends upright can be clipped. */
static void
transform_rotated(const struct transform *transform, const double *roi, const double *deltas,
                  const double *image, double *y)
{
    double scale = image[2];
    const double unscaled[] = {roi[0] / scale, roi[1] / scale, roi[2] / scale, roi[3] / scale};
    struct ql_box box = ql_box_decode(ql_box_about(unscaled), deltas);

    y[4] = settle_angle(transform, roi[4] + deltas[4]);
    if (y[4] == 0)
        box = ql_box_clip(box, image[1] / scale, image[0] / scale);
    for (size_t axis = 0; axis < 2; axis++) {
        double factor = transform->applies_scale ? scale : 1;

        y[axis] = (box.corners[axis] + box.corners[axis + 2]) / 2 * factor;
        y[axis + 2] = (box.corners[axis + 2] - box.corners[axis]) * factor;
    }
}

static bool
read_transform(struct ql_call *call, struct transform *transform)
{
    transform->bounds_angle = ql_has_param(call, "angle_bounds");
    transform->angle_threshold = ql_number(call, "angle_clip_threshold", -1);
    transform->applies_scale = ql_flag(call, "apply_scale", true);
    return ql_numbers(call, "weights", 4, 1, transform->weights) &&
           ql_numbers(call, "angle_bounds", 2, 0, transform->angle_bounds);
}

/* Applies each class's deltas to each region, and counts the regions of each image. */
static bool
transform_boxes(struct ql_call *call)
{
    bool rotated = call->variant == ROTATED;
    const struct ql_view *rois = ql_input(call, 0);
    const struct ql_view *deltas = ql_input(call, 1);
    const struct ql_view *batch_index = ql_input(call, rotated ? 3 : 2);
    const struct ql_view *images = ql_input(call, rotated ? 2 : 3);
    const struct ql_view *y = ql_output(call, 0);
    const struct ql_view *splits = ql_output(call, 1);
    size_t width = call->variant, image_width = rotated ? 3 : 2,
           batch = images->count / image_width;
    struct transform transform;

    if (!read_transform(call, &transform) || !ql_expect_rank(call, deltas, 2, 2) ||
        !QL_EXPECT_DIMS(call, rois, deltas->dims[0], call->variant) ||
        !ql_expect_count(call, y, deltas->count) ||
        (batch_index && !ql_expect_count(call, batch_index, rois->dims[0])) ||
        (splits && !ql_expect_count(call, splits, batch)))
        return false;
    for (size_t n = 0, image; n < rois->dims[0]; n++) {
        if (!ql_checked_index(call, batch_index ? batch_index->values[n] : 0, batch, &image))
            return false;
        if (splits)
            splits->values[image]++;
        for (size_t column = 0; column + width <= deltas->dims[1]; column += width) {
            size_t first = n * deltas->dims[1] + column;
            const double *roi = rois->values + n * width;
            const double *size = images->values + image * image_width;

            for (size_t i = 0; i < 4; i++)
                deltas->values[first + i] /= transform.weights[i];
            if (rotated)
                transform_rotated(&transform, roi, deltas->values + first, size, y->values + first);
            else
                transform_upright(roi, deltas->values + first, size, y->values + first);
        }
    }
    return true;
}

const struct ql_kernel ql_box_transform_kernels[] = {
    {"AxisAlignedBboxTransform", transform_boxes, .inputs = 4, .variant = UPRIGHT},
    {"BboxTransform", transform_boxes, .inputs = 3, .variant = ROTATED},
    {0},
};
