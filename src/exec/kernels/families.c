#include "exec/kernels/families.h"

#include <string.h>

const struct ql_kernel *const ql_kernel_families[] = {
    ql_activation_kernels,  ql_attention_kernels,
    ql_binary_kernels,      ql_box_transform_kernels,
    ql_buffer_kernels,      ql_colour_kernels,
    ql_concat_kernels,      ql_convolution_kernels,
    ql_correlation_kernels, ql_detection_kernels,
    ql_glimpse_kernels,     ql_identity_kernels,
    ql_indexing_kernels,    ql_keypoint_kernels,
    ql_matmul_kernels,      ql_normalization_kernels,
    ql_ordering_kernels,    ql_pad_kernels,
    ql_patches_kernels,     ql_permute_kernels,
    ql_pooling_kernels,     ql_proposals_kernels,
    ql_random_kernels,      ql_recurrent_kernels,
    ql_reduction_kernels,   ql_resize_kernels,
    ql_roi_kernels,         ql_sampling_kernels,
    ql_signal_kernels,      ql_slice_kernels,
    ql_softmax_kernels,     ql_sparse_kernels,
    ql_unary_kernels,       NULL,
};

const struct ql_kernel *
ql_find_kernel(const char *op_type)
{
    for (size_t i = 0; ql_kernel_families[i]; i++) {
        for (const struct ql_kernel *kernel = ql_kernel_families[i]; kernel->op_type; kernel++) {
            if (strcmp(kernel->op_type, op_type) == 0)
                return kernel;
        }
    }
    return NULL;
}
