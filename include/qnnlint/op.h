/*
 * One op, described in C. Describing it never fails on the spot: the op remembers the first
 * mistake or lack of memory, and qnnlint_op_check reports it. All arguments are copied.
 */
#ifndef QNNLINT_OP_H
#define QNNLINT_OP_H

#include <qnnlint/result.h>
#include <qnnlint/target.h>
#include <qnnlint/tensor.h>

struct qnnlint_op;

/* `type` is QNN's name for it: "Conv2d". `name` is for findings, and may be NULL. */
QNNLINT_API struct qnnlint_op *qnnlint_op_new(const char *type, const char *name,
                                              struct qnnlint_error *error);

/* Its results stay valid. */
QNNLINT_API void qnnlint_op_free(struct qnnlint_op *op);

/* The default is the built-in package, "qti.aisw". */
QNNLINT_API void qnnlint_op_set_package(struct qnnlint_op *op, const char *package);

/* Each appends an operand. A NULL name becomes "in0", "out1" and so on. */
QNNLINT_API struct qnnlint_tensor *qnnlint_op_add_input(struct qnnlint_op *op, const char *name,
                                                        uint32_t datatype, uint32_t rank,
                                                        const uint32_t *dims);
QNNLINT_API struct qnnlint_tensor *qnnlint_op_add_output(struct qnnlint_op *op, const char *name,
                                                         uint32_t datatype, uint32_t rank,
                                                         const uint32_t *dims);

/* Appends an input that the op already has, as in x * x. */
QNNLINT_API void qnnlint_op_repeat_input(struct qnnlint_op *op, struct qnnlint_tensor *input);

/* A NAN value, a NULL string, or a tensor given no data, is a parameter whose value is unknown. */
QNNLINT_API void qnnlint_op_add_scalar_param(struct qnnlint_op *op, const char *name,
                                             uint32_t datatype, double value);
QNNLINT_API void qnnlint_op_add_string_param(struct qnnlint_op *op, const char *name,
                                             const char *value);
QNNLINT_API struct qnnlint_tensor *qnnlint_op_add_tensor_param(struct qnnlint_op *op,
                                                               const char *name, uint32_t datatype,
                                                               uint32_t rank, const uint32_t *dims);

/* An op that the target refuses still gives a result. Threads may check one op at once. */
QNNLINT_API struct qnnlint_result *qnnlint_op_check(const struct qnnlint_op *op,
                                                    const struct qnnlint_target *target,
                                                    struct qnnlint_error *error);

#endif
