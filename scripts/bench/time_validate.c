/*
 * Times backendValidateOpConfig on each node of a graph, in any backend library. Prints each node's
 * status and its median nanoseconds. A pass calls every node once, so no call repeats the last.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "client/connection.h"
#include "qnn/export.h"
#include "read/graph.h"

struct timed_op {
    struct qnn_op_config config;
    uint32_t status;
    long *nanoseconds; /* one for each pass */
};

static void
discard_log(const char *format, uint32_t level, uint64_t time, va_list arguments)
{
    (void)format, (void)level, (void)time, (void)arguments;
}

static long
time_call(struct ql_session *session, struct timed_op *op)
{
    struct timespec start, end;

    clock_gettime(CLOCK_MONOTONIC, &start);
    qnn_status status = session->call->backend_validate_op_config(session->backend, op->config);
    clock_gettime(CLOCK_MONOTONIC, &end);
    op->status = QNN_STATUS_CODE(status);
    return (end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec;
}

static int
compare_longs(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

static struct timed_op *
export_ops(struct ql_graph *graph, size_t passes)
{
    struct timed_op *ops = ql_arena_alloc(&graph->arena, graph->node_count, sizeof *ops);
    struct qnnlint_error error;

    for (size_t i = 0; i < graph->node_count; i++) {
        if (!ops || !(ops[i].nanoseconds = ql_arena_alloc(&graph->arena, passes, sizeof(long))))
            errx(2, "out of memory");
        if (!ql_qnn_export_op(&graph->arena, &graph->nodes[i].op, &ops[i].config, &error))
            errx(2, "%s", error.message);
    }
    return ops;
}

int
main(int argc, char **argv)
{
    size_t passes = argc == 5 ? strtoul(argv[4], NULL, 10) : 0;
    struct qnnlint_error error;
    struct ql_graph graph;

    if (!passes)
        errx(2, "usage: time-validate GRAPH LIBRARY SOC_MODEL PASSES");

    struct ql_session_options options = {
        .library = argv[2], .soc_model = (uint32_t)strtoul(argv[3], NULL, 10), .log = discard_log};
    struct ql_session *session = ql_session_open(&options, &error);
    if (!session || !ql_graph_read(argv[1], &graph, &error))
        errx(2, "%s", error.message);

    struct timed_op *ops = export_ops(&graph, passes);
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t i = 0; i < graph.node_count; i++)
            ops[i].nanoseconds[pass] = time_call(session, &ops[i]);
    }
    for (size_t i = 0; i < graph.node_count; i++) {
        qsort(ops[i].nanoseconds, passes, sizeof(long), compare_longs);
        printf("status %u after %ld ns\n", ops[i].status, ops[i].nanoseconds[passes / 2]);
    }
    /* The verdict is out, so a library's teardown is no part of its start-up time. */
    _exit(fflush(stdout) != 0);
}
