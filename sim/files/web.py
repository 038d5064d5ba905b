"""The tables in what web sites give: pages and JSON."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.files.text import MAX_CELLS, MAX_TABLES, check_count, check_size, parse_json, too_deep

Rows = list[list[str]]
Record = dict[str, Any]

_WIDEST_SPAN, _TAGS_A_CELL = 200, 4
_SKATERS = ("forwards", "defensemen", "defencemen", "defense")  # lists that are parts of one table


def html_tables(text: str, path: Path | str) -> list[tuple[str, Rows]]:
    """Each table's id and rows, the longest table first."""
    import pandas
    from lxml import html

    found = list(_with_plain_cells(text, path).iter("table"))
    check_count(path, len(found), MAX_TABLES, "tables")
    area = sum(len(table) * max(map(len, table), default=0) for table in found)
    check_count(path, area, MAX_CELLS, "cells")
    tables: list[Any] = []
    for number, table in reversed(list(enumerate(found, 1))):
        table.drop_tree()  # a table within another is no part of it
        if any(cell.text_content().strip() for cell in table.iterfind("tr/td")):
            source = io.StringIO(html.tostring(table, encoding="unicode", with_tail=False))
            # With its link beside it, a cell stays text: 007 is not made 7.
            frame = pandas.read_html(source, flavor="lxml", displayed_only=False, extract_links="body")[0]
            rows = [[cell[0] if isinstance(cell, tuple) else "" for cell in row] for row in frame.to_numpy()]
            tables.insert(0, (table.get("id") or f"table {number}", rows))
    return sorted(tables, key=lambda table: -len(table[1]))


def _with_plain_cells(text: str, path: Path | str) -> Any:
    """The page with no headers, as those are found later, and with a wide cell's text once, as in a spreadsheet."""
    from lxml import etree, html

    check_count(path, text.count("<") // _TAGS_A_CELL, MAX_CELLS, "cells")
    # Sports-Reference hides all but a page's first table in comments.
    uncovered = re.sub(r"<!--(?=\s*<(?:div|table))", "", text)
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    page = html.document_fromstring(f"<html>{uncovered}".encode(), parser)
    if any("depth" in error.message for error in parser.error_log):  # the parser has left out the rest
        raise too_deep(path)
    etree.strip_elements(page, "script", with_tail=False)
    etree.strip_tags(page, "thead", "tbody", "tfoot", "form")
    check_count(path, int(page.xpath("count(//td) + count(//th)")), MAX_CELLS, "cells")
    for cell in page.iter("th"):
        cell.tag = "td"
    spans = [
        (cell, _span(cell, "colspan"), _span(cell, "rowspan")) for cell in page.xpath("//td[@colspan or @rowspan]")
    ]
    check_count(path, sum(wide * tall for _, wide, tall in spans), MAX_CELLS, "cells")
    for cell, wide, tall in spans:
        cell.attrib.update({"colspan": "1", "rowspan": str(tall)})
        for _ in range(wide - 1):
            cell.addnext(page.makeelement("td", rowspan=str(tall)))
    return page


def _span(cell: Any, way: str) -> int:
    written = cell.get(way, "")
    return min(max(int(written), 1), _WIDEST_SPAN) if re.fullmatch("[0-9]{1,4}", written) else 1


def json_tables(text: str, path: Path | str) -> list[tuple[str, Rows]]:
    """Each list of records by its name, as a header and rows, the longest first."""
    import pandas

    lists: dict[str, list[Record]] = defaultdict(list)
    columns: dict[str, set[str]] = defaultdict(set)
    tables, area = [], 0
    try:
        for name, record in _gathered(parse_json(text, path), "", {}):
            area -= len(lists[name]) * len(columns[name])
            lists[name].append(record)
            columns[name].update(_labels(record))
            area += len(lists[name]) * len(columns[name])
            check_count(path, len(lists), MAX_TABLES, "tables")
            check_count(path, area, MAX_CELLS, "cells")
            check_size(path, len(lists[name]), len(columns[name]), area)
        for name, records in lists.items():
            frame = pandas.json_normalize(records)
            rows = [frame.columns, *frame.to_numpy(object, na_value=None)]
            tables.append((name, [list(map(_cell, row)) for row in rows]))
    except RecursionError:
        raise too_deep(path) from None
    return sorted(tables, key=lambda table: -len(table[1]))


def _labels(record: Record, prefix: str = "") -> Iterator[str]:
    for key, value in record.items():
        yield from _labels(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


def _gathered(value: Any, name: str, outer: Record) -> Iterator[tuple[str, Record]]:
    """The records within a value, each with its list's name. A list inside a record also gets its `outer` fields."""
    if records := _records(value):
        prefix = name.rpartition(".")[2] or "team"
        for record in records:
            yield name, outer | record
            # The games of a day share its date, and the players of a team its name.
            fields = {key: cell for key, cell in record.items() if not _records(cell)}
            shared = {key if key in ("date", "season") else f"{prefix}.{key}": cell for key, cell in fields.items()}
            yield from _gathered_within(record, name, outer | shared)
    elif isinstance(value, dict):
        yield from _gathered_within(value, name, outer)


def _gathered_within(value: Record, name: str, outer: Record) -> Iterator[tuple[str, Record]]:
    for key, inner in value.items():
        if isinstance(inner, dict | list):
            yield from _gathered(inner, f"{name}.{'skaters' if key in _SKATERS else _cell(key)}".lstrip("."), outer)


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
