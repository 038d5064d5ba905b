"""Tables as people save them, and CSV files that are safe to open in a spreadsheet."""

import csv
import datetime
import io
import json
import re
import statistics
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from sim.files.text import MAX_FILE_BYTES, Warn, decode, read_bytes, too_big
from sim.model.errors import InputError

MAX_ROWS = 1_048_576  # as in a spreadsheet
Grid = list[tuple[int, list[str]]]
Rows = list[list[str]]
Record = dict[str, Any]

_WIDEST_SPAN, _MOST_COLUMNS = 200, 2000
_SKATERS = ("forwards", "defensemen", "defencemen", "defense")  # lists that are parts of one table
_ZIP = b"PK\x03\x04"
# Quoted text, or a number with a decimal comma beside another separator.
_ONE_CELL = re.compile(r'"[^"]*"|(?<=[;\t|]) ?-?\d{1,20},\d+%? ?(?=[;\t|]|$)|^-?\d+,\d+(?=[;\t|])', re.MULTILINE)
# A spreadsheet takes text that starts like this for a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")


def read_grids(path: Path | str, warn: Warn = warnings.warn) -> list[tuple[str, Grid]]:
    """The tables in a CSV, xlsx, JSON or HTML file, each with its name there.

    Each row that holds anything has its number and its stripped cells.
    """
    data = read_bytes(path)
    if data.startswith(_ZIP):
        return [(name, _numbered(rows)) for name, rows in _sheets(data, path)]
    text = decode(data, path, warn)
    if Path(path).suffix.lower() == ".json" or re.match(r"\s*(\{|\[\s*[{\[\]])", text):
        return [(name, list(enumerate(rows))) for name, rows in _json_tables(text, path)]  # records count from 1
    if re.match(r"\s*<(!doctype|!--|\?xml|html|head|meta|style|body|div|table)", text, re.IGNORECASE):
        if not (tables := [(name, _numbered(rows)) for name, rows in _html_tables(text)]):
            raise InputError(f"{path} is a web page or XML with no HTML table in it; save the table as CSV or xlsx")
        return tables
    return [("", _numbered(_csv_rows(text, path)))]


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


def _sheets(data: bytes, path: Path | str) -> list[tuple[str, Rows]]:
    """The visible sheets that hold anything."""
    import openpyxl

    sheets = []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
                raise too_big(path)
            if "[Content_Types].xml" not in archive.namelist():
                what = "an OpenDocument file" if "content.xml" in archive.namelist() else "a zip archive"
                raise InputError(f"{path} is {what}; save the table in it as CSV or xlsx")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are about styles, which we do not read
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs record a wrong size
                rows = [[_sheet_cell(cell) for cell in row] for row in sheet.iter_rows()]
                if sheet.sheet_state == "visible" and any(map(any, rows)):
                    width = max(map(len, rows))
                    sheets.append((sheet.title, [row + [""] * (width - len(row)) if any(row) else [] for row in rows]))
    except InputError:
        raise
    except Exception:  # a damaged workbook can fail anywhere in zipfile, the XML parser or openpyxl
        raise InputError(f"{path} cannot be read as an xlsx workbook; save it as CSV or xlsx") from None
    return sheets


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


