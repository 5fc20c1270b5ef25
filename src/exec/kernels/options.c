#include "exec/kernels/options.h"

#include <inttypes.h>

static bool
expect_between(struct ql_call *call, const char *name, int64_t value, int64_t least, int64_t most)
{
    return (value >= least && value <= most) ||
           ql_refuse(call, "%s is %" PRId64 ", expected %" PRId64 " to %" PRId64, name, value,
                     least, most);
}

bool
ql_choice(struct ql_call *call, const char *name, int absent, int count, int *choice)
{
    int64_t given = ql_integer(call, name, absent);
    bool valid = expect_between(call, name, given, 0, count - 1);

    *choice = valid ? (int)given : 0;
    return valid;
}

bool
ql_sizes(struct ql_call *call, const char *name, size_t count, int64_t absent, int64_t least,
         int64_t *values)
{
    bool valid = ql_integers(call, name, count, absent, values);

    for (size_t i = 0; valid && i < count; i++)
        valid = expect_between(call, name, values[i], least, INT32_MAX);
    return valid;
}

double
ql_fill_value(const struct ql_call *call, const char *name, double absent,
              const struct ql_view *view)
{
    const struct ql_param *param = ql_op_param(call->op, name);
    const struct ql_encoding *encoding = &view->tensor->encoding;
    double value = ql_number(call, name, absent);

    if (!param || param->datatype == QL_UNDEFINED || ql_datatype_is_float(param->datatype) ||
        !ql_datatype_is_quantized(view->tensor->datatype) || !ql_encoding_channels(encoding))
        return value;
    return (value + ql_encoding_offset(encoding, 0)) * ql_encoding_scale(encoding, 0);
}

size_t
ql_limit(const struct ql_call *call, const char *name)
{
    int64_t limit = ql_integer(call, name, -1);

    return limit < 0 ? SIZE_MAX : (size_t)limit;
}
