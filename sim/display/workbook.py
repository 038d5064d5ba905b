"""Tables for a spreadsheet: a workbook, or CSV files. Users' text stays text in both."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from sim.display.blocks import Column, Table
from sim.files.checksums import ABOUT, BLANK, crc, with_checksum, workbook_with_checksum
from sim.files.grid import as_csv

WORKBOOK_MAKER = "hockeysim export"
NOT_FOLDERS = (".csv", ".xls", ".xlsm", ".ods", ".numbers", ".txt", ".tsv")  # nobody means a folder by these


def about_frame(rows: list[tuple[str, str]], notice: str) -> pd.DataFrame:
    """For the last sheet, which says what the others are."""
    notices = [("Notice", " ".join(part.split())) for part in notice.split("\n\n") if part.strip()]
    return pd.DataFrame([*rows, *notices, ("Format", "1")], columns=["About this export", "Value"])


def sheet_of(title: str, frame: pd.DataFrame, places: Mapping[str, int] = {}) -> Table:
    """`places` are those to show of the fractions under some headings."""
    cells = frame.astype(object).where(frame.notna(), None)
    return Table([Column(name, [], list(cells[name]), places=places.get(name, 2)) for name in cells], title)


def _rows(table: Table) -> list[list[Any]]:
    cells = (column.texts if column.values is None else column.values for column in table.columns)
    return [[column.heading for column in table.columns], *map(list, zip(*cells, strict=True))]


def csv_files(tables: Sequence[Table]) -> dict[str, bytes]:
    """The last table says what the others are. It becomes about.csv, which ends with the checksums of them all."""
    *others, (headings, *about) = map(_rows, tables)
    files = {f"{it.title.lower()}.csv": as_csv(rows[0], rows[1:]) for it, rows in zip(tables, others, strict=False)}
    checksums = "; ".join([*(f"{name} {crc(content)}" for name, content in files.items()), BLANK])
    return files | {ABOUT: with_checksum(as_csv(headings, [*about, ["Checksums", checksums]]))}


def workbook_file(tables: Sequence[Table]) -> bytes:
    """A sheet for each table. The last says what the others are."""

    def fill(book: Any) -> None:
        for table in tables:
            sheet = book.create_sheet(table.title)
            _lay_out(sheet, table)
            if table is not tables[-1]:
                sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions

    return filled_workbook(fill, WORKBOOK_MAKER)


def filled_workbook(fill: Callable[[Any], None], maker: str) -> bytes:
    """`fill` is given an empty workbook. The file names its `maker`, the command, and carries a checksum."""
    from openpyxl import Workbook

    book, content = Workbook(), io.BytesIO()
    book.remove(book.active)
    book.properties.creator = book.properties.lastModifiedBy = maker
    book.properties.identifier = BLANK
    fill(book)
    book.save(content)
    return workbook_with_checksum(content.getvalue())


def _lay_out(sheet: Any, table: Table) -> None:
    from openpyxl.styles import Alignment, Font

    for number, row in enumerate(_rows(table), 1):
        for place, value in enumerate(row, 1):
            put(sheet.cell(number, place), value)
    for column, (heading, *cells) in zip(table.columns, sheet.columns, strict=True):
        heading.font, heading.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        if any(isinstance(cell.value, float) and not cell.value.is_integer() for cell in cells):
            for cell in (cell for cell in cells if not isinstance(cell.value, str)):
                cell.number_format = "0." + "0" * column.places
        widest = max([*map(len, heading.value.split()), *(len(str(cell.value or "")) for cell in cells)])
        sheet.column_dimensions[heading.column_letter].width = min(widest + 4, 110)


def put(cell: Any, value: Any) -> None:
    if isinstance(value, str):
        value = re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", value) or None  # XML cannot hold these
    cell.value = value
    if isinstance(value, str):
        # openpyxl takes "=..." for a formula and "#N/A" for an error. The prefix keeps it text when it is edited.
        cell.data_type, cell.quotePrefix = "s", value.startswith(tuple("=+-@#"))
