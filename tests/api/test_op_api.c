#include <math.h>

#include "api/op.h"
#include "api/samples.h"
#include "support/suite.h"

static const uint32_t dims[] = {2, 3};
static struct qnnlint_error error;

/* Frees the op. */
static struct qnnlint_result *
check(struct qnnlint_op *op, const char *spec)
{
    struct qnnlint_target *target = qnnlint_target_new(spec, &error);
    struct qnnlint_result *result = qnnlint_op_check(op, target, &error);

    qnnlint_op_free(op);
    qnnlint_target_free(target);
    return result;
}

static enum qnnlint_verdict
verdict(struct qnnlint_op *op, const char *spec)
{
    struct qnnlint_result *result = check(op, spec);

    ck_assert_msg(result, "%s", error.message);
    enum qnnlint_verdict found = qnnlint_result_verdict(result);
    qnnlint_result_free(result);
    return found;
}

START_TEST(the_edit_of_a_finding_makes_the_op_pass)
{
    struct qnnlint_result *result = check(describe_matmul(-32341, &error), "sm8650");
    const struct qnnlint_finding *finding = qnnlint_result_finding(result, 0);
    uint32_t datatype = 0;
    int32_t offset = 0;

    ck_assert_ptr_nonnull(finding);
    ck_assert_str_eq(qnnlint_finding_rule(finding), "weight-symmetry");
    ck_assert_str_eq(qnnlint_finding_node(finding), "scores");
    ck_assert_str_eq(qnnlint_finding_operand(finding), "in[1]");
    ck_assert_str_eq(qnnlint_finding_tensor(finding), "key");
    ck_assert_ptr_nonnull(strstr(qnnlint_finding_actual(finding), "-32341"));
    ck_assert_ptr_nonnull(strstr(qnnlint_finding_expected(finding), "-32768"));
    ck_assert_ptr_nonnull(strstr(qnnlint_finding_message(finding), "symmetric"));
    ck_assert_ptr_nonnull(strstr(qnnlint_finding_source(finding), "HTP"));
    ck_assert_ptr_nonnull(strstr(qnnlint_finding_fix(finding), "key"));
    ck_assert_uint_eq(qnnlint_finding_edit_count(finding), 1);
    ck_assert_ptr_null(qnnlint_finding_edit(finding, 1));

    const struct qnnlint_edit *edit = qnnlint_finding_edit(finding, 0);
    ck_assert_str_eq(qnnlint_edit_tensor(edit), "key");
    ck_assert(!qnnlint_edit_datatype(edit, &datatype));
    ck_assert(qnnlint_edit_offset(edit, &offset));
    ck_assert_int_eq(verdict(describe_matmul(offset, &error), "sm8650"), QNNLINT_VERDICT_SUPPORTED);
    qnnlint_result_free(result);
}
END_TEST

static struct qnnlint_op *
describe_transpose(const uint32_t *permutation, uint32_t datatype)
{
    struct qnnlint_op *op = qnnlint_op_new("Transpose", NULL, &error);
    struct qnnlint_tensor *perm =
        qnnlint_op_add_tensor_param(op, "perm", QNNLINT_UINT_32, 1, (uint32_t[]){2});

    if (permutation)
        qnnlint_tensor_set_data(perm, permutation, 2 * sizeof *permutation);
    qnnlint_op_add_input(op, NULL, datatype, 2, dims);
    qnnlint_op_add_output(op, NULL, datatype, 2, (uint32_t[]){3, 2});
    return op;
}

START_TEST(values_are_checked_when_they_are_given)
{
    const uint32_t type = QNNLINT_FLOAT_32;

    ck_assert_int_eq(verdict(describe_transpose((uint32_t[]){1, 0}, type), "cpu"),
                     QNNLINT_VERDICT_SUPPORTED);
    ck_assert_int_eq(verdict(describe_transpose((uint32_t[]){0, 1}, type), "cpu"),
                     QNNLINT_VERDICT_MALFORMED);
    ck_assert_int_le(verdict(describe_transpose(NULL, type), "cpu"), QNNLINT_VERDICT_UNKNOWN);
}
END_TEST

