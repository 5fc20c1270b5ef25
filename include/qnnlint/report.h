/* The results of a run, ready to be written in any format. It never changes once it is made. */
#ifndef QNNLINT_REPORT_H
#define QNNLINT_REPORT_H

#include <stdio.h>

#include <qnnlint/result.h>

struct qnnlint_gate;
struct qnnlint_report;

/* Bits for `flags`. They affect the text format alone. */
enum qnnlint_report_flag {
    QNNLINT_REPORT_COLOUR = 1 << 0,
    QNNLINT_REPORT_VERBOSE = 1 << 1, /* name every node of every cause */
};

/*
 * Judges the results by the gate, or by the default gate if that is NULL. Neither is changed, and
 * both must outlive the report. Results of one file should stand together.
 */
QNNLINT_API struct qnnlint_report *qnnlint_report_new(struct qnnlint_result *const *results,
                                                      size_t count, const struct qnnlint_gate *gate,
                                                      struct qnnlint_error *error);

/* The same, but records the findings in the gate's baseline file, and so passes. */
QNNLINT_API struct qnnlint_report *
qnnlint_report_new_updating_baseline(struct qnnlint_result *const *results, size_t count,
                                     const struct qnnlint_gate *gate, struct qnnlint_error *error);

QNNLINT_API void qnnlint_report_free(struct qnnlint_report *report);

QNNLINT_API bool qnnlint_report_passed(const struct qnnlint_report *report);

/* A result as the gate saw it, after overrides. The report owns it. NULL past the last one. */
QNNLINT_API const struct qnnlint_result *qnnlint_report_result(const struct qnnlint_report *report,
                                                               size_t index);

/* `format` is "text", "json", "sarif", "junit", "github", "markdown" or "html". */
QNNLINT_API bool qnnlint_report_write(const struct qnnlint_report *report, const char *format,
                                      unsigned flags, FILE *stream, struct qnnlint_error *error);

/* Replaces the file atomically: after a failure it holds what it held before. */
QNNLINT_API bool qnnlint_report_save(const struct qnnlint_report *report, const char *format,
                                     unsigned flags, const char *path, struct qnnlint_error *error);

#endif
