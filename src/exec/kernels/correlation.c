#include "exec/kernels/families.h"
#include "exec/shape.h"

static bool
correlation(struct ql_call *call)
{
    const struct ql_view *a = ql_input(call, 0);
    const struct ql_view *b = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    int64_t displacement = ql_integer(call, "displacement", 0);
    int64_t shift = ql_integer(call, "shift", 0);
    const uint32_t *dims = a->dims;

    if (!ql_expect_rank(call, a, 4, 4) ||
        !QL_EXPECT_DIMS(call, b, dims[0], dims[1], dims[2], dims[3]) ||
        !QL_EXPECT_DIMS(call, y, dims[0], dims[1], dims[2], 2 * displacement + 1))
        return false;

    int64_t width = dims[2];
    int64_t channels = dims[3];
    for (int64_t i = 0; i < (int64_t)y->count; i++) {
        int64_t cell = i / y->dims[3];
        int64_t distance = i % y->dims[3] - displacement + shift;

        if (cell % width + distance < 0 || cell % width + distance >= width)
            continue;
        for (int64_t c = 0; c < channels; c++)
            y->values[i] +=
                a->values[cell * channels + c] * b->values[(cell + distance) * channels + c];
        y->values[i] /= (double)channels;
    }
    return true;
}

const struct ql_kernel ql_correlation_kernels[] = {
    {"Correlation1D", correlation, .inputs = 2},
    {0},
};
