/*
 * How an op package gives kernels to qnnlint's backends. QNN leaves the arguments of createOpImpl
 * to each backend; for a package that declares this interface they are:
 *
 *   graph_infrastructure  NULL
 *   node                  a const struct qnn_op_config *, valid during the call
 *   op_impl               receives a struct qnnlint_kernel *, which freeOpImpl gets back
 */
#ifndef QNNLINT_KERNEL_H
#define QNNLINT_KERNEL_H

#include <qnnlint/common.h>
#include <qnnlint/qnn_op_package.h>

#define QNNLINT_KERNEL_TAG "qnnlint"
#define QNNLINT_KERNEL_VERSION 1

/* Point `package_info` at one that holds the two values above. */
struct qnnlint_kernel_interface {
    char tag[8];
    uint32_t version;
};

/* To keep state, make this the first member of a larger struct. */
struct qnnlint_kernel {
    /*
     * Gets the node again, with `data` set in every operand that is not omitted: dense, in the
     * operand's own datatype. One kernel is never run by two threads at once.
     */
    qnn_status (*run)(struct qnnlint_kernel *kernel, const struct qnn_op_config *node);
};

#endif
