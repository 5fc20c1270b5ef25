#ifndef QL_RULES_DATATYPES_H
#define QL_RULES_DATATYPES_H

#include "rules/checker.h"

/* Reports an op that the backend lacks altogether. True when it has the op. */
bool ql_check_op_is_listed(struct ql_checker *c);

/* Sets c->row to the row that the op's datatypes match, or else to the nearest. It may be NULL. */
void ql_check_datatypes(struct ql_checker *c);

#endif
