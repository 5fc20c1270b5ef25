#include "model/op.h"

#include <string.h>

static const struct ql_tensor *
unless_omitted(const struct ql_tensor *tensor)
{
    return tensor->role == QL_ROLE_OMITTED ? NULL : tensor;
}

const struct ql_tensor *
ql_op_input(const struct ql_op *op, uint32_t index)
{
    return index < op->input_count ? unless_omitted(op->inputs[index]) : NULL;
}

const struct ql_tensor *
ql_op_output(const struct ql_op *op, uint32_t index)
{
    return index < op->output_count ? unless_omitted(op->outputs[index]) : NULL;
}

const struct ql_param *
ql_op_param(const struct ql_op *op, const char *name)
{
    for (uint32_t i = 0; i < op->param_count; i++) {
        if (strcmp(op->params[i].name, name) == 0)
            return &op->params[i];
    }
    return NULL;
}
