/* A result's findings, grouped by cause and ranked by what fixing each would give back. */
#ifndef QL_LINT_CAUSES_H
#define QL_LINT_CAUSES_H

#include "model/result.h"

/* Partitions are counted again for at most this many causes, which keeps the work linear. */
enum {
    QL_CAUSES_REPARTITIONED = 32
};

/* Findings that agree in rule, severity, cause and whether they are baselined. */
struct ql_cause {
    size_t finding_count;
    const struct ql_finding **findings; /* at least one, in the result's order */
    size_t node_count;

    /* What fixing this cause alone would give back. All zero unless it is an error. */
    size_t nodes_gained;     /* nodes with no error of another cause */
    double mac_share;        /* their share of all multiply-accumulates, 0 to 1 */
    size_t partitions_saved; /* 0 as well when it was not counted */
};

/* New before baselined, then the most severe, then the largest gain, then the most nodes. */
struct ql_causes {
    struct ql_arena arena;
    size_t count;
    struct ql_cause *items;
};

/*
 * The result must be settled, and outlive the causes; ql_arena_free(&causes->arena) frees them.
 * False when out of memory.
 */
bool ql_causes_rank(const struct ql_result *result, struct ql_causes *causes);

#endif
