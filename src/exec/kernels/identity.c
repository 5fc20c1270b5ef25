#include "exec/kernels/families.h"
#include "exec/shape.h"

/* These ops change only the shape or the datatype, and both are the output's to declare. */
static bool
identity(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);

    if (!ql_expect_count(call, y, x->count))
        return false;
    ql_read(call, x, 0, x->count, y->values);
    return true;
}

/* Overflow is unspecified. It saturates, but a negative integer wraps into UINT_32, as on HTP. */
static bool
cast(struct ql_call *call)
{
    const struct ql_view *y = ql_output(call, 0);
    bool wraps = ql_datatypes[ql_input(call, 0)->tensor->datatype].family == QL_FAMILY_INTEGER &&
                 y->tensor->datatype == QL_UINT_32;

    if (!identity(call))
        return false;
    for (size_t i = 0; wraps && i < y->count; i++)
        y->values[i] += y->values[i] < 0 ? 0x1p32 : 0;
    return true;
}

static bool
shape(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);
    uint32_t start;
    uint32_t end;

    if (!ql_axis(call, "end", x->rank, x->rank + 1, &end) ||
        !ql_axis(call, "start", 0, end, &start) || !ql_expect_count(call, y, end - start))
        return false;
    for (uint32_t axis = start; axis < end; axis++)
        y->values[axis - start] = x->dims[axis];
    return true;
}

static bool
constant_of_shape(struct ql_call *call)
{
    const struct ql_view *y = ql_output(call, 0);
    double value = ql_fill_value(call, "value", 0, y);

    for (size_t i = 0; i < y->count; i++)
        y->values[i] = value;
    return true;
}

const struct ql_kernel ql_identity_kernels[] = {
    {"Cast", cast, .inputs = 1, .lazy_inputs = 1, .ignores_encodings = true},
    {"ConstantOfShape", constant_of_shape, .inputs = 1},
    {"Convert", identity, .inputs = 1, .lazy_inputs = 1},
    {"Dequantize", identity, .inputs = 1, .lazy_inputs = 1, .keeps_fp32 = true},
    {"ExpandDims", identity, .inputs = 1, .lazy_inputs = 1},
    {"Quantize", identity, .inputs = 1, .lazy_inputs = 1, .keeps_fp32 = true},
    {"Reshape", identity, .inputs = 1, .lazy_inputs = 1},
    {"Shape", shape, .inputs = 1, .lazy_inputs = 1},
    {"SparseToDense", identity, .inputs = 1, .lazy_inputs = 1}, /* its values are held densely */
    {"Squeeze", identity, .inputs = 1, .lazy_inputs = 1},
    {0},
};
