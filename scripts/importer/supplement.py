"""Reads the HTP and HTA op supplements."""

from __future__ import annotations

import html
import re
from pathlib import Path

from .facts import Facts, Limit, Reading, Unchecked, datatype_set, operand_name
from .page import NotUnderstood, PageError, TableRow, table_rows
from .prose import Cell, read_item
from .vocabulary import Vocabulary

QUANTIZATION_TITLE = "Quantization Parameters Config:"
PER_TENSOR = ("SCALE_OFFSET", "BW_SCALE_OFFSET")
PER_AXIS = ("AXIS_SCALE_OFFSET", "BW_AXIS_SCALE_OFFSET")


def items(markup: str) -> list[str]:
    """All the text of a cell, split where its HTML list items and terms end."""
    parts = (re.sub(r"<[^>]*>", "", part) for part in re.split(r"</p>|</dt>", markup))
    return [text for part in parts if (text := " ".join(html.unescape(part).split()))]


def joined_field(found: re.Match[str]) -> str:
    """A field with several values is a nested list."""
    return f"{found[1]} {', '.join(items(found[2]))}</p>"


def quantization_entries(markup: str) -> dict[tuple[tuple[str, str], ...], list[str]]:
    """Maps each entry's other fields to the encodings that share them."""
    entries: list[dict[str, str]] = []
    for item in items(re.sub(r"<dt>(Datatype:)</dt>(.*?)</dl>", joined_field, markup)):
        key, _, value = item.partition(": ")
        if item == QUANTIZATION_TITLE:
            entries.append({})
        elif entries and value:
            entries[-1][key] = value
        else:
            raise NotUnderstood(f"not a quantization field: {item}")
    merged: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for entry in entries:
        if not {"Datatype", "Encoding"} <= entry.keys():
            raise NotUnderstood("a quantization entry needs a datatype and an encoding")
        encoding = entry.pop("Encoding")
        merged.setdefault(tuple(entry.items()), []).append(encoding)
    return merged


def field_limits(operand: str, key: str, value: str, when: str) -> list[Limit]:
    """The validator compares offsets but not scales, so a rule on a scale is not enforced."""
    if (key, value) == ("Symmetry", "Symmetric"):
        return [Limit(operand, "symmetric", "yes", when)]
    if (key, value) == ("Math Invariant", "True"):
        return [
            Limit(operand, "offset-as", "in[0]", when),
            Limit(operand, "scale-as", "in[0]", when, "no"),
        ]
    if key in ("Axis", "Offset") and re.fullmatch(r"-?\d+", value):
        return [Limit(operand, key.lower(), value, when)]
    if key == "Scale" and re.fullmatch(r"1/[1-9]\d*\.0", value):
        return [Limit(operand, "scale", value.removesuffix(".0"), when, "no")]
    raise NotUnderstood(f"not a quantization field: {key}: {value}")


def quantization_limits(operand: str, markup: str) -> list[Reading]:
    limits: list[Reading] = []
    for fields, encodings in quantization_entries(markup).items():
        rest = dict(fields)
        datatypes = datatype_set(rest.pop("Datatype"))
        if "FIXED_POINT" not in datatypes:
            limits.append(Unchecked(operand, "an encoding for integers", "integers have none"))
            continue
        typed = f"{operand}.datatype={datatypes}"

        if per_axis := [encoding for encoding in encodings if encoding not in PER_TENSOR]:
            allowed = "|".join([*PER_TENSOR, *per_axis])
            limits.append(Limit(operand, "encoding", allowed, typed, "no"))
        # An entry for every kind of scale and offset needs no condition on the kind.
        every_kind = set(encodings) == {*PER_TENSOR, *PER_AXIS}
        when = typed if every_kind else f"{typed}; {operand}.encoding={'|'.join(encodings)}"
        for key, value in rest.items():
            limits += field_limits(operand, key, value, when)
    return limits


def add_row(facts: Facts, row: TableRow, vocabulary: Vocabulary) -> None:
    cells = {operand_name(column): text for column, text in row.cells.items() if text}
    if row.section == "Datatypes":
        types = {operand: datatype_set(text) for operand, text in cells.items()}
        facts.add_datatypes(row.op, row.config, types)
    elif row.section in ("Constraints", "Support"):
        for operand, markup in cells.items():
            for item in items(markup):
                facts.add(row.op, row.config, read_item(Cell(row.op, operand, vocabulary), item))
    elif row.section == "Quantization":
        for operand, markup in cells.items():
            facts.add_quantization(row.op, row.config, quantization_limits(operand, markup))
    else:
        raise NotUnderstood(f"unknown section: {row.section}")


def import_supplement(page: Path, vocabulary: Vocabulary) -> Facts:
    facts = Facts()
    for row in table_rows(page):
        try:
            add_row(facts, row, vocabulary)
        except NotUnderstood as error:
            raise PageError(page, row.line, str(error)) from None
    if not facts.datatypes:
        raise PageError(page, 1, "no op tables found")
    return facts
