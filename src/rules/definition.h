/* The first stage of a check: the op against its definition, whatever the backend. */
#ifndef QL_RULES_DEFINITION_H
#define QL_RULES_DEFINITION_H

#include "rules/checker.h"

/*
 * Needs c->definition, and fills c->params. True when every required operand is there, none is
 * surplus and the parameters are sound, so that a backend's rules can run.
 */
bool ql_check_definition(struct ql_checker *c);

#endif