START_TEST(what_is_newer_than_the_tables_or_custom_is_unknown)
{
    struct qnnlint_op *custom = describe_transpose((uint32_t[]){1, 0}, QNNLINT_FLOAT_32);

    qnnlint_op_set_package(custom, "acme");
    ck_assert_int_eq(verdict(custom, "htp"), QNNLINT_VERDICT_UNKNOWN);
    ck_assert_int_eq(verdict(describe_transpose((uint32_t[]){1, 0}, 0x0908), "htp"),
                     QNNLINT_VERDICT_UNKNOWN);
}
END_TEST

START_TEST(an_input_may_be_repeated)
{
    struct qnnlint_op *op = qnnlint_op_new("ElementWiseMultiply", NULL, &error);

    qnnlint_op_repeat_input(op, qnnlint_op_add_input(op, "x", QNNLINT_FLOAT_32, 2, dims));
    qnnlint_op_add_output(op, "square", QNNLINT_FLOAT_32, 2, dims);
    ck_assert_int_eq(verdict(op, "sm8650"), QNNLINT_VERDICT_SUPPORTED);
    ck_assert_int_eq(verdict(qnnlint_op_new("ElementWiseMultiply", NULL, &error), "sm8650"),
                     QNNLINT_VERDICT_MALFORMED);
}
END_TEST

