/* Graphs written in tests: JSON with single quotes, read under the name "g.json". */
#ifndef TEST_SUPPORT_GRAPH_TEXT_H
#define TEST_SUPPORT_GRAPH_TEXT_H

#include "read/graph.h"

#define GRAPH(tensors, nodes) "{'graph': {'tensors': {" tensors "}, 'nodes': {" nodes "}}}"

/* A copy with double quotes for the single ones. The caller frees it. */
char *with_double_quotes(const char *text);

bool parse_graph_text(const char *text, struct ql_graph *graph, struct qnnlint_error *error);

/* The text must be a graph, which lasts until the next call. */
const struct ql_graph *graph_of(const char *text);

/* The text must be refused, with a message that holds `part`. */
void assert_refused(const char *text, enum qnnlint_status status, const char *part);

#endif
