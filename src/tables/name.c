#include "tables/name.h"

#include <stdlib.h>
#include <string.h>

static const char *
skip_separators(const char *name)
{
    return name + strspn(name, " \t-_");
}

static const char *
match_prefix(const char *name, const char *prefix)
{
    for (;; name++, prefix++) {
        name = skip_separators(name);
        prefix = skip_separators(prefix);
        if (!*prefix)
            return name;
        if (ql_lower(*name) != ql_lower(*prefix))
            return NULL;
    }
}

bool
ql_name_equals(const char *a, const char *b)
{
    const char *rest = match_prefix(a, b);

    return rest && !*rest;
}

const char *
ql_name_after(const char *name, const char *prefix)
{
    const char *rest = match_prefix(name, prefix);

    return rest ? rest : name;
}

bool
ql_name_ends_with(const char *name, const char *words)
{
    while (!ql_name_equals(name, words)) {
        name = strchr(name, '_');
        if (!name)
            return false;
        name++;
    }
    return true;
}

bool
ql_number_parse(const char *text, uint32_t *number)
{
    bool hexadecimal = text[0] == '0' && ql_lower(text[1]) == 'x';
    const char *digits = hexadecimal ? text + 2 : text;
    unsigned long long value = strtoull(digits, NULL, hexadecimal ? 16 : 10);

    *number = (uint32_t)value;
    return *digits && value <= UINT32_MAX &&
           !digits[strspn(digits, hexadecimal ? "0123456789abcdefABCDEF" : "0123456789")];
}
