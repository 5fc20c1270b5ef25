/*
 * Building JSON values. As json_pack() does, these take over the values that they are given, and
 * pass on a NULL, which stands for a lack of memory. Only the finished value needs checking.
 */
#ifndef QL_JSON_BUILD_H
#define QL_JSON_BUILD_H

#include <jansson.h>

/* Bytes that are not UTF-8 become \xNN. */
json_t *ql_json_string(const char *text);

/* The list ends with NULL. */
json_t *ql_json_strings(const char *const *strings);

/* Each gives back the object or array. A NULL text adds nothing. */
json_t *ql_json_with(json_t *object, const char *key, json_t *value);
json_t *ql_json_with_text(json_t *object, const char *key, const char *text);
json_t *ql_json_push(json_t *array, json_t *item);

#endif
