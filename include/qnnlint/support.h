/* What a target supports of an op, with no graph to check. */
#ifndef QNNLINT_SUPPORT_H
#define QNNLINT_SUPPORT_H

#include <stddef.h>

#include <qnnlint/common.h>
#include <qnnlint/soc.h>
#include <qnnlint/target.h>

struct qnnlint_op_support;
struct qnnlint_op_fact;

enum qnnlint_fact_kind {
    QNNLINT_OP_FACT_DATATYPES, /* one combination of datatypes that is supported */
    QNNLINT_OP_FACT_LIMIT,     /* from the backend's table; "should" marks one not enforced */
    QNNLINT_OP_FACT_AMENDMENT, /* holds in place of the table, where both speak */
    QNNLINT_OP_FACT_RISK,      /* accepted, but reported to go wrong */
    QNNLINT_OP_FACT_UNCHECKED, /* published, but not checked; the text says why */
};

/* The name of each known op in turn; NULL past the last. */
QNNLINT_API const char *qnnlint_op_type_at(size_t index);

/* QNN's spelling of a name typed in any letter case. The error offers the nearest names. */
QNNLINT_API const char *qnnlint_op_type_find(const char *name, struct qnnlint_error *error);

/* Its facts and strings last until it is freed. It does not need the target afterwards. */
QNNLINT_API struct qnnlint_op_support *qnnlint_op_support_new(const char *op_type,
                                                              const struct qnnlint_target *target,
                                                              struct qnnlint_error *error);
QNNLINT_API void qnnlint_op_support_free(struct qnnlint_op_support *support);

/* Yes when some combination of datatypes is supported. */
QNNLINT_API enum qnnlint_answer qnnlint_op_support_answer(const struct qnnlint_op_support *support);

/* The table, with its SDK release: "CPU supplement 2.25". */
QNNLINT_API const char *qnnlint_op_support_source(const struct qnnlint_op_support *support);

/* NULL past the last. */
QNNLINT_API const struct qnnlint_op_fact *
qnnlint_op_support_fact(const struct qnnlint_op_support *support, size_t index);

QNNLINT_API enum qnnlint_fact_kind qnnlint_op_fact_kind(const struct qnnlint_op_fact *fact);
QNNLINT_API const char *qnnlint_op_fact_text(const struct qnnlint_op_fact *fact);
QNNLINT_API const char *qnnlint_op_fact_source(const struct qnnlint_op_fact *fact);

/* The configurations that it holds for: "All", "FP16", "INT16 INT8". */
QNNLINT_API const char *qnnlint_op_fact_config(const struct qnnlint_op_fact *fact);

/*
 * For datatypes, one string per operand: "UFIXED_POINT_8|SFIXED_POINT_8", or "*" for any; "..."
 * follows one that repeats. Both lists end with NULL, and are empty for other kinds.
 */
QNNLINT_API const char *const *qnnlint_op_fact_inputs(const struct qnnlint_op_fact *fact);
QNNLINT_API const char *const *qnnlint_op_fact_outputs(const struct qnnlint_op_fact *fact);

#endif
