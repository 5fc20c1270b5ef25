/* The executor keeps up with the backends' tables. */
#include <string.h>

#include "exec/convert.h"
#include "exec/executor.h"
#include "support/suite.h"
#include "tables/support.h"

static const enum ql_backend served[] = {QL_BACKEND_HTP, QL_BACKEND_HTA, QL_BACKEND_CPU};

static void
assert_convertible(const char *op, struct ql_cells cells)
{
    for (uint32_t i = 0; i < cells.count; i++) {
        bool is_any = cells.items[i] & QL_DATATYPE_BIT(QL_UNRECOGNISED);

        for (int datatype = QL_UNDEFINED + 1; !is_any && datatype < QL_DATATYPE_COUNT; datatype++) {
            struct ql_tensor tensor = {.datatype = datatype};

            ck_assert_msg(!(cells.items[i] & QL_DATATYPE_BIT(datatype)) ||
                              !ql_conversion_obstacle(&tensor),
                          "%s lists %s", op, ql_datatypes[datatype].name);
        }
    }
}

START_TEST(every_listed_op_has_a_kernel_for_every_listed_datatype)
{
    size_t listed = 0;

    for (const struct ql_opdef *op = ql_opdefs; op < ql_opdefs + ql_opdef_count; op++) {
        const struct ql_op_support *support = &ql_backend_tables[served[_i]].ops[op->id];

        /* Nothing is published of what Mux computes, or of how data reaches a branch of If. */
        if (op->signature == QL_SIGNATURE_NONE || strcmp(op->name, "If") == 0)
            continue;
        for (uint32_t row = 0; row < support->row_count; row++) {
            ck_assert_msg(qnnlint_executor.find_kernel(op->name), "%s has no kernel", op->name);
            assert_convertible(op->name, support->rows[row].inputs);
            assert_convertible(op->name, support->rows[row].outputs);
        }
        listed += support->row_count > 0;
    }
    ck_assert_uint_gt(listed, 20);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_listed_op_has_a_kernel_for_every_listed_datatype, 0,
                        QL_COUNT(served));
}
