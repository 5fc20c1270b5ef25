#include "rules/params.h"

int
ql_param_index(const struct ql_checker *c, enum ql_param_name name)
{
    for (uint32_t i = 0; i < c->definition->param_count; i++) {
        if (c->definition->params[i].id == name)
            return (int)i;
    }
    return QL_NO_PARAM;
}

const struct ql_param *
ql_param_given(const struct ql_checker *c, int index)
{
    return index == QL_NO_PARAM ? NULL : c->params[index];
}

uint64_t
ql_param_length(const struct ql_checker *c, int index)
{
    if (index == QL_NO_PARAM)
        return 0;

    const struct ql_param *given = c->params[index];
    const struct ql_param_def *param = &c->definition->params[index];
    uint64_t length = 1;

    if (given)
        return given->tensor ? ql_tensor_elements(given->tensor) : 1;
    if (param->shape.text && param->default_value.base == QL_TERM_NONE)
        return 0;
    for (uint32_t i = 0; i < param->shape.count; i++)
        length *= param->shape.dims[i].factor;
    return length;
}

/* A default never rests on another parameter. */
static bool
plain_term_value(const struct ql_checker *c, const struct ql_term *term, double *value)
{
    const struct ql_tensor *input = term->base == QL_TERM_RANK ? ql_op_input(c->op, 0) : NULL;

    *value = term->number + (input ? input->rank : 0);
    return input || term->base == QL_TERM_NUMBER;
}

bool
ql_param_element(const struct ql_checker *c, int index, uint64_t element, double *value)
{
    if (element >= ql_param_length(c, index) || c->unsound_params >> index & 1)
        return false;

    const struct ql_param *given = c->params[index];
    if (!given)
        return plain_term_value(c, &c->definition->params[index].default_value, value);
    if (given->value_lost || (given->tensor && !given->tensor->data))
        return false;
    *value = given->tensor ? ql_tensor_value(given->tensor, element) : given->number;
    return true;
}

bool
ql_param_scalar(const struct ql_checker *c, int index, double *value)
{
    return ql_param_element(c, index, 0, value);
}

bool
ql_term_value(const struct ql_checker *c, const struct ql_term *term, double *value)
{
    if (term->base != QL_TERM_PARAM)
        return plain_term_value(c, term, value);
    if (!ql_param_scalar(c, term->param, value))
        return false;
    *value += term->number;
    return true;
}

enum qnnlint_answer
ql_param_condition_holds(const struct ql_checker *c, const struct ql_param_condition *condition)
{
    double value;

    if (!ql_param_scalar(c, condition->param, &value) ||
        !ql_enum_name(&c->definition->params[condition->param], value))
        return QNNLINT_ANSWER_UNKNOWN;
    return condition->values >> (uint32_t)value & 1 ? QNNLINT_ANSWER_YES : QNNLINT_ANSWER_NO;
}

enum qnnlint_answer
ql_param_is_default(const struct ql_checker *c, int index)
{
    double usual, given;

    if (!ql_term_value(c, &c->definition->params[index].default_value, &usual))
        return QNNLINT_ANSWER_UNKNOWN;
    for (uint64_t i = 0; i < ql_param_length(c, index); i++) {
        if (!ql_param_element(c, index, i, &given))
            return QNNLINT_ANSWER_UNKNOWN;
        if ((float)given != (float)usual)
            return QNNLINT_ANSWER_NO;
    }
    return QNNLINT_ANSWER_YES;
}
