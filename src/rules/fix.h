/* The nearest fix: the cheapest edits after which the engine itself accepts the op. */
#ifndef QL_RULES_FIX_H
#define QL_RULES_FIX_H

#include "rules/checker.h"
#include "rules/trial.h"

struct ql_fixer {
    struct ql_sink sink;
    const struct ql_sink *next;
    const struct ql_checker *checker;
    bool searched;
    size_t edit_count;
    struct ql_edit edits[QL_MOST_TRIAL_OPERANDS];
    struct ql_text text;
};

/* Stands between the checker and its sink, and adds edits to the faults that edits can cure. */
void ql_fixer_intercept(struct ql_fixer *fixer, struct ql_checker *c);

#endif
