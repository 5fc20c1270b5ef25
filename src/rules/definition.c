#include "rules/definition.h"

bool
ql_check_definition(struct ql_checker *c)
{
    for (uint32_t i = 0; i < c->op->param_count; i++) {
        int index = ql_opdef_param(c->definition, c->op->params[i].name);

        if (index != QL_NO_PARAM)
            c->params[index] = &c->op->params[i];
    }
    return true;
}
