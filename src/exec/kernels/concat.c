#include <string.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

enum {
    JOINS = 1,  /* the parts are the inputs, not the outputs */
    STACKS = 2, /* the parts lack the axis */
};

/* How many of the whole's positions along the axis a part takes, given that `taken` are gone. */
static bool
measure_part(struct ql_call *call, const struct ql_view *whole, uint32_t axis, size_t taken,
             const struct ql_view *part, size_t *size)
{
    struct ql_split split = ql_split_at(whole, axis);

    *size = 1;
    if (!part)
        return ql_refuse(call, "a part is left out");
    if (!(call->variant & STACKS)) {
        if (!ql_expect_rank(call, part, whole->rank, whole->rank))
            return false;
        *size = part->dims[axis];
    }
    if (*size > split.size - taken)
        return ql_refuse(call, "the parts pass the size %zu of axis %u", split.size, axis);
    return ql_expect_count(call, part, split.outer * *size * split.inner);
}

/* Copies between a whole tensor and the parts that lie end to end along one of its axes. */
static bool
copy_parts(struct ql_call *call)
{
    bool joins = call->variant & JOINS;
    const struct ql_view *whole = joins ? ql_output(call, 0) : ql_input(call, 0);
    uint32_t part_count = joins ? call->op->input_count : call->op->output_count;
    uint32_t axis;

    if (!ql_axis(call, "axis", (int64_t)whole->rank - 1, whole->rank, &axis))
        return false;

    struct ql_split split = ql_split_at(whole, axis);
    size_t taken = 0;
    for (uint32_t index = 0; index < part_count; index++) {
        const struct ql_view *part = joins ? ql_input(call, index) : ql_output(call, index);
        size_t size;

        if (!measure_part(call, whole, axis, taken, part, &size))
            return false;
        for (size_t outer = 0; part->count && outer < split.outer; outer++) {
            double *in_whole = whole->values + (outer * split.size + taken) * split.inner;
            double *in_part = part->values + outer * size * split.inner;

            memcpy(joins ? in_whole : in_part, joins ? in_part : in_whole,
                   size * split.inner * sizeof(double));
        }
        taken += size;
    }
    return taken == split.size || ql_refuse(call, "the parts fill %zu of the size %zu of axis %u",
                                            taken, split.size, axis);
}

const struct ql_kernel ql_concat_kernels[] = {
    {"Concat", copy_parts, .inputs = 1, .variant = JOINS},
    {"Pack", copy_parts, .inputs = 1, .variant = JOINS | STACKS},
    {"Split", copy_parts, .inputs = 1},
    {"UnPack", copy_parts, .inputs = 1, .variant = STACKS},
    {0},
};
