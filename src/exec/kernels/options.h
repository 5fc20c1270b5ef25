/* Parameters that need more than reading. Whatever returns false has failed the run. */
#ifndef QL_EXEC_KERNELS_OPTIONS_H
#define QL_EXEC_KERNELS_OPTIONS_H

#include "exec/kernel.h"

/* One of the numbers 0..count-1 of an enumeration. */
bool ql_choice(struct ql_call *call, const char *name, int absent, int count, int *choice);

/* As ql_integers(), with every value in least..INT32_MAX so that products of two fit. */
bool ql_sizes(struct ql_call *call, const char *name, size_t count, int64_t absent, int64_t least,
              int64_t *values);

/* The real value of a scalar that fills `view`. On fixed point, an integer is a stored value. */
double ql_fill_value(const struct ql_call *call, const char *name, double absent,
                     const struct ql_view *view);

/* A count that limits a result. Absent or negative, it is SIZE_MAX. */
size_t ql_limit(const struct ql_call *call, const char *name);

#endif
