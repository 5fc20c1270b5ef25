#include "exec/kernels/groups.h"

#include <inttypes.h>

bool
ql_read_axes(struct ql_call *call, uint32_t rank, struct ql_axes *axes)
{
    size_t count = ql_param_elements(call, "axes");
    int64_t given[QL_MAX_RANK];
    bool seen[QL_MAX_RANK] = {0};

    axes->count = 0;
    if (count == 0 || count > rank)
        return ql_refuse(call, "axes has %zu values, expected 1 to %u", count, rank);
    if (!ql_integers(call, "axes", count, 0, given))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (given[i] < 0 || given[i] >= rank || seen[given[i]])
            return ql_refuse(call, "axis %" PRId64 " is repeated or out of range for rank %u",
                             given[i], rank);
        seen[given[i]] = true;
        axes->list[axes->count++] = (uint32_t)given[i];
    }
    return true;
}

struct ql_groups
ql_groups_along(const struct ql_view *x, const struct ql_axes *axes)
{
    struct ql_groups groups = {ql_walk_over(x), 1, 1};
    bool spanned[QL_MAX_RANK] = {0};

    for (uint32_t i = 0; i < axes->count; i++)
        spanned[axes->list[i]] = true;
    for (uint32_t axis = x->rank; axis-- > 0;) {
        if (spanned[axis]) {
            groups.size *= x->dims[axis];
        } else {
            groups.walk.strides[0][axis] = (ptrdiff_t)groups.count;
            groups.count *= x->dims[axis];
        }
    }
    return groups;
}

void
ql_group_means(struct ql_groups *groups, const double *x, double *means)
{
    for (size_t i = 0; i < groups->count * groups->size; i++, ql_walk_step(&groups->walk))
        means[groups->walk.at[0]] += x[i];
    for (size_t group = 0; group < groups->count; group++)
        means[group] /= (double)groups->size;
}

void
ql_group_squares(struct ql_groups *groups, const double *x, const double *centres, double *sums)
{
    for (size_t i = 0; i < groups->count * groups->size; i++, ql_walk_step(&groups->walk)) {
        double distance = centres ? x[i] - centres[groups->walk.at[0]] : x[i];

        sums[groups->walk.at[0]] += distance * distance;
    }
}
