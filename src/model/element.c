#include "model/element.h"

#include <math.h>
#include <string.h>

#include "model/half.h"

unsigned
ql_element_bits(const struct ql_tensor *tensor)
{
    unsigned bits = ql_datatypes[tensor->datatype].bits;
    unsigned asked = tensor->encoding.bitwidth;
    bool narrower = ql_datatype_is_quantized(tensor->datatype) &&
                    ql_encoding_has_bitwidth(&tensor->encoding) && asked > 0 && asked < bits;

    return narrower ? asked : bits;
}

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
    bool is_signed = ql_datatypes[tensor->datatype].is_signed;
    unsigned magnitude_bits = ql_element_bits(tensor) - is_signed;
    uint64_t most = magnitude_bits < 64 ? (UINT64_C(1) << magnitude_bits) - 1 : UINT64_MAX;

    if (value >= (double)most)
        return most;
    if (value >= 0)
        return (uint64_t)value;
    if (isnan(value) || !is_signed)
        return 0;
    return value <= -(double)most - 1 ? ~most : (uint64_t)(int64_t)value;
}

/* The caller's memory may be of any type. */
#define PUT(type, value)                                                                           \
    memcpy((char *)stored + index * sizeof(type), &(type){(type)(value)}, sizeof(type))

static void
store_integer(const struct ql_tensor *tensor, void *stored, size_t index, double value)
{
    uint64_t integer = saturated(tensor, value);
    unsigned bits = ql_datatypes[tensor->datatype].bits;

    if (bits <= 8)
        PUT(uint8_t, integer);
    else if (bits == 16)
        PUT(uint16_t, integer);
    else if (bits == 32)
        PUT(uint32_t, integer);
    else
        PUT(uint64_t, integer);
}

void
ql_element_put(const struct ql_tensor *tensor, void *stored, size_t index, double value)
{
    switch (tensor->datatype) {
    case QL_FLOAT_16:
        PUT(uint16_t, ql_half_from_float((float)value));
        break;
    case QL_BFLOAT_16:
        PUT(uint16_t, ql_bfloat_from_float((float)value));
        break;
    case QL_FLOAT_32:
        PUT(float, value);
        break;
    case QL_FLOAT_64:
        PUT(double, value);
        break;
    default:
        store_integer(tensor, stored, index, value);
    }
}

void
ql_element_store(const struct ql_tensor *tensor, void *stored, size_t index, double real)
{
    if (tensor->datatype == QL_BOOL_8)
        real = real != 0;
    else if (ql_datatype_is_quantized(tensor->datatype))
        real = round(real / ql_element_step(tensor, index) - offset_of(tensor, index));
    ql_element_put(tensor, stored, index, real);
}
