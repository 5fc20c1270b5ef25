/* Names as people type them. */
#ifndef QL_TABLES_NAME_H
#define QL_TABLES_NAME_H

#include <stdbool.h>
#include <stdint.h>

/* Not tolower(), which follows the locale. */
static inline char
ql_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Ignores letter case, blanks, hyphens and underscores: "8 Gen 3" is "8gen3". */
bool ql_name_equals(const char *a, const char *b);

/* What follows `prefix`, matched in the same way; the whole name when it starts otherwise. */
const char *ql_name_after(const char *name, const char *prefix);

/* Whether `words` equals all of a NAME_WITH_UNDERSCORES, or its last words. */
bool ql_name_ends_with(const char *name, const char *words);

/* All of the text as a decimal number, or a hexadecimal one after 0x. */
bool ql_number_parse(const char *text, uint32_t *number);

#endif
