#include "support/graph_text.h"

#include <stdlib.h>
#include <string.h>

#include <check.h>

char *
with_double_quotes(const char *text)
{
    char *copy = strdup(text);

    ck_assert_ptr_nonnull(copy);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

bool
parse_graph_text(const char *text, struct ql_graph *graph, struct qnnlint_error *error)
{
    char *json = with_double_quotes(text);
    bool ok = ql_graph_parse("g.json", json, strlen(json), graph, error);

    free(json);
    return ok;
}

const struct ql_graph *
graph_of(const char *text)
{
    static struct ql_graph graph;
    struct qnnlint_error error = {0};

    ql_arena_free(&graph.arena);
    ck_assert_msg(parse_graph_text(text, &graph, &error), "%s", error.message);
    return &graph;
}

void
assert_refused(const char *text, enum qnnlint_status status, const char *part)
{
    struct ql_graph graph;
    struct qnnlint_error error = {0};

    ck_assert_msg(!parse_graph_text(text, &graph, &error), "accepted: %.200s", text);
    ck_assert_msg(strstr(error.message, part), "no \"%s\" in: %s", part, error.message);
    ck_assert_int_eq(error.status, status);
    ck_assert_ptr_null(graph.arena.newest);
}
