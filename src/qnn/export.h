/*
 * The model's tensors and ops as QNN's structs, which borrow from them and from the arena. Both
 * fail with QNNLINT_ERROR_INPUT on what the model does not hold in full: values that its source
 * lost, block and vector encodings, and datatypes that it does not know.
 */
#ifndef QL_QNN_EXPORT_H
#define QL_QNN_EXPORT_H

#include <qnnlint/common.h>
#include <qnnlint/qnn_types.h>

#include "model/arena.h"
#include "model/op.h"

/* Version 2, with id 0. A static tensor whose contents are not known gets zeros. */
bool ql_qnn_export_tensor(struct ql_arena *arena, const struct ql_tensor *tensor,
                          struct qnn_tensor *exported, struct qnnlint_error *error);

/* Operands and parameters keep their order. A scalar with no datatype gets the first of UINT_32,
 * INT_32 and FLOAT_32 that holds it. */
bool ql_qnn_export_op(struct ql_arena *arena, const struct ql_op *op, struct qnn_op_config *config,
                      struct qnnlint_error *error);

#endif
