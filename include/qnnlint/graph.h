/* A graph, read once and checked against any number of targets. Threads may share one. */
#ifndef QNNLINT_GRAPH_H
#define QNNLINT_GRAPH_H

#include <stddef.h>

#include <qnnlint/result.h>
#include <qnnlint/target.h>

struct qnnlint_graph;

/* The path "-" is standard input. */
QNNLINT_API struct qnnlint_graph *qnnlint_graph_load_file(const char *path,
                                                          struct qnnlint_error *error);

/* The bytes need no final NUL and are not kept. `name` stands for the file, and may be NULL. */
QNNLINT_API struct qnnlint_graph *qnnlint_graph_load_memory(const void *bytes, size_t size,
                                                            const char *name,
                                                            struct qnnlint_error *error);

/* Its results stay valid. */
QNNLINT_API void qnnlint_graph_free(struct qnnlint_graph *graph);

/* A graph that the target refuses still gives a result; NULL means that the call failed. */
QNNLINT_API struct qnnlint_result *qnnlint_graph_check(const struct qnnlint_graph *graph,
                                                       const struct qnnlint_target *target,
                                                       struct qnnlint_error *error);

#endif
