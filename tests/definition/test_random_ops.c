/* Seeded damage to sound ops. The sanitizer build is what catches a stray read or cast. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "definition/shape_cases.h"
#include "support/op_text.h"

enum {
    ROUNDS = 150,
    MOST_ITEMS = 40,
};

static uint32_t
below(size_t limit)
{
    static unsigned short state[3] = {1, 2, 3};

    return (uint32_t)((size_t)nrand48(state) % limit);
}

static uint32_t
awkward_size(void)
{
    static const uint32_t sizes[] = {0, 1, 1, 2, 3, 4, 31, 32, 33, 64, INT32_MAX, UINT32_MAX};

    return sizes[below(QL_COUNT(sizes))];
}

/* Arrays have their exact size, so that a read past one is seen. */
static void *blocks[MOST_ITEMS];
static size_t block_count;

static void *
copy_of(const void *items, size_t old_size, size_t size)
{
    void *block = blocks[block_count++] = calloc(size ? size : 1, 1);

    if (!block)
        abort();
    return old_size ? memcpy(block, items, old_size < size ? old_size : size) : block;
}

static const struct ql_tensor *
damaged_tensor(const struct ql_tensor *original)
{
    struct ql_tensor *tensor = copy_of(original, sizeof *original, sizeof *original);
    uint32_t ranks[] = {tensor->rank, tensor->rank, below(6), QL_MAX_RANK};

    tensor->rank = ranks[below(QL_COUNT(ranks))];
    tensor->data = NULL;

    uint32_t *dims =
        copy_of(tensor->dims, original->rank * sizeof *dims, tensor->rank * sizeof *dims);
    for (uint32_t i = 0; i < tensor->rank; i++)
        dims[i] = i >= original->rank || below(3) == 0 ? awkward_size() : dims[i];
    tensor->dims = dims;
    if (below(8) == 0)
        tensor->role = QL_ROLE_OMITTED;
    if (below(8) == 0 && tensor->rank)
        tensor->dynamic_dims = 1U << below(tensor->rank);
    if (below(8) == 0)
        tensor->datatype = below(QL_DATATYPE_COUNT);
    return tensor;
}

static void
damage_param(struct ql_param *param)
{
    static const double numbers[] = {-1, 0.5, 1e300, -INFINITY, NAN};

    if (below(6) == 0) {
        *param = (struct ql_param){.name = param->name, .value_lost = true};
    } else if (!param->tensor) {
        param->number = below(4) ? awkward_size() : numbers[below(QL_COUNT(numbers))];
    } else if (!param->tensor->data || below(3) == 0) {
        param->tensor = damaged_tensor(param->tensor);
    } else {
        size_t count = ql_tensor_elements(param->tensor);
        struct ql_tensor *tensor = copy_of(param->tensor, sizeof *tensor, sizeof *tensor);
        uint32_t *data = copy_of(tensor->data, count * sizeof *data, count * sizeof *data);

        data[below(count)] = awkward_size();
        tensor->data = data;
        param->tensor = tensor;
    }
}

static void
damage_operands(const struct ql_tensor *const **operands, uint32_t *count)
{
    size_t size = *count * sizeof(struct ql_tensor *);
    const struct ql_tensor **copy = copy_of(*operands, size, size);
    uint32_t index = below(*count);

    if (below(10) == 0)
        *count = index;
    else
        copy[index] = damaged_tensor(copy[index]);
    *operands = copy;
}

static void
damage(struct ql_op *op)
{
    uint32_t part = below(3);

    if (part == 0 && op->param_count) {
        size_t size = op->param_count * sizeof *op->params;
        struct ql_param *params = copy_of(op->params, size, size);

        damage_param(&params[below(op->param_count)]);
        op->params = params;
    } else if (part == 1 && op->output_count) {
        damage_operands(&op->outputs, &op->output_count);
    } else if (op->input_count) {
        damage_operands(&op->inputs, &op->input_count);
    }
}

static bool
is_harmless_to_kernels(enum ql_rule_id rule)
{
    return rule == QL_RULE_TIED_DATATYPE || rule == QL_RULE_UNUSED_PARAMETER;
}

static void
judge_damaged(const char *text, const char *rule)
{
    const struct ql_op *original = rule ? NULL : op_from_text(text);

    for (int round = 0; original && round < ROUNDS; round++) {
        struct ql_op op = *original;

        for (uint32_t changes = 1 + below(4); changes; changes--)
            damage(&op);

        const struct faults *faults = definition_faults(&op);
        bool agrees =
            (faults->count == 0) == (faults->judgement.verdict == QNNLINT_VERDICT_SUPPORTED);
        for (size_t i = 0; i < faults->count; i++)
            agrees &=
                !faults->judgement.computable || is_harmless_to_kernels(faults->items[i].rule);
        if (!agrees)
            ck_abort_msg("round %d of %s: the judgement disagrees with%s", round, text,
                         describe_faults(faults));
        while (block_count)
            free(blocks[--block_count]);
    }
}

START_TEST(damaged_ops_get_a_consistent_judgement)
{
    for (size_t i = 0; i < shape_case_count; i++)
        expand_shape_case(shape_cases[i], judge_damaged);
}
END_TEST

static void
judge_with_values_lost(const char *text, const char *rule)
{
    struct ql_op *op = op_from_text(text);

    for (uint32_t i = 0; !rule && i < op->param_count; i++) {
        struct ql_param *param = (struct ql_param *)&op->params[i];
        const struct ql_param original = *param;
        struct ql_tensor hollow = param->tensor ? *param->tensor : (struct ql_tensor){0};

        hollow.data = NULL;
        param->tensor = param->tensor ? &hollow : NULL;
        ck_assert_msg(!definition_faults(op)->count, "%s with no data in %s", text, param->name);
        *param = (struct ql_param){.name = param->name, .value_lost = true};
        ck_assert_msg(!definition_faults(op)->count, "%s with %s lost", text, param->name);
        *param = original;
    }
}

START_TEST(a_lost_value_is_never_a_fault)
{
    for (size_t i = 0; i < shape_case_count; i++)
        expand_shape_case(shape_cases[i], judge_with_values_lost);
}
END_TEST

void
add_random_op_tests(TCase *tests)
{
    tcase_add_test(tests, damaged_ops_get_a_consistent_judgement);
    tcase_add_test(tests, a_lost_value_is_never_a_fault);
}
