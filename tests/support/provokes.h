/* Assertions on what the engine says of an op, written as in op_text.h. NULL is the default target.
 */
#ifndef TEST_SUPPORT_PROVOKES_H
#define TEST_SUPPORT_PROVOKES_H

#include "rules/engine.h"

/* Copies, with their strings and edits, that last until the test ends. */
struct faults {
    struct ql_judgement judgement;
    size_t count;
    struct ql_fault items[64];
};

const struct faults *faults_of_op(const struct ql_op *op, const char *target);
const struct faults *faults_of(const char *op, const char *target);

/* The first fault of the rule, or NULL. */
const struct ql_fault *find_fault(const struct faults *faults, const char *rule);
const char *describe_faults(const struct faults *faults);

/* The op has a fault of this rule and severity, which is returned. */
const struct ql_fault *assert_fault(const char *rule, enum qnnlint_severity severity,
                                    const char *target, const char *op);

/* The op is supported, with no warning. */
void assert_clean(const char *target, const char *op);

/* `bad` has the fault, which is returned. `good` is supported and has no fault of that rule. */
const struct ql_fault *assert_target_provokes(const char *rule, enum qnnlint_severity severity,
                                              const char *target, const char *bad,
                                              const char *good);

/* The same for an error on the default target. */
const struct ql_fault *assert_provokes(const char *rule, const char *bad, const char *good);

/* The same for one op on two targets. */
const struct ql_fault *assert_switch_provokes(const char *rule, enum qnnlint_severity severity,
                                              const char *op, const char *bad_target,
                                              const char *good_target);

#endif
