#include "exec/large_integers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const uint64_t largest_exact = (uint64_t)1 << 53;

static uint64_t
magnitude_of(int64_t item)
{
    return item < 0 ? -(uint64_t)item : (uint64_t)item;
}

void
ql_large_integers_collect(struct ql_large_integers *large, const struct ql_tensor *tensor,
                          const void *stored)
{
    if (tensor->datatype != QL_INT_64 && tensor->datatype != QL_UINT_64)
        return;
    for (size_t i = 0, count = ql_tensor_elements(tensor); i < count; i++) {
        int64_t item;

        memcpy(&item, (const char *)stored + i * sizeof item, sizeof item);
        uint64_t magnitude = tensor->datatype == QL_INT_64 ? magnitude_of(item) : (uint64_t)item;
        if (magnitude <= largest_exact)
            continue;
        if (large->stand_ins)
            large->stand_ins[large->count].magnitude = magnitude;
        large->count++;
    }
}

static int
compare_magnitudes(const void *left, const void *right)
{
    const struct ql_stand_in *a = left;
    const struct ql_stand_in *b = right;

    return (a->magnitude > b->magnitude) - (a->magnitude < b->magnitude);
}

static int
compare_wide(const void *left, const void *right)
{
    const struct ql_stand_in *a = left;
    const struct ql_stand_in *b = right;

    return (a->wide > b->wide) - (a->wide < b->wide);
}

void
ql_large_integers_assign(struct ql_large_integers *large)
{
    struct ql_stand_in last = {largest_exact, (double)largest_exact};

    qsort(large->stand_ins, large->count, sizeof last, compare_magnitudes);
    for (size_t i = 0; i < large->count; i++) {
        uint64_t magnitude = large->stand_ins[i].magnitude;

        if (magnitude != last.magnitude)
            last = (struct ql_stand_in){magnitude,
                                        fmax((double)magnitude, nextafter(last.wide, INFINITY))};
        large->stand_ins[i] = last;
    }
}

static const struct ql_stand_in *
find(const struct ql_large_integers *large, struct ql_stand_in key,
     int (*compare)(const void *, const void *))
{
    return large->count ? bsearch(&key, large->stand_ins, large->count, sizeof key, compare) : NULL;
}

double
ql_widen_uint64(const struct ql_large_integers *large, uint64_t item)
{
    const struct ql_stand_in *found =
        find(large, (struct ql_stand_in){.magnitude = item}, compare_magnitudes);

    return found ? found->wide : (double)item;
}

double
ql_widen_int64(const struct ql_large_integers *large, int64_t item)
{
    return copysign(ql_widen_uint64(large, magnitude_of(item)), (double)item);
}

uint64_t
ql_narrow_uint64(const struct ql_large_integers *large, double value)
{
    if (!(value > 0))
        return 0;

    const struct ql_stand_in *found =
        find(large, (struct ql_stand_in){.wide = value}, compare_wide);
    if (found)
        return found->magnitude;
    return value < 0x1p64 ? (uint64_t)value : UINT64_MAX;
}

int64_t
ql_narrow_int64(const struct ql_large_integers *large, double value)
{
    uint64_t magnitude = ql_narrow_uint64(large, fabs(value));

    if (magnitude > INT64_MAX)
        return value < 0 ? INT64_MIN : INT64_MAX;
    return value < 0 ? -(int64_t)magnitude : (int64_t)magnitude;
}
