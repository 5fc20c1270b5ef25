/* JSON a piece at a time, so that memory does not grow with the report. */
#ifndef QL_REPORT_JSON_OUTPUT_H
#define QL_REPORT_JSON_OUTPUT_H

#include <jansson.h>

#include "report/output.h"

/* NULL for NULL, which json_pack's "o*" leaves out. Bytes that are not UTF-8 become \xNN. */
json_t *ql_json_text(struct ql_output *out, const char *text);

/* Sets nothing when the text is NULL. */
void ql_json_set_text(struct ql_output *out, json_t *object, const char *key, const char *text);

/* Each of these takes over `value`, and fails the output when that is NULL. */
void ql_json_set(struct ql_output *out, json_t *object, const char *key, json_t *value);
void ql_json_append(struct ql_output *out, json_t *array, json_t *value);
void ql_json_write(struct ql_output *out, json_t *value);

/* Writes an object and starts one more member, an array: the caller ends it with "]}". */
void ql_json_open(struct ql_output *out, json_t *value, const char *array_key);

/* Writes an array's element on a line of its own. */
void ql_json_element(struct ql_output *out, size_t index, json_t *value);

#endif
