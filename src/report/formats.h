#ifndef QL_REPORT_FORMATS_H
#define QL_REPORT_FORMATS_H

#include "report/output.h"
#include "report/report.h"

void ql_write_json(struct ql_output *out, const struct ql_report *report);

#endif
