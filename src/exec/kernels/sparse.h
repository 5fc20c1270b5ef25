#ifndef QL_EXEC_KERNELS_SPARSE_H
#define QL_EXEC_KERNELS_SPARSE_H

#include "exec/kernel.h"

/* Gives a sparse out[0] every entry that an input has, in order of first appearance. */
bool ql_unite_entries(struct ql_call *call);

#endif
