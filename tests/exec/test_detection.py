"""Detection ops. ONNX Runtime does the suppression for each oracle, and NumPy the rest."""

import numpy as np
import pytest
from execution import Tensor
from onnx_oracle import node_test, node_test_names, onnx_runtime

# Two boxes with an IoU of 0.6, and one apart from them.
TRIO = np.float32([[0, 0, 4, 1], [1, 0, 5, 1], [9, 9, 10, 10]])


@pytest.fixture
def boxes(rng):
    def make(*shape):
        corner = rng.uniform(0, 0.6, (*shape, 2))
        return np.float32(
            np.concatenate([corner, corner + rng.uniform(0.3, 0.7, corner.shape)], -1)
        )

    return make


def suppress(boxes, scores, limit=99, least_score=0.3):
    """The indices that ONNX Runtime keeps of one class, at an IoU threshold of 0.4."""
    limits = [np.int64([limit]), np.float32([0.4]), np.float32([least_score])]
    inputs = [np.float32(boxes[None]), np.float32(scores[None, None]), *limits]
    return onnx_runtime("NonMaxSuppression", inputs)[:, 2]


def suppress_classes(boxes, scores, classes, limit=99):
    """The (box, class) pairs that are kept, best first. `boxes` is [N, K, 4]."""
    pairs = [(n, k) for k in classes for n in suppress(boxes[:, k], scores[:, k], limit)]
    return sorted(pairs, key=lambda pair: -scores[pair])


def padded(rows, count, dtype="f4"):
    rows = np.asarray(rows, dtype)[:count]
    return np.concatenate([rows, np.zeros((count - len(rows), *rows.shape[1:]), dtype)])


def report(boxes, scores, kept, capacity):
    """Boxes, scores, classes and counts, from each image's (box, class) pairs."""
    picks = [tuple(np.transpose(pairs)) for pairs in kept]
    return [
        np.stack([padded(b[pick], capacity) for b, pick in zip(boxes, picks, strict=True)]),
        np.stack([padded(s[pick], capacity) for s, pick in zip(scores, picks, strict=True)]),
        np.stack([padded(classes, capacity, "i4") for _, classes in picks]),
        np.uint32([min(len(pairs), capacity) for pairs in kept]),
    ]


def corners(centres, sides):
    return np.concatenate([centres - sides / 2, centres + sides / 2], -1)


def decode(anchors, deltas):
    centres, sides = (anchors[..., :2] + anchors[..., 2:]) / 2, anchors[..., 2:] - anchors[..., :2]
    return corners(centres + deltas[..., :2] * sides, sides * np.exp(deltas[..., 2:]))


@pytest.mark.parametrize("name", node_test_names("nonmaxsuppression_[filst]*"))
def test_non_max_suppression(execute, name):
    case = node_test(name)
    boxes, scores, limit, iou, score = case.inputs
    (selected,) = case.outputs
    execute.check(
        "NonMaxSuppression",
        [boxes, scores],
        [selected, np.uint32([len(selected)])],
        max_boxes_selected=int(limit[0]),
        iou_threshold=iou[0],
        score_threshold=score[0],
    )


def test_non_max_suppression_of_centres_and_sides(execute):
    # Read as corners, the last two would not overlap.
    x = np.float32([[[0, 0, 4, 4], [0.5, 0.5, 4, 4], [3, 3, 4, 4], [4, 4, 4.5, 4.5]]])
    execute.check(
        "NonMaxSuppression",
        [x, np.float32([[[0.9, 0.8, 0.7, 0.6]]])],
        [padded([(0, 0, 0), (0, 0, 2)], 4, "u4"), np.uint32([2])],
        max_boxes_selected=4,
        iou_threshold=0.4,
        center_point_box=1,
    )


def test_non_max_suppression_gives_each_image_a_block(execute, boxes, rng):
    x, scores = boxes(2, 8), rng.random((2, 1, 8), "f4")
    kept = [[(b, 0, n) for n in suppress(x[b], scores[b, 0], 6)] for b in range(2)]
    expected = [np.vstack([padded(rows, 6, "u4") for rows in kept]), np.uint32([*map(len, kept)])]
    execute.check(
        "NonMaxSuppression",
        [x, scores],
        expected,
        max_boxes_selected=6,
        iou_threshold=0.4,
        score_threshold=0.3,
    )


