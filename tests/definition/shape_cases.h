#ifndef TEST_DEFINITION_SHAPE_CASES_H
#define TEST_DEFINITION_SHAPE_CASES_H

#include <check.h>

#include "support/provokes.h"

/*
 * Ops as in support/op_text.h, with two additions. "A,B,C ..." is the same case for each op.
 * {good|bad} marks a change that breaks the definition: by input-shape before the arrow, by
 * output-shape after it and by parameter-range in a parameter, unless it is {good|bad|rule}.
 */
extern const char *const shape_cases[];
extern const size_t shape_case_count;

/* Calls `visit` with each op of a case: once with a NULL rule, and once for each change. */
void expand_shape_case(const char *text, void (*visit)(const char *op, const char *rule));

/* The definition alone, on a backend that is not known to depart from it. */
const struct faults *definition_faults(const struct ql_op *op);

void add_random_op_tests(TCase *tests);

#endif
