#include "rules/engine.h"

#include <string.h>

#include "rules/definition.h"

struct ql_judgement
ql_check_op(const struct ql_op *op, const struct ql_target *target, const struct ql_sink *sink)
{
    struct ql_checker c = {.op = op, .target = target, .sink = sink, .judgement.computable = true};

    if (strcmp(op->package, QL_BUILTIN_PACKAGE) != 0)
        QL_REPORT(&c, QL_RULE_CUSTOM_OP, QNNLINT_SEVERITY_UNKNOWN,
                  .message = "only its op package can judge a custom op", .actual = op->package);
    else if ((c.definition = ql_opdef_find(op->type)) && c.definition->signature)
        ql_check_definition(&c);
    else
        QL_REPORT(&c, QL_RULE_UNDEFINED_OP, QNNLINT_SEVERITY_UNKNOWN,
                  .message = "no definition of this op is known");
    return c.judgement;
}
