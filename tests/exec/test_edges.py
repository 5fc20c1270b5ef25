"""What happens to values on their way into a kernel and out of it."""

import numpy as np
import pytest
from execution import NUMPY_TYPES, Tensor, quantized

FIXED_POINT = [name for name in NUMPY_TYPES if "FIXED" in name]


def test_fixed_point_rounds_ties_up_and_saturates(execute):
    x = np.float32([-0.75, -0.25, 0.25, 0.75, 0.74, 1e30, -np.inf, np.nan])
    y = execute("Quantize", [x], Tensor(x.shape, "UFIXED_POINT_8", 0.5, -10))
    assert y.tolist() == [9, 10, 11, 12, 11, 255, 0, 10]


@pytest.mark.parametrize("axis", [None, 0, 1, 2])
@pytest.mark.parametrize("bitwidth", [0, 3])
@pytest.mark.parametrize("datatype", FIXED_POINT)
def test_every_encoding_converts_both_ways(execute, rng, datatype, bitwidth, axis):
    real = rng.standard_normal((7, 30, 23)) * 10.0 ** rng.integers(-1, 10, (7, 30, 23))
    channels = None if axis is None else real.shape[axis]
    encoding = {"scale": rng.uniform(0.1, 2, channels), "offset": rng.integers(-3, 1, channels)}
    fixed = quantized(real, datatype, axis=axis, bitwidth=bitwidth, **encoding)
    assert np.array_equal(execute("Quantize", [real], fixed), fixed.data)
    assert np.array_equal(execute("Dequantize", [fixed], real), fixed.real())


@pytest.mark.parametrize("op_type", ["ElementWiseMultiply", "MatMul"])
def test_the_bits_above_a_bit_width_are_ignored(execute, op_type):
    one = Tensor((1, 1), "UFIXED_POINT_8", 1.0, data=np.uint8([[1]]))
    x = Tensor((1, 4), "SFIXED_POINT_8", 1.0, bitwidth=4, data=np.int8([[15, -1, 8, 7]]))
    assert execute(op_type, [one, x], (1, 4)).tolist() == [[-1, -1, -8, 7]]


def test_fp32_is_rounded_to_fp16_only_when_asked(execute, normal):
    a, b = normal(3000) * 100, normal(3000) * 300
    a[:5], b[:5] = [1e-6, 3e-8, 65519, 2049, 2051], 1
    with np.errstate(over="ignore"):
        halves = np.float16(a) * np.float16(b)
    a, b, halves = (each[np.isfinite(halves)] for each in (a, b, halves))
    assert np.array_equal(execute("ElementWiseMultiply", [a, b], a), a * b)
    assert np.array_equal(execute("ElementWiseMultiply", [a, b], a, fp16=True), halves)


def test_htp_saturates_so_that_an_attention_mask_gives_no_nan(execute):
    a, b = np.float32([0, 1, 2, 1]), np.float32([-3.4e38, -3.4e38, 60000, np.inf])
    product = execute("ElementWiseMultiply", [a, b], a, fp16=True)
    assert product.tolist() == [0, -131008, 120000, 131008]


def test_every_fp16_and_bfloat16_value_converts_both_ways(execute):
    bits = np.arange(2**16, dtype="u2")
    halves, bfloats = bits.view("f2"), Tensor(bits.shape, "BFLOAT_16", data=bits)
    for narrow, wide in [
        (halves, np.float32(halves)),
        (bfloats, (np.uint32(bits) << 16).view("f4")),
    ]:
        np.testing.assert_array_equal(execute("Cast", [narrow], wide), wide)
        back = execute("Cast", [wide], narrow).view("u2")
        assert np.array_equal(back[~np.isnan(wide)], bits[~np.isnan(wide)])


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "u4", "i8", "u8"])
def test_integers_truncate_and_saturate(execute, dtype):
    x, limits = np.float32([2.9, -2.9, 1e30, -np.inf, np.nan]), np.iinfo(dtype)
    expected = [2, max(-2, limits.min), limits.max, limits.min, 0]
    assert execute("Cast", [x], np.zeros(5, dtype)).tolist() == expected


@pytest.fixture(params=["i4", "u4", "i8", "u8"])
def extremes(request):
    """Neighbouring integers, which for 64 bits no double can tell apart."""
    limits = np.iinfo(request.param)
    starts = [limits.min, limits.min // 1024, limits.max // 1024 - 2, limits.max - 5]
    return np.array([start + i for start in starts for i in range(6)], request.param)


def test_large_integers_survive_being_moved(execute, rng, extremes):
    order = np.int32(rng.permutation(extremes.size))
    execute.check("Gather", [extremes, order], extremes[order], axis=0)
    execute.check("Concat", [extremes[9:], extremes[:9]], np.roll(extremes, -9), axis=0)
    execute.check("ReduceMax", [extremes[:-1]], extremes[-2:-1], axes=[0])


def test_large_integers_compare_exactly(execute, extremes):
    column = extremes[:, None]
    execute.check("ElementWiseLess", [column, extremes], column < extremes)
    execute.check("ElementWiseEqual", [column, extremes], column == extremes)


def test_large_integers_survive_a_cast(execute, extremes):
    fitting = extremes[(extremes >= 0) & (extremes < 2**63)]
    execute.check("Cast", [fitting], fitting.astype("u8" if fitting.dtype.kind == "i" else "i8"))
    execute.check("Cast", [extremes], np.float32(extremes), rtol=0, atol=0)
