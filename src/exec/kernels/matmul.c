#include "exec/kernels/families.h"
#include "exec/product.h"
#include "exec/shape.h"

static bool
fully_connected(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *weights = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);

    if (!ql_expect_rank(call, weights, 2, 2))
        return false;

    size_t units = weights->dims[0];
    size_t depth = weights->dims[1];
    if (depth == 0 || x->count % depth)
        return ql_refuse(call, "%zu elements do not make rows of %zu", x->count, depth);
    if (y->rank == 0 || y->dims[y->rank - 1] != units)
        return ql_refuse(call, "the output's last axis is not the %zu units", units);

    struct ql_product product = ql_product_of(call, x, weights, 0);
    struct ql_multiplication job = {
        .rows = x->count / depth,
        .columns = units,
        .depth = depth,
        .left = {.stride = depth},
        .right = {.stride = depth, .transposed = true},
        .sums = y->values,
        .sums_stride = units,
    };
    return ql_expect_count(call, y, (uint64_t)job.rows * units) && ql_multiply(&product, &job) &&
           ql_product_finish(&product, ql_input(call, 2), y);
}

/* A tensor as a stack of matrices. */
struct stack {
    struct ql_view batch; /* the leading axes */
    struct ql_matrix layout;
    size_t rows;
    size_t columns;
};

static struct stack
stack_of(const struct ql_view *view, bool transposed)
{
    const uint32_t *last = view->dims + view->rank - 2;

    return (struct stack){
        .batch = {view->tensor, view->rank - 2, view->dims,
                  .count = ql_span(view, 0, view->rank - 2)},
        .layout = {.stride = last[1], .transposed = transposed},
        .rows = last[transposed],
        .columns = last[!transposed],
    };
}

static bool
matmul(struct ql_call *call)
{
    const struct ql_view *left = ql_input(call, 0);
    const struct ql_view *right = ql_input(call, 1);
    const struct ql_view *result = ql_output(call, 0);

    if (!ql_expect_rank(call, left, 2, QL_MAX_RANK) ||
        !ql_expect_rank(call, right, 2, QL_MAX_RANK) ||
        !ql_expect_rank(call, result, 2, QL_MAX_RANK))
        return false;

    struct stack a = stack_of(left, ql_flag(call, "transpose_in0", false));
    struct stack b = stack_of(right, ql_flag(call, "transpose_in1", false));
    struct stack y = stack_of(result, false);
    struct ql_walk walk = ql_walk_over(&y.batch);
    if (a.columns != b.rows || y.rows != a.rows || y.columns != b.columns)
        return ql_refuse(call, "%zux%zu times %zux%zu does not give %zux%zu", a.rows, a.columns,
                         b.rows, b.columns, y.rows, y.columns);
    if (!ql_walk_broadcast(call, &walk, 0, &a.batch) ||
        !ql_walk_broadcast(call, &walk, 1, &b.batch))
        return false;

    struct ql_product product =
        ql_product_of(call, left, right, right->rank - (b.layout.transposed ? 2 : 1));
    struct ql_multiplication job = {y.rows,           y.columns,         a.columns,
                                    .left = a.layout, .right = b.layout, .sums_stride = y.columns};
    /* One right matrix serves the whole stack at once, and is then widened only once. */
    if (b.batch.count == 1 && a.batch.count == y.batch.count && !a.layout.transposed) {
        job.rows *= y.batch.count;
        y.batch.count = 1;
    }
    for (size_t i = 0; i < y.batch.count; i++, ql_walk_step(&walk)) {
        job.left.first = walk.at[0] * a.rows * a.columns;
        job.right.first = walk.at[1] * b.rows * b.columns;
        job.sums = result->values + i * y.rows * y.columns;
        if (!ql_multiply(&product, &job))
            return false;
    }
    return ql_product_finish(&product, ql_input(call, 2), result);
}

const struct ql_kernel ql_matmul_kernels[] = {
    {"FullyConnected", fully_connected, .inputs = 2, .lazy_inputs = QL_PRODUCT_INPUTS},
    {"MatMul", matmul, .inputs = 2, .lazy_inputs = QL_PRODUCT_INPUTS},
    {0},
};
