/* The kernels, by family. The other files of this folder hold what families share. */
#ifndef QL_EXEC_KERNELS_FAMILIES_H
#define QL_EXEC_KERNELS_FAMILIES_H

#include "exec/kernel.h"

#define FAMILY(name) extern const struct ql_kernel ql_##name##_kernels[];
#include "exec/kernels/families.def"
#undef FAMILY

/* All of the above, and then NULL. */
extern const struct ql_kernel *const ql_kernel_families[];

/* NULL when no family has the op type. */
const struct ql_kernel *ql_find_kernel(const char *op_type);

#endif
