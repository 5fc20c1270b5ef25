#ifndef QL_API_TARGET_H
#define QL_API_TARGET_H

#include <qnnlint/target.h>

#include "tables/target.h"

struct qnnlint_target {
    struct ql_target target;
    struct ql_text spec;
    char arch[8];
    char sdk[8];
};

#endif
