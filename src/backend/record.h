/* The file that QNNLINT_RECORD names: one JSON object a line. docs/backends.md has the format. */
#ifndef QL_BACKEND_RECORD_H
#define QL_BACKEND_RECORD_H

#include <jansson.h>

#include "rules/engine.h"

struct ql_record {
    int file;
    bool accepts_all; /* verdicts are recorded, but every op is let in */
};

/* The line of one op while it is judged. Set `op` and zero the rest. */
struct ql_record_entry {
    const struct ql_op *op;
    json_t *findings;
    bool out_of_memory;
};

bool ql_record_reached(const struct ql_record *record, const struct ql_target *target,
                       struct qnnlint_error *error);

void ql_record_fault(struct ql_record_entry *entry, const struct ql_fault *fault);

/* Writes the entry and frees it. */
bool ql_record_op(const struct ql_record *record, struct ql_record_entry *entry,
                  struct ql_judgement judgement, struct qnnlint_error *error);

#endif
