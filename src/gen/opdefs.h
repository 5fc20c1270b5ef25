#ifndef QL_GEN_OPDEFS_H
#define QL_GEN_OPDEFS_H

#include "gen/table.h"

/* An op's id is its row's place. So is a parameter's index, among the rows of its op. */
const struct table *load_ops(void);
const struct table *load_operands(void);
const struct table *load_params(void);
const struct table *load_enums(void);

#endif
