/* What the tests of the public API check. */
#ifndef TEST_API_SAMPLES_H
#define TEST_API_SAMPLES_H

#include <qnnlint/qnnlint.h>

/* Three nodes in a row on lines 8 to 10: `ours` is custom, and no backend takes `wide`. */
static const char sample_graph[] =
    "{\"graph\": {\"tensors\": {\n"
    "  \"a\": {\"type\": \"APP_WRITE\", \"data_type\": \"FLOAT_32\", \"dims\": [1, 8]},\n"
    "  \"b\": {\"type\": \"NATIVE\", \"data_type\": \"FLOAT_32\", \"dims\": [1, 8]},\n"
    "  \"c\": {\"type\": \"NATIVE\", \"data_type\": \"FLOAT_64\", \"dims\": [1, 8]},\n"
    "  \"d\": {\"type\": \"APP_READ\", \"data_type\": \"FLOAT_64\", \"dims\": [1, 8]}\n"
    "},\n"
    "\"nodes\": {\n"
    "  \"fine\": {\"type\": \"Relu\", \"input_names\": [\"a\"], \"output_names\": [\"b\"]},\n"
    "  \"ours\": {\"type\": \"Widen\", \"package\": \"acme\","
    "             \"input_names\": [\"b\"], \"output_names\": [\"c\"]},\n"
    "  \"wide\": {\"type\": \"Sigmoid\", \"input_names\": [\"c\"], \"output_names\": [\"d\"]}\n"
    "}}}";

static inline struct qnnlint_graph *
load_sample_graph(struct qnnlint_error *error)
{
    return qnnlint_graph_load_memory(sample_graph, sizeof sample_graph - 1, "sample.json", error);
}

/* A 16-bit MatMul, which HTP accepts when the second input's offset is -32768. */
static inline struct qnnlint_op *
describe_matmul(int32_t offset, struct qnnlint_error *error)
{
    const uint32_t dims[] = {1, 4, 8, 8};
    const uint32_t type = QNNLINT_UFIXED_POINT_16;
    struct qnnlint_op *op = qnnlint_op_new("MatMul", "scores", error);

    qnnlint_tensor_set_scale_offset(qnnlint_op_add_input(op, "query", type, 4, dims), 0.5F, -7);
    qnnlint_tensor_set_scale_offset(qnnlint_op_add_input(op, "key", type, 4, dims), 0.5F, offset);
    qnnlint_tensor_set_scale_offset(qnnlint_op_add_output(op, NULL, type, 4, dims), 0.5F, -7);
    qnnlint_op_add_scalar_param(op, "transpose_in1", QNNLINT_BOOL_8, 1);
    return op;
}

#endif
