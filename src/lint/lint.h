/* Lints a whole graph: survey it once, then lint it against each target. */
#ifndef QL_LINT_LINT_H
#define QL_LINT_LINT_H

#include "lint/result.h"
#include "model/graph.h"
#include "rules/engine.h"

/*
 * What holds for every target. Its outline borrows nothing from the graph, and results borrow that:
 * ql_arena_free(&survey->arena) after the last of them.
 */
struct ql_survey {
    struct ql_arena arena;
    struct ql_outline outline;
    const uint32_t *twins; /* per node: see twins.h */
    size_t flaw_count;
    const struct ql_flaw {
        uint32_t node_index; /* rising; QL_NO_NODE comes last */
        struct ql_fault fault;
    } * flaws; /* of the graph's structure */
};

bool ql_survey_graph(const struct ql_graph *graph, struct ql_survey *survey,
                     struct qnnlint_error *error);

/*
 * Offered each op that is not from the built-in package. `judge` reports the op's faults to the
 * sink and returns true, or returns false to leave the op unknown.
 */
struct ql_custom_judge {
    bool (*judge)(void *context, const struct ql_op *op, const struct ql_target *target,
                  const struct ql_sink *sink);
    void *context;
};

/*
 * Fills and settles the result, which ql_result_clear frees, or leaves it empty. `custom` may be
 * NULL. Only reads the graph and the survey, so threads may share them.
 */
bool ql_lint(const struct ql_graph *graph, const struct ql_survey *survey,
             const struct ql_target *target, const struct ql_custom_judge *custom,
             struct ql_result *result, struct qnnlint_error *error);

#endif
