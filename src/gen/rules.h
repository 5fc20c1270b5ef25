#ifndef QL_GEN_RULES_H
#define QL_GEN_RULES_H

#include "gen/table.h"

/* Every file of the rule registry, as one table. */
const struct table *load_rules(void);

#endif
