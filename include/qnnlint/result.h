/* What one check found. Findings, edits and strings belong to the result, which never changes. */
#ifndef QNNLINT_RESULT_H
#define QNNLINT_RESULT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <qnnlint/common.h>

struct qnnlint_result;
struct qnnlint_finding;
struct qnnlint_edit;

QNNLINT_API void qnnlint_result_free(struct qnnlint_result *result);

QNNLINT_API const char *qnnlint_result_file(const struct qnnlint_result *result);
QNNLINT_API enum qnnlint_verdict qnnlint_result_verdict(const struct qnnlint_result *result);
QNNLINT_API size_t qnnlint_result_node_count(const struct qnnlint_result *result);
QNNLINT_API size_t qnnlint_result_rejected_count(const struct qnnlint_result *result);
QNNLINT_API size_t qnnlint_result_unknown_count(const struct qnnlint_result *result);
QNNLINT_API size_t qnnlint_result_partition_count(const struct qnnlint_result *result);

/* What a chip must have, when the target names none: "v73 or later, FP16". Otherwise NULL. */
QNNLINT_API const char *qnnlint_result_needs(const struct qnnlint_result *result);

QNNLINT_API size_t qnnlint_result_finding_count(const struct qnnlint_result *result);

/* NULL past the last one. */
QNNLINT_API const struct qnnlint_finding *
qnnlint_result_finding(const struct qnnlint_result *result, size_t index);

QNNLINT_API const char *qnnlint_finding_rule(const struct qnnlint_finding *finding);
QNNLINT_API const char *qnnlint_finding_message(const struct qnnlint_finding *finding);
QNNLINT_API enum qnnlint_severity qnnlint_finding_severity(const struct qnnlint_finding *finding);

/* True when the graph is wrong whatever the target. */
QNNLINT_API bool qnnlint_finding_is_malformed(const struct qnnlint_finding *finding);

/* Each of these is NULL, and the line 0, where it does not apply. */
QNNLINT_API const char *qnnlint_finding_node(const struct qnnlint_finding *finding);
QNNLINT_API const char *qnnlint_finding_op(const struct qnnlint_finding *finding);
QNNLINT_API const char *qnnlint_finding_operand(const struct qnnlint_finding *finding);
QNNLINT_API const char *qnnlint_finding_tensor(const struct qnnlint_finding *finding);
QNNLINT_API const char *qnnlint_finding_actual(const struct qnnlint_finding *finding);
QNNLINT_API const char *qnnlint_finding_expected(const struct qnnlint_finding *finding);
QNNLINT_API const char *qnnlint_finding_source(const struct qnnlint_finding *finding);
QNNLINT_API const char *qnnlint_finding_fix(const struct qnnlint_finding *finding);
QNNLINT_API uint32_t qnnlint_finding_line(const struct qnnlint_finding *finding);

/* Both are false except in the results of a report that a gate made. */
QNNLINT_API bool qnnlint_finding_is_baselined(const struct qnnlint_finding *finding);
QNNLINT_API bool qnnlint_finding_fails_gate(const struct qnnlint_finding *finding);

/* The edits of a node's findings, applied together, make the node pass. NULL past the last one. */
QNNLINT_API size_t qnnlint_finding_edit_count(const struct qnnlint_finding *finding);
QNNLINT_API const struct qnnlint_edit *qnnlint_finding_edit(const struct qnnlint_finding *finding,
                                                            size_t index);

QNNLINT_API const char *qnnlint_edit_tensor(const struct qnnlint_edit *edit);

/* Each stores the new value and returns true, or returns false if the edit leaves it alone. */
QNNLINT_API bool qnnlint_edit_datatype(const struct qnnlint_edit *edit, uint32_t *datatype);
QNNLINT_API bool qnnlint_edit_scale(const struct qnnlint_edit *edit, float *scale);
QNNLINT_API bool qnnlint_edit_offset(const struct qnnlint_edit *edit, int32_t *offset);

#endif
