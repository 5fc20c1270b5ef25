/*
 * A stream on which users' text stays text. The first failure sticks and silences the rest, so
 * that a format checks once, at its end.
 */
#ifndef QL_REPORT_OUTPUT_H
#define QL_REPORT_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* What to write for each ASCII character that means something in a format; NULL for the rest. */
struct ql_escapes {
    const char *of[128];
    bool has_links; /* the format makes links of [text](address) and of bare addresses */
};

extern const struct ql_escapes ql_no_escapes;
extern const struct ql_escapes ql_xml_escapes;

struct ql_output {
    FILE *stream;
    const struct ql_escapes *escapes;
    size_t longest; /* a text is cut after about this many bytes; 0 for no limit */
    size_t written; /* bytes */
    int failure;    /* an errno value, or 0 */
};

void ql_output_fail(struct ql_output *out, int failure);

/* Returns the allocation, and fails the output when that is NULL. */
void *ql_output_require(struct ql_output *out, void *allocation);

/* Writes our own markup as it is. */
void ql_output_bytes(struct ql_output *out, const char *bytes, size_t count);
void ql_output_markup(struct ql_output *out, const char *markup);

/*
 * The format is markup, and takes only %s, %zu and %%. Each %s is text: it is escaped, and
 * whatever a terminal, a CI runner or a parser would act on is spelt out, as \n, \x1b or \u202e.
 */
void ql_print(struct ql_output *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
