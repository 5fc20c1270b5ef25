/* Names as people type them. */
#ifndef QL_TABLES_NAME_H
#define QL_TABLES_NAME_H

#include <stdbool.h>
#include <stdint.h>

/* Ignores letter case, blanks, hyphens and underscores: "8 Gen 3" is "8gen3". */
bool ql_name_equals(const char *a, const char *b);

/* What follows `prefix`, matched in the same way; the whole name when it starts otherwise. */
const char *ql_name_after(const char *name, const char *prefix);

/* All of the text as a decimal number, or a hexadecimal one after 0x. */
bool ql_number_parse(const char *text, uint32_t *number);

#endif
