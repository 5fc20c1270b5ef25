#ifndef QL_JSON_FINDING_H
#define QL_JSON_FINDING_H

#include "json/build.h"
#include "model/result.h"

/* As docs/reports.md describes it, for reports and for the record of a backend. */
json_t *ql_json_finding(const struct ql_finding *finding);

#endif
