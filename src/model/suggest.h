/* The names nearest to a mistyped one. */
#ifndef QL_MODEL_SUGGEST_H
#define QL_MODEL_SUGGEST_H

#include <stddef.h>

#include "model/text.h"

/* Set `typed` and zero the rest, then offer every known name. */
struct ql_suggestions {
    const char *typed;
    size_t count;
    const char *names[3]; /* nearest first */
    size_t distances[3];
};

void ql_suggestions_offer(struct ql_suggestions *suggestions, const char *name);

/* Appends "; did you mean A, B or C?", or nothing when no name is near. Returns the whole text. */
const char *ql_suggestions_describe(const struct ql_suggestions *suggestions, struct ql_text *text);

#endif
