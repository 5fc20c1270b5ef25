#include "model/element.h"

#include <math.h>

#include "model/half.h"

static uint32_t
channel_of(const struct ql_tensor *tensor, size_t index)
{
    if (!ql_encoding_is_per_axis(&tensor->encoding))
        return 0;
    for (uint32_t axis = (uint32_t)tensor->encoding.axis + 1; axis < tensor->rank; axis++)
        index /= tensor->dims[axis];
    return (uint32_t)(index % tensor->encoding.channels);
}

double
ql_element_step(const struct ql_tensor *tensor, size_t index)
{
    if (!ql_datatype_is_quantized(tensor->datatype))
        return 1;
    return ql_encoding_scale(&tensor->encoding, channel_of(tensor, index));
}

static double
offset_of(const struct ql_tensor *tensor, size_t index)
{
    return ql_encoding_offset(&tensor->encoding, channel_of(tensor, index));
}

double
ql_element_load(const struct ql_tensor *tensor, const void *stored, size_t index)
{
    struct ql_tensor filled = *tensor;

    filled.data = stored;

    double value = ql_tensor_value(&filled, index);
    if (!ql_datatype_is_quantized(tensor->datatype))
        return value;
    return ql_element_step(tensor, index) * (value + offset_of(tensor, index));
}

/* The bits of the nearest integer that the tensor can hold, in two's complement. */
static uint64_t
saturated(const struct ql_tensor *tensor, double value)
{
    const struct ql_datatype_facts *type = &ql_datatypes[tensor->datatype];
    uint32_t bits = type->bits;

    if (type->family == QL_FAMILY_FIXED_POINT && ql_encoding_has_bitwidth(&tensor->encoding) &&
        tensor->encoding.bitwidth > 1 && tensor->encoding.bitwidth < bits)
        bits = tensor->encoding.bitwidth;

    uint64_t most = UINT64_MAX >> (64 - bits + type->is_signed);
    if (value >= (double)most)
        return most;
    if (value >= 0)
        return (uint64_t)value;
    if (isnan(value) || !type->is_signed)
        return 0;
    return value <= -(double)most - 1 ? ~most : (uint64_t)(int64_t)value;
}

static void
store_integer(const struct ql_tensor *tensor, void *stored, size_t index, double value)
{
    uint64_t integer = saturated(tensor, value);
    unsigned bits = ql_datatypes[tensor->datatype].bits;

    if (bits <= 8)
        ((uint8_t *)stored)[index] = (uint8_t)integer;
    else if (bits == 16)
        ((uint16_t *)stored)[index] = (uint16_t)integer;
    else if (bits == 32)
        ((uint32_t *)stored)[index] = (uint32_t)integer;
    else
        ((uint64_t *)stored)[index] = integer;
}

void
ql_element_store(const struct ql_tensor *tensor, void *stored, size_t index, double real)
{
    switch (tensor->datatype) {
    case QL_FLOAT_16:
        ((uint16_t *)stored)[index] = ql_half_from_float((float)real);
        break;
    case QL_BFLOAT_16:
        ((uint16_t *)stored)[index] = ql_bfloat_from_float((float)real);
        break;
    case QL_FLOAT_32:
        ((float *)stored)[index] = (float)real;
        break;
    case QL_FLOAT_64:
        ((double *)stored)[index] = real;
        break;
    case QL_BOOL_8:
        ((uint8_t *)stored)[index] = real != 0;
        break;
    default:
        if (ql_datatype_is_quantized(tensor->datatype))
            real = round(real / ql_element_step(tensor, index) - offset_of(tensor, index));
        store_integer(tensor, stored, index, real);
    }
}