def _html_tables(text: str) -> list[tuple[str, Rows]]:
    """Each table's id and rows, the longest table first."""
    import pandas
    from lxml import etree, html

    # Sports-Reference hides all but a page's first table in comments.
    page = html.document_fromstring(
        ("<html>" + re.sub(r"<!--(?=\s*<(?:div|table))", "", text)).encode(), html.HTMLParser(encoding="utf-8")
    )
    etree.strip_elements(page, "script", with_tail=False)
    etree.strip_tags(page, "thead", "tbody", "tfoot", "form")
    for cell in list(page.iter("td", "th")):
        # The header is found later, as in any file. A wide cell has its text once, as in a spreadsheet.
        wide, tall = _span(cell.get("colspan", "")), str(_span(cell.get("rowspan", "")))
        cell.tag = "td"
        cell.attrib.update({"colspan": "1", "rowspan": tall})
        for _ in range(wide - 1):
            cell.addnext(page.makeelement("td", rowspan=tall))
    tables = []
    for number, table in enumerate(page.iter("table"), 1):
        if any(cell.text_content().strip() for cell in table.iterfind("tr/td")):
            source = io.StringIO(html.tostring(table, encoding="unicode", with_tail=False))
            # With its link beside it, a cell stays text: 007 is not made 7.
            frame = pandas.read_html(source, flavor="lxml", displayed_only=False, extract_links="body")[0]
            rows = [[cell[0] if isinstance(cell, tuple) else "" for cell in row] for row in frame.to_numpy()]
            tables.append((table.get("id") or f"table {number}", rows))
    return sorted(tables, key=lambda table: -len(table[1]))


def _span(written: str) -> int:
    return min(max(int(written), 1), _WIDEST_SPAN) if re.fullmatch("[0-9]{1,4}", written) else 1


def _json_tables(text: str, path: Path | str) -> list[tuple[str, Rows]]:
    """Each list of records by its name, as a header and rows, the longest first. The file may have a record a line."""
    import pandas

    # Numbers stay as they are written, and a name in several languages is its default one.
    parse = json.JSONDecoder(parse_int=str, parse_float=str, object_hook=lambda it: it.get("default", it)).decode
    lists: dict[str, list[Record]] = defaultdict(list)
    tables = []
    try:
        try:
            document = parse(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            document = [parse(line) for line in text.split("\n") if line.strip()]
        _gather(document, "", {}, lists)
        for name, records in lists.items():
            frame = pandas.json_normalize(records).iloc[:, :_MOST_COLUMNS]
            tables.append(
                (name, [list(map(_cell, row)) for row in (frame.columns, *frame.to_numpy(object, na_value=None))])
            )
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as JSON: {error}") from None
    return sorted(tables, key=lambda table: -len(table[1]))


def _gather(value: Any, name: str, outer: Record, lists: dict[str, list[Record]]) -> None:
    """Adds the records within a value to `lists`. Those of a list inside a record also get its `outer` fields."""
    if records := _records(value):
        for record in records:
            lists[name].append(outer | record)
            # The games of a day share its date, and the players of a team its name.
            prefix = name.rpartition(".")[2] or "team"
            shared = {
                key if key in ("date", "season") else f"{prefix}.{key}": cell
                for key, cell in record.items()
                if not _records(cell)
            }
            _gather_within(record, name, outer | shared, lists)
    elif isinstance(value, dict):
        _gather_within(value, name, outer, lists)


def _gather_within(value: Record, name: str, outer: Record, lists: dict[str, list[Record]]) -> None:
    for key, inner in value.items():
        if isinstance(inner, dict | list):
            _gather(inner, f"{name}.{'skaters' if key in _SKATERS else _cell(key)}".lstrip("."), outer, lists)


def _records(value: Any) -> list[Record]:
    """The records in a list, or in one of the other shapes that scripts and pandas save."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):  # a header, and then rows
            return [dict(zip(map(_cell, value[0]), row, strict=False)) for row in value[1:]]
        return [record for record in value if isinstance(record, dict)]
    if not isinstance(value, dict) or len(value) < 2:
        return []
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _records([value["columns"], *value["data"]]) or _records(value["data"])
    if all(isinstance(inner, dict) and inner for inner in value.values()):
        if all(key[-1:].isdigit() and len(inner) > 1 for key, inner in value.items()):  # records by their ids
            return list(value.values())
        if all(row.isdigit() for column in value.values() for row in column):  # columns, each by row number
            return [{key: column.get(row) for key, column in value.items()} for row in next(iter(value.values()))]
    return []


def _cell(value: Any) -> str:
    if isinstance(value, dict):  # one of a list of teams
        return _cell(value.get("abbrev", value.get("name")))
    if isinstance(value, list):
        return ", ".join(filter(None, map(_cell, value)))
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
