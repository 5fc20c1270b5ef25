"""Resampling, regions and colour, against ONNX Runtime, ONNX's node tests and NumPy."""

import numpy as np
import pytest
from execution import ExecutionError, Tensor, quantized
from onnx_oracle import channels_first, channels_last, node_test, node_test_names, onnx_runtime

# In the order of QNN's numbers.
TRANSFORMATIONS = ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"]
INTERPOLATIONS = ["nearest", "linear", "cubic"]
ROUNDINGS = ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]
GRID_PADDINGS = ["zeros", "border", "reflection"]


def on_images(op_type, x, *inputs, **attributes):
    return channels_last(onnx_runtime(op_type, [channels_first(x), *inputs], **attributes))


def resized(x, size, transformation, mode, **attributes):
    sizes = np.int64([len(x), x.shape[-1], *size])
    return on_images(
        "Resize",
        x,
        None,
        None,
        sizes,
        coordinate_transformation_mode=transformation,
        mode=mode,
        **attributes,
    )


@pytest.mark.parametrize("transformation", range(4))
@pytest.mark.parametrize(
    ("interpolation", "attributes", "params"),
    [
        *[(0, {"nearest_mode": name}, {"nearest_mode": i}) for i, name in enumerate(ROUNDINGS)],
        (1, {}, {}),
        (2, {}, {}),
        (
            2,
            {"cubic_coeff_a": -0.5, "exclude_outside": 1},
            {"cubic_coeff": -0.5, "exclude_outside": True},
        ),
    ],
)
def test_resize(execute, normal, transformation, interpolation, attributes, params):
    x = normal(2, 4, 6, 3)
    for size in [(8, 3), (1, 12)]:
        expected = resized(
            x, size, TRANSFORMATIONS[transformation], INTERPOLATIONS[interpolation], **attributes
        )
        execute.check(
            "Resize",
            [x],
            expected,
            atol=1e-5,
            transformation_mode=transformation,
            interpolation_mode=interpolation,
            **params,
        )


def test_resize_a_volume(execute, normal):
    x = normal(1, 3, 4, 5, 2)
    expected = resized(x, (5, 3, 7), "half_pixel", "linear")
    execute.check("Resize", [x], expected, atol=1e-5, interpolation_mode=1)


@pytest.mark.parametrize(
    ("flags", "transformation", "rounding"),
    [
        ({}, "asymmetric", "floor"),
        ({"align_corners": True}, "align_corners", "round_prefer_ceil"),
        ({"half_pixel_centers": True}, "half_pixel", "round_prefer_ceil"),
    ],
)
def test_resize_by_flags(execute, normal, flags, transformation, rounding):
    x = normal(1, 3, 6, 2)
    nearest = resized(x, (5, 3), transformation, "nearest", nearest_mode=rounding)
    execute.check("ResizeNearestNeighbor", [x], nearest, **flags)
    encoded = quantized(x)
    linear = resized(np.float32(encoded.real()), (5, 3), transformation, "linear")
    execute.check("ResizeBilinear", [encoded], quantized(linear), **flags)


def test_antialias_widens_the_filter(execute, normal):
    x = normal(1, 9, 11, 2)
    expected = resized(x, (3, 4), "half_pixel", "linear", antialias=1, exclude_outside=1)
    execute.check("ResizeBilinear", [x], expected, half_pixel_centers=True, antialias=True)


@pytest.mark.parametrize("padding", range(3))
@pytest.mark.parametrize("mode", range(2))
@pytest.mark.parametrize("corners", range(2))
def test_grid_sample(execute, normal, padding, mode, corners):
    attributes = {"padding_mode": GRID_PADDINGS[padding], "mode": ["linear", "nearest"][mode]}
    for x, grid in [
        (normal(2, 4, 5, 3), 2 * normal(2, 3, 6, 2)),
        (normal(2, 3, 4, 5, 2), normal(2, 2, 3, 4, 3)),
    ]:
        expected = on_images("GridSample", x, grid, opset=20, align_corners=corners, **attributes)
        execute.check(
            "GridSample",
            [x, grid],
            expected,
            atol=1e-5,
            align_corners=bool(corners),
            mode=mode,
            padding_mode=padding,
        )


@pytest.mark.parametrize("mode", range(2))
@pytest.mark.parametrize("size", [[4, 5], [1, 1]])
def test_crop_and_resize(execute, normal, mode, size):
    x, batch = normal(2, 6, 7, 3), np.int32([1, 0, 1, 0])
    boxes = np.float32(
        [[0.12, 0.2, 0.8, 0.95], [0.93, 0.72, 0.13, 0.1], [-0.23, 0.3, 0.73, 1.4], [0, 0, 1, 1]]
    )
    expected = on_images(
        "CropAndResize",
        x,
        boxes,
        batch,
        np.int32(size),
        domain="com.microsoft",
        mode=["bilinear", "nearest"][mode],
        extrapolation_value=9.0,
    )
    execute.check(
        "CropAndResize",
        [x, boxes, batch],
        expected,
        atol=1e-5,
        resize_dims=size,
        interpolation_mode=mode,
        extrapolation_value=9.0,
    )


@pytest.mark.parametrize("mode", range(2))
def test_image_projection_is_a_grid_sample(execute, normal, mode):
    x, matrix = normal(1, 5, 7, 2), np.float32([0.93, 0.21, -0.4, -0.13, 1.1, 0.31, 0.01, 0.02])
    rows, columns = np.mgrid[:5, :7]
    points = (
        np.stack([columns, rows, np.ones_like(rows)], -1) @ np.append(matrix, 1).reshape(3, 3).T
    )
    grid = np.float32(points[None, ..., :2] / points[..., 2:] / [3, 2] - 1)
    expected = on_images(
        "GridSample", x, grid, opset=20, align_corners=1, mode=["linear", "nearest"][mode]
    )
    execute.check(
        "ImageProjectionTransform", [x, matrix], expected, atol=1e-5, interpolation_mode=mode
    )


