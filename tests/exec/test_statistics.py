"""Pooling, normalization, softmax and reductions."""

import numpy as np
import pytest
from execution import ExecutionError
from onnx_oracle import channels_first, channels_last, node_test, node_test_names, onnx_runtime


def check_pooling(execute, onnx_op, x, expected, kernel_shape, **attributes):
    spatial = len(kernel_shape)
    names = {"MaxPool": "PoolMax{}d", "AveragePool": "PoolAvg{}d", "LpPool": "L2Pool{}d"}
    execute.check(
        names[onnx_op].format(spatial),
        [channels_last(x)],
        channels_last(expected),
        filter_size=kernel_shape,
        stride=attributes.get("strides", [1] * spatial),
        pad_amount=np.uint32(attributes.get("pads", [0] * 2 * spatial)).reshape(2, -1).T.copy(),
        count_pad_for_edges=bool(attributes.get("count_include_pad")),
    )


@pytest.mark.parametrize(
    "name",
    node_test_names("*pool_[23]d_default", "*pool_2d_pads*", "*pool_2d_strides", "*pool_2d_ceil",
                    "maxpool_2d_uint8"),
)  # fmt: skip
def test_pooling_node_tests(execute, name):
    test = node_test(name)
    check_pooling(execute, test.op_type, test.inputs[0], test.outputs[0], **test.attributes)


@pytest.mark.parametrize(
    ("onnx_op", "spatial", "options"),
    [
        ("MaxPool", 2, {"ceil_mode": 1}),
        ("MaxPool", 3, {}),
        ("AveragePool", 2, {"ceil_mode": 1, "count_include_pad": 1}),
        ("AveragePool", 3, {"ceil_mode": 1}),
        ("LpPool", 2, {"p": 2}),
    ],
)
def test_pooling_at_uneven_edges(execute, normal, onnx_op, spatial, options):
    x = normal(2, 3, *[7, 6, 5][:spatial]) - 2
    pads = [1, 0, 1][:spatial] + [0, 1, 1][:spatial]
    attributes = {"kernel_shape": [3, 2, 2][:spatial], "strides": [2] * spatial, "pads": pads}
    expected = onnx_runtime(onnx_op, [x], **attributes, **options)
    check_pooling(execute, onnx_op, x, expected, **attributes, **options)


@pytest.mark.parametrize("name", node_test_names("softmax_*", "logsoftmax_*"))
def test_softmax_node_tests(execute, name):
    test = node_test(name)
    axis = test.attributes.get("axis", -1) % test.inputs[0].ndim
    execute.check(test.op_type, test.inputs, test.outputs[0], axis=axis)


def test_softmax_scales_by_beta(execute, normal):
    x = normal(3, 5)
    execute.check("Softmax", [x], onnx_runtime("Softmax", [x * 2.5]), beta=2.5)


def test_masked_softmax_adds_the_mask(execute, normal):
    x, mask = normal(2, 2, 3, 4), np.float32([[0, 0, -1e4, 0], [-1, 0, 0, -1e4]])
    execute.check("MaskedSoftmax", [x, mask], onnx_runtime("Softmax", [x + mask[:, None, None]]))


def test_masked_softmax_keeps_packed_sequences_apart(execute, normal):
    x, sequence = normal(2, 2, 5, 5), np.array([[1, 1, 2, 2, 2], [1, 2, 2, 2, 0]])[:, None, None]
    visible = (sequence == sequence.swapaxes(2, 3)) & (sequence > 0)
    expected = onnx_runtime("Softmax", [np.where(visible, x, np.float32(-1e4))]) * visible
    execute.check("MaskedSoftmax", [x, np.float32([[2, 3, 0], [1, 3, 0]])], expected, mode=1)
    with pytest.raises(ExecutionError, match="do not fit in 5"):
        execute("MaskedSoftmax", [x, np.float32([[2, 4], [1, 1]])], x.shape, mode=1)


@pytest.mark.parametrize("name", node_test_names("layer_normalization_*"))
def test_layer_norm_node_tests(execute, name):
    test = node_test(name)
    rank = test.inputs[0].ndim
    axes = list(range(test.attributes.get("axis", -1) % rank, rank))
    epsilon = test.attributes.get("epsilon", 1e-5)
    execute.check("LayerNorm", test.inputs, test.outputs[0], atol=1e-5, axes=axes, epsilon=epsilon)


def test_gamma_follows_the_order_of_the_axes(execute, normal):
    x, gamma, beta = normal(3, 2, 4), normal(4, 3), normal(3)
    moved = onnx_runtime("LayerNormalization", [x.transpose(1, 2, 0), gamma], axis=1, epsilon=1e-3)
    execute.check("LayerNorm", [x, gamma, beta], (moved + beta).transpose(2, 0, 1), axes=[2, 0])


def test_rms_norm(execute, normal):
    x, gamma, beta = normal(2, 3, 4), normal(3, 4), normal(4)
    expected = onnx_runtime("RMSNormalization", [x, gamma], opset=23, axis=1, epsilon=1e-6)
    execute.check("RmsNorm", [x, gamma, beta], expected + beta, axes=[1, 2])


