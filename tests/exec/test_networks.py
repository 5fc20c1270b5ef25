"""Whole graphs through the backends, against other implementations."""

import io
import json
import re
import subprocess
import sys
import tarfile

import numpy as np
import pytest
from execution import quantized, tensor
from onnx_oracle import channels_first, channels_last, onnx_runtime

WINDOW = {"stride": [2, 2], "pad_amount": [[1, 1], [1, 1]]}
ONNX_WINDOW = {"strides": [2, 2], "pads": [1, 1, 1, 1]}
NODES = {
    "features": ("Conv2d", ["image", "filter", "bias"], WINDOW),
    "active": ("Relu", ["features"], {}),
    "pooled": ("PoolMax2d", ["active"], {**WINDOW, "filter_size": [3, 3]}),
    "logits": ("FullyConnected", ["pooled", "weights"], {}),
    "scores": ("Softmax", ["logits"], {}),
}


def classifier(normal, store):
    """Every tensor, computed by ONNX Runtime from the stored values of the ones before it."""
    shapes = {"image": (2, 12, 12, 3), "filter": (3, 3, 3, 8), "bias": (8,), "weights": (5, 72)}
    tensors = {name: store(normal(*shape) / 2) for name, shape in shapes.items()}

    def real(name):
        return np.float32(tensors[name].real())

    operands = [channels_first(real("image")), real("filter").transpose(3, 2, 0, 1), real("bias")]
    tensors["features"] = store(channels_last(onnx_runtime("Conv", operands, **ONNX_WINDOW)))
    tensors["active"] = store(onnx_runtime("Relu", [real("features")]))
    operands = [channels_first(real("active"))]
    pooled = onnx_runtime("MaxPool", operands, kernel_shape=[3, 3], **ONNX_WINDOW)
    tensors["pooled"] = store(channels_last(pooled))
    operands = [real("pooled").reshape(2, -1), real("weights")]
    tensors["logits"] = store(onnx_runtime("Gemm", operands, transB=1))
    tensors["scores"] = store(onnx_runtime("Softmax", [real("logits")]))
    return tensors


def save(folder, tensors):
    roles = {**dict.fromkeys(NODES, "NATIVE"), "image": "APP_WRITE", "scores": "APP_READ"}
    graph = {"tensors": {}, "nodes": {}}
    for name, (op, inputs, params) in NODES.items():
        node = {"type": op, "input_names": inputs, "output_names": [name], "params": params}
        graph["nodes"][name] = node
    with tarfile.open(folder / "small.bin", "w") as archive:
        for name, value in tensors.items():
            described = {"type": roles.get(name, "STATIC"), "data_type": value.datatype}
            graph["tensors"][name] = described | {"dims": value.dims}
            if value.scale:
                encoding = {"scale_offset": {"scale": value.scale, "offset": value.offset}}
                graph["tensors"][name]["quant_params"] = encoding
            if name not in roles:
                member = tarfile.TarInfo(f"{name}.raw")
                member.size = value.data.nbytes
                archive.addfile(member, io.BytesIO(value.data.tobytes()))
    (folder / "small_net.json").write_text(json.dumps({"graph": graph}))
    np.float32(tensors["image"].real()).tofile(folder / "image.raw")
    (folder / "inputs.txt").write_text("image.raw\n")


@pytest.mark.parametrize(("target", "store"), [("hta", quantized), ("cpu", tensor)])
def test_run_matches_onnx_runtime(qnnlint, tmp_path, normal, target, store):
    tensors = classifier(normal, store)
    save(tmp_path, tensors)
    options = ["--input-list", "inputs.txt", "--output-dir", "out", "--dump"]
    qnnlint("run", "small_net.json", "-t", target, *options, status=0, cwd=tmp_path)
    for name in NODES:
        values = np.fromfile(tmp_path / "out" / "Result_0" / f"{name}.raw", "f4")
        tolerance = 1.01 * (tensors[name].scale or 1e-5)
        np.testing.assert_allclose(values, tensors[name].real().ravel(), rtol=0, atol=tolerance)


# The ops for which docs/executor.md lists a disagreement.
DEPARTURES = {
    "Cast", "Convert", "CumulativeSum", "DepthWiseConv2d", "DetectionOutput", "ElementWiseBinary",
    "ElementWiseFloorDiv", "ElementWiseNeuron", "ElementWiseSubtract", "ExtractGlimpse", "Gather",
    "GroupNorm", "Gru", "MatMul", "MultiClassNms", "NonMaxSuppression", "PoolAvg3d",
    "RandomUniformLike", "Reshape", "Resize", "RmsNorm", "Softmax",
}  # fmt: skip


@pytest.mark.loads_library
def test_a_conformance_case_of_each_op_agrees_with_the_emulation(root, build, shared, tmp_path):
    pytest.importorskip("onnxruntime_qnn")
    script = root / "scripts" / "compare_execution.py"
    command = [sys.executable, script, build, shared, "--sample", "--cache", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    rows = re.findall(r"^(\w+) +1 +(\d) +(\d) +(\d)$", done.stdout, re.MULTILINE)
    assert sum(agrees == "1" for *_, agrees in rows) > 100, done.stdout + done.stderr
    assert [op for op, ours, _, _ in rows if ours == "0"] == []
    assert {op for op, _, theirs, agrees in rows if theirs != agrees} <= DEPARTURES
