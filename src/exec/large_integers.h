/*
 * A double holds integers exactly only up to 2^53. Each larger magnitude among a node's inputs gets
 * a double of its own to stand in for it: the nearest that keeps them distinct and in order. So
 * copying and comparing are exact, while arithmetic on such values has a double's precision.
 */
#ifndef QL_EXEC_LARGE_INTEGERS_H
#define QL_EXEC_LARGE_INTEGERS_H

#include "model/tensor.h"

struct ql_large_integers {
    size_t count;
    struct ql_stand_in {
        uint64_t magnitude;
        double wide;
    } * stand_ins;
};

/* Adds a tensor's large magnitudes. With no `stand_ins` yet, it only counts them. */
void ql_large_integers_collect(struct ql_large_integers *large, const struct ql_tensor *tensor,
                               const void *stored);

/* Chooses the stand-ins, once all are collected. */
void ql_large_integers_assign(struct ql_large_integers *large);

double ql_widen_int64(const struct ql_large_integers *large, int64_t item);
double ql_widen_uint64(const struct ql_large_integers *large, uint64_t item);

/* Both truncate and saturate. NaN gives 0. */
int64_t ql_narrow_int64(const struct ql_large_integers *large, double value);
uint64_t ql_narrow_uint64(const struct ql_large_integers *large, double value);

#endif
