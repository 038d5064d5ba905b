"""Tables as people save them, and CSV files that are safe to open in a spreadsheet."""

import csv
import io
import re
import statistics
import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from sim.files.text import Warn, check_size, decode, read_bytes
from sim.files.web import Rows, html_tables, json_tables
from sim.files.xlsx import read_sheets
from sim.model.errors import InputError

Grid = list[tuple[int, list[str]]]

_ZIP = b"PK\x03\x04"
# Quoted text, or a number with a decimal comma beside another separator.
_ONE_CELL = re.compile(r'"[^"]*"|(?<=[;\t|]) ?-?\d{1,20},\d+%? ?(?=[;\t|]|$)|^-?\d+,\d+(?=[;\t|])', re.MULTILINE)
# A spreadsheet takes text that starts like this for a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")


def read_grids(path: Path | str, warn: Warn = warnings.warn, hidden: bool = False) -> list[tuple[str, Grid]]:
    """The tables in a CSV, xlsx, JSON or HTML file, each with its name there.

    Each row that holds anything has its number and its stripped cells.
    """
    data = read_bytes(path)
    if data.startswith(_ZIP):
        return [(name, _numbered(rows)) for name, rows in read_sheets(data, path, hidden)]
    text = decode(data, path, warn)
    if Path(path).suffix.lower() == ".json" or re.match(r"\s*(\{|\[\s*[{\[\]])", text):
        return [(name, list(enumerate(rows))) for name, rows in json_tables(text, path)]  # records count from 1
    if re.match(r"\s*<(!doctype|!--|\?xml|html|head|meta|style|body|div|table)", text, re.IGNORECASE):
        if not (tables := [(name, _numbered(rows)) for name, rows in html_tables(text, path)]):
            raise InputError(f"{path} is a web page or XML with no HTML table in it; save the table as CSV or xlsx")
        return tables
    rows = _csv_rows(text, path)
    width = max(map(len, rows), default=0)
    check_size(path, len(rows), width, width * sum(map(bool, rows)))
    return [("", _numbered(rows))]


def _numbered(rows: Rows) -> Grid:
    grid = []
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row]
        if any(cells):
            if "'" in "".join(cells):
                cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
            grid.append((number, cells))
    return grid


def as_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """A table's file. None and NaN are blank, and no text can be taken for a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)
    text = buffer.getvalue()
    # Excel needs the byte-order mark to show accents; other programs are better off without it.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        return _as_text(value)
    if isinstance(value, float):
        return None if value != value else int(value) if value.is_integer() else value
    return value


@lru_cache(maxsize=1024)  # cards have the same few results over and over
def _as_text(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text.lstrip()) else text


def _separator(text: str) -> str:
    """The separator that a typical line has most of, between cells. Ties go against the comma, as text has them."""
    lines = [line for line in _ONE_CELL.sub("x", text[:50_000]).split("\n") if line.strip()] or [""]

    def use(separator: str) -> tuple[float, int]:
        counts = [line.count(separator) for line in lines]
        return statistics.median_low(counts), sum(counts)

    best = max("\t;|,", key=use)
    return best if use(best)[1] else ","


def _csv_rows(text: str, path: Path | str) -> Rows:
    if declared := re.match(r'"?sep=([,;|\t])"?[,;]*(?=\n)', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text)
    check_size(path, text.count("\n"), 0, text.count(separator))
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        pass
    # Some quote is out of place. That does no harm unless it swallows the rows after it.
    rows: Rows = []
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
            if any("\n" in cell for cell in row):
                break
            rows.append(row)
        else:
            return rows
    except csv.Error:
        pass
    raise InputError(
        f'{path}, row {len(rows) + 1}: a cell opens a quote (") and does not close it, or is far too long to be a cell'
    )
