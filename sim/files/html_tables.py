"""The tables in a web page, which is what several sites send under the name of a workbook."""

import re
from html.parser import HTMLParser

_WIDEST_SPAN = 200


def html_tables(text: str) -> list[tuple[str, list[list[str]]]]:
    """Each table's id and rows, the longest table first."""
    parser = _Tables()
    # Sports-Reference hides all but a page's first table in comments.
    parser.feed(re.sub(r"<!--(?=\s*<(?:div|table))|<!\[", "", text))
    parser.close()
    return sorted(parser.tables, key=lambda table: -len(table[1]))


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[tuple[str, list[list[str]]]] = []
        self._open: list[list[list[str]]] = []  # tables may be nested
        self._cell: int | None = None  # the place, in the last row, of the cell being read
        self._tall: dict[int, int] = {}  # how many more rows the cell at each place covers

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "table":
            self._open.append([])
            self.tables.append((given.get("id") or f"table {len(self.tables) + 1}", self._open[-1]))
            self._cell, self._tall = None, {}
        elif tag == "tr" and self._open:
            self._open[-1].append([])
            self._cell = None
        elif tag in ("td", "th") and self._open and self._open[-1]:
            self._start_cell(self._open[-1], _span(given.get("colspan", "")), _span(given.get("rowspan", "")))
        elif tag == "br":
            self.handle_data(" ")

    def _start_cell(self, rows: list[list[str]], wide: int, tall: int) -> None:
        row = rows[-1]
        while self._tall.get(len(row)):
            self._tall[len(row)] -= 1
            row.append("".join(rows[-2][len(row) : len(row) + 1]) if len(rows) > 1 else "")
        self._cell = len(row)
        self._tall |= dict.fromkeys(range(len(row), len(row) + wide), tall - 1)
        row += [""] * wide

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._cell = None
        if tag == "table" and self._open:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        if self._cell is not None and self.lasttag not in ("script", "style"):
            self._open[-1][-1][self._cell] += re.sub(r"\s+", " ", data)


def _span(written: str) -> int:
    return min(max(int(written), 1), _WIDEST_SPAN) if re.fullmatch("[0-9]{1,4}", written) else 1