@pytest.mark.parametrize("capacity", [4, 20])
def test_multi_class_nms_carries_features_along(execute, boxes, normal, rng, capacity):
    x, scores, features = boxes(2, 9), rng.random((2, 9, 3), "f4"), normal(2, 9, 5)
    shared = x[:, :, None].repeat(3, 2)
    kept = [suppress_classes(shared[b], scores[b], range(3)) for b in range(2)]
    chosen = np.stack([padded(features[b, [n for n, _ in kept[b]]], capacity) for b in range(2)])
    expected = [*report(shared, scores, kept, capacity), chosen]
    execute.check(
        "MultiClassNms", [x, scores, features], expected, iou_threshold=0.4, score_threshold=0.3
    )


def test_soft_nms_decays_scores(execute):
    scores = np.float32([0.9, 0.8, 0.7]).reshape(1, 3, 1)
    expected = [TRIO[None, [0, 2, 1]], np.float32([[0.9, 0.7, 0.8 * np.exp(-0.36 / 0.5)]])]
    execute.check(
        "MultiClassNms", [TRIO[None], scores], expected, iou_threshold=0.5, soft_nms_sigma=0.25
    )


@pytest.mark.parametrize(("per_anchor", "clip"), [(1, False), (3, True)])
def test_combined_nms(execute, boxes, rng, per_anchor, clip):
    x, scores = boxes(2, 9, per_anchor), rng.random((2, 9, 3), "f4")
    each = np.broadcast_to(x, (2, 9, 3, 4))
    kept = [suppress_classes(each[b], scores[b], range(3), 2) for b in range(2)]
    expected = report(each.clip(0, 1) if clip else each, scores, kept, 7)
    execute.check(
        "CombinedNms",
        [x, scores],
        expected,
        max_boxes_per_class=2,
        max_total_boxes=7,
        iou_threshold=0.4,
        score_threshold=0.3,
        clip_boxes=clip,
    )


@pytest.mark.parametrize(("on_htp", "shift"), [(False, 2), (True, 0.5)])
def test_only_htp_divides_by_the_scaling_factors(execute, on_htp, shift):
    scores, deltas, anchors = np.float32([[[0, 1]]]), np.float32([[[1, 0, 0, 0]]]), [[4, 4, 1, 1]]
    _, boxes, _, _ = execute(
        "DetectionOutput",
        [scores, deltas, np.float32(anchors)],
        [(1, 1), (1, 1, 4), np.int32([[0]]), np.uint32([0])],
        fp16=on_htp,
        delta_scaling_factors=[2.0] * 4,
        confidence_threshold=0.3,
        iou_threshold=0.4,
    )
    assert boxes.ravel().tolist() == [3.5 + shift, 3.5, 4.5 + shift, 4.5]


def check_detection_output(execute, normal, rng, choose, per_anchor=1, **params):
    anchors, factors = np.float32(rng.uniform(0.3, 0.7, (2, 9, 1, 4))), [0.1, 0.125, 0.2, 0.25]
    deltas, scores = normal(2, 9, per_anchor, 4), rng.random((2, 9, 3), "f4")
    decoded = decode(corners(anchors[..., :2], anchors[..., 2:]), deltas * factors)
    each = np.broadcast_to(decoded, (2, 9, 3, 4))
    expected = report(each, scores, [choose(each[b], scores[b]) for b in range(2)], 8)
    execute.check(
        "DetectionOutput",
        [scores, deltas.reshape(2, -1, 4), anchors.reshape(-1, 4)],
        [expected[1], expected[0], *expected[2:]],
        delta_scaling_factors=factors,
        confidence_threshold=0.3,
        iou_threshold=0.4,
        share_location=per_anchor == 1,
        **params,
    )


