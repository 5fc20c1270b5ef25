/* Each family is one file of this folder. Its table ends with an empty row. */
#ifndef QL_EXEC_KERNELS_FAMILIES_H
#define QL_EXEC_KERNELS_FAMILIES_H

#include "exec/kernel.h"

extern const struct ql_kernel ql_softmax_kernels[];

/* NULL when no family has the op type. */
const struct ql_kernel *ql_find_kernel(const char *op_type);

#endif
