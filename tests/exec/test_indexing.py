"""Gathers, scatters, ordering and sparse tensors, against ONNX's node tests and NumPy."""

import numpy as np
import pytest
from execution import ExecutionError, Node, Tensor, quantized, tensor
from onnx_oracle import node_test, node_test_names, onnx_runtime

REDUCTIONS = ["none", "add", "mul", "max"]


@pytest.mark.parametrize(
    "name",
    node_test_names(
        "gather_[012n]*",
        "gather_elements_[01]",
        "gathernd*",
        "scatternd*",
        "scatter_elements_with*_axis",
        "scatter_elements_with_duplicate_indices",
    ),
)
def test_gather_and_scatter(execute, name):
    case = node_test(name)
    if "reduction" in case.attributes:
        case.attributes["reduction"] = REDUCTIONS.index(case.attributes["reduction"])
    execute.check(case.op_type.replace("ND", "Nd"), case.inputs, case.outputs, **case.attributes)


@pytest.mark.parametrize("axis", range(3))
def test_elements_picked_by_smaller_indices(execute, normal, rng, axis):
    data, indices, updates = normal(4, 5, 6), rng.integers(0, 4, (3, 4, 2)), normal(3, 4, 2)
    expected = onnx_runtime("GatherElements", [data, indices], axis=axis)
    execute.check("GatherElements", [data, indices], expected, axis=axis)
    for number, reduction in enumerate(REDUCTIONS):
        inputs = [data, indices, updates]
        expected = onnx_runtime("ScatterElements", inputs, axis=axis, reduction=reduction)
        execute.check("ScatterElements", inputs, expected, axis=axis, reduction=number)


def test_gather_from_a_table_quantized_by_row(execute, normal):
    table = quantized(normal(4, 6), "SFIXED_POINT_8", scale=[0.01, 0.02, 0.03, 0.04], axis=0)
    indices = np.int32([[3, 0], [-2, 3]])
    execute.check("Gather", [table, indices], np.float32(table.real()[indices]), axis=0)


@pytest.mark.parametrize(
    ("op", "indices", "shape"),
    [
        ("Gather", [3], (1, 2)),
        ("Gather", [-4], (1, 2)),
        ("GatherElements", [[3]], (1, 1)),
        ("GatherElements", [[-1]], (1, 1)),
        ("GatherNd", [[3, 0]], (1,)),
        ("ScatterElements", [[3]], (3, 2)),
        ("ScatterNd", [[-1, 0]], (3, 2)),
    ],
)
def test_an_index_out_of_range_is_an_error(execute, normal, op, indices, shape):
    inputs = [normal(3, 2), np.int32(indices), *([normal(1, 1)] if "Scatter" in op else [])]
    with pytest.raises(
        ExecutionError, match=f"index {np.ravel(indices)[0]} is out of range for size 3"
    ):
        execute(op, inputs, shape)


def test_batch_permutation_skips_what_is_out_of_range(execute, normal):
    x = normal(4, 3)
    execute.check(
        "BatchPermutation", [x, np.int32([2, -1, 0, 4])], np.pad(x[[2, 0]], [[0, 2], [0, 0]])
    )


@pytest.mark.parametrize("axis", range(3))
def test_one_hot(execute, rng, axis):
    indices = rng.integers(0, 5, (2, 3))
    expected = onnx_runtime("OneHot", [indices, np.int64([5]), np.float32([-1, 3])], axis=axis)
    execute.check("OneHot", [indices], expected, depth=5, axis=axis, on_value=3.0, off_value=-1.0)
    with pytest.raises(ExecutionError, match="index 5 is out of range"):
        execute("OneHot", [np.full((2, 3), 5)], expected, depth=5, axis=axis)


@pytest.mark.parametrize("dtype", ["i4", "u4"])
@pytest.mark.parametrize(("on_htp", "unused"), [(False, 0), (True, -1)])
def test_non_zero_fills_its_unused_rows(execute, normal, dtype, on_htp, unused):
    x = normal(2, 3, 4).clip(0)
    found = np.argwhere(x)
    rows = np.pad(found, [[0, x.size - len(found)], [0, 0]], constant_values=unused)
    execute.check("NonZero", [x], rows.astype(dtype), fp16=on_htp)
    with pytest.raises(ExecutionError, match="more than 2 elements"):
        execute("NonZero", [x], Tensor((2, 3), "INT_32"))


@pytest.mark.parametrize("name", node_test_names("top_k*"))
def test_top_k(execute, name):
    case = node_test(name)
    largest = bool(case.attributes.get("largest", 1))
    execute.check("TopK", case.inputs[:1], case.outputs, k=int(case.inputs[1][0]), largest=largest)


def test_top_k_puts_the_higher_index_first_among_equals(execute):
    x = np.float32([1, 3, 3, np.nan, 2, 3])
    execute.check("TopK", [x], [np.float32([3, 3, 3, 2]), np.uint32([5, 2, 1, 4])], k=4)


@pytest.mark.parametrize("name", node_test_names("cumsum*"))
def test_cumulative_sum(execute, name):
    case = node_test(name)
    x, axis = case.inputs
    execute.check("CumulativeSum", [x], case.outputs, axis=int(axis) % x.ndim, **case.attributes)


def create_sparse(indices, values):
    sparse = Tensor((3, 4, 2), sparse=True)
    return sparse, Node("CreateSparse", [tensor(np.int32(indices)), tensor(values)], [sparse])


def take_apart(execute, nodes, sparse, rows):
    parts = {
        "GetSparseIndices": Tensor((rows, 2), "INT_32"),
        "GetSparseValues": Tensor((rows, 2)),
        "SparseToDense": Tensor(sparse.dims),
    }
    readers = [Node(op, [sparse], [part]) for op, part in parts.items()]
    return execute.graph(nodes + readers, list(parts.values()))


def test_a_sparse_tensor_gives_back_its_parts(execute, normal):
    indices, values = np.int32([[2, 3], [0, 1], [1, 0]]), normal(3, 2)
    values[1] = 0
    dense = onnx_runtime("ScatterND", [np.zeros((3, 4, 2), "f4"), np.int64(indices), values])
    sparse, create = create_sparse(indices, values)
    ops = ["CreateSparse", "GetSparseIndices", "GetSparseValues", "SparseToDense"]
    execute.compare(ops, take_apart(execute, [create], sparse, 3), [indices, values, dense])
    with pytest.raises(ExecutionError, match="3 entries do not fit in 2 rows"):
        take_apart(execute, [create], sparse, 2)


def test_add_unites_entries_and_relu_keeps_them(execute):
    a, create_a = create_sparse([[2, 3], [0, 1]], np.float32([[1, 2], [-3, -4]]))
    b, create_b = create_sparse([[1, 1], [2, 3]], np.float32([[5, -6], [10, 20]]))
    total, positive = Tensor(a.dims, sparse=True), Tensor(a.dims, sparse=True)
    nodes = [
        create_a,
        create_b,
        Node("ElementWiseAdd", [a, b], [total]),
        Node("Relu", [total], [positive]),
    ]
    indices, values, _ = take_apart(execute, nodes, positive, 3)
    assert indices.tolist() == [[2, 3], [0, 1], [1, 1]]
    assert values.tolist() == [[11, 22], [0, 0], [5, 0]]


def test_a_sparse_index_out_of_range_is_an_error(execute, normal):
    sparse, create = create_sparse([[0, 4]], normal(1, 2))
    with pytest.raises(ExecutionError, match="index 4 is out of range for size 4"):
        take_apart(execute, [create], sparse, 1)
