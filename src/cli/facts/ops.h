/* The text that `ops` prints. */
#ifndef QL_CLI_FACTS_OPS_H
#define QL_CLI_FACTS_OPS_H

#include <qnnlint/qnnlint.h>

enum {
    QL_MOST_COMPARED_TARGETS = 16,
};

/* One op on each target. */
struct ql_op_comparison {
    const char *name;
    size_t count;
    struct qnnlint_target *targets[QL_MOST_COMPARED_TARGETS];
    struct qnnlint_op_support *supports[QL_MOST_COMPARED_TARGETS];
};

void ql_print_op(const struct ql_op_comparison *op);
void ql_print_op_list_heading(const struct ql_op_comparison *op);
void ql_print_op_list_row(const struct ql_op_comparison *op);

#endif
