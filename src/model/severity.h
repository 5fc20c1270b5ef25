#ifndef QL_MODEL_SEVERITY_H
#define QL_MODEL_SEVERITY_H

#include <stdbool.h>

#include <qnnlint/common.h>

const char *ql_severity_name(enum qnnlint_severity severity);

/* In any letter case. */
bool ql_severity_parse(const char *name, enum qnnlint_severity *severity);

#endif
