#ifndef QL_LINT_MACS_H
#define QL_LINT_MACS_H

#include "model/op.h"

/*
 * Multiply-accumulates of a convolution, matrix product or recurrent op; 0 for any other op. Worked
 * out from the shapes, because dumps record none.
 */
uint64_t ql_op_macs(const struct ql_op *op);

#endif
