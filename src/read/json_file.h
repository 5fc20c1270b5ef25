/* JSON documents that are small enough to hold whole. The path "-" is standard input. */
#ifndef QL_READ_JSON_FILE_H
#define QL_READ_JSON_FILE_H

#include <jansson.h>

#include <qnnlint/common.h>

/*
 * Both give a new reference to an object or array, or NULL. Broken JSON and a repeated key are
 * reported as "name:line:column: what is wrong".
 */
json_t *ql_json_parse(const char *name, const char *bytes, size_t size,
                      struct qnnlint_error *error);
json_t *ql_json_read(const char *path, size_t limit, struct qnnlint_error *error);

#endif
