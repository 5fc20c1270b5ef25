/* SplitMix64. The vendor's generator is not published, so only the distributions can match. */
#ifndef QL_EXEC_KERNELS_RANDOM_H
#define QL_EXEC_KERNELS_RANDOM_H

#include "exec/kernel.h"

struct ql_random {
    bool seeded;
    uint64_t state;
};

/*
 * The node's generator, which is its ql_state() and goes on from run to run. It starts from `seed`,
 * or from the node's name if that is NULL. On NULL the run has failed.
 */
struct ql_random *ql_node_random(struct ql_call *call, const double *seed);

double ql_random_uniform(struct ql_random *random); /* in [0, 1) */
double ql_random_normal(struct ql_random *random);

#endif
