/* One call of a built-in kernel: widens its inputs, serves it, and narrows its outputs. */
#ifndef QL_EXEC_CALL_H
#define QL_EXEC_CALL_H

#include "exec/plan.h"

/* The task's inputs must have contents, and its outputs buffers. */
bool ql_call_kernel(struct ql_plan *plan, struct ql_task *task, bool *withheld,
                    struct qnnlint_error *error);

#endif
