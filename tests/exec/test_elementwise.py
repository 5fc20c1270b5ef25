"""Element-wise ops, activations and type changes, against ONNX's node tests and NumPy."""

import numpy as np
import pytest
from execution import ExecutionError, Node, Tensor, quantized, tensor
from onnx_oracle import node_test, node_test_names, onnx_runtime

# In the order of QNN's numbers for `operation`.
UNARY = {
    "Abs": np.abs,
    "Asin": np.arcsin,
    "Atan": np.arctan,
    "Ceil": np.ceil,
    "Cos": np.cos,
    "Exp": np.exp,
    "Floor": np.floor,
    "Log": np.log,
    "Neg": np.negative,
    "Not": np.logical_not,
    "Reciprocal": np.reciprocal,
    "Round": np.round,
    "Rsqrt": lambda x: x**-0.5,
    "Sign": np.sign,
    "Sin": np.sin,
    "SquareRoot": np.sqrt,
}
BINARY = {
    "Add": np.add,
    "And": np.logical_and,
    "Divide": np.divide,
    "Equal": np.equal,
    "FloorDiv": np.floor_divide,
    "Fmod": np.fmod,
    "Greater": np.greater,
    "GreaterEqual": np.greater_equal,
    "Less": np.less,
    "LessEqual": np.less_equal,
    "Maximum": np.maximum,
    "Minimum": np.minimum,
    "Mod": np.mod,
    "Multiply": np.multiply,
    "NotEqual": np.not_equal,
    "Or": np.logical_or,
    "Power": np.power,
    "SquaredDifference": lambda a, b: np.square(a - b),
    "Subtract": np.subtract,
    "Xor": np.logical_xor,
}
NEURONS = {
    "Elu": 0,
    "Gelu": 1,
    "HardSigmoid": 2,
    "HardSwish": 3,
    "Relu": 4,
    "Clip": 5,
    "Sigmoid": 6,
    "Softplus": 7,
    "Tanh": 8,
}
ONNX_NAMES = {
    "Sub": "Subtract",
    "Mul": "Multiply",
    "Div": "Divide",
    "Pow": "Power",
    "Max": "Maximum",
    "Min": "Minimum",
    "Where": "Select",
}


@pytest.mark.parametrize(("operation", "name"), list(enumerate(UNARY)))
def test_unary(execute, normal, operation, name):
    x = np.append(normal(40), np.float32([0, 0.5, 1.5, 2.5, -0.5, -1.5]))
    with np.errstate(all="ignore"):
        expected = UNARY[name](x)
    execute.check("ElementWiseUnary", [x], expected, operation=operation)
    if name != "Reciprocal":
        execute.check("ElementWise" + name, [x], expected)


@pytest.mark.parametrize(("operation", "name"), list(enumerate(BINARY)))
def test_binary_broadcasts_both_ways(execute, rng, operation, name):
    for shapes in [((2, 1, 9), (7, 1)), ((5, 1), (3, 5, 4)), ((4, 6), (4, 6)), ((), ())]:
        a, b = (np.float32(rng.integers(-4, 5, shape) / 2) for shape in shapes)
        with np.errstate(all="ignore"):
            expected = np.asarray(BINARY[name](a, b))
        execute.check("ElementWiseBinary", [a, b], expected, operation=operation)
        execute.check("ElementWise" + name, [a, b], expected)


@pytest.mark.parametrize(
    "name",
    node_test_names(
        "add*", "sub*", "mul*", "div*", "pow*", "mod_*", "m[ai][xn]_*[0-9]", "and_*", "where*"
    ),
)
def test_arithmetic_in_each_datatype(execute, name):
    case = node_test(name)
    op = "Fmod" if case.attributes.get("fmod") else ONNX_NAMES.get(case.op_type, case.op_type)
    execute.check("ElementWise" + op, case.inputs, case.outputs)


def test_integer_division_truncates_and_survives_zero(execute):
    a, b = np.int32([7, -7, 7, -(2**31), 5]), np.int32([2, 2, -2, -1, 0])
    execute.check("ElementWiseDivide", [a, b], np.int32([3, -3, -3, 2**31 - 1, 2**31 - 1]))


@pytest.mark.parametrize("datatype", ["UFIXED_POINT_8", "SFIXED_POINT_8", "UFIXED_POINT_16"])
def test_fixed_point_operands_keep_their_own_encodings(execute, normal, datatype):
    a, b = quantized(normal(4, 9), datatype), quantized(3 * normal(9) + 1, datatype)
    execute.check("ElementWiseAdd", [a, b], quantized(a.real() + b.real(), datatype))
    execute.check("ElementWiseLess", [a, b], a.real() < b.real())
    narrow = quantized(a.real() * b.real(), datatype, scale=a.scale / 4)
    execute.check("ElementWiseMultiply", [a, b], narrow)


@pytest.mark.parametrize(("datatype", "least"), [("UFIXED_POINT_8", 0), ("SFIXED_POINT_8", -128)])
def test_on_htp_a_fixed_point_truth_is_the_least_stored_value_or_the_next(execute, datatype, least):
    a, b = np.float32([1, 2, 3]), np.float32([2, 2, 2])
    mask, y = Tensor((3,), datatype, 0.25, -10), Tensor((3,))
    nodes = [
        Node("ElementWiseLess", [tensor(a), tensor(b)], [mask]),
        Node("ElementWiseSelect", [mask, tensor(a), tensor(b)], [y]),
    ]
    for on_htp, stored in [(True, [least + 1, least, least]), (False, [14, 10, 10])]:
        results = execute.graph(nodes, [mask, y], on_htp)
        assert [result.tolist() for result in results] == [stored, [1, 2, 2]]
    assert execute("ElementWiseNot", [a - b], mask, True).tolist() == [10, least + 1, 10]


