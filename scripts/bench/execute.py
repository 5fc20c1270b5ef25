"""One image through the quantized ResNet-18, on our HTP backend and on the vendor's emulation."""

import argparse
import importlib
import json
import math
import multiprocessing
import os
import re
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

SM8650 = 57
INPUT, STATIC = 0, 4


def client_and_graph(shared: Path) -> tuple[Any, dict[str, Any]]:
    sys.path.append(str(shared / "tools"))
    client = importlib.import_module("qnn_client")
    graph = client.read_graph(shared / "graphs" / "resnet18_int8_net.json")
    for tensor in graph["tensors"].values():
        if tensor["type"] != STATIC:
            tensor["dims"][0] = 1
    return client, graph


def wide_megabytes(graph: dict[str, Any]) -> float:
    """The weights, and the most that is ever live at once, as doubles."""
    sizes = {name: math.prod(tensor["dims"]) for name, tensor in graph["tensors"].items()}
    weights = {name for name, tensor in graph["tensors"].items() if tensor["type"] == STATIC}
    uses = [set(n["input_names"] + n["output_names"]) - weights for n in graph["nodes"].values()]
    live = (set().union(*uses[: i + 1]) & set().union(*uses[i:]) for i in range(len(uses)))
    most_live = max(sum(sizes[name] for name in names) for names in live)
    return 8e-6 * (most_live + sum(sizes[name] for name in weights))


def resident_megabytes(field: str) -> float:
    return 1024e-6 * int(re.findall(field + r":\s*(\d+)", Path("/proc/self/status").read_text())[0])


def time_library(shared: Path, library: str, runs: int) -> dict[str, float]:
    """Medians over the runs, and the memory that loading, compiling and running added."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # libraries print progress
    client, graph = client_and_graph(shared)
    rng = np.random.default_rng(18)

    def random_tensors(role: int) -> dict[str, Any]:
        chosen = {name: t for name, t in graph["tensors"].items() if t["type"] == role}
        return {name: rng.integers(256, size=t["dims"], dtype="u1") for name, t in chosen.items()}

    weights, inputs = random_tensors(STATIC), random_tensors(INPUT)
    before = resident_megabytes("VmRSS")
    model = client.Model(client.Backend(library, SM8650), graph, weights)
    model.compile()
    wall, cpu = [], []
    for _ in range(runs):
        wall_start, cpu_start = time.perf_counter(), time.process_time()
        model.execute(inputs)
        wall.append(time.perf_counter() - wall_start)
        cpu.append(time.process_time() - cpu_start)
    return {
        "seconds": statistics.median(wall),
        "cpu_seconds": statistics.median(cpu),
        "peak_megabytes": resident_megabytes("VmHWM") - before,
    }


def measure(build: Path, shared: Path) -> dict[str, Any]:
    """Each library runs in a process of its own, with one BLAS thread unless that is set."""
    client, graph = client_and_graph(shared)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    ours = str(build.resolve() / "src" / "backend" / "libqnnlint-htp.so")
    figures: dict[str, Any] = {}
    for side, library, runs in [("ours", ours, 21), ("vendor", client.vendor_library(), 5)]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            figures[side] = pool.submit(time_library, shared, library, runs).result()
    figures["speedup"] = figures["vendor"]["seconds"] / figures["ours"]["seconds"]
    figures["memory_budget_megabytes"] = 2 * wide_megabytes(graph)
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("shared", type=Path)
    print(json.dumps(measure(**vars(parser.parse_args())), indent=2))
