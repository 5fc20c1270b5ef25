/* QNN's status codes, from data/statuses.csv. */
#ifndef QL_TABLES_STATUS_H
#define QL_TABLES_STATUS_H

#include <stddef.h>
#include <stdint.h>

#include <qnnlint/common.h>

struct ql_status {
    uint32_t code;
    const char *const *names; /* the usual one first; ends with NULL */
    const char *meaning;
    const char *advice; /* or NULL */
};

extern const struct ql_status ql_statuses[];
extern const size_t ql_status_count;

const struct ql_status *ql_status_with_code(uint32_t code);

/* By decimal or hexadecimal code, by name, or by an ending that the names of only one code have. */
const struct ql_status *ql_status_find(const char *text, struct qnnlint_error *error);

#endif
