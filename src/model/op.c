#include "model/op.h"

#include <string.h>

const struct ql_param *
ql_op_param(const struct ql_op *op, const char *name)
{
    for (uint32_t i = 0; i < op->param_count; i++) {
        if (strcmp(op->params[i].name, name) == 0)
            return &op->params[i];
    }
    return NULL;
}
