"""Nodes that stay on the CPU because a shape is not fixed, traced to where that starts."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator

from . import Json
from .graph import Graph, Node

_ABOUT_A_SHAPE = re.compile(r"Cannot get shape|shape must be static|Dynamic Range inputs", re.I)
_SIZED_BY_VALUES = ("NonZero", "Compress", "Unique", "NonMaxSuppression")


def _lacks_shape(graph: Graph, node: Node) -> bool:
    """Other reasons hide a missing shape, which the provider's dump shows like a scalar's."""
    return bool(_ABOUT_A_SHAPE.search(node.reason)) or graph.lacks_dims(node.inputs + node.outputs)


def _starts(graph: Graph, node: Node, downstream: bool) -> bool:
    if downstream:
        return node.op in _SIZED_BY_VALUES and not graph.lacks_dims(node.inputs[:1])
    readers = [
        each for name in node.outputs if not graph.dims(name) for each in graph.readers[name]
    ]
    return graph.lacks_dims(node.outputs) and (
        node.op in _SIZED_BY_VALUES
        or any(_ABOUT_A_SHAPE.search(each.reason) for each in [node, *readers])
    )


def trace_shapes(graph: Graph, candidates: set[Node]) -> dict[Node, Node | None]:
    """For each candidate that lacks a shape, the node where that starts; None for an input."""
    upstream: dict[Node, Node | None] = {}
    stranded: dict[Node, Node | None] = {}
    for node in graph.nodes:
        starts = [upstream[producer] for producer in node.producers if producer in upstream]
        if None in starts or graph.model.unfixed.keys() & node.inputs:
            upstream[node] = None
        elif node in candidates and _starts(graph, node, bool(starts)):
            upstream[node] = node
        elif starts:
            upstream[node] = max(starts, key=lambda start: start.index if start else 0)
        if node in candidates and node in upstream and _lacks_shape(graph, node):
            stranded[node] = upstream[node]
    return stranded


def count_nodes(count: int) -> str:
    return f"{count} node{'' if count == 1 else 's'}"


def _unfixed_finding(unfixed: dict[str, list[str]], stranded: int) -> Json:
    names = list(dict.fromkeys(name for names in unfixed.values() for name in names))
    shapeless = [name for name, names in unfixed.items() if not names]
    flags = " ".join(f"--dim {shlex.quote(f'{name}=SIZE')}" for name in names)
    fixes = [f"add {flags}, and fix the same sizes when you export or load it"] if names else []
    fixes += [f"export {name} with a shape" for name in shapeless]
    return {
        "rule": "unfixed-dimension",
        "severity": "error",
        "message": "the inputs have dimensions that are not fixed: "
        + ", ".join(names + [f"all of {name}" for name in shapeless]),
        "actual": f"{count_nodes(stranded)} on the CPU for that, and not checked further",
        "fix": {"text": "; ".join(fixes)},
    }


def shape_findings(
    graph: Graph, stranded: dict[Node, Node | None]
) -> Iterator[tuple[Node | None, Json]]:
    for start, count in Counter(stranded.values()).items():
        if not start:
            yield None, _unfixed_finding(graph.model.unfixed, count)
            continue
        yield (
            start,
            {
                "rule": "data-dependent-shape",
                "severity": "error",
                "cause": "a shape is known only at run time",
                "message": "the shape of its output is known only at run time",
                "actual": f"{count_nodes(count - 1)} downstream on the CPU for that",
            },
        )
