#include "exec/kernels/families.h"

#include <string.h>

const struct ql_kernel *const ql_kernel_families[] = {
#define FAMILY(name) ql_##name##_kernels,
#include "exec/kernels/families.def"
#undef FAMILY
    NULL,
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
