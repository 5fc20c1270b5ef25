/* Each family is one file of this folder. Its table ends with an empty row. */
#ifndef QL_EXEC_KERNELS_FAMILIES_H
#define QL_EXEC_KERNELS_FAMILIES_H

#include "exec/kernel.h"

extern const struct ql_kernel ql_activation_kernels[];
extern const struct ql_kernel ql_attention_kernels[];
extern const struct ql_kernel ql_binary_kernels[];
extern const struct ql_kernel ql_box_transform_kernels[];
extern const struct ql_kernel ql_buffer_kernels[];
extern const struct ql_kernel ql_colour_kernels[];
extern const struct ql_kernel ql_concat_kernels[];
extern const struct ql_kernel ql_convolution_kernels[];
extern const struct ql_kernel ql_correlation_kernels[];
extern const struct ql_kernel ql_detection_kernels[];
extern const struct ql_kernel ql_glimpse_kernels[];
extern const struct ql_kernel ql_identity_kernels[];
extern const struct ql_kernel ql_indexing_kernels[];
extern const struct ql_kernel ql_keypoint_kernels[];
extern const struct ql_kernel ql_matmul_kernels[];
extern const struct ql_kernel ql_normalization_kernels[];
extern const struct ql_kernel ql_ordering_kernels[];
extern const struct ql_kernel ql_pad_kernels[];
extern const struct ql_kernel ql_patches_kernels[];
extern const struct ql_kernel ql_permute_kernels[];
extern const struct ql_kernel ql_pooling_kernels[];
extern const struct ql_kernel ql_proposals_kernels[];
extern const struct ql_kernel ql_random_kernels[];
extern const struct ql_kernel ql_recurrent_kernels[];
extern const struct ql_kernel ql_reduction_kernels[];
extern const struct ql_kernel ql_resize_kernels[];
extern const struct ql_kernel ql_roi_kernels[];
extern const struct ql_kernel ql_sampling_kernels[];
extern const struct ql_kernel ql_signal_kernels[];
extern const struct ql_kernel ql_slice_kernels[];
extern const struct ql_kernel ql_softmax_kernels[];
extern const struct ql_kernel ql_sparse_kernels[];
extern const struct ql_kernel ql_unary_kernels[];

/* All of the above, and then NULL. */
extern const struct ql_kernel *const ql_kernel_families[];

/* NULL when no family has the op type. */
const struct ql_kernel *ql_find_kernel(const char *op_type);

#endif
