"""Properties of the whole set of kernels, over the graphs that the other tests ran."""

import contextlib
import subprocess
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from execution import NUMPY_TYPES, ExecutionError, Node, as_param
from onnx_oracle import NODE_TESTS

ODD_FLOATS = [np.nan, np.inf, -np.inf, 3e38, -3e38, 0, -1, 0.5, 1e-30]
ODD_INTEGERS = [0, 1, 2, 3, 7, -1, -9, 2**31 - 1, -(2**31), 2**32 - 1]


@pytest.fixture(scope="module")
def op_types(execute, request):
    collected = {item.path for item in request.session.items}
    if request.config.option.keyword or set(Path(__file__).parent.glob("test_*.py")) - collected:
        pytest.skip("needs the rest of this folder's tests to have run")
    return subprocess.check_output([execute.driver, "--list"], text=True).split()


def test_no_op_has_two_kernels(op_types):
    assert len(op_types) == len(set(op_types))


@pytest.mark.skipif(not NODE_TESTS.is_dir(), reason="needs libonnx-testdata")
def test_every_kernel_has_matched_an_oracle(execute, op_types):
    assert sorted(set(op_types) - execute.checked) == []


def with_odd_values(rng, array):
    odd = np.array(ODD_FLOATS if array.dtype.kind == "f" else ODD_INTEGERS)
    with np.errstate(all="ignore"):
        chosen = rng.choice(odd, array.shape).astype(array.dtype)
    return np.where(rng.random(array.shape) < max(0.2, 1 / max(array.size, 1)), chosen, array)


def with_other_dims(rng, operand):
    dims = list(operand.dims)
    at = rng.integers(len(dims) + 1)
    dims[at : at + rng.integers(2)] = rng.integers(0, 6, rng.integers(2)).tolist()
    data = None if operand.data is None else np.resize(operand.data, dims)
    return replace(operand, dims=tuple(dims), data=data)


def with_other_size(operand, old, new):
    dims = tuple(new if dim == old else dim for dim in operand.dims)
    data = None if operand.data is None else np.resize(operand.data, dims)
    return replace(operand, dims=dims, data=data)


def spoil(rng, nodes, operands):
    """Changes one thing: the map of operands to their stand-ins, or a node."""
    original = list(operands)[rng.integers(len(operands))]
    operand, node = operands[original], nodes[rng.integers(len(nodes))]
    kind = rng.integers(6)
    if kind == 0 and operand.data is not None:
        data = np.asarray(operand.data, NUMPY_TYPES[operand.datatype])
        operands[original] = replace(operand, data=with_odd_values(rng, data))
    elif kind in (1, 2) and node.params:
        name = rng.choice(list(node.params))
        node.params[name] = with_odd_values(rng, as_param(node.params[name]))
        if rng.random() < 0.2:
            del node.params[name]
    elif kind == 3 and operand.dims:
        old, new = rng.choice(operand.dims), int(rng.integers(4))
        operands.update({key: with_other_size(item, old, new) for key, item in operands.items()})
    elif kind == 4:
        side = node.inputs if rng.integers(2) else node.outputs
        side[rng.integers(len(side))] = None
    else:
        operands[original] = with_other_dims(rng, operand)


def spoiled(rng, nodes, outputs, feed):
    nodes = [Node(n.type, [*n.inputs], [*n.outputs], {**n.params}) for n in nodes]
    operands = {
        operand: replace(operand, data=feed.get(operand, operand.data))
        for node in nodes
        for operand in node.inputs + node.outputs
        if operand
    }
    for _ in range(rng.integers(1, 3)):
        spoil(rng, nodes, operands)
    for node in nodes:
        node.inputs = [operands.get(operand) for operand in node.inputs]
        node.outputs = [operands.get(operand) for operand in node.outputs]
    written = [operand for node in nodes for operand in node.outputs]
    return nodes, [operands[output] for output in outputs if operands[output] in written]


def test_broken_graphs_are_run_or_refused_but_never_crash(execute, op_types, rng):
    """The driver's exit status is the check, so this is at its sharpest under a sanitizer."""
    by_type = defaultdict(list)
    for graph in execute.history:
        if all(np.prod(operand.dims) < 5000 for n in graph[0] for operand in n.inputs if operand):
            for node in graph[0]:
                by_type[node.type].append(graph)
    before = len(execute.history)
    for op_type in op_types:
        for index in rng.permutation(len(by_type[op_type]) * 30)[:30]:
            with contextlib.suppress(ExecutionError):
                execute.graph(*spoiled(rng, *by_type[op_type][index // 30]))
    execute.close()
    assert len(execute.history) - before > len(op_types), "too few got past the shape checks"
