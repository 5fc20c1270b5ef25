#ifndef QL_REPORT_FORMATS_FORMATS_H
#define QL_REPORT_FORMATS_FORMATS_H

#include "report/output.h"
#include "report/report.h"

void ql_write_text(struct ql_output *out, const struct ql_report *report);
void ql_write_json(struct ql_output *out, const struct ql_report *report);
void ql_write_sarif(struct ql_output *out, const struct ql_report *report);
void ql_write_junit(struct ql_output *out, const struct ql_report *report);
void ql_write_github(struct ql_output *out, const struct ql_report *report);
void ql_write_markdown(struct ql_output *out, const struct ql_report *report);
void ql_write_html(struct ql_output *out, const struct ql_report *report);

#endif
