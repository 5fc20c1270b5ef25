"""Convolutions and matrix products."""

import numpy as np
import pytest
from execution import ExecutionError, Node, Tensor, quantized, static
from onnx_oracle import channels_first, channels_last, node_test, node_test_names, onnx_runtime


def window_params(spatial, strides=None, pads=None, dilations=None, group=1, output_padding=None):
    """QNN's parameters for ONNX's attributes."""
    params = {
        "stride": strides or [1] * spatial,
        "pad_amount": np.uint32(pads or [0] * 2 * spatial).reshape(2, -1).T.copy(),
        "dilation": dilations or [1] * spatial,
        "output_padding": output_padding or [0] * spatial,
    }
    if spatial == 1:
        params = {key: np.squeeze(np.uint32(value)) for key, value in params.items()}
    return {**params, "group": group}


def check_convolution(execute, op_type, x, weights, bias, expected, **attributes):
    """Takes ONNX's layouts."""
    order = (0, 1) if op_type.startswith("Transpose") else (1, 0)
    kernel = weights.transpose(*range(2, x.ndim), *order)
    params = window_params(x.ndim - 2, **attributes)
    inputs = [channels_last(x), static(kernel), bias]
    execute.check(op_type, inputs, channels_last(expected), atol=1e-4, **params)


@pytest.mark.parametrize(
    "name",
    node_test_names("basic_conv_with*", "conv_with_strides*", "convtranspose", "convtranspose_?d",
                    "convtranspose_pad*"),
)  # fmt: skip
def test_convolution_node_tests(execute, name):
    test = node_test(name)
    x, weights = test.inputs
    test.attributes.pop("kernel_shape", None)
    op_type = {"Conv": "Conv", "ConvTranspose": "TransposeConv"}[test.op_type] + f"{x.ndim - 2}d"
    check_convolution(execute, op_type, x, weights, None, test.outputs[0], **test.attributes)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "op_type",
    ["Conv1d", "Conv2d", "Conv3d", "DepthWiseConv1d", "DepthWiseConv2d", "TransposeConv1d",
     "TransposeConv2d", "TransposeConv3d"],
)  # fmt: skip
def test_random_convolutions(execute, normal, op_type, seed):
    rng, spatial = np.random.default_rng(seed), int(op_type[-2])

    def sizes(least, most, count=spatial):
        return rng.integers(least, most + 1, count).tolist()

    group, group_in, group_out = sizes(1, 3, 3)
    group_in = 1 if op_type.startswith("DepthWise") else group_in
    attributes = {"strides": sizes(1, 3), "pads": sizes(0, 2, 2 * spatial), "group": group}
    attributes["dilations"] = sizes(1, 2)
    if op_type.startswith("Transpose"):
        onnx_op, channels = "ConvTranspose", (group * group_in, group_out)
        attributes["output_padding"] = [stride - 1 for stride in attributes["strides"]]
    else:
        onnx_op, channels = "Conv", (group * group_out, group_in)
    inputs = [
        normal(2, group * group_in, *sizes(5, 8)),
        normal(*channels, *sizes(1, 3)),
        normal(group * group_out),
    ]
    expected = onnx_runtime(onnx_op, inputs, **attributes)
    check_convolution(execute, op_type, *inputs, expected, **attributes)


def whole_steps(dims, datatype, offset, stored, **options):
    return Tensor(dims, datatype, options.pop("scale", 1.0), offset, data=stored, **options)


def test_a_convolution_over_many_tiles_is_exact(execute, rng):
    x = rng.integers(256, size=(1, 130, 18, 17), dtype="u1")
    weights = rng.integers(256, size=(520, 130, 3, 3), dtype="u1")
    zero_points = [np.uint8(3), np.uint8(7)]
    expected = onnx_runtime("ConvInteger", [x, weights, *zero_points], pads=[1, 1, 1, 1])
    assert expected.max() > 2**24
    inputs = [
        whole_steps((1, 18, 17, 130), "UFIXED_POINT_8", -3, channels_last(x)),
        whole_steps((3, 3, 130, 520), "UFIXED_POINT_8", -7, weights.transpose(2, 3, 1, 0)),
    ]
    execute.check("Conv2d", inputs, channels_last(expected), **window_params(2, pads=[1] * 4))


