/* The two 16-bit float formats, which C11 has no types for. Narrowing rounds to nearest even. */
#ifndef QL_MODEL_HALF_H
#define QL_MODEL_HALF_H

#include <math.h>
#include <stdint.h>

union ql_float_bits {
    float value;
    uint32_t bits;
};

static inline float
ql_half_to_float(uint16_t half)
{
    uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    union ql_float_bits wide = {.bits = (uint32_t)(half & 0x7FFF) << 13};

    if ((half & 0x7C00) == 0x7C00)
        wide.bits |= 0x7F800000;
    else
        wide.value *= 0x1p112F; /* moves the exponent's bias from 15 to 127 */
    wide.bits |= sign;
    return wide.value;
}

static inline uint16_t
ql_half_from_float(float value)
{
    uint32_t sign = (union ql_float_bits){value}.bits >> 16 & 0x8000;
    union ql_float_bits size = {fabsf(value)};

    if (isnan(value))
        return (uint16_t)(sign | 0x7E00);
    if (size.value >= 65520.0F)
        return (uint16_t)(sign | 0x7C00);
    if (size.value < 0x1p-14F)
        return (uint16_t)(sign | (uint32_t)rintf(size.value * 0x1p24F));

    uint32_t rounded = size.bits + 0xFFF + (size.bits >> 13 & 1);
    return (uint16_t)(sign | ((rounded >> 13) - ((127 - 15) << 10)));
}

static inline float
ql_bfloat_to_float(uint16_t bfloat)
{
    return (union ql_float_bits){.bits = (uint32_t)bfloat << 16}.value;
}

static inline uint16_t
ql_bfloat_from_float(float value)
{
    uint32_t bits = (union ql_float_bits){value}.bits;

    return isnan(value) ? 0x7FC0 : (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

#endif
