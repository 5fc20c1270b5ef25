#include "tables/rule.h"

#include <stddef.h>
#include <strings.h>

const struct ql_rule *
ql_rule_find(const char *id)
{
    for (size_t i = 0; i < QL_RULE_COUNT; i++) {
        if (strcasecmp(ql_rules[i].id, id) == 0)
            return &ql_rules[i];
    }
    return NULL;
}
