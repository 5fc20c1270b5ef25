/* One image of a channels-last batch. Coordinates are doubles, so any value may be asked for. */
#ifndef QL_EXEC_KERNELS_IMAGE_H
#define QL_EXEC_KERNELS_IMAGE_H

#include "exec/kernel.h"

struct ql_image {
    const double *pixels;
    uint32_t height;
    uint32_t width;
    uint32_t channels;
};

/* The last three axes of a view of rank 3 or more, at a flat index over the others. */
static inline struct ql_image
ql_image_at(const struct ql_view *view, size_t index)
{
    const uint32_t *dims = view->dims + view->rank - 3;

    return (struct ql_image){view->values + index * dims[0] * dims[1] * dims[2], dims[0], dims[1],
                             dims[2]};
}

/* NULL off the image. */
static inline const double *
ql_pixel(const struct ql_image *image, double row, double column)
{
    if (!(row >= 0 && row < image->height && column >= 0 && column < image->width))
        return NULL;
    return image->pixels + ((size_t)row * image->width + (size_t)column) * image->channels;
}

/* Off the image there is nothing to add. */
static inline void
ql_add_pixel(const struct ql_image *image, double row, double column, double weight, double *sum)
{
    const double *pixel = weight != 0 ? ql_pixel(image, row, column) : NULL;

    for (size_t c = 0; pixel && c < image->channels; c++)
        sum[c] += weight * pixel[c];
}

#endif
