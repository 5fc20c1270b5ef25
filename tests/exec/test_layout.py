"""Ops that move elements about, against NumPy, ONNX's node tests and ONNX Runtime."""

import numpy as np
import pytest
from execution import ExecutionError, Tensor, quantized
from numpy.lib.stride_tricks import sliding_window_view
from onnx_oracle import channels_first, channels_last, node_test, node_test_names, onnx_runtime

PAD_SCHEMES = ["constant", "symmetric", "reflect", "edge"]


def test_reshapes(execute, normal):
    x = normal(2, 1, 6)
    execute.check("Reshape", [x], x.reshape(3, 4))
    execute.check("Squeeze", [x], x.squeeze(1), axes=[1])
    execute.check("ExpandDims", [x], np.expand_dims(x, 3), axis=3)
    with pytest.raises(ExecutionError, match="expected 12 elements"):
        execute("Reshape", [x], (5, 3))


def test_shape_and_constant_of_shape(execute, normal):
    x = normal(2, 3, 4, 5)
    execute.check("Shape", [x], np.uint32(x.shape))
    execute.check("Shape", [x], np.int32(x.shape[1:3]), start=1, end=3)
    execute.check("ConstantOfShape", [np.uint32([2, 3])], np.full((2, 3), 1.5, "f4"), value=1.5)


@pytest.mark.parametrize("rank", range(1, 7))
def test_transpose(execute, normal, rng, rank):
    x, perm = normal(*rng.integers(2, 5, rank)), rng.permutation(rank).tolist()
    execute.check("Transpose", [x], x.transpose(perm), perm=perm)


def test_transpose_refuses_a_repeated_axis(execute, normal):
    with pytest.raises(ExecutionError, match="each axis once"):
        execute("Transpose", [normal(2, 2)], (2, 2), perm=[1, 1])


def test_tile(execute, normal):
    x = normal(2, 3, 4)
    execute.check("Tile", [x], np.tile(x, (3, 1, 2)), multiples=[3, 1, 2])


def test_channel_shuffle(execute, normal):
    x = normal(2, 6, 6)
    execute.check("ChannelShuffle", [x], x[..., [0, 3, 1, 4, 2, 5]], num_groups=2)
    execute.check("ChannelShuffle", [x], x[:, [0, 2, 4, 1, 3, 5]], num_groups=3, axis=1)


@pytest.mark.parametrize("axis", range(3))
def test_joining_and_parting(execute, normal, axis):
    x = normal(6, 5, 7)
    parts, layers = np.split(x, [1, 4], axis), list(np.moveaxis(x, axis, 0))
    execute.check("Split", [x], parts, axis=axis, split_index=[1, 4])
    execute.check("Concat", parts, x, axis=axis)
    execute.check("UnPack", [x], layers, axis=axis)
    execute.check("Pack", layers, x, axis=axis)


def test_concat_requantizes(execute, normal):
    a, b = quantized(normal(2, 3)), quantized(9 * normal(2, 4), "UFIXED_POINT_16")
    execute.check("Concat", [a, b], quantized(np.hstack([a.real(), b.real()])))


@pytest.mark.parametrize("rows", [3, 5])
def test_parts_must_fill_the_whole(execute, normal, rows):
    with pytest.raises(ExecutionError, match=f"size {rows} of axis 0"):
        execute("Concat", [normal(2, 3), normal(2, 3)], (rows, 3), axis=0)


@pytest.mark.parametrize(
    ("index", "ranges", "masks"),
    [
        (np.s_[1:4, 0:6:2, 2:7:4], [[1, 4, 1], [0, 6, 2], [2, 7, 4]], {}),
        (np.s_[4::-1, 5:1:-3, :], [[4, -1, -1], [5, 1, -3], [0, 7, 1]], {}),
        (np.s_[:3, 2:, ::-2], [[1, 3, 1], [2, 3, 1], [3, 2, -2]], {"begin_mask": 5, "end_mask": 6}),
        (np.s_[:, 3, 1:2], [[0, 5, 1], [3, 6, 1], [1, 1, 1]], {"shrink_axes": 2}),
        (
            np.s_[1:, None, 2, :4],
            [[1, 5, 1], [0, 0, 0], [2, 3, 1], [0, 4, 1]],
            {"new_axes_mask": 2, "shrink_axes": 6},
        ),
    ],
)
def test_strided_slice(execute, normal, index, ranges, masks):
    x = normal(5, 6, 7)
    execute.check("StridedSlice", [x], x[index], ranges=np.int32(ranges), **masks)


