"""Writes an export as a workbook or as CSV files. It replaces an earlier export only if nobody has edited that."""

import csv
import io
import re
import warnings
import zipfile
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from sim.files.grid import as_csv
from sim.files.writer import (
    BLANK,
    check_free,
    crc,
    has_checksum,
    is_changed,
    mark_for,
    naming,
    with_checksum,
    write_files,
    write_whole,
)
from sim.model.errors import InputError
from sim.model.words import option
from sim.reports.spreadsheet import CHANGES, Sheets
from sim.runs.claims import refuse_a_league, refuse_part_of_a_run

AUTHOR = "hockeysim export"
NOT_FOLDERS = (".csv", ".xls", ".xlsm", ".ods", ".numbers", ".txt", ".tsv")
ABOUT = "about.csv"
PROPERTIES = "docProps/core.xml"  # the part of a workbook that has its author, and our checksum


def put(cell: Any, value: Any) -> None:
    if isinstance(value, str):
        value = re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", value) or None  # XML cannot hold these
    cell.value = value
    if isinstance(value, str):
        # openpyxl takes "=..." for a formula and "#N/A" for an error. The prefix keeps it text when it is edited.
        cell.data_type, cell.quotePrefix = "s", value.startswith(tuple("=+-@#"))


def check_room_for_workbook(out: Path, overwrite: bool) -> None:
    refuse_part_of_a_run(out.parent)
    refuse_a_league(out.parent, out)
    check_free(out, _is_our_workbook, overwrite)


def write_sheets(sheets: Sheets, out: Path, overwrite: bool = False) -> list[Path]:
    """Writes a workbook, or a folder of CSV files, and returns the files."""
    if out.suffix.lower() == ".xlsx":
        check_room_for_workbook(out, overwrite)
        with naming(out):  # openpyxl writes temporary files of its own
            write_whole(out, _with_checksum(_workbook(sheets)))
        return [out]
    if not out.is_dir() and (out.exists() or out.suffix.lower() in NOT_FOLDERS):
        raise InputError(f"{option('out', out)} is neither a workbook such as league.xlsx nor a folder for CSV files")
    refuse_part_of_a_run(out)
    refuse_a_league(out)
    files = {name: out / f"{name.lower()}.csv" for name in sheets}
    for name, file in files.items():
        check_free(file, partial(_is_our_csv, sheets[name]), overwrite)
    write_files(out, _csv_files(sheets))
    for name in ("Games", "Comparison"):
        if name not in sheets and (left := out / f"{name.lower()}.csv").exists():
            warnings.warn(f"{left} was there before, and is no part of this export", stacklevel=3)
    return list(files.values())


def _rows(sheet: pd.DataFrame) -> list[list[Any]]:
    return sheet.astype(object).where(sheet.notna(), None).to_numpy().tolist()


def _csv_files(sheets: Sheets) -> dict[str, bytes]:
    """about.csv comes last, and ends with the checksums of them all."""
    files = {
        f"{name.lower()}.csv": as_csv(list(sheet), _rows(sheet)) for name, sheet in sheets.items() if name != "About"
    }
    checksums = "; ".join([*(f"{name} {crc(content)}" for name, content in files.items()), BLANK])
    about = as_csv(list(sheets["About"]), [*_rows(sheets["About"]), ["Checksums", checksums]])
    return files | {ABOUT: with_checksum(about)}


def _workbook(sheets: Sheets) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    book.remove(book.active)
    book.properties.creator = book.properties.lastModifiedBy = AUTHOR
    book.properties.identifier = BLANK
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for number, row in enumerate([list(table), *_rows(table)], 1):
            for column, value in enumerate(row, 1):
                put(sheet.cell(number, column), value)
        for heading, *cells in sheet.columns:
            heading.font, heading.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
            _format_column(heading.value, cells)
            widest = max([*map(len, heading.value.split()), *(len(str(cell.value or "")) for cell in cells)])
            sheet.column_dimensions[heading.column_letter].width = min(widest + 4, 110)
        if name != "About":
            sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _format_column(heading: str, cells: list[Any]) -> None:
    has_fractions = any(isinstance(cell.value, float) and not cell.value.is_integer() for cell in cells)
    for cell in cells:
        if has_fractions and not isinstance(cell.value, str):
            cell.number_format = "0.0000" if heading in CHANGES else "0.000" if heading == "Save percentage" else "0.00"


def _parts_of(workbook: bytes) -> dict[str, bytes]:
    """A workbook is a zip file. Its properties come last here, so that the checksum in them covers all the rest."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        return {name: archive.read(name) for name in sorted(archive.namelist(), key=lambda name: name == PROPERTIES)}


def _with_checksum(workbook: bytes) -> bytes:
    parts, content = _parts_of(workbook), io.BytesIO()
    parts[PROPERTIES] = parts[PROPERTIES].replace(BLANK.encode(), mark_for(b"".join(parts.values())))
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def _is_our_workbook(path: Path) -> bool:
    from openpyxl import load_workbook

    try:
        parts, book = _parts_of(path.read_bytes()), load_workbook(io.BytesIO(path.read_bytes()), read_only=True)
    except Exception:  # a file that is no workbook can fail anywhere in zipfile, the XML parser or openpyxl
        return False
    if has_checksum(parts.get(PROPERTIES, b"")):
        return not is_changed(b"".join(parts.values()))
    # Release 0.1.0 wrote no checksum. A spreadsheet program puts in its user's name, and pandas moves the time on.
    about = book.properties
    saved_once = about.lastModifiedBy == AUTHOR and (about.modified - about.created).total_seconds() < 60
    return saved_once and set(book.sheetnames) <= {"Standings", "Skaters", "Goalies", "Games", "About"}


def _is_our_csv(sheet: pd.DataFrame, path: Path) -> bool:
    """By its checksum, or by its headings if about.csv has none for it, as in an export by release 0.1.0."""
    about, content = path.with_name(ABOUT), path.read_bytes()
    if path == about and has_checksum(content):
        return not is_changed(content)
    if about.is_file() and (noted := re.search(rb"%b (\w{8});" % re.escape(path.name.encode()), about.read_bytes())):
        return noted[1].decode() == crc(content)
    headings = content[:2000].decode("utf-8-sig", errors="replace").splitlines()[:1]
    return next(csv.reader(headings), None) == list(sheet)