START_TEST(every_public_datatype_has_its_name)
{
#define NAMED(name) ck_assert_pstr_eq(qnnlint_datatype_name(QNNLINT_##name), #name)
#define WIDTHS(prefix, a, b, c)                                                                    \
    NAMED(prefix##a);                                                                              \
    NAMED(prefix##b);                                                                              \
    NAMED(prefix##c)
    WIDTHS(INT_, 8, 16, 32);
    WIDTHS(UINT_, 8, 16, 32);
    WIDTHS(FLOAT_, 16, 32, 64);
    WIDTHS(SFIXED_POINT_, 8, 16, 32);
    WIDTHS(UFIXED_POINT_, 8, 16, 32);
    WIDTHS(, INT_64, UINT_64, BFLOAT_16);
    WIDTHS(, SFIXED_POINT_4, UFIXED_POINT_4, BOOL_8);
    NAMED(STRING);
    ck_assert_ptr_null(qnnlint_datatype_name(0x0908));
}
END_TEST

START_TEST(setters_reach_the_model_and_copy)
{
    struct qnnlint_op *op = qnnlint_op_new("ElementWiseMultiply", NULL, &error);
    struct qnnlint_tensor *handle = qnnlint_op_add_input(op, NULL, QNNLINT_SFIXED_POINT_8, 2, dims);
    const struct ql_tensor *tensor = &handle->tensor;
    float scales[] = {0.5F, 0.25F};

    qnnlint_tensor_set_axis_scale_offset(handle, 0, 2, scales, (int32_t[]){0, -3});
    qnnlint_tensor_set_bitwidth(handle, 4);
    qnnlint_tensor_set_data(handle, (int8_t[]){1, 2, 3, 4, 5, -6}, 6);
    scales[1] = 9;
    ck_assert_str_eq(tensor->name, "in0");
    ck_assert_int_eq(tensor->role, QL_ROLE_STATIC);
    ck_assert_double_eq(ql_tensor_value(tensor, 5), -6);
    ck_assert_int_eq(tensor->encoding.kind, QL_ENCODING_BW_AXIS_SCALE_OFFSET);
    ck_assert_float_eq(ql_encoding_scale(&tensor->encoding, 1), 0.25F);
    ck_assert_int_eq(ql_encoding_offset(&tensor->encoding, 1), -3);

    qnnlint_tensor_set_type(handle, QNNLINT_TENSOR_OPTIONAL_APP_READWRITE);
    qnnlint_tensor_set_format(handle, QNNLINT_DATA_MX);
    qnnlint_tensor_set_dynamic(handle, 1);
    qnnlint_tensor_set_encoding(handle, QNNLINT_ENCODING_VECTOR);
    qnnlint_tensor_set_backend_encoding(handle);
    ck_assert(tensor->role == QL_ROLE_INPUT_OUTPUT && tensor->optional);
    ck_assert(tensor->format == QL_FORMAT_MX && tensor->dynamic_dims == 2);
    ck_assert(tensor->encoding.kind == QL_ENCODING_VECTOR && tensor->encoding.backend_chooses);

    qnnlint_op_repeat_input(op, handle);
    qnnlint_op_add_scalar_param(op, "lost", QNNLINT_FLOAT_32, NAN);
    qnnlint_op_add_string_param(op, "mode", "fast");
    const struct ql_param *params = op->params.items;
    ck_assert_ptr_eq(((struct qnnlint_tensor **)op->inputs.items)[1], handle);
    ck_assert(params[0].value_lost && !params[1].value_lost);
    ck_assert_str_eq(params[1].string, "fast");
    ck_assert_int_eq(op->mistake.status, QNNLINT_OK);
    qnnlint_op_free(op);
}
END_TEST

static const char *
make_mistake(int which, struct qnnlint_op *op, struct qnnlint_tensor *x)
{
    switch (which) {
    case 0:
        qnnlint_tensor_set_data(x, "abc", 3);
        return "x: the data has 3 bytes, but the shape takes 24";
    case 1:
        qnnlint_tensor_set_dynamic(x, 2);
        return "x: rank 2 has no axis 2";
    case 2:
        qnnlint_tensor_set_type(x, 99);
        return "x: 99 is not a tensor type";
    case 3:
        qnnlint_tensor_set_bitwidth(x, 4);
        return "x: set a scale and offset before a bitwidth";
    case 4:
        qnnlint_op_add_output(op, "y", QNNLINT_FLOAT_32, 33, dims);
        return "y: rank 33 is past the limit of 32";
    case 5:
        qnnlint_op_add_output(op, "y", QNNLINT_FLOAT_32, 1, NULL);
        return "y: dims is NULL";
    case 6:
        for (int i = 0; i < 257; i++)
            qnnlint_op_add_scalar_param(op, "p", QNNLINT_UINT_32, i);
        return "the op's parameters are past the limit of 256";
    default:
        qnnlint_op_add_string_param(op, NULL, "value");
        return "qnnlint_op_add_string_param: name is NULL";
    }
}

START_TEST(the_first_mistake_is_reported_by_the_check)
{
    struct qnnlint_op *op = qnnlint_op_new("Relu", NULL, &error);
    struct qnnlint_tensor *x = qnnlint_op_add_input(op, "x", QNNLINT_FLOAT_32, 2, dims);
    const char *message = make_mistake(_i, op, x);

    qnnlint_op_set_package(op, NULL);
    qnnlint_tensor_set_scale_offset(qnnlint_op_add_output(op, "z", QNNLINT_INT_8, 2, dims), 1, 0);
    ck_assert_ptr_null(check(op, "htp"));
    ck_assert_str_eq(error.message, message);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, the_edit_of_a_finding_makes_the_op_pass);
    tcase_add_test(tests, values_are_checked_when_they_are_given);
    tcase_add_test(tests, what_is_newer_than_the_tables_or_custom_is_unknown);
    tcase_add_test(tests, an_input_may_be_repeated);
    tcase_add_test(tests, every_public_datatype_has_its_name);
    tcase_add_test(tests, setters_reach_the_model_and_copy);
    tcase_add_loop_test(tests, the_first_mistake_is_reported_by_the_check, 0, 8);
}
