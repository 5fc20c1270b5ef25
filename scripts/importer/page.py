"""The vendor's Markdown pages, as lines and tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


class PageError(Exception):
    """Something on a page that the importer does not understand."""

    def __init__(self, path: Path, line: int, message: str) -> None:
        super().__init__(f"{path}:{line}: {message}" if line else f"{path}: {message}")


class NotUnderstood(Exception):
    """Raised where the line is not at hand; the caller turns it into a PageError."""


@dataclass(frozen=True)
class TableRow:
    line: int
    op: str
    section: str
    config: str
    cells: dict[str, str]


def table_rows(path: Path) -> Iterator[TableRow]:
    """The rows of an op supplement: a heading per op, then a titled table per section."""
    op = section = ""
    columns: list[str] = []
    for number, raw in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        line = raw.strip().replace("\\_", "_")
        if line.startswith("Last Published"):
            return
        if line.startswith("## "):
            op, section, columns = line[3:], "", []
        elif line.startswith("### "):
            section, columns = line[4:], []
        elif line.startswith("|"):
            first, *cells = (cell.strip() for cell in line[1:-1].split("|"))
            if first == "Configuration":
                columns = cells
            elif not section or len(cells) != len(columns):
                raise PageError(path, number, "this row does not fit a table's heading")
            elif first.strip("-"):
                yield TableRow(number, op, section, first, dict(zip(columns, cells, strict=True)))
        elif line and not line.startswith("# "):
            raise PageError(path, number, f"text outside a table: {line[:80]}")
