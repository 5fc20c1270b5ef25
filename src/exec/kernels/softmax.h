#ifndef QL_EXEC_KERNELS_SOFTMAX_H
#define QL_EXEC_KERNELS_SOFTMAX_H

#include <stddef.h>

/* In place, over neighbouring values. */
void ql_softmax(double *values, size_t count);

#endif
