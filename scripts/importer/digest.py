"""Reads the JSON digests of the CPU, GPU, DSP and LPAI supplements."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from .facts import Facts, Limit, Reading, Unchecked, is_tensor, operand_name
from .page import NotUnderstood, PageError
from .vocabulary import Vocabulary

Json = dict[str, Any]

COMPARISONS = "EQUAL|NOT_EQUAL|GREATER|GREATER_EQUAL|LESS|LESS_EQUAL"
LOGIC = "AND|OR|XOR"
OPERATION_CLASSES = {
    "numerical": f"not {COMPARISONS}|{LOGIC}",
    "comparison": COMPARISONS,
    "logical": LOGIC,
}
PLAIN_KINDS = {
    "no_dynamic": ("dynamic", "none"),
    "no_empty": ("elements", "1.."),
    "unsupported_input": ("present", "no"),
    "unsupported_param": ("present", "no"),
    "must_be_static": ("static", "yes"),
    "axis_last": ("last-axes", "1"),
}
LIKENESSES = {
    "rank_same_as": "rank-as",
    "batch_dims_same_as": "batch-as",
    "type_same_as": "datatype-as",
}


def listed(values: list[Any]) -> str:
    return "|".join(str(int(value) if isinstance(value, bool) else value) for value in values)


def span(args: Json) -> str:
    return f"{args.get('min', '')}..{args.get('max', '')}"


def value_range(args: Json) -> str:
    if "gt" in args:
        return f"not ..{args['gt']}"
    return f"not {args['lt']}.." if "lt" in args else span(args)


def requirement(operand: str, kind: str, args: Json) -> tuple[str, str]:
    """The rule and value of a constraint that is one row."""
    match kind:
        case _ if kind in PLAIN_KINDS:
            return PLAIN_KINDS[kind]
        case _ if kind in LIKENESSES:
            return LIKENESSES[kind], args["as"]
        case "rank_max" | "rank_min" | "rank_range":
            return "rank", span(args)
        case "rank_exact":
            return "rank", str(args["rank"])
        case "default_only":
            return ("present", "no") if is_tensor(operand) else ("default", "yes")
        case "allowed_values":
            return "value", listed(args["values"])
        case "excluded_values":
            return "value", "not " + listed(args["values"])
        case "value_range":
            return "value", value_range(args)
        case "allowed_types":
            return "datatype", listed(args["types"])
        case "allowed_encodings":
            return "encoding", listed(args["encodings"])
        case "excluded_encodings":
            return "encoding", "not " + listed(args["encodings"])
        case "encoding_definition" if args["definition"] == "DEFINED":
            return "generated", "no"
        case "elements_equal" if args["indices"][1:] == [args["indices"][0] + 1]:
            return f"equals-next[{args['indices'][0]}]", "yes"
    raise NotUnderstood(f"unknown kind of constraint: {kind}")


def readings(operand: str, kind: str, args: Json) -> list[Reading]:
    typed = f"{operand}.datatype="
    match kind:
        case "optional":
            return [Unchecked(operand, "optional operand", "the op definition says which are")]
        case "types_by_operation_class":
            return [
                Limit(operand, "datatype", listed(types), f"operation={OPERATION_CLASSES[name]}")
                for name, types in args.items()
            ]
        case "type_needs_value":
            return [
                Limit(args["param"], "value", listed(args["values"]), typed + listed(args["types"]))
            ]
        case "value_needs_rank":
            return [Limit("in[0]", "rank", span(args), f"{operand}={args['value']}")]
        case "type_rank_excluded":
            return [
                Limit(operand, "datatype", f"not {args['type']}", f"{operand}.rank={args['rank']}")
            ]
        case "rank_max_by_type":
            others = f"{typed}not {listed(list(args['by_type']))}"
            return [
                *(
                    Limit(operand, "rank", f"..{most}", typed + name)
                    for name, most in args["by_type"].items()
                ),
                Limit(operand, "rank", f"..{args['otherwise']}", others),
            ]
    when = [typed + args["if_type"]] if "if_type" in args else []
    when += [f"in[0].rank={args['if_rank']}"] if "if_rank" in args else []
    return [Limit(operand, *requirement(operand, kind, args), "; ".join(when))]


def add_op(facts: Facts, op: str, entry: Json, vocabulary: Vocabulary) -> None:
    for row in entry["datatypes"]:
        types = {operand_name(operand): listed(names) for operand, names in row["types"].items()}
        facts.add_datatypes(op, row["configuration"], types)
    for row in entry["constraints"]:
        operand = operand_name(row["operand"])
        if row["kind"] == "other":
            facts.add(op, row["configuration"], vocabulary.read(op, operand, row["text"]))
        else:
            facts.add(op, row["configuration"], readings(operand, row["kind"], row["args"]))


def import_digest(path: Path, vocabulary: Vocabulary) -> Facts:
    text = path.read_text("utf-8-sig")
    try:
        ops = json.loads(text)["ops"]
    except json.JSONDecodeError as error:
        raise PageError(path, error.lineno, error.msg) from None
    facts = Facts()
    for op, entry in ops.items():
        try:
            add_op(facts, op, entry, vocabulary)
        except NotUnderstood as error:
            line = text.count("\n", 0, text.index(json.dumps(op))) + 1
            raise PageError(path, line, str(error)) from None
    return facts
