/* The one place where a file becomes results. */
#include "cli/check.h"

/* The graph is parsed once, and freed before the next file is read. */
bool
ql_check_file(struct ql_check *check, const char *path)
{
    struct qnnlint_error error;
    struct qnnlint_graph *graph = qnnlint_graph_load_file(path, &error);
    bool ok = graph != NULL;

    for (size_t i = 0; ok && i < check->target_count; i++) {
        struct qnnlint_result *result = qnnlint_graph_check(graph, check->targets[i], &error);

        ok = result != NULL;
        if (ok)
            check->results[check->result_count++] = result;
    }
    qnnlint_graph_free(graph);
    return ok || QL_REFUSE("%s", error.message);
}
