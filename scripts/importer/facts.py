"""The rows that describe one backend, and their CSV files. docs/extending.md has the format."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .page import NotUnderstood


class DatatypeRow(NamedTuple):
    op: str
    config: str
    inputs: str
    outputs: str


class Limit(NamedTuple):
    """What an operand or parameter must be, and when."""

    operand: str
    rule: str
    value: str
    when: str = ""
    enforced: str = "yes"


class Unchecked(NamedTuple):
    """A published statement that gives no rule."""

    operand: str
    subject: str
    reason: str


Reading = Limit | Unchecked


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return [row for row in csv.DictReader(file) if any(row.values())]


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Pages repeat themselves; each row is kept once, where it first appears."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *dict.fromkeys(rows)])
    return text.getvalue()


def operand_name(column: str) -> str:
    return re.sub(r"\.\.[mM]\]$", "..]", column)


def is_tensor(operand: str) -> bool:
    return operand.startswith(("in[", "out["))


def datatype_set(text: str) -> str:
    names = [name.strip().removeprefix("QNN_DATATYPE_") for name in text.split(",")]
    for name in names:
        if not re.fullmatch(r"(U?INT|B?FLOAT|[SU]FIXED_POINT|BOOL)_\d+", name):
            raise NotUnderstood(f"not a datatype: {name}")
    return "|".join(names)


def operand_list(types: dict[str, str], side: str) -> str:
    """One cell per position: `*` where the page is silent, `...` after one that repeats."""
    cells: dict[int, str] = {}
    for operand, datatypes in types.items():
        if found := re.fullmatch(rf"{side}\[(\d+)(\.\.)?\]", operand):
            cells[int(found[1])] = datatypes + ("..." if found[2] else "")
    return " ".join(cells.get(index, "*") for index in range(max(cells, default=0) + 1))


@dataclass
class Facts:
    datatypes: list[DatatypeRow] = field(default_factory=list)
    constraints: list[tuple[str, ...]] = field(default_factory=list)
    quantization: list[tuple[str, ...]] = field(default_factory=list)
    unchecked: list[tuple[str, ...]] = field(default_factory=list)

    def add_datatypes(self, op: str, config: str, types: dict[str, str]) -> None:
        """`types` maps operands and parameters to sets of datatypes."""
        row = DatatypeRow(op, config, operand_list(types, "in"), operand_list(types, "out"))
        self.datatypes.append(row)
        for name, datatypes in types.items():
            if not is_tensor(name):
                self.add(op, config, [Limit(name, "datatype", datatypes)])

    def add(self, op: str, config: str, readings: Iterable[Reading]) -> None:
        for reading in readings:
            rows = self.constraints if isinstance(reading, Limit) else self.unchecked
            rows.append((op, config, *reading))

    def add_quantization(self, op: str, config: str, readings: Iterable[Reading]) -> None:
        for reading in readings:
            rows = self.quantization if isinstance(reading, Limit) else self.unchecked
            rows.append((op, config, *reading))

    def files(self, folder: Path) -> dict[Path, str]:
        limit_columns = ("op", "config", *Limit._fields)
        return {
            folder / "datatypes.csv": csv_text(DatatypeRow._fields, self.datatypes),
            folder / "constraints.csv": csv_text(limit_columns, self.constraints),
            folder / "quantization.csv": csv_text(limit_columns, self.quantization),
            folder / "unchecked.csv": csv_text(
                ("op", "config", *Unchecked._fields), self.unchecked
            ),
        }