@pytest.mark.parametrize(
    ("classes", "params"),
    [
        ([1, 2], {}),
        ([0, 1], {"background_class_idx": 2, "per_anchor": 3}),
        ([0, 1, 2], {"use_bg_in_nms": True}),
        ([1, 2], {"use_bg_in_nms": True, "output_background": False}),
    ],
)
def test_regular_detection_output(execute, normal, rng, classes, params):
    def choose(boxes, scores):
        return suppress_classes(boxes, scores, classes, 2)

    check_detection_output(execute, normal, rng, choose, nms_type=1, detection_limit=2, **params)


def test_fast_detection_output(execute, normal, rng):
    def choose(boxes, scores):
        return [
            (n, 1 + scores[n, 1:].argmax()) for n in suppress(boxes[:, 0], scores[:, 1:].max(1))
        ]

    check_detection_output(execute, normal, rng, choose, detection_limit=1)


@pytest.mark.parametrize(("eta", "count"), [(1.0, 3), (0.8, 2)])
def test_eta_tightens_the_threshold(execute, eta, count):
    anchors = np.hstack([(TRIO[:, :2] + TRIO[:, 2:]) / 2, TRIO[:, 2:] - TRIO[:, :2]])
    inputs = [np.float32([[[0, 0.9], [0, 0.8], [0, 0.7]]]), np.zeros((1, 3, 4), "f4"), anchors]
    outputs = [(1, 3), (1, 3, 4), Tensor((1, 3), "INT_32"), Tensor((1,), "UINT_32")]
    results = execute(
        "DetectionOutput", inputs, outputs, nms_type=1, iou_threshold=0.7, nms_eta=eta
    )
    assert results[3] == count


def test_box_with_nms_limit(execute, boxes, rng):
    x, scores, batch = boxes(12, 3), rng.random((12, 3), "f4"), np.int32([0] * 5 + [1] * 7)
    kept = [
        (first + n, k)
        for first, end in [(0, 5), (5, 12)]
        for n, k in suppress_classes(x[first:end], scores[first:end], [1, 2])[:4]
    ]
    rows, classes = np.transpose(kept)
    expected = [
        padded(x[rows, classes], 10),
        padded(scores[rows, classes], 10),
        padded(classes, 10, "i4"),
        padded(batch[rows], 10, "i4"),
        np.int32(np.bincount(batch[rows])),
        padded(rows, 10, "i4"),
        np.int32(np.bincount(classes, minlength=3)),
    ]
    execute.check(
        "BoxWithNmsLimit",
        [x.reshape(12, 12), scores, batch],
        expected,
        nms_kernel_method=0,
        nms_score_threshold=0.1,
        score_threshold=0.3,
        iou_threshold=0.4,
        pre_nms_limit=4,
    )


@pytest.mark.parametrize(
    ("method", "last"), [(0, 0), (1, 0.8 * 0.4), (2, 0.8 * np.exp(-0.36 / 0.5))]
)
def test_box_with_nms_limit_decays(execute, method, last):
    inputs = [
        np.hstack([TRIO, TRIO]),
        np.float32([[1, 0.9], [1, 0.8], [1, 0.7]]),
        np.int32([0, 0, 0]),
    ]
    _, scores = execute(
        "BoxWithNmsLimit",
        inputs,
        [(3, 4), (3,)],
        nms_kernel_method=method,
        nms_score_threshold=0.1,
        iou_threshold=0.5,
        sigma=0.5,
    )
    assert scores == pytest.approx([0.9, 0.7, last])


def test_axis_aligned_transform(execute, boxes, normal):
    rois, deltas, weights = 20 * boxes(5), normal(5, 2, 4), [2.0, 3.0, 4.0, 5.0]
    batch, sizes = np.int32([0, 0, 1, 1, 1]), np.float32([[15, 25], [22, 12]])
    moved = decode(rois[:, None], deltas / weights).clip(0, sizes[batch][:, None, [1, 0, 1, 0]])
    expected = [np.float32(moved).reshape(5, 8), np.int32([2, 3])]
    execute.check(
        "AxisAlignedBboxTransform",
        [rois, deltas.reshape(5, 8), batch, sizes],
        expected,
        weights=weights,
    )


