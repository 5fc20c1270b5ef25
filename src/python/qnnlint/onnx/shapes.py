"""Nodes that stay on the CPU because a shape is not fixed, traced to where that starts."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator

from . import Json
from .graph import Graph, Node

_ABOUT_A_SHAPE = re.compile(r"Cannot get shape|shape must be static|Dynamic Range inputs", re.I)
_SIZED_BY_VALUES = ("NonZero", "Compress", "Unique", "NonMaxSuppression")
# These take the shape of their output from the values of a later input, or of their only one.
_SIZED_BY_AN_OPERAND = re.compile(
    "ConstantOfShape|Expand|OneHot|Pad|Range|Reduce.*|Reshape|Resize|Slice|Split|Squeeze|Tile|TopK|"
    "Unsqueeze|Upsample|If|Loop"
)


def _lacks_shape(graph: Graph, node: Node) -> bool:
    """Other reasons hide a missing shape, which the provider's dump shows like a scalar's."""
    return bool(_ABOUT_A_SHAPE.search(node.reason)) or graph.lacks_dims(node.inputs + node.outputs)


def _depends_on_data(node: Node) -> bool:
    """Else the shape is fixed, and ONNX Runtime only fails to infer it."""
    return node.op in _SIZED_BY_VALUES or bool(_SIZED_BY_AN_OPERAND.fullmatch(node.op))


def _shape_arithmetic(graph: Graph) -> set[Node]:
    """The nodes that compute from shapes and constants alone."""
    found: set[Node] = set()
    for node in graph.nodes:
        sources = {graph.writers.get(name) for name in node.inputs if graph.is_variable(name)}
        if node.op in ("Shape", "Size") or sources <= found:
            found.add(node)
    return found


def _starts_first(graph: Graph, node: Node) -> bool:
    shapeless = [name for name in node.outputs if graph.lacks_dims([name])]
    affected = [node, *(reader for name in shapeless for reader in graph.readers[name])]
    return bool(shapeless) and (
        node.op in _SIZED_BY_VALUES or any(_ABOUT_A_SHAPE.search(each.reason) for each in affected)
    )


def _starts_anew(graph: Graph, node: Node, earlier: list[Node], arithmetic: set[Node]) -> bool:
    """Whether its shape would still be open once those upstream were fixed."""
    if node.op == "Range":
        return node not in arithmetic
    return node.op in _SIZED_BY_VALUES and not (
        graph.lacks_dims(node.inputs[:1]) and any(map(_depends_on_data, earlier))
    )


def trace_shapes(graph: Graph, candidates: set[Node]) -> dict[Node, Node | None]:
    """For each candidate that lacks a shape, the node where that starts; None for an input."""
    arithmetic = _shape_arithmetic(graph)
    upstream: dict[Node, Node | None] = {}
    for node in graph.nodes:
        starts = [upstream[producer] for producer in node.producers if producer in upstream]
        earlier = [start for start in starts if start]
        if None in starts or graph.model.unfixed.keys() & node.inputs:
            upstream[node] = None
        elif node in candidates and (
            _starts_anew(graph, node, earlier, arithmetic)
            if earlier
            else _starts_first(graph, node)
        ):
            upstream[node] = node
        elif earlier:
            upstream[node] = max(earlier, key=lambda start: (_depends_on_data(start), start.index))
    return {
        node: start
        for node, start in upstream.items()
        if node in candidates and _lacks_shape(graph, node)
    }


def _nodes(count: int) -> str:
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
        "actual": f"{_nodes(stranded)} on the CPU for that, and not checked further",
        "fix": {"text": "; ".join(fixes)},
    }


def _start_finding(start: Node, downstream: int) -> Json:
    rule, cause = (
        ("data-dependent-shape", "the shape of the output depends on the data")
        if _depends_on_data(start)
        else ("unknown-shape", "ONNX Runtime cannot infer the shape of the output")
    )
    return {
        "rule": rule,
        "severity": "error",
        "cause": cause,
        "message": cause,
        "actual": f"{_nodes(downstream)} downstream on the CPU for that" if downstream else None,
    }


def shape_findings(
    graph: Graph, stranded: dict[Node, Node | None]
) -> Iterator[tuple[Node | None, Json]]:
    for start, count in Counter(stranded.values()).items():
        if start:
            yield start, _start_finding(start, count - 1)
        else:
            yield None, _unfixed_finding(graph.model.unfixed, count)
