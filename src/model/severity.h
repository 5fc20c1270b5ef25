#ifndef QL_MODEL_SEVERITY_H
#define QL_MODEL_SEVERITY_H

#include <stdbool.h>

#include <qnnlint/common.h>

const char *ql_severity_name(enum qnnlint_severity severity);
const char *ql_verdict_name(enum qnnlint_verdict verdict);

/* In any letter case. */
bool ql_severity_parse(const char *name, enum qnnlint_severity *severity);

#endif
