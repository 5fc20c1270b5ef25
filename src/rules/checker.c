#include "rules/checker.h"

static enum qnnlint_verdict
verdict_of(enum ql_rule_id rule, enum qnnlint_severity severity)
{
    if (severity == QNNLINT_SEVERITY_ERROR)
        return ql_rules[rule].malformed ? QNNLINT_VERDICT_MALFORMED : QNNLINT_VERDICT_UNSUPPORTED;
    return severity == QNNLINT_SEVERITY_UNKNOWN ? QNNLINT_VERDICT_UNKNOWN
                                                : QNNLINT_VERDICT_SUPPORTED;
}

bool
ql_checker_count(struct ql_checker *c, enum ql_rule_id rule, enum qnnlint_severity severity)
{
    enum qnnlint_verdict verdict = verdict_of(rule, severity);

    if (verdict > c->judgement.verdict)
        c->judgement.verdict = verdict;
    return c->sink && severity >= c->sink->least_severity;
}

const char *
ql_table_source(const struct ql_checker *c, struct ql_text *text)
{
    return ql_text_add(text, "%s, %s", c->table->title, c->definition->name);
}
