"""Oracles from ONNX: its node test data, and ONNX Runtime's CPU kernels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

NODE_TESTS = Path("/usr/share/libonnx-testdata/data/node")


@dataclass
class NodeTest:
    op_type: str
    attributes: dict
    inputs: list  # None for one that is left out
    outputs: list


def node_test_names(*patterns):
    """Parameters for the node tests that match, such as "add*", less the expanded forms."""
    if not NODE_TESTS.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip(reason="needs libonnx-testdata"))]
    names = []
    for pattern in patterns:
        found = [path.name.removeprefix("test_") for path in NODE_TESTS.glob("test_" + pattern)]
        assert found, f"no node test matches {pattern}"
        names += sorted(name for name in found if "_expanded" not in name)
    return names


def node_test(name):
    folder = NODE_TESTS / f"test_{name}"
    graph = onnx.load(folder / "model.onnx").graph
    (node,) = graph.node

    def arrays(side, values):
        files = (folder / "test_data_set_0" / f"{side}_{i}.pb" for i in range(len(values)))
        loaded = (numpy_helper.to_array(onnx.load_tensor(file)) for file in files)
        return dict(zip((value.name for value in values), loaded, strict=True))

    inputs, outputs = arrays("input", graph.input), arrays("output", graph.output)
    attributes = {item.name: helper.get_attribute_value(item) for item in node.attribute}
    return NodeTest(
        node.op_type,
        {
            key: item.decode() if isinstance(item, bytes) else item
            for key, item in attributes.items()
        },
        [inputs.get(operand) for operand in node.input],
        [outputs.get(operand) for operand in node.output],
    )


def onnx_runtime(op_type, inputs, outputs=1, opset=19, domain="", **attributes):
    """ONNX Runtime's result for one node: an array, or a list when there are several."""
    names = ["" if array is None else f"in{index}" for index, array in enumerate(inputs)]
    feed = {name: np.asarray(array) for name, array in zip(names, inputs, strict=True) if name}
    results = [f"out{index}" for index in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op_type, names, results, domain=domain, **attributes)],
        "oracle",
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in feed.items()
        ],
        [helper.make_empty_tensor_value_info(name) for name in results],
    )
    opsets = [helper.make_opsetid("", opset), *([helper.make_opsetid(domain, 1)] if domain else [])]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    arrays = session.run(None, feed)
    return arrays if outputs > 1 else arrays[0]


def channels_last(array):
    return np.moveaxis(array, 1, -1)


def channels_first(array):
    return np.ascontiguousarray(np.moveaxis(array, -1, 1))
