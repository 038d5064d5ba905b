"""The cells of a workbook, as a spreadsheet shows them."""

import datetime
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

from sim.files.text import MAX_CELLS, MAX_FILE_BYTES, check_count, check_size, tidy, too_big
from sim.model.errors import InputError
from sim.model.words import a_few, shown

_TAGS_A_CELL, _MOST_SHEETS, _MOST_STYLES = 6, 1000, 100_000
# Strict Open XML differs from the usual kind in the names of its namespaces.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"
_CELL = re.compile(rb"<(?:\w+:)?c[\s>]")
_FORMULA_CELL = re.compile(
    rb"<(?P<prefix>\w++:|)c\b(?P<about>[^<>]*+)>\s*+<\1f\b(?:[^<>]*/>|[^<]*+</\1f>)\s*+"
    rb"(?P<stored><\1v\s*/>|<\1v\b[^<>]*+>(?P<value>[^<]*+)</\1v>)?\s*+</\1c>"
)
_NO_VALUE = "#NOT STORED!"
_NOT_A_CODE = re.compile(r'"[^"]*"|\\.|[_*].')  # in a number format: text to show as it stands, and padding


def read_sheets(data: bytes, path: Path | str, hidden: bool = False) -> list[tuple[str, list[list[str]]]]:
    """The sheets that hold anything: the visible ones, or the `hidden` too."""
    import openpyxl

    sheets, cells_before = [], 0
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are about styles, which we do not read
            book = openpyxl.load_workbook(_in_usual_form(data, path), read_only=True, data_only=True, keep_links=False)
            for sheet in book.worksheets:
                if (hidden or sheet.sheet_state == "visible") and any(rows := _rows(sheet, path, cells_before)):
                    width = max(map(len, rows))
                    sheets.append((_text(sheet.title), [row and row + [""] * (width - len(row)) for row in rows]))
                    cells_before += width * sum(map(bool, rows))
    except InputError:
        raise
    except Exception:  # a damaged workbook can fail anywhere in zipfile, the XML parser or openpyxl
        raise InputError(f"{path} cannot be read as an xlsx workbook; save it as CSV or xlsx") from None
    return sheets


def _in_usual_form(data: bytes, path: Path | str) -> io.BytesIO:
    """The workbook in the form that openpyxl knows, with a mark in each formula's cell that has no value."""
    parts = _parts(data, path)
    # Some programs store 0 for every formula, and ask whoever opens the file to work them out.
    zero_is_unknown = any(re.search(rb'fullCalcOnLoad="(1|true)"', part) for part in parts.values()) and all(
        cell["value"] in (None, b"", b"0") for part in parts.values() for cell in _FORMULA_CELL.finditer(part)
    )

    def marked(cell: re.Match[bytes]) -> bytes:
        is_empty_text = cell["stored"] and re.search(rb"\bt=.str", cell["about"])
        if not zero_is_unknown if cell["value"] else is_empty_text:
            return cell[0]
        prefix, about = cell["prefix"], re.sub(rb"\st=.\w+.", b"", cell["about"])
        return b'<%bc%b t="e"><%bv>%b</%bv></%bc>' % (prefix, about, prefix, _NO_VALUE.encode(), prefix, prefix)

    usual = io.BytesIO()
    with zipfile.ZipFile(usual, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, _FORMULA_CELL.sub(marked, _STRICT.sub(_USUAL, part)))
    return usual


def _parts(data: bytes, path: Path | str) -> dict[str, bytes]:
    """The XML files in a workbook. Their size is checked here, as openpyxl would take minutes to find it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            what = "an OpenDocument file" if "content.xml" in archive.namelist() else "a zip archive"
            raise InputError(f"{path} is {what}; save the table in it as CSV or xlsx")
        if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
            raise too_big(f"{path}, once unpacked,")
        check_count(path, len(archive.namelist()), 10 * _MOST_SHEETS, "parts")
        entries = [entry for entry in archive.infolist() if entry.filename.lower().endswith((".xml", ".rels"))]
        parts = {entry.filename: archive.open(entry).read(entry.file_size) for entry in entries}
    tags = sum(part.count(b"<") - part.count(b"</") for part in parts.values())
    check_count(path, tags // _TAGS_A_CELL, MAX_CELLS, "cells")
    check_count(
        path, sum(len(_CELL.findall(part)) for part in parts.values() if b"sheetData" in part), MAX_CELLS, "cells"
    )
    check_count(path, parts.get("xl/workbook.xml", b"").count(b"sheetId="), _MOST_SHEETS, "sheets")
    check_count(path, parts.get("xl/styles.xml", b"").count(b"<xf"), _MOST_STYLES, "cell styles")
    return parts


def _rows(sheet: Any, path: Path | str, cells_before: int) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs record a wrong size
    rows: list[list[str]] = []
    unknown, width, filled = [], 0, 0
    for cells in sheet.iter_rows():
        row = [_cell(cell) for cell in cells]
        if _NO_VALUE in row:
            unknown += [cell.coordinate for cell in cells if cell.value == _NO_VALUE]
        rows.append(row if any(row) else [])
        width, filled = max(width, len(row)), filled + bool(row)
        check_size(path, len(rows), width, cells_before + width * filled)
    if unknown:
        raise InputError(
            f"{path}, sheet {shown(sheet.title)}: the file has a formula but not its value in {a_few(unknown)}; "
            "open it in a spreadsheet, have it recalculate and save it, or type the values in place of the formulas"
        )
    return rows


def _cell(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value)
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case datetime.timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case int() | float() if "%" in (style := cell.number_format or ""):
            is_a_share = "%" in _NOT_A_CODE.sub("", style)
            return f"{value * 100 if is_a_share else value:.12g}%"
        case float():
            return f"{value:.15g}"
    return _text(str(value))


def _text(stored: str) -> str:
    """A workbook stores a line break as _x000D_, and may do so with any character, in UTF-16."""
    if "_x" in stored:
        from openpyxl.utils.escape import unescape

        stored = unescape(stored).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return tidy(stored)
