"""Text and tables as people save them, and CSV files that are safe to open in a spreadsheet."""

import codecs
import csv
import datetime
import io
import re
import statistics
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sim.files.json_tables import json_grids
from sim.model.errors import InputError

MAX_FILE_BYTES = 100_000_000
MAX_ROWS = 1_048_576  # as in a spreadsheet
Grid = list[tuple[int, list[str]]]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Quoted text, or a number with a decimal comma beside another separator.
_ONE_CELL = re.compile(r'"[^"]*"|(?<=[;\t|]) ?-?\d{1,20},\d+%? ?(?=[;\t|]|$)|^-?\d+,\d+(?=[;\t|])', re.MULTILINE)
# A spreadsheet takes text that starts like this for a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")


def read_text(path: Path | str) -> str:
    """A file's text in whichever usual encoding it has, with plain newlines."""
    return _decode(_read_bytes(path), path)


def read_grids(path: Path | str) -> list[Grid]:
    """The tables in a CSV, xlsx or JSON file. Each row that holds anything has its number and its stripped cells."""
    data = _read_bytes(path)
    if data.startswith(_ZIP):
        return [_numbered(_sheet_rows(data, path))]
    text = _decode(data, path)
    if Path(path).suffix.lower() == ".json" or re.match(r"\s*(\{|\[\s*[{\]])", text):
        return json_grids(text, path)
    return [_numbered(_csv_rows(text, path))]


def _numbered(rows: list[list[str]]) -> Grid:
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
        return f"'{value}" if _FORMULA.match(value.lstrip()) else value
    if isinstance(value, float):
        return None if value != value else int(value) if value.is_integer() else value
    return value


def _read_bytes(path: Path | str) -> bytes:
    try:
        if Path(path).is_dir():
            raise InputError(f"{path} is a folder; a file is needed here")
        with Path(path).open("rb") as file:
            too_big = Path(path).stat().st_size > MAX_FILE_BYTES
            data = b"" if too_big else file.read(MAX_FILE_BYTES + 1)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if too_big or len(data) > MAX_FILE_BYTES:
        raise _too_big(path)
    return data


def _too_big(path: Path | str) -> InputError:
    return InputError(f"{path} is over the limit of {MAX_FILE_BYTES // 1_000_000} MB a file")


def _decode(data: bytes, path: Path | str) -> str:
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"{path} is an old-style or locked Excel file; save it as CSV or xlsx")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:1000]
    if encoding is None and head.count(0) > len(head) // 4:
        encoding = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = data.decode(attempt).rstrip("\x00\x1a")
        except UnicodeDecodeError:
            continue
        if "\x00" not in text:
            text = text.replace("\ufeff", "").replace("\u200b", "")
            return unicodedata.normalize("NFC", re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text)
    raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")


def _separator(text: str) -> str:
    """The separator that a typical line has most of, between cells. Ties go against the comma, as text has them."""
    lines = [line for line in _ONE_CELL.sub("x", text[:50_000]).split("\n") if line.strip()] or [""]

    def use(separator: str) -> tuple[float, int]:
        counts = [line.count(separator) for line in lines]
        return statistics.median_low(counts), sum(counts)

    best = max("\t;|,", key=use)
    return best if use(best)[1] else ","


def _csv_rows(text: str, path: Path | str) -> list[list[str]]:
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows")
    if declared := re.match(r'"?sep=([,;|\t])"?[,;]*(?=\n)', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text)
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        pass
    # Some quote is out of place. That does no harm unless it swallows the rows after it.
    rows: list[list[str]] = []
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


def _sheet_rows(data: bytes, path: Path | str) -> list[list[str]]:
    """The first visible sheet that holds anything."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
                raise _too_big(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are about styles, which we do not read
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs record a wrong size
                rows = [[_sheet_cell(cell) for cell in row] for row in sheet.iter_rows()]
                if sheet.sheet_state == "visible" and any(map(any, rows)):
                    width = max(map(len, rows))
                    return [row + [""] * (width - len(row)) if any(row) else [] for row in rows]
    except InputError:
        raise
    except Exception:  # a damaged workbook can fail anywhere in zipfile, the XML parser or openpyxl
        raise InputError(f"{path} cannot be read as an xlsx workbook; save it as CSV or xlsx") from None
    return []


def _sheet_cell(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case datetime.timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case int() | float() if "%" in (cell.number_format or ""):
            return f"{value * 100:.12g}%"
        case float():
            return f"{value:.15g}"
    return unicodedata.normalize("NFC", str(value))
