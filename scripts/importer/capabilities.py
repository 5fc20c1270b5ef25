"""The "Supported Capabilities" page, as data/capabilities.csv."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from .page import PageError

BACKENDS = ["cpu", "gpu", "hta", "lpai", "htp", "htp-qemu", "dsp"]
OUR_COLUMNS = ["key", "summary"]  # not on the page: they are carried over from the last import
PLAIN_CELLS = {"supported": "yes", "not supported": "no", "platform dependent support": "depends"}


def import_capabilities(pages: Path, data: Path) -> dict[Path, str]:
    page, table = pages / "capabilities.md", data / "capabilities.csv"
    ours = _existing_rows(table)
    text = io.StringIO()
    writer = csv.DictWriter(text, ["name", "key", *BACKENDS, "summary"], lineterminator="\n")
    writer.writeheader()
    for name, cells in _matrix(page).items():
        kept = {column: ours.get(name, {}).get(column, "") for column in OUR_COLUMNS}
        writer.writerow({"name": name, **kept, **cells})
    return {table: text.getvalue()}


def _existing_rows(table: Path) -> dict[str, dict[str, str]]:
    if not table.exists():
        return {}
    with table.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = ([cell.strip() for cell in row] for row in csv.reader(file) if any(row))
    records = (dict(zip(map(str.lower, header), row, strict=False)) for row in rows)
    return {record["name"]: record for record in records}


def _matrix(page: Path) -> dict[str, dict[str, str]]:
    rows = _table_rows(page)
    line, header = next(rows, (1, [""]))
    backends = [title.lower().replace(" ", "-") for title in header[1:]]
    if sorted(backends) != sorted(BACKENDS):
        raise PageError(page, line, f"expected a table with the backends {', '.join(BACKENDS)}")

    matrix: dict[str, dict[str, str]] = {}
    for line, (subject, *cells) in rows:
        named = re.match(r"(?:- )?(QNN_PROPERTY_[A-Z0-9_]+)(?:\s|$)", subject)
        if not named:
            raise PageError(page, line, "the row does not start with a capability's name")
        if named[1] in matrix:
            raise PageError(page, line, f"{named[1]} has a second row")
        if len(cells) != len(backends):
            raise PageError(page, line, f"the row has {len(cells)} backends, not {len(backends)}")
        supports = (_support(page, line, cell) for cell in cells)
        matrix[named[1]] = dict(zip(backends, supports, strict=True))
    if not matrix:
        raise PageError(page, line, "the table has no rows")
    return matrix


def _table_rows(page: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells. A row runs on until a line ends with a bar."""
    row, start = "", 0
    for number, raw in enumerate(page.read_text(encoding="utf-8-sig").splitlines(), 1):
        line = raw.replace("\\_", "_").strip()
        if not row:
            if "|" in line and not line.startswith("|"):
                raise PageError(page, number, "table cells outside any row")
            if not line.startswith("|") or re.fullmatch(r"[-|: ]+", line):
                continue
            start = number
        row += line + " "
        if line.endswith("|"):
            yield start, [cell.strip() for cell in row.split("|")[1:-1]]
            row = ""
    if row:
        raise PageError(page, start, "the row never ends")


def _support(page: Path, line: int, cell: str) -> str:
    if cell.lower() in PLAIN_CELLS:
        return PLAIN_CELLS[cell.lower()]
    unquoted = re.sub("[\u2018\u2019']", "", cell)
    limited = re.fullmatch(r"(?i:(not )?supported for) ([A-Z0-9_]+(?:, [A-Z0-9_]+)*)", unquoted)
    if not limited:
        raise PageError(page, line, f"cannot read the cell '{cell}'")
    return f"{'except' if limited[1] else 'only'} {limited[2].replace(',', '')}"
