/* Reads any bytes as a graph, and lints and ranks whatever reads. */
#include <stdlib.h>

#include "lint/causes.h"
#include "lint/lint.h"
#include "read/graph.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
lint_for(const struct ql_graph *graph, const struct ql_survey *survey, const char *spec)
{
    struct ql_target target;
    struct ql_result result;
    struct ql_causes causes;

    if (!ql_target_parse(spec, &target, NULL) ||
        !ql_lint(graph, survey, &target, NULL, &result, NULL) || !ql_causes_rank(&result, &causes))
        abort();
    if (result.summary.partitions > result.summary.nodes - result.summary.rejected)
        abort();
    ql_arena_free(&causes.arena);
    ql_result_clear(&result);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const targets[] = {"htp", "qcs6490@2.28", "hta", "cpu"};
    struct ql_graph graph;
    struct ql_survey survey;
    struct qnnlint_error error = {0};

    if (!ql_graph_parse("fuzz", (const char *)data, size, &graph, &error)) {
        if (error.status == QNNLINT_OK)
            abort();
        return 0;
    }
    if (!ql_survey_graph(&graph, &survey, NULL))
        abort();
    for (size_t i = 0; i < QL_COUNT(targets); i++)
        lint_for(&graph, &survey, targets[i]);
    ql_arena_free(&survey.arena);
    ql_arena_free(&graph.arena);
    return 0;
}
