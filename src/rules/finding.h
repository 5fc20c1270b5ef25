#ifndef QL_RULES_FINDING_H
#define QL_RULES_FINDING_H

#include "model/result.h"
#include "rules/engine.h"

/*
 * The fault as it is reported, with no place in a graph yet. It borrows from the fault, from the
 * op, which may be NULL, and from `room`.
 */
struct ql_finding ql_finding_of(const struct ql_fault *fault, const struct ql_op *op,
                                struct ql_text *room);

#endif
