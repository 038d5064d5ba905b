"""A result is described once, as a list of blocks, and is shown from that in a terminal or a notebook."""

import io
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
UNLIMITED = 10_000


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    verbatim: bool = False  # its lines and spaces are kept
    names: Sequence[str] = ()  # to type in Python; a notebook lists them after the text


@dataclass(frozen=True)
class Table:
    """The first `text_columns` are set to the left and the rest to the right. No cell is ever cut short."""

    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    text_columns: int = 1

    @classmethod
    def of(cls, columns: Sequence[Any], text_columns: int = 1) -> "Table":
        """From the columns of a report's table."""
        rows = zip(*(column.texts for column in columns), strict=True)
        return cls([column.heading for column in columns], list(rows), text_columns)


Block = Heading | Paragraph | Table


class Shown:
    """Gives a result that has a `view` its looks: text for `print`, and tables in a notebook."""

    def view(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(text for text, _ in pieces(self.view()))

    def _repr_html_(self) -> str:
        return as_html(self.view())


def printable(text: object) -> str:
    """Users' text must not reach a terminal as control codes."""
    return _CONTROL.sub("\ufffd", str(text))


def wrapped(block: Block, width: int = 80) -> Block:
    """A paragraph cut into lines, which hang under an opening dash or indent. A figure stays with its margin."""
    if not isinstance(block, Paragraph) or block.verbatim:
        return block
    hang = "  " * block.text.startswith(("- ", "  "))
    text = block.text.replace(" ± ", "\xa0±\xa0")
    text = textwrap.fill(text, width, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False)
    return Paragraph(text.replace("\xa0", " "), verbatim=True)


def pieces(blocks: Iterable[Block], encoding: str = "utf-8") -> Iterable[tuple[str, Block | None]]:
    """Each block as text. A blank line stands before a heading, and before a table that has no heading."""
    last = None
    for block in blocks:
        if last and (isinstance(block, Heading) or (isinstance(block, Table) and not isinstance(last, Heading))):
            yield "", None
        yield _table_text(block, encoding) if isinstance(block, Table) else printable(block.text), block
        last = block


def _table_text(table: Table, encoding: str) -> str:
    """Its rule is drawn with hyphens if the encoding has no line."""
    import rich.table
    from rich import box
    from rich.console import Console
    from rich.text import Text

    drawn = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for number, name in enumerate(table.headings):
        drawn.add_column(Text(printable(name)), justify="left" if number < table.text_columns else "right")
    for row in table.rows:
        drawn.add_row(*(Text(printable(cell)) for cell in row))
    text = io.StringIO()
    Console(file=text, width=UNLIMITED, color_system=None, force_jupyter=False).print(drawn)
    return text.getvalue().rstrip("\n").replace("─", "─" if "─".encode(encoding, "ignore") else "-")


def as_html(blocks: Iterable[Block]) -> str:
    from sim.display.html import render

    return render("view.html", blocks=[(type(block).__name__, block) for block in blocks])