@pytest.mark.parametrize("bits", [8, 16])
def test_long_sums_of_the_largest_steps_are_exact(execute, rng, bits):
    a, b = (rng.integers(2**bits - 3, 2**bits, size) for size in [(3, 5000), (5000, 2)])
    inputs = [whole_steps(m.shape, f"UFIXED_POINT_{bits}", 0, m) for m in (a, b)]
    execute.check("MatMul", inputs, a @ b)


WEIGHT_ENCODINGS = {
    "per tensor": {"datatype": "UFIXED_POINT_8"},
    "16 bits": {"datatype": "SFIXED_POINT_16"},
    "4 bits": {"datatype": "SFIXED_POINT_8", "bitwidth": 4},
    "per channel": {"datatype": "SFIXED_POINT_8", "axis": 3, "scale": [0.02, 0.03, 0.05, 0.01]},
    "with offsets": {"axis": 3, "scale": [0.02, 0.03, 0.05, 0.01], "offset": [-128, -90, -70, -99]},
    "along the sum": {"datatype": "SFIXED_POINT_8", "axis": 0, "scale": [0.02, 0.05]},
}


@pytest.mark.parametrize("encoding", WEIGHT_ENCODINGS)
@pytest.mark.parametrize("datatype", ["UFIXED_POINT_8", "SFIXED_POINT_8", "UFIXED_POINT_16"])
@pytest.mark.parametrize("group", [1, 4])
def test_quantized_convolution(execute, normal, group, datatype, encoding):
    x = quantized(normal(1, 5, 6, 4) + 1, datatype)
    weights = quantized(normal(2, 3, 4 // group, 4), **WEIGHT_ENCODINGS[encoding])
    bias = quantized(normal(4), "SFIXED_POINT_32", scale=1e-4)
    real = [channels_first(x.real()), weights.real().transpose(3, 2, 0, 1), bias.real()]
    attributes = {"pads": [1, 1, 0, 2], "group": group}
    expected = channels_last(onnx_runtime("Conv", [np.float32(r) for r in real], **attributes))
    params = window_params(2, **attributes)
    execute.check("Conv2d", [x, weights, bias], quantized(expected, datatype), **params)


def test_a_bias_without_a_scale_is_in_the_units_of_the_sums(execute, normal):
    x = quantized(normal(3, 5))
    weights = quantized(normal(2, 5), "SFIXED_POINT_8", axis=0, scale=[0.02, 0.03])
    bias = Tensor((2,), "SFIXED_POINT_32", 0.0, data=np.int32([900, -4000]))
    expected = x.real() @ weights.real().T + bias.data * x.scale * np.array(weights.scale)
    execute.check("FullyConnected", [x, weights, bias], np.float32(expected))


def test_only_htp_ignores_the_scales_of_a_per_channel_bias(execute, normal):
    x = quantized(normal(3, 5))
    weights = quantized(normal(2, 5), "SFIXED_POINT_8", axis=0, scale=[0.02, 0.03])
    bias = Tensor((2,), "SFIXED_POINT_32", [1e-3, 2e-3], axis=0, data=np.int32([900, -4000]))
    sums, sum_scales = x.real() @ weights.real().T, x.scale * np.array(weights.scale)
    inputs = [x, weights, bias]
    execute.check("FullyConnected", inputs, quantized(sums + bias.real()))
    execute.check("FullyConnected", inputs, quantized(sums + bias.data * sum_scales), fp16=True)


@pytest.mark.parametrize("name", node_test_names("matmul_?d"))
def test_matmul_node_tests(execute, name):
    test = node_test(name)
    execute.check("MatMul", test.inputs, test.outputs[0])


@pytest.mark.parametrize("transposed", [(False, False), (True, False), (False, True), (True, True)])
@pytest.mark.parametrize("convert", [np.asarray, quantized])
def test_matmul_transposes_and_broadcasts(execute, normal, convert, transposed):
    matrices = [normal(2, 1, 260, 520), normal(3, 520, 5)]
    given = [
        convert(m.swapaxes(-1, -2) if t else m) for m, t in zip(matrices, transposed, strict=True)
    ]
    real = [m.real() if isinstance(m, Tensor) else np.float64(m) for m in given]
    a, b = (m.swapaxes(-1, -2) if t else m for m, t in zip(real, transposed, strict=True))
    bias = normal(5)
    flags = {"transpose_in0": transposed[0], "transpose_in1": transposed[1]}
    execute.check("MatMul", [*given, bias], np.float32(a @ b + bias), **flags)


def test_a_stack_of_matrices_times_one(execute, normal):
    a, b = normal(2, 3, 4, 5), normal(1, 5, 6)
    execute.check("MatMul", [a, b], a @ b, atol=1e-5)


def test_fully_connected_flattens_its_input(execute, normal):
    x, weights, bias = normal(2, 3, 2, 2), normal(600, 6), normal(600)
    expected = x.reshape(-1, 6) @ weights.T + bias
    execute.check("FullyConnected", [x, static(weights), bias], expected, atol=1e-5)


@pytest.mark.parametrize("reuse", [False, True])
def test_sparse_convolution_and_batchnorm_touch_only_entries(execute, normal, reuse):
    indices, values = np.uint32([[0, 3, 3, 3], [0, 0, 1, 0]]), normal(2, 2)
    weights, bias, gamma, beta = normal(3, 3, 3, 2, 4), normal(4), normal(4), normal(4)
    dense = np.zeros((1, 4, 4, 4, 2), "f4")
    dense[tuple(indices.T)] = values

    def convolve(x, kernel):
        inputs = [channels_first(x), kernel.transpose(4, 3, 0, 1, 2)]
        return channels_last(onnx_runtime("Conv", inputs, pads=[1] * 6))

    reached = np.abs(dense) if reuse else convolve(np.abs(dense), np.ones_like(weights))
    expected = ((convolve(dense, weights) + bias) * gamma + beta) * (reached[..., :1] > 0)
    x, y, z = (Tensor(array.shape, sparse=True) for array in (dense, expected, expected))
    result = Tensor(expected.shape)
    params = {**window_params(3, pads=[1] * 6), "reuse_sparse_indicies": reuse}
    nodes = [
        Node("CreateSparse", [static(indices), static(values)], [x]),
        Node("Conv3d", [x, static(weights), static(bias)], [y], params),
        Node("Batchnorm", [y, static(gamma), static(beta)], [z]),
        Node("SparseToDense", [z], [result]),
    ]
    execute.compare(["Conv3d", "Batchnorm"], execute.graph(nodes, [result]), [expected], atol=1e-5)


@pytest.mark.parametrize("shift", [0, -1, 2])
def test_correlation(execute, normal, shift):
    a, b = normal(2, 2, 6, 3), normal(2, 2, 6, 3)
    padded = np.pad(b, [(0, 0), (0, 0), (4, 4), (0, 0)])
    moved = [padded[:, :, 4 + shift + d :][:, :, :6] for d in range(-2, 3)]
    expected = np.stack([(a * other).mean(-1) for other in moved], -1)
    execute.check("Correlation1D", [a, b], expected, displacement=2, shift=shift)


@pytest.mark.parametrize(
    ("op_type", "shapes", "params", "message"),
    [
        ("Conv2d", [(1, 4, 4, 4), (1, 1, 3, 2), (1, 4, 4, 2)], {}, r"expected \[1,1,4,2\]"),
        ("Conv2d", [(1, 4, 4, 4), (1, 1, 1, 2), (1, 4, 4, 2)], {"group": 4}, "do not divide"),
        ("Conv2d", [(1, 4, 4, 4), (1, 1, 4, 2), (2, 4, 4, 2)], {}, "batch"),
        ("Conv2d", [(1, 4, 4, 4), (1, 1, 4, 2), (3,), (1, 4, 4, 2)], {}, "2 elements"),
        ("Conv1d", [(1, 4, 4), (1, 4, 2), (1, 4, 2)], {"stride": 0}, "stride"),
        ("MatMul", [(2, 3), (4, 2), (2, 2)], {}, "2x3 times 4x2"),
        ("MatMul", [(2, 2, 3), (3, 3, 2), (3, 2, 2)], {}, "broadcasts"),
        ("FullyConnected", [(2, 5), (3, 4), (2, 3)], {}, "rows of 4"),
        ("FullyConnected", [(2, 4), (3, 4), (1, 3)], {}, "6 elements"),
    ],
)
def test_shapes_that_do_not_fit_are_refused(execute, normal, op_type, shapes, params, message):
    with pytest.raises(ExecutionError, match=message):
        execute(op_type, [normal(*shape) for shape in shapes[:-1]], shapes[-1], **params)
