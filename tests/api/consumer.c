/* A program from outside the project. It is built as C and as C++. */
#include <stdio.h>

#include <qnnlint/qnnlint.h>

static struct qnnlint_error error;

static void
print(struct qnnlint_result *result)
{
    if (!result) {
        puts(error.message);
        return;
    }
    printf("%zu of %zu rejected", qnnlint_result_rejected_count(result),
           qnnlint_result_node_count(result));
    for (size_t i = 0; i < qnnlint_result_finding_count(result); i++)
        printf(" %s", qnnlint_finding_rule(qnnlint_result_finding(result, i)));
    putchar('\n');
    qnnlint_result_free(result);
}

int
main(int argc, char **argv)
{
    const uint32_t dims[] = {1, 8};
    struct qnnlint_target *target = qnnlint_target_new("sm8650", &error);
    struct qnnlint_graph *graph = qnnlint_graph_load_file(argv[argc - 1], &error);
    struct qnnlint_op *op = qnnlint_op_new("Sigmoid", NULL, &error);

    qnnlint_op_add_input(op, "x", QNNLINT_FLOAT_64, 2, dims);
    qnnlint_op_add_output(op, "y", QNNLINT_FLOAT_64, 2, dims);
    print(qnnlint_graph_check(graph, target, &error));
    print(qnnlint_op_check(op, target, &error));
    qnnlint_op_free(op);
    qnnlint_graph_free(graph);
    qnnlint_target_free(target);
    return 0;
}
