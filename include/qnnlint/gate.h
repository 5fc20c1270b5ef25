/* What makes a run fail. Give it to qnnlint_report_new; threads may share one that is set up. */
#ifndef QNNLINT_GATE_H
#define QNNLINT_GATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <qnnlint/common.h>

#define QNNLINT_NO_BUDGET SIZE_MAX

struct qnnlint_gate;

/* The default gate, which fails on any error. */
QNNLINT_API struct qnnlint_gate *qnnlint_gate_new(struct qnnlint_error *error);

/* The gate that a configuration file describes. */
QNNLINT_API struct qnnlint_gate *qnnlint_gate_load_config(const char *path,
                                                          struct qnnlint_error *error);

/* That of the nearest qnnlint.json in the folder or above it, or else the default gate. */
QNNLINT_API struct qnnlint_gate *qnnlint_gate_find_config(const char *folder,
                                                          struct qnnlint_error *error);

QNNLINT_API void qnnlint_gate_free(struct qnnlint_gate *gate);

/* Each replaces what the configuration said. */
QNNLINT_API void qnnlint_gate_set_fail_on(struct qnnlint_gate *gate, enum qnnlint_severity least);
QNNLINT_API void qnnlint_gate_set_max_fallback(struct qnnlint_gate *gate, size_t nodes);
QNNLINT_API void qnnlint_gate_set_max_partitions(struct qnnlint_gate *gate, size_t partitions);

/* The file is read when a report is made. NULL means no baseline. */
QNNLINT_API bool qnnlint_gate_set_baseline(struct qnnlint_gate *gate, const char *path,
                                           struct qnnlint_error *error);

/* Paths, or NULL where the gate has no such file. */
QNNLINT_API const char *qnnlint_gate_config(const struct qnnlint_gate *gate);
QNNLINT_API const char *qnnlint_gate_baseline(const struct qnnlint_gate *gate);

/* One of the configuration's targets, as text to make a target from. NULL past the last one. */
QNNLINT_API const char *qnnlint_gate_target(const struct qnnlint_gate *gate, size_t index);

#endif