@pytest.mark.parametrize("apply_scale", [False, True])
def test_rotated_transform(execute, apply_scale):
    rois = np.float32([[20, 40, 8, 4, 80], [2, 40, 8, 4, 0.5]])
    deltas = np.float32([[1, -2, 2 * np.log(2), 0, 30], [0, 0, 0, 0, 0.25]])
    expected = np.float32([[12, 18, 8, 2, -70], [1.5, 20, 3, 2, 0]])
    expected[:, :4] *= 2 if apply_scale else 1
    execute.check(
        "BboxTransform",
        [rois, deltas, np.float32([[100, 100, 2]])],
        [expected, np.int32([2])],
        weights=[2.0] * 4,
        apply_scale=apply_scale,
        angle_bounds=[-90, 90],
        angle_clip_threshold=1.0,
    )


def test_generate_proposals(execute, normal, rng):
    scores, deltas = rng.random((2, 3, 4, 2), "f4"), 0.3 * normal(2, 3, 4, 2, 4)
    anchors, sizes = np.float32([[-4, -4, 4, 4], [-8, -3, 8, 3]]), np.float32([[12, 24], [9, 20]])
    rows, columns = np.mgrid[:3, :4]
    shifted = anchors + np.stack([columns * 6, rows * 4] * 2, -1)[:, :, None]
    found = []
    for image in range(2):
        proposed = decode(shifted, deltas[image]).clip(0, sizes[image, [1, 0, 1, 0]]).reshape(-1, 4)
        flat = scores[image].ravel()
        best = [n for n in np.argsort(-flat)[:12] if min(proposed[n, 2:] - proposed[n, :2]) >= 4]
        kept = np.take(best, suppress(proposed[best], flat[best], 5, least_score=0))
        found += [(flat[n], proposed[n], image) for n in kept]
    expected = [
        padded(column, 10, dtype)
        for column, dtype in zip(zip(*found, strict=True), ["f4", "f4", "i4"], strict=True)
    ]
    execute.check(
        "GenerateProposals",
        [scores, deltas.reshape(2, 3, 4, 8), anchors, sizes],
        expected,
        img_size_ratio=[4.0, 6.0],
        min_size=4.0,
        pre_nms_limit=12,
        post_nms_limit=5,
        iou_threshold=0.4,
    )


def test_collect_rpn_proposals(execute, normal):
    rois, scores = [normal(4, 5), normal(3, 5)], [normal(4), normal(3)]
    expected = np.vstack(rois)[np.argsort(-np.hstack(scores))[:5]]
    execute.check(
        "CollectRpnProposals",
        [*rois, None, None, None, *scores],
        expected,
        rpn_max_level=3,
        post_nms_top=5,
    )


@pytest.mark.parametrize("columns", [4, 5])
def test_distribute_fpn_proposals(execute, columns):
    sides = np.float32([300, 10, 900, 0, 120, 230, 50])
    rois = np.float32([[1, 5, 7, 5 + side, 7 + side] for side in sides])[:, -columns:]
    levels = np.where(sides > 0, np.digitize(sides, [112, 224, 448]), 9)
    places = np.where(sides > 0, np.argsort(np.argsort(levels, stable=True)), -1)
    execute.check(
        "DistributeFpnProposals",
        [rois],
        [np.int32(places), *(rois[levels == level] for level in range(4))],
    )


def test_a_key_point_is_the_top_of_a_quadratic(execute):
    rows, columns = np.mgrid[:5, :8]
    dx, dy = columns - 3.3, rows - 1.8
    inside = 7 - dx**2 - 2 * dy**2 - 0.5 * dx * dy
    in_a_corner = 3 - columns**2 - (rows - 4) ** 2
    heatmaps = np.float32(np.stack([inside, in_a_corner], -1)[None])
    places = np.float32([[[10 + 3.8 * 2, 20 + 2.3 * 4], [10 + 0.5 * 2, 20 + 4.5 * 4]]])
    execute.check(
        "HeatMapMaxKeyPoint",
        [heatmaps, np.float32([[10, 20, 26, 40]])],
        [np.float32([[7, 3]]), places],
    )
