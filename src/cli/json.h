/* Building JSON answers. NULL stands for a lack of memory, and passes up to ql_print_json(). */
#ifndef QL_CLI_JSON_H
#define QL_CLI_JSON_H

#include <jansson.h>

/* Takes both, and returns the array. */
json_t *ql_json_push(json_t *array, json_t *item);

/* The list ends with NULL. */
json_t *ql_json_strings(const char *const *strings);

/* The number, or null for 0. */
json_t *ql_json_known(json_int_t number);

/* Takes the document. Returns an exit status. */
int ql_print_json(json_t *document);

#endif
