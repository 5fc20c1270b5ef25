#include "api/op.h"

#include <math.h>

#include "api/argument.h"
#include "read/graph.h"

#define NOT_AN_OPERAND SIZE_MAX

void *
ql_op_keep(struct qnnlint_op *op, const void *items, size_t count, size_t size)
{
    void *copy = ql_arena_copy(&op->arena, items, count, size);

    if (!copy)
        ql_fail_memory(ql_op_mistake(op));
    return copy;
}

static const char *
keep_string(struct qnnlint_op *op, const char *string)
{
    return ql_op_keep(op, string, strlen(string) + 1, 1);
}

static void
append(struct qnnlint_op *op, struct ql_list *list, const void *item, size_t size)
{
    int limit = list == &op->params ? QL_MAX_PARAMS : QL_MAX_OPERANDS;

    if (list->count == (size_t)limit)
        ql_fail(ql_op_mistake(op), QNNLINT_ERROR_LIMIT, "the op's %s are past the limit of %d",
                list == &op->params ? "parameters" : "operands", limit);
    else if (!ql_list_add(list, item, size))
        ql_fail_memory(ql_op_mistake(op));
}

struct qnnlint_op *
qnnlint_op_new(const char *type, const char *name, struct qnnlint_error *error)
{
    if (!QL_GIVEN(type, error))
        return NULL;

    struct qnnlint_op *op = calloc(1, sizeof *op);
    if (!op) {
        ql_fail_memory(error);
        return NULL;
    }
    op->package = QL_BUILTIN_PACKAGE;
    op->type = keep_string(op, type);
    op->name = name ? keep_string(op, name) : op->type;
    return op;
}

void
qnnlint_op_free(struct qnnlint_op *op)
{
    if (!op)
        return;
    free(op->inputs.items);
    free(op->outputs.items);
    free(op->params.items);
    ql_arena_free(&op->arena);
    free(op);
}

void
qnnlint_op_set_package(struct qnnlint_op *op, const char *package)
{
    if (op && QL_GIVEN(package, ql_op_mistake(op)))
        op->package = keep_string(op, package);
}

static struct qnnlint_tensor *
make_tensor(struct qnnlint_op *op, const char *name, uint32_t datatype, uint32_t rank,
            const uint32_t *dims)
{
    struct qnnlint_tensor made = {
        .tensor = {.datatype = ql_datatype_from_code(datatype), .rank = rank},
        .op = op,
        .index = NOT_AN_OPERAND};

    if (rank > QL_MAX_RANK)
        ql_fail(ql_op_mistake(op), QNNLINT_ERROR_LIMIT, "%s: rank %u is past the limit of %d", name,
                rank, QL_MAX_RANK);
    else if (rank > 0 && !dims)
        ql_fail(ql_op_mistake(op), QNNLINT_ERROR_ARGUMENT, "%s: dims is NULL", name);
    if (op->mistake.status != QNNLINT_OK)
        return NULL;
    made.tensor.name = keep_string(op, name);
    made.tensor.dims = ql_op_keep(op, dims, rank, sizeof *dims);
    return made.tensor.name && made.tensor.dims ? ql_op_keep(op, &made, 1, sizeof made) : NULL;
}

static struct qnnlint_tensor *
add_operand(struct qnnlint_op *op, struct ql_list *operands, struct qnnlint_tensor *tensor)
{
    if (tensor) {
        tensor->index = op->operand_count++;
        append(op, operands, &tensor, sizeof tensor);
    }
    return tensor;
}

struct qnnlint_tensor *
qnnlint_op_add_input(struct qnnlint_op *op, const char *name, uint32_t datatype, uint32_t rank,
                     const uint32_t *dims)
{
    if (!op)
        return NULL;
    name = name ? name : QL_TEXT("in%zu", op->inputs.count);
    return add_operand(op, &op->inputs, make_tensor(op, name, datatype, rank, dims));
}

struct qnnlint_tensor *
qnnlint_op_add_output(struct qnnlint_op *op, const char *name, uint32_t datatype, uint32_t rank,
                      const uint32_t *dims)
{
    if (!op)
        return NULL;
    name = name ? name : QL_TEXT("out%zu", op->outputs.count);
    return add_operand(op, &op->outputs, make_tensor(op, name, datatype, rank, dims));
}

void
qnnlint_op_repeat_input(struct qnnlint_op *op, struct qnnlint_tensor *input)
{
    if (!op || !QL_GIVEN(input, ql_op_mistake(op)))
        return;
    if (input->op == op && input->index != NOT_AN_OPERAND)
        append(op, &op->inputs, &input, sizeof input);
    else
        ql_fail(ql_op_mistake(op), QNNLINT_ERROR_ARGUMENT, "%s is not an operand of this op",
                input->tensor.name);
}

static void
add_param(struct qnnlint_op *op, const char *name, struct ql_param param)
{
    param.name = keep_string(op, name);
    append(op, &op->params, &param, sizeof param);
}

void
qnnlint_op_add_scalar_param(struct qnnlint_op *op, const char *name, uint32_t datatype,
                            double value)
{
    if (!op || !QL_GIVEN(name, ql_op_mistake(op)))
        return;
    if (datatype == QNNLINT_STRING)
        ql_fail(ql_op_mistake(op), QNNLINT_ERROR_ARGUMENT, "%s: a number cannot be a STRING", name);
    add_param(op, name,
              (struct ql_param){.datatype = ql_datatype_from_code(datatype),
                                .value_lost = isnan(value),
                                .number = isnan(value) ? 0 : value});
}

void
qnnlint_op_add_string_param(struct qnnlint_op *op, const char *name, const char *value)
{
    if (op && QL_GIVEN(name, ql_op_mistake(op)))
        add_param(op, name,
                  (struct ql_param){.datatype = QL_STRING,
                                    .value_lost = !value,
                                    .string = value ? keep_string(op, value) : ""});
}

struct qnnlint_tensor *
qnnlint_op_add_tensor_param(struct qnnlint_op *op, const char *name, uint32_t datatype,
                            uint32_t rank, const uint32_t *dims)
{
    if (!op || !QL_GIVEN(name, ql_op_mistake(op)))
        return NULL;

    struct qnnlint_tensor *made = make_tensor(op, name, datatype, rank, dims);
    if (made) {
        made->tensor.role = QL_ROLE_STATIC;
        add_param(op, name,
                  (struct ql_param){.tensor = &made->tensor, .datatype = made->tensor.datatype});
    }
    return made;
}