def test_select_broadcasts_all_three(execute, normal):
    inputs = [normal(3, 1, 1) > 0, normal(4, 1), normal(5)]
    execute.check("ElementWiseSelect", inputs, np.where(*inputs))


def test_shapes_that_do_not_broadcast_are_refused(execute, normal):
    with pytest.raises(ExecutionError, match=r"is \[3\], expected a shape that broadcasts"):
        execute("ElementWiseOr", [normal(2, 4), normal(3)], (2, 4))


def test_an_unknown_operation_is_refused(execute, normal):
    with pytest.raises(ExecutionError, match="operation is 16, expected 0 to 15"):
        execute("ElementWiseUnary", [normal(2)], (2,), operation=16)


@pytest.mark.parametrize(
    "name",
    node_test_names("elu*", "hardsigmoid*", "hardswish", "relu", "sigmoid*", "softplus*", "tanh*"),
)
def test_activation(execute, name):
    case = node_test(name)
    operation = NEURONS[case.op_type]
    execute.check(
        "ElementWiseNeuron", case.inputs, case.outputs, operation=operation, **case.attributes
    )
    if case.op_type != "HardSigmoid":
        op = "ElementWiseSoftplus" if case.op_type == "Softplus" else case.op_type
        execute.check(op, case.inputs, case.outputs, **case.attributes)


def test_gelu_is_the_exact_form(execute, normal):
    x = 3 * normal(100)
    expected = onnx_runtime("Gelu", [x], opset=20)
    execute.check("Gelu", [x], expected)
    execute.check("ElementWiseNeuron", [x], expected, operation=NEURONS["Gelu"])


def test_clamps(execute, normal):
    x = 5 * normal(50)
    bounds = {"min_value": -2.0, "max_value": 0.5}
    execute.check("Relu1", [x], x.clip(-1, 1))
    execute.check("Relu6", [x], x.clip(0, 6))
    execute.check("ReluMinMax", [x], x.clip(-2, 0.5), **bounds)
    execute.check("ElementWiseNeuron", [x], x.clip(-2, 0.5), operation=NEURONS["Clip"], **bounds)


def test_softplus_turns_linear_past_its_threshold_and_never_overflows(execute):
    x = np.float32([-1000, -1, 0, 0.4, 0.6, 1000])
    smooth = np.logaddexp(0, 2 * x) / 2
    execute.check("ElementWiseSoftplus", [x], smooth, beta=2.0)
    execute.check("ElementWiseSoftplus", [x], np.where(x > 0.5, x, smooth), beta=2.0, threshold=1.0)


def test_logit(execute):
    x = np.float32([0.01, 0.3, 0.5, 0.95])
    execute.check("Logit", [x], 2 * np.arctanh(2 * x - 1))
    execute.check("Logit", [x, np.float32([0.1])], 2 * np.arctanh(2 * x.clip(0.1, 0.9) - 1))


@pytest.mark.parametrize("name", node_test_names("prelu*", "isinf*", "isnan"))
def test_prelu_and_tests_of_class(execute, name):
    case = node_test(name)
    op = {"PRelu": "Prelu", "IsNaN": "IsNan"}.get(case.op_type, case.op_type)
    execute.check(op, case.inputs, case.outputs, **case.attributes)


@pytest.mark.parametrize(
    "name", node_test_names("cast_DOUBLE_*", "cast_FLOAT16_*", "cast_FLOAT_to_[DF]*")
)
def test_cast_between_floats(execute, name):
    case = node_test(name)
    execute.check("Cast", case.inputs, case.outputs, rtol=0, atol=0)


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "?"])
def test_cast_from_float_truncates(execute, dtype):
    x = np.float32([0, 0.4, 1.7, -1.7, 2.5, 100])
    execute.check("Cast", [x], x.astype(dtype))


@pytest.mark.parametrize("dtype", ["i4", "i8"])
def test_cast_wraps_negative_integers_into_uint32(execute, dtype):
    x = np.array([-12, -1, 0, 7], dtype)
    execute.check("Cast", [x], x.astype("u4"))


def test_cast_disregards_encodings(execute, normal):
    x = quantized(normal(20))
    execute.check("Cast", [x], x.data.astype("f4"))
    back = execute("Cast", [x.data.astype("f4")], Tensor((20,), "UFIXED_POINT_8", 0.5, -9))
    np.testing.assert_array_equal(back, x.data)


@pytest.mark.parametrize(
    ("datatype", "zero"),
    [
        ("UFIXED_POINT_8", np.uint8(120)),
        ("SFIXED_POINT_8", np.int8(-3)),
        ("UFIXED_POINT_16", np.uint16(30000)),
    ],
)
def test_quantize_and_dequantize(execute, normal, datatype, zero):
    x, scale = 2 * normal(200), np.float32(0.021)
    stored = onnx_runtime("QuantizeLinear", [x, scale, zero], opset=21)
    encoded = Tensor(x.shape, datatype, float(scale), -int(zero), data=stored)
    execute.compare(["Quantize"], execute("Quantize", [x], [encoded]), [stored])
    execute.check(
        "Dequantize", [encoded], onnx_runtime("DequantizeLinear", [stored, scale, zero], opset=21)
    )


def test_convert_keeps_the_real_value(execute, normal):
    x = quantized(normal(50), "UFIXED_POINT_16")
    execute.check("Convert", [x], quantized(x.real(), "SFIXED_POINT_8", scale=0.01))
