/* The values of the op's parameters. `index` is a place in the definition, or QL_NO_PARAM. */
#ifndef QL_RULES_PARAMS_H
#define QL_RULES_PARAMS_H

#include "rules/checker.h"

int ql_param_index(const struct ql_checker *c, enum ql_param_name name);

/* NULL when the op leaves it out. */
const struct ql_param *ql_param_given(const struct ql_checker *c, int index);

/* 1 for a scalar. For a tensor that is left out, the size of its default, or 0. */
uint64_t ql_param_length(const struct ql_checker *c, int index);

/* The value or its default. False when it has neither, is unsound, or the source lost it. */
bool ql_param_scalar(const struct ql_checker *c, int index, double *value);
bool ql_param_element(const struct ql_checker *c, int index, uint64_t element, double *value);

/* False when the term is absent, or rests on something that is not known. */
bool ql_term_value(const struct ql_checker *c, const struct ql_term *term, double *value);

/* Unknown when the parameter has no default, or its value is not known. */
enum qnnlint_answer ql_param_is_default(const struct ql_checker *c, int index);

enum qnnlint_answer ql_param_condition_holds(const struct ql_checker *c,
                                             const struct ql_param_condition *condition);

#endif
