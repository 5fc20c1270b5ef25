#!/usr/bin/env python3
"""Score verdicts and fixes on ops labelled by the vendor's validator; see docs/accuracy.md."""

from __future__ import annotations

import argparse
import copy
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from third_party import (
    ACCEPTED,
    CHIP,
    REJECTED,
    SOC_MODEL,
    Json,
    Label,
    qnn_client,
    read_cases,
    silence_output,
)

CHIPS = ("QCS6490", "SM8450", "SM8635", "SM8650", "SM8850")
FIXED_POINT_FAMILIES = (3, 4)
KINDS_COMPILED_WITHOUT_THEIR_OPTIONS = {"dynamic", "updateable"}


@dataclass
class Cases:
    graph: Json
    labels: list[Label]
    findings: dict[str, dict[str, list[Json]]]  # by chip, then by node

    def severities(self, chip: str, label: Label) -> set[str]:
        return {finding["severity"] for finding in self.findings[chip][label["node"]]}

    def edits(self, label: Label) -> list[Json]:
        fixes = (finding.get("fix", {}) for finding in self.findings[CHIP][label["node"]])
        return next((fix["edits"] for fix in fixes if fix.get("edits")), [])


def lint(program: Path, folder: Path) -> Cases:
    graph, labels = read_cases(folder)
    text = json.dumps({"graph": graph}).encode()
    targets = [f"--target={chip}@2.51" for chip in CHIPS]
    command = [str(program), "check", "-", "--no-config", "--format", "json", *targets]
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, check=False).stdout
    findings: dict[str, dict[str, list[Json]]] = {chip: defaultdict(list) for chip in CHIPS}
    for chip, result in zip(CHIPS, json.loads(output)["results"], strict=True):
        for finding in result["findings"]:
            findings[chip][finding.get("node")].append(finding)
    return Cases(graph, labels, findings)


def percent(outcomes: Iterable[bool]) -> float:
    counted = list(outcomes)
    return round(100 * sum(counted) / len(counted), 2)


def fails_to_compile(label: Label) -> bool:
    if label["kind"] in KINDS_COMPILED_WITHOUT_THEIR_OPTIONS:
        return False
    return (label.get(f"compile_{CHIP}") or ACCEPTED) != ACCEPTED


def verdict_rates(cases: Cases) -> dict[str, float]:
    pairs = [(label, chip) for label in cases.labels for chip in CHIPS]
    accepted = [
        cases.severities(chip, label)
        for label, chip in pairs
        if label[chip] == ACCEPTED and not fails_to_compile(label)
    ]
    rejected = [cases.severities(chip, label) for label, chip in pairs if label[chip] == REJECTED]
    return {
        "false errors": percent("error" in found for found in accepted),
        "misses": percent("error" not in found for found in rejected),
        "unknown": percent("unknown" in f and "error" not in f for f in accepted + rejected),
    }


def warning_rates(cases: Cases) -> dict[str, float]:
    accepted = [label for label in cases.labels if label[CHIP] == ACCEPTED]
    failing = filter(fails_to_compile, accepted)
    compiling = (label for label in accepted if label["compile_SM8650"] == ACCEPTED)
    return {
        "compile failures flagged": percent(bool(cases.severities(CHIP, x)) for x in failing),
        "compiling ops flagged": percent(bool(cases.severities(CHIP, x)) for x in compiling),
    }


def apply_edit(tensor: Json, edit: Json) -> None:
    was_quantized = tensor["data_type"] >> 8 in FIXED_POINT_FAMILIES
    tensor["data_type"] = edit.get("data_type", tensor["data_type"])
    if not was_quantized:
        tensor["quant_params"] = {"definition": 1, "encoding": 0, "scale_offset": {}}
    encoding = tensor["quant_params"]
    per_axis = encoding.get("axis_scale_offset")
    for channel in per_axis["scale_offsets"] if per_axis else [encoding["scale_offset"]]:
        channel.update({key: edit[key] for key in ("scale", "offset") if key in edit})


def edited_graph(cases: Cases) -> Json:
    graph: Json = {"tensors": dict(cases.graph["tensors"]), "nodes": {}}
    for label in cases.labels:
        for edit in cases.edits(label):
            graph["nodes"][label["node"]] = cases.graph["nodes"][label["node"]]
            tensor = graph["tensors"][edit["tensor"]] = copy.deepcopy(
                graph["tensors"][edit["tensor"]]
            )
            apply_edit(tensor, edit)
    return graph


def vendor_accepts(shared: Path, graph: Json) -> list[bool]:
    """For a process of its own."""
    silence_output()
    client = qnn_client(shared)
    backend = client.Backend(client.vendor_library(), SOC_MODEL)
    return [backend.validate(graph, name) == 0 for name in graph["nodes"]]


def fix_rates(cases: Cases, shared: Path) -> dict[str, float]:
    refused = [x for x in cases.labels if x["kind"] == "dtype" and x[CHIP] == REJECTED]
    with ProcessPoolExecutor(1) as child:
        accepted = child.submit(vendor_accepts, shared, edited_graph(cases)).result()
    return {
        "refused datatypes with edits": percent(bool(cases.edits(label)) for label in refused),
        "edited ops accepted": percent(accepted),
    }


def measure(program: Path, shared: Path) -> dict[str, dict[str, float]]:
    synthetic = lint(program, shared / "conformance")
    return {
        "synthetic": verdict_rates(synthetic),
        "lowered": verdict_rates(lint(program, shared / "conformance" / "lowered")),
        "advice": warning_rates(synthetic) | fix_rates(synthetic, shared),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the qnnlint command")
    parser.add_argument("shared", type=Path, help="folder of conformance/ and tools/qnn_client.py")
    arguments = parser.parse_args()
    print(json.dumps(measure(arguments.program, arguments.shared), indent=2))


if __name__ == "__main__":
    main()