@pytest.mark.parametrize("name", node_test_names("batchnorm_example", "batchnorm_epsilon"))
def test_batchnorm_node_tests(execute, name):
    test = node_test(name)
    x, scale, bias, mean, variance = test.inputs
    gamma = scale / np.sqrt(variance + test.attributes.get("epsilon", 1e-5))
    inputs = [channels_last(x), gamma, bias - mean * gamma]
    execute.check("Batchnorm", inputs, channels_last(test.outputs[0]))


@pytest.mark.parametrize("name", node_test_names("instancenorm_*"))
def test_instance_norm_node_tests(execute, name):
    test = node_test(name)
    inputs = [channels_last(test.inputs[0]), *test.inputs[1:]]
    epsilon = test.attributes.get("epsilon", 1e-5)
    execute.check("InstanceNorm", inputs, channels_last(test.outputs[0]), epsilon=epsilon)


def test_the_other_modes_of_instance_norm(execute, normal):
    inputs = x, gamma, beta = normal(2, 3, 4, 5), normal(5), normal(5)
    centred = x - x.mean((1, 2), keepdims=True)
    execute.check("InstanceNorm", inputs, centred, normalize_variance=False)
    for region, axes in [(1, 3), (2, (1, 2, 3))]:
        expected = x * gamma / np.sqrt((x * x).sum(axes, keepdims=True)) + beta
        execute.check("InstanceNorm", inputs, expected, mode=1, region=region)


def test_group_norm(execute, normal):
    x, gamma, beta = normal(2, 3, 4, 6), normal(6), normal(6)
    inputs = [channels_first(x), gamma, beta]
    expected = onnx_runtime("GroupNormalization", inputs, opset=21, num_groups=3, epsilon=0.01)
    execute.check("GroupNorm", [x, gamma, beta], channels_last(expected), group=3, epsilon=0.01)


def test_l2_norm(execute, normal):
    x = normal(2, 3, 4)
    execute.check("L2Norm", [x], onnx_runtime("LpNormalization", [x], axis=1), axis=1)
    execute.check("L2Norm", [x], x / np.linalg.norm(x, axis=(0, 2), keepdims=True), axes=[0, 2])
    execute.check("L2Norm", [x], x / 100, axis=2, epsilon=100.0)


def test_lrn(execute, normal):
    x, params = normal(2, 4, 5, 7), {"beta": 0.75, "bias": 2.0}
    across = onnx_runtime("LRN", [channels_first(x)], size=5, alpha=1.0, **params)
    execute.check("Lrn", [x], channels_last(across), radius=2, alpha=0.2, **params)
    squares = np.pad(x * x, [(0, 0), (1, 1), (1, 1), (0, 0)])
    sums = np.lib.stride_tricks.sliding_window_view(squares, (3, 3), (1, 2)).sum((4, 5))
    execute.check("Lrn", [x], x / (2 + sums) ** 0.75, radius=1, region=1, **params)


@pytest.mark.parametrize(
    "name",
    node_test_names(*(f"reduce_{kind}_*keepdims_ex*" for kind in ["m??", "mean", "prod", "sum"])),
)
def test_reduction_node_tests(execute, name):
    test = node_test(name)
    x, *given = test.inputs
    axes = list(given[0] if given else test.attributes.get("axes", [])) or range(x.ndim)
    execute.check(test.op_type, [x], test.outputs[0], axes=[int(axis % x.ndim) for axis in axes])


def test_moments(execute, normal):
    x = normal(3, 4, 5) + 100
    expected = [np.float32(f(np.float64(x), (0, 2))) for f in (np.mean, np.var)]
    execute.check("Moments", [x], expected, axes=np.int32([2, 0]), keep_dims=False)


@pytest.mark.parametrize("name", node_test_names("argm*_example", "argm*_random"))
def test_argmax_and_argmin_node_tests(execute, name):
    test = node_test(name)
    axis = test.attributes.get("axis", 0) % test.inputs[0].ndim
    execute.check(test.op_type.capitalize(), test.inputs, test.outputs[0], axis=axis)


@pytest.mark.parametrize(
    ("op_type", "output", "params", "message"),
    [
        ("ReduceSum", (3, 4), {"axes": [1, 1]}, "repeated"),
        ("ReduceSum", (3, 4), {"axes": [4]}, "out of range"),
        ("ReduceSum", (3,), {"axes": [1]}, "16 elements"),
        ("Argmax", (3,), {"axis": 1}, "16 elements"),
        ("Softmax", (1, 3, 4, 5), {}, "48 elements"),
        ("GroupNorm", (1, 3, 4, 4), {"group": 3}, "do not divide"),
        ("InstanceNorm", (1, 3, 4, 4), {"mode": 1}, "not defined"),
        ("PoolAvg2d", (1, 3, 4, 5), {}, "4 channels"),
        ("Lrn", (1, 3, 4, 4), {"radius": -1}, "negative"),
    ],
)
def test_what_cannot_be_computed_is_refused(execute, normal, op_type, output, params, message):
    with pytest.raises(ExecutionError, match=message):
        execute(op_type, [normal(1, 3, 4, 4)], output, **params)
