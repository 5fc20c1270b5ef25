/*
 * JSON a piece at a time, so that memory does not grow with the report. Both functions take over
 * the value, and fail the output when it is NULL.
 */
#ifndef QL_REPORT_JSON_OUTPUT_H
#define QL_REPORT_JSON_OUTPUT_H

#include "json/build.h"
#include "report/output.h"

/* Writes an object and starts one more member, an array: the caller ends it with "]}". */
void ql_json_open(struct ql_output *out, json_t *value, const char *array_key);

/* Writes an array's element on a line of its own. */
void ql_json_element(struct ql_output *out, size_t index, json_t *value);

#endif
