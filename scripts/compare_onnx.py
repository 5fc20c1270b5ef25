#!/usr/bin/env python3
"""Compare the ONNX route with the vendor's library and with ONNX Runtime's CPU, on public models.

Prints Markdown tables, and exits 1 on a difference. Needs the packages of tests/requirements.txt.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from bench import vendor_session
from bench.onnx_models import Sample, published
from onnxruntime.quantization import QuantType, quantize
from onnxruntime.quantization.execution_providers.qnn import get_qnn_qdq_config
from onnxruntime.tools.onnx_model_utils import make_dim_param_fixed

CHIPS = {"sm8650": 57, "qcs6490": 93}
LEAST_COSINE = {"cpu": 0.9999, "htp": 0.999}
NUMBERED = re.compile(r"@\d+@")


def tokens(seed: int, length: int = 128) -> dict[str, Any]:
    """Random words, and then padding."""
    generator = np.random.default_rng(seed)
    mask = (np.arange(length) < generator.integers(length // 2, length)).astype(np.int64)[None]
    words = generator.integers(1000, 20000, (1, length))
    return {"input_ids": words * mask, "attention_mask": mask, "token_type_ids": 0 * mask}


class Calibration:
    def __init__(self) -> None:
        self.feeds = map(tokens, range(4))

    def get_next(self) -> dict[str, Any] | None:
        return next(self.feeds, None)


def quantized(sample: Sample, activations: Any, scratch: Path) -> Sample:
    model = onnx.load(sample.path)
    for name, size in sample.dims.items():
        make_dim_param_fixed(model.graph, name, size)
    fixed, output = scratch / "fixed.onnx", scratch / "quantized.onnx"
    onnx.save(model, fixed)
    quantize(fixed, output, get_qnn_qdq_config(fixed, Calibration(), activation_type=activations))
    return Sample(f"{sample.name}, {activations.name} activations", output)


def samples(models: Path, scratch: Path) -> Iterator[Sample]:
    minilm = published("MiniLM", models)
    yield minilm
    for activations in QuantType.QUInt16, QuantType.QUInt8:
        yield quantized(minilm, activations, scratch)
    yield published("Piper", models)
    for path in sorted(Path(onnx.__file__).parent.glob("backend/test/data/light/*.onnx")):
        yield Sample(path.stem, path)


def numbered(sample: Sample, scratch: Path) -> Sample:
    """A copy whose nodes can be recognised in the names that ONNX Runtime derives."""
    model = onnx.load(sample.path)
    for index, node in enumerate(model.graph.node):
        node.name = f"@{index}@"
    onnx.save(model, scratch / "numbered.onnx")
    return replace(sample, path=scratch / "numbered.onnx")


@dataclass
class Placement:
    stopped_by: list[str] | None = None  # None if the model loads
    cpu_nodes: set[str] = field(default_factory=set)
    on_cpu: int = 0
    nodes: int = 0
    partitions: int = 0

    def __str__(self) -> str:
        if self.stopped_by is not None:
            return "does not load"
        return f"{self.on_cpu} of {self.nodes}; {self.partitions}"


def ours(sample: Sample, build: Path, chip: str) -> Placement:
    done = subprocess.run([*sample.check(build, chip), "--format=json"], stdout=subprocess.PIPE)
    [result] = json.loads(done.stdout)["results"]
    if not result["onnx"]["loads"]:
        return Placement(NUMBERED.findall(result["onnx"].get("stopped_by", "")))
    summary = result["summary"]
    by_design = sum(finding["rule"] == "io-quantization" for finding in result["findings"])
    on_cpu, cpu_nodes = summary["rejected"] + by_design, set(result["onnx"]["cpu_nodes"])
    return Placement(None, cpu_nodes, on_cpu, summary["nodes"], summary["partitions"])


def vendors(sample: Sample, chip: str) -> Placement:
    output = subprocess.check_output(sample.vendor_session(CHIPS[chip]), stderr=subprocess.DEVNULL)
    found = json.loads(output.splitlines()[-1])
    if "failure" in found:
        return Placement(NUMBERED.findall(found["failure"])[:1])
    cpu_nodes = set(NUMBERED.findall(" ".join(found["on_cpu"])))
    return Placement(None, cpu_nodes, len(found["on_cpu"]), found["nodes"], found["partitions"])


def compare_placement(original: Sample, build: Path, scratch: Path) -> bool:
    sample = numbered(original, scratch)
    pairs = [(ours(sample, build, chip), vendors(sample, chip)) for chip in CHIPS]
    cells = [
        f"{mine}" if mine == theirs else f"**{mine}, but the vendor's has {theirs}**"
        for mine, theirs in pairs
    ]
    print(f"| {sample.name} | {' | '.join(cells)} |", flush=True)
    return all(mine == theirs for mine, theirs in pairs)


def compare_numbers(sample: Sample, build: Path, backend: str) -> bool:
    library = str(build.resolve() / f"src/backend/libqnnlint-{backend}.so")
    session = vendor_session.create(str(sample.path), library, str(CHIPS["sm8650"]), sample.dims)
    reference = ort.InferenceSession(sample.path, providers=["CPUExecutionProvider"])
    cosines = []
    for feed in map(tokens, range(3)):
        a, b = (each.run(None, feed)[0].astype(float).ravel() for each in (session, reference))
        cosines.append(a @ b / np.linalg.norm(a) / np.linalg.norm(b))
    placed, least = vendor_session.placement(session), np.min(cosines)
    on_backend = placed["nodes"] - len(placed["on_cpu"])
    print(f"| {backend} | {on_backend} of {placed['nodes']} | {least:.7f} |", flush=True)
    return bool(least >= LEAST_COSINE[backend] and on_backend)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder to download the models into")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--kokoro", action="store_true", help="only Kokoro, which takes minutes")
    given = parser.parse_args()

    print(f"| Model | {' | '.join(CHIPS)} |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if given.kokoro:
            return not compare_placement(published("Kokoro", given.models), given.build, scratch)
        agreed = [
            compare_placement(s, given.build, scratch) for s in samples(given.models, scratch)
        ]

    print("\n| Backend | Nodes that it runs | Cosine similarity |\n|---|---|---|")
    vendor_session.register()
    minilm = published("MiniLM", given.models)
    agreed += [compare_numbers(minilm, given.build, backend) for backend in LEAST_COSINE]
    return not all(agreed)


if __name__ == "__main__":
    sys.exit(main())