def test_a_slice_past_the_end_is_refused(execute, normal):
    with pytest.raises(ExecutionError, match="indices 2 to 5 leave axis 0, of size 4"):
        execute("StridedSlice", [normal(4)], (4,), ranges=np.int32([[2, 6, 1]]))


@pytest.mark.parametrize(("scheme", "mode"), list(enumerate(PAD_SCHEMES)))
def test_pad(execute, normal, scheme, mode):
    x, amounts = normal(2, 4, 3), [[0, 1], [3, 2], [2, 2]]
    execute.check("Pad", [x], np.pad(x, amounts, mode), scheme=scheme, pad_amount=amounts)


@pytest.mark.parametrize(
    ("given", "stored"),
    [({}, 10), ({"pad_constant_value": 1.5}, 25), ({"pad_constant_value": np.int32(7)}, 7)],
)
def test_a_pad_value_is_real_if_float_and_stored_if_integer(execute, given, stored):
    x = Tensor((2,), "UFIXED_POINT_8", 0.1, -10, data=np.uint8([3, 4]))
    y = execute(
        "Pad", [x], Tensor((3,), x.datatype, 0.1, -10), scheme=0, pad_amount=[[1, 0]], **given
    )
    assert y.tolist() == [stored, 3, 4]


@pytest.mark.parametrize("name", node_test_names("depthtospace*"))
def test_depth_and_space(execute, name):
    case = node_test(name)
    deep, wide = channels_last(case.inputs[0]), channels_last(case.outputs[0])
    params = {
        "block_size": [case.attributes["blocksize"]] * 2,
        "mode": int(case.attributes["mode"] == "CRD"),
    }
    execute.check("DepthToSpace", [deep], wide, **params)
    execute.check("SpaceToDepth", [wide], deep, **params)


@pytest.mark.parametrize("mode", [0, 1])
def test_depth_and_space_with_an_oblong_block(execute, normal, mode):
    wide = normal(2, 4, 9, 2)
    phases = [wide[:, i::2, j::3] for i in range(2) for j in range(3)]
    deep = np.stack(phases, 3 + mode).reshape(2, 2, 3, 12)
    execute.check("SpaceToDepth", [wide], deep, block_size=[2, 3], mode=mode)
    execute.check("DepthToSpace", [deep], wide, block_size=[2, 3], mode=mode)


def test_batch_and_space(execute, normal):
    wide, margins = normal(2, 5, 6, 2), [[1, 0], [2, 1]]
    padded = np.pad(wide, [[0, 0], *margins, [0, 0]])
    many = np.concatenate([padded[:, i::2, j::3] for i in range(2) for j in range(3)])
    execute.check("SpaceToBatch", [wide], many, block_size=[2, 3], pad_amount=margins)
    execute.check("BatchToSpace", [many], wide, block_size=[2, 3], crops=margins)


def windows(x, pads):
    """[batch, row, column, channel, 2, 3] for strides 2 and 1, and dilations 1 and 2."""
    padded = np.pad(x, [[0, 0], *pads, [0, 0]])
    return sliding_window_view(padded, (2, 5), (1, 2))[:, ::2, :, :, :, ::2]


@pytest.mark.parametrize(("padding", "pads"), [(0, [[0, 0], [0, 0]]), (1, [[0, 1], [2, 2]])])
def test_extract_patches(execute, normal, padding, pads):
    x = normal(2, 5, 7, 3)
    patches = np.moveaxis(windows(x, pads), 3, 5)
    expected = patches.reshape(*patches.shape[:3], -1)
    execute.check(
        "ExtractPatches", [x], expected, size=[2, 3], stride=[2, 1], rate=[1, 2], padding=padding
    )


def test_image_and_columns(execute, normal):
    x, pads = normal(2, 5, 7, 3), [[1, 0], [2, 1]]
    params = {"kernel_size": [2, 3], "stride": [2, 1], "dilation": [1, 2], "pad_amount": pads}
    columns = windows(x, pads).transpose(0, 3, 4, 5, 1, 2).reshape(2, 18, -1)
    execute.check("Im2Col", [x], columns, **params)
    image = onnx_runtime(
        "Col2Im",
        [columns, np.int64([5, 7]), np.int64([2, 3])],
        strides=[2, 1],
        dilations=[1, 2],
        pads=[1, 2, 0, 1],
    )
    assert image.shape == channels_first(x).shape
    execute.check("Col2Im", [columns], channels_last(image), **params)
