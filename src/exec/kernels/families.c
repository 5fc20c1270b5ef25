#include "exec/kernels/families.h"

#include <string.h>

static const struct ql_kernel *const families[] = {
    ql_softmax_kernels,
};

const struct ql_kernel *
ql_find_kernel(const char *op_type)
{
    for (size_t i = 0; i < QL_COUNT(families); i++) {
        for (const struct ql_kernel *kernel = families[i]; kernel->op_type; kernel++) {
            if (strcmp(kernel->op_type, op_type) == 0)
                return kernel;
        }
    }
    return NULL;
}
