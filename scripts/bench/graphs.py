"""The large graphs that the benchmarks read, written piece by piece to keep this process small."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

COPY = "<copy>"
RELU = '"n{0}": {{"type": "Relu", "input_names": ["t{1}"], "output_names": ["t{0}"]}}'
TENSOR = '"t{0}": {{"type": "{1}", "data_type": "FLOAT_16", "dims": [1, 8]}}'


def write_graph(path: Path, tensors: Iterable[str], nodes: Iterable[str]) -> Path:
    with path.open("w") as file:
        for opening, members in (('{"graph": {"tensors": {', tensors), ('}, "nodes": {', nodes)):
            file.write(opening)
            file.writelines(f"{',' if i else ''}\n{text}" for i, text in enumerate(members))
        file.write("}}}\n")
    return path


def renamed(members: dict[str, Any]) -> dict[str, Any]:
    return {name + COPY: value for name, value in members.items()}


def copies(original: Path, count: int, folder: Path) -> Path:
    """Renamed copies of a converter's graph, laid out as the converter lays them out."""
    graph = json.loads(original.read_text())["graph"]
    for node in graph["nodes"].values():
        for side in ("input_names", "output_names"):
            node[side] = [name + COPY for name in node[side]]
        node["tensor_params"] = {key: renamed(t) for key, t in node["tensor_params"].items()}

    def repeated(members: dict[str, Any]) -> Iterable[str]:
        text = json.dumps(renamed(members), indent="\t")[1:-2].replace("\n", "\n\t\t")
        return (text.replace(COPY, f"_{number}") for number in range(count))

    path = folder / f"copies{count}_net.json"
    return write_graph(path, repeated(graph["tensors"]), repeated(graph["nodes"]))


def relus(count: int, folder: Path, *, chained: bool) -> Path:
    """Each reads the one before it, or else all read the graph's input."""

    def role(index: int) -> str:
        return "APP_WRITE" if index == 0 else "NATIVE" if chained and index < count else "APP_READ"

    tensors = (TENSOR.format(i, role(i)) for i in range(count + 1))
    nodes = (RELU.format(i + 1, i if chained else 0) for i in range(count))
    return write_graph(folder / f"{'chain' if chained else 'fan'}{count}_net.json", tensors, nodes)
