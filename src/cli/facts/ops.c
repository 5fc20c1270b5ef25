
#include "cli/facts/ops.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/terminal.h"

enum {
    OPTION_FORMAT = QL_OPTION_LONG_ONLY,
};

static json_t *
fact_json(const struct qnnlint_op_fact *fact)
{
    if (qnnlint_op_fact_kind(fact) == QNNLINT_OP_FACT_DATATYPES)
        return json_pack("{ss so so ss}", "config", qnnlint_op_fact_config(fact), "inputs",
                         ql_json_strings(qnnlint_op_fact_inputs(fact)), "outputs",
                         ql_json_strings(qnnlint_op_fact_outputs(fact)), "source",
                         qnnlint_op_fact_source(fact));
    return json_pack("{ss ss ss}", "config", qnnlint_op_fact_config(fact), "text",
                     qnnlint_op_fact_text(fact), "source", qnnlint_op_fact_source(fact));
}

static json_t *
facts_json(const struct qnnlint_op_support *support, enum qnnlint_fact_kind kind)
{
    const struct qnnlint_op_fact *fact;
    json_t *facts = json_array();

    for (size_t i = 0; (fact = qnnlint_op_support_fact(support, i)); i++) {
        if (qnnlint_op_fact_kind(fact) == kind)
            facts = ql_json_push(facts, fact_json(fact));
    }
    return facts;
}

static json_t *
support_json(const struct qnnlint_op_support *support, const struct qnnlint_target *target)
{
    return json_pack("{ss ss ss ss so so so so so}", "target", qnnlint_target_spec(target),
                     "backend", qnnlint_target_backend(target), "support",
                     ql_answer_name(qnnlint_op_support_answer(support)), "source",
                     qnnlint_op_support_source(support), "datatypes",
                     facts_json(support, QNNLINT_OP_FACT_DATATYPES), "limits",
                     facts_json(support, QNNLINT_OP_FACT_LIMIT), "amendments",
                     facts_json(support, QNNLINT_OP_FACT_AMENDMENT), "risks",
                     facts_json(support, QNNLINT_OP_FACT_RISK), "unchecked",
                     facts_json(support, QNNLINT_OP_FACT_UNCHECKED));
}

static json_t *
op_json(const struct ql_op_comparison *op)
{
    json_t *targets = json_array();

    for (size_t i = 0; i < op->count; i++)
        targets = ql_json_push(targets, support_json(op->supports[i], op->targets[i]));
    return json_pack("{ss so}", "name", op->name, "targets", targets);
}

static void
forget_supports(struct ql_op_comparison *op)
{
    for (size_t i = 0; i < op->count; i++) {
        qnnlint_op_support_free(op->supports[i]);
        op->supports[i] = NULL;
    }
}

static bool
compare(struct ql_op_comparison *op, const char *name, struct qnnlint_error *error)
{
    forget_supports(op);
    op->name = qnnlint_op_type_find(name, error);
    for (size_t i = 0; op->name && i < op->count; i++) {
        op->supports[i] = qnnlint_op_support_new(name, op->targets[i], error);
        if (!op->supports[i])
            return false;
    }
    return op->name;
}

static bool
any_target_may_have(const struct ql_op_comparison *op)
{
    for (size_t i = 0; i < op->count; i++) {
        if (qnnlint_op_support_answer(op->supports[i]) != QNNLINT_ANSWER_NO)
            return true;
    }
    return false;
}

static int
show_one(struct ql_op_comparison *op, const char *name, bool json)
{
    struct qnnlint_error error;

    if (!compare(op, name, &error))
        return ql_complain("%s", error.message);
    if (json)
        return ql_print_json("ops", ql_json_push(json_array(), op_json(op)));
    ql_print_op(op);
    return QL_EXIT_PASSED;
}

static int
show_all(struct ql_op_comparison *op, bool json)
{
    json_t *ops = json ? json_array() : NULL;
    struct qnnlint_error error;

    for (size_t i = 0; qnnlint_op_type_at(i); i++) {
        if (!compare(op, qnnlint_op_type_at(i), &error)) {
            json_decref(ops);
            return ql_complain("%s", error.message);
        }
        if (!json && i == 0)
            ql_print_op_list_heading(op);
        if (json && any_target_may_have(op))
            ops = ql_json_push(ops, op_json(op));
        else if (any_target_may_have(op))
            ql_print_op_list_row(op);
    }
    return json ? ql_print_json("ops", ops) : QL_EXIT_PASSED;
}

static bool
add_target(struct ql_op_comparison *op, const char *spec)
{
    struct qnnlint_error error;

    if (op->count == QL_MOST_COMPARED_TARGETS) {
        ql_complain("ops compares at most %d targets", QL_MOST_COMPARED_TARGETS);
        return false;
    }
    op->targets[op->count] = qnnlint_target_new(spec, &error);
    if (!op->targets[op->count]) {
        ql_complain("%s", error.message);
        return false;
    }
    op->count++;
    return true;
}

static int
read_options_and_show(const struct ql_command *command, int argc, char **argv,
                      struct ql_op_comparison *op)
{
    int json = 0;

    for (int option; (option = ql_next_option(command, argc, argv)) != QL_OPTION_END;) {
        if (option == OPTION_FORMAT)
            json = ql_choose("--format", optarg, (const char *[]){"text", "json", NULL});
        if (option == QL_OPTION_BAD || json < 0 || (option == 't' && !add_target(op, optarg)))
            return QL_EXIT_USAGE;
    }
    if (argc - optind > 1)
        return ql_usage_error(command, "name one op, or none for all");
    if (!op->count && !add_target(op, NULL))
        return QL_EXIT_USAGE;
    return optind < argc ? show_one(op, argv[optind], json) : show_all(op, json);
}

static int
run_ops(const struct ql_command *command, int argc, char **argv)
{
    struct ql_op_comparison op = {0};
    int status = read_options_and_show(command, argc, argv, &op);

    forget_supports(&op);
    for (size_t i = 0; i < op.count; i++)
        qnnlint_target_free(op.targets[i]);
    return status;
}

const struct ql_command ql_ops_command = {
    .name = "ops",
    .summary = "show which ops a target has, and their limits",
    .help = "Usage: qnnlint ops [OP] [-t TARGET]... [--format F]\n"
            "\n"
            "Lists the ops of each target. With OP, shows its datatypes, limits and known risks;\n"
            "with several targets, side by side.\n"
            "\n"
            "Options:\n"
            "  -t, --target TARGET  BACKEND[:CHIP][@SDK], or a chip; the default is htp\n"
            "      --format F       text (the default) or json\n",
    .options = (const struct option[]){{"target", required_argument, NULL, 't'},
                                       {"format", required_argument, NULL, OPTION_FORMAT},
                                       {0}},
    .run = run_ops,
};
