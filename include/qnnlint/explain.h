/* What a rule ID or a QNN status code means. */
#ifndef QNNLINT_EXPLAIN_H
#define QNNLINT_EXPLAIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <qnnlint/common.h>

/* Both, and their strings, are constant and never freed. */
struct qnnlint_rule;
struct qnnlint_code;

/* NULL past the last. */
QNNLINT_API const struct qnnlint_rule *qnnlint_rule_at(size_t index);
QNNLINT_API const struct qnnlint_rule *qnnlint_rule_find(const char *id,
                                                         struct qnnlint_error *error);

QNNLINT_API const char *qnnlint_rule_id(const struct qnnlint_rule *rule);
QNNLINT_API const char *qnnlint_rule_summary(const struct qnnlint_rule *rule);
QNNLINT_API const char *qnnlint_rule_explanation(const struct qnnlint_rule *rule);
QNNLINT_API const char *qnnlint_rule_advice(const struct qnnlint_rule *rule);

/* Whether its errors mean that the graph is wrong, whatever the target. */
QNNLINT_API bool qnnlint_rule_is_malformed(const struct qnnlint_rule *rule);

/* NULL past the last. */
QNNLINT_API const struct qnnlint_code *qnnlint_code_at(size_t index);

/* By number ("3110", "0xc26"), by name, or by an ending of a name ("validation-failure"). */
QNNLINT_API const struct qnnlint_code *qnnlint_code_find(const char *text,
                                                         struct qnnlint_error *error);

QNNLINT_API uint32_t qnnlint_code_number(const struct qnnlint_code *code);

/* The usual name first; ends with NULL. */
QNNLINT_API const char *const *qnnlint_code_names(const struct qnnlint_code *code);
QNNLINT_API const char *qnnlint_code_meaning(const struct qnnlint_code *code);

/* NULL when there is none. */
QNNLINT_API const char *qnnlint_code_advice(const struct qnnlint_code *code);

#endif