@pytest.mark.parametrize("name", node_test_names("roialign*"))
def test_roi_align(execute, name):
    case = node_test(name)
    samples = case.attributes["sampling_ratio"]
    execute.check(
        "RoiAlign",
        [channels_last(case.inputs[0]), *case.inputs[1:]],
        channels_last(case.outputs[0]),
        atol=1e-4,
        img_size_ratio=[1.0, 1.0],
        num_samples_y=samples,
        num_samples_x=samples,
        aligned=case.attributes["coordinate_transformation_mode"] == "half_pixel",
    )


ROIS = np.float32(
    [[1, 2, 13, 9], [3, 3, 3.5, 3.5], [-5, -3, 6, 30], [14, 10, 19, 15], [-1.9, -1.9, 0, 0]]
)
ROI_IMAGES = np.int64([0, 1, 1, 0, 1])


@pytest.mark.parametrize("aligned", [False, True])
def test_roi_align_chooses_its_samples(execute, normal, aligned):
    x = normal(2, 6, 8, 3)
    mode = "half_pixel" if aligned else "output_half_pixel"
    expected = on_images(
        "RoiAlign",
        x,
        ROIS,
        ROI_IMAGES,
        output_height=2,
        output_width=3,
        spatial_scale=0.5,
        coordinate_transformation_mode=mode,
    )
    execute.check(
        "RoiAlign",
        [x, ROIS, ROI_IMAGES],
        expected,
        atol=1e-5,
        img_size_ratio=[2.0, 2.0],
        aligned=aligned,
    )


def test_roi_align_with_odd_regions(execute, normal):
    def align(roi, image=0):
        inputs = [normal(1, 4, 4, 1), np.float32([roi]), np.int32([image])]
        return execute(
            "RoiAlign", inputs, (1, 2, 2, 1), img_size_ratio=[1.0, 1.0], allow_invalid_roi=True
        )

    assert not align([1, 1, 1, 1]).any()
    with pytest.raises(ExecutionError, match="more than 65536 samples"):
        align([0, 0, 1e30, 1])
    with pytest.raises(ExecutionError, match="index 1 is out of range"):
        align([0, 0, 1, 1], image=1)


def test_roi_pooling(execute, normal):
    x = normal(2, 6, 8, 3)
    rois = np.float32(np.column_stack([ROI_IMAGES, ROIS]))
    expected = on_images("MaxRoiPool", x, rois, pooled_shape=[2, 3], spatial_scale=0.5)
    execute.check("RoiPooling", [x, ROIS, ROI_IMAGES], expected, img_size_ratio=[2.0, 2.0])


@pytest.mark.parametrize(
    ("centered", "normalized", "offset"),
    [
        (False, False, [5, 2]),
        (True, False, [1, -3]),
        (False, True, [0.625, 0.25]),
        (True, True, [0.75, -0.25]),
    ],
)
def test_extract_glimpse(execute, normal, centered, normalized, offset):
    x = normal(1, 8, 10, 2)
    expected = np.pad(x[:, 5:, 2:5], [[0, 0], [0, 1], [0, 0], [0, 0]])
    execute.check(
        "ExtractGlimpse",
        [x, np.float32([offset])],
        expected,
        size=[4, 3],
        centered=centered,
        normalized=normalized,
        noise=2,
    )


@pytest.mark.parametrize(("noise", "deviation"), [(0, 4 / 12**0.5), (1, 2)])
def test_glimpse_noise_follows_the_image(execute, noise, deviation):
    x, far = np.float32([3, 7]).reshape(1, 1, 2, 1), np.float32([[99, 99]])
    y = execute("ExtractGlimpse", [x, far], (1, 60, 60, 1), size=[60, 60], noise=noise)
    assert (y.mean(), y.std()) == pytest.approx((5, deviation), abs=0.12)


def test_argb_to_rgb(execute, normal):
    x = normal(1, 2, 3, 4)
    execute.check("ArgbToRgb", [x], x[..., 1:], reverse_output=False)
    execute.check("ArgbToRgb", [x], x[..., 2::-1], input_order=1, reverse_output=True)


@pytest.mark.parametrize(("op", "chroma_step"), [("Nv12ToRgb", 1), ("Nv21ToRgb", -1)])
@pytest.mark.parametrize("order", [0, 1])
def test_yuv_to_rgb_inverts_bt601(execute, rng, op, chroma_step, order):
    luma, chroma = rng.integers(0, 256, (2, 4, 6, 1)), rng.integers(0, 256, (2, 2, 3, 2))
    weights = np.array([0.299, 0.587, 0.114])
    to_yuv = [weights, ([0, 0, 1] - weights) / 1.772, ([1, 0, 0] - weights) / 1.402]
    yuv = np.concatenate([luma, chroma.repeat(2, 1).repeat(2, 2) - 128], -1)
    rgb = (yuv @ np.linalg.inv(to_yuv).T).clip(0, 255).round()[..., :: -1 if order else 1]
    planes = np.hstack([luma.reshape(2, -1), chroma[..., ::chroma_step].reshape(2, -1)])
    x, y = (Tensor(a.shape, "UFIXED_POINT_8", 1 / 255, data=np.uint8(a)) for a in (planes, rgb))
    execute.check(op, [x], y, output_order=order)
