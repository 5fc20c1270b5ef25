/* One op with its operands: what the engine judges and what a kernel computes. */
#ifndef QL_MODEL_OP_H
#define QL_MODEL_OP_H

#include <string.h>

#include "model/tensor.h"

#define QL_BUILTIN_PACKAGE "qti.aisw"

struct ql_param {
    const char *name;
    const struct ql_tensor *tensor; /* NULL for a scalar, which has the members below */
    enum ql_datatype datatype;
    bool value_lost; /* the source recorded only the name */
    double number;
    const char *string;
};

/* No pointer is NULL, unless its array is empty. */
struct ql_op {
    const char *name;
    const char *package;
    const char *type; /* QNN's name for it, not a converter's */
    uint32_t param_count;
    uint32_t input_count;
    uint32_t output_count;
    const struct ql_param *params;
    const struct ql_tensor *const *inputs;
    const struct ql_tensor *const *outputs;
};

/* All three give NULL for what is left out. */
static inline const struct ql_tensor *
ql_op_input(const struct ql_op *op, uint32_t index)
{
    bool given = index < op->input_count && op->inputs[index]->role != QL_ROLE_OMITTED;

    return given ? op->inputs[index] : NULL;
}

static inline const struct ql_tensor *
ql_op_output(const struct ql_op *op, uint32_t index)
{
    bool given = index < op->output_count && op->outputs[index]->role != QL_ROLE_OMITTED;

    return given ? op->outputs[index] : NULL;
}

const struct ql_param *ql_op_param(const struct ql_op *op, const char *name);

static inline bool
ql_op_is_custom(const struct ql_op *op)
{
    return strcmp(op->package, QL_BUILTIN_PACKAGE) != 0;
}

/* Whether the source failed to record the value, of a scalar or a tensor. */
static inline bool
ql_param_is_lost(const struct ql_param *param)
{
    const struct ql_tensor *tensor = param->tensor;

    return param->value_lost || (tensor && !tensor->data && ql_tensor_elements(tensor));
}

#endif
