#include <math.h>

#include "model/element.h"
#include "support/suite.h"

/* What is left of a number that has been stored in a tensor. */
static double
kept(struct ql_tensor tensor, double real)
{
    uint64_t stored = 0;

    ql_element_store(&tensor, &stored, 0, real);
    return ql_element_load(&tensor, &stored, 0);
}

static struct ql_tensor
plain(enum ql_datatype datatype)
{
    return (struct ql_tensor){.datatype = datatype};
}

START_TEST(integers_are_cut_and_saturate)
{
    static const struct {
        enum ql_datatype datatype;
        double least, most;
    } ranges[] = {{QL_INT_8, -128, 127},
                  {QL_UINT_8, 0, 255},
                  {QL_INT_16, -32768, 32767},
                  {QL_UINT_16, 0, 65535},
                  {QL_INT_32, INT32_MIN, INT32_MAX},
                  {QL_UINT_32, 0, UINT32_MAX},
                  {QL_INT_64, -0x1p63, 0x1p63},
                  {QL_UINT_64, 0, 0x1p64}};

    for (size_t i = 0; i < QL_COUNT(ranges); i++) {
        struct ql_tensor tensor = plain(ranges[i].datatype);

        ck_assert_double_eq(kept(tensor, -INFINITY), ranges[i].least);
        ck_assert_double_eq(kept(tensor, 1e30), ranges[i].most);
        ck_assert_double_eq(kept(tensor, 7.9), 7);
        ck_assert_double_eq(kept(tensor, -7.9), fmax(-7, ranges[i].least));
        ck_assert_double_eq(kept(tensor, NAN), 0);
    }
}

START_TEST(floats_and_booleans_keep_what_they_can)
{
    ck_assert_double_eq(kept(plain(QL_FLOAT_16), 2049), 2048);
    ck_assert_double_eq(kept(plain(QL_BFLOAT_16), 257), 256);
    ck_assert_double_eq(kept(plain(QL_FLOAT_32), 0.1), 0.1F);
    ck_assert_double_eq(kept(plain(QL_FLOAT_64), 0.1), 0.1);
    ck_assert_double_eq(kept(plain(QL_BOOL_8), -0.25), 1);
}

START_TEST(fixed_point_rounds_within_its_bit_width)
{
    struct ql_tensor tensor = plain(QL_UFIXED_POINT_8);

    tensor.encoding = (struct ql_encoding){QL_ENCODING_SCALE_OFFSET, .scale = 0.5F, .offset = -8};
    ck_assert_double_eq(kept(tensor, 1.3), 1.5);
    ck_assert_double_eq(kept(tensor, -1.3), -1.5);
    ck_assert_double_eq(kept(tensor, -100), -4);
    ck_assert_double_eq(kept(tensor, 1000), 123.5);
    tensor.encoding.kind = QL_ENCODING_BW_SCALE_OFFSET;
    tensor.encoding.bitwidth = 4;
    ck_assert_double_eq(kept(tensor, 1000), 3.5);
}

START_TEST(each_channel_has_its_own_step)
{
    const struct ql_tensor tensor = {
        .datatype = QL_SFIXED_POINT_8,
        .rank = 3,
        .dims = (const uint32_t[]){2, 2, 3},
        .encoding = {QL_ENCODING_AXIS_SCALE_OFFSET, .axis = 1, .channels = 2, .stride = 1,
                     .scales = (const float[]){1, 4}},
    };
    const int8_t expected[] = {8, 8, 8, 2, 2, 2, 8, 8, 8, 2, 2, 2};
    int8_t stored[sizeof expected];

    for (size_t i = 0; i < sizeof stored; i++)
        ql_element_store(&tensor, stored, i, 8);
    ck_assert_mem_eq(stored, expected, sizeof stored);
}

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, integers_are_cut_and_saturate);
    tcase_add_test(tests, floats_and_booleans_keep_what_they_can);
    tcase_add_test(tests, fixed_point_rounds_within_its_bit_width);
    tcase_add_test(tests, each_channel_has_its_own_step);
}
