"""Blocks as plain text. Users' text never reaches a terminal as markup or control codes."""

import re
import sys
import textwrap
from collections.abc import Iterable, Iterator

from sim.display.blocks import Block, Bullets, Heading, Paragraph, Table, summary_of
from sim.model.words import in_python, in_terminal

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WIDTH, PROSE_WIDTH = 80, 100
GAP = "  "  # between columns


def printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def complain(text: str) -> None:
    print(printable(in_terminal(text)), file=sys.stderr, flush=True)


def show(blocks: Iterable[Block], width: int | None = None) -> None:
    """With no `width` it is wrapped only for a terminal, so that a path in a log stays whole."""
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for text, is_heading in _pieces(blocks, width or (PROSE_WIDTH if console.is_terminal else None), terminal=True):
        console.print(text, style="bold" if is_heading else "")


def say(*lines: str) -> None:
    show(Paragraph(line, "verbatim") for line in lines)


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(text for text, _ in _pieces(blocks, None, terminal=False))


def _pieces(blocks: Iterable[Block], width: int | None, *, terminal: bool) -> Iterator[tuple[str, bool]]:
    """Each block's text, and whether it is a heading. Blank lines set headings and tables off."""
    worded, last = in_terminal if terminal else in_python, None
    for block in summary_of(blocks):
        if last and not isinstance(last, Heading) and (isinstance(block, Heading | Table) or isinstance(last, Table)):
            yield "", False
        match block:
            case Table():
                yield _table(block), False
            case Bullets(items, style):
                yield "\n".join(_wrapped(("  " if style else "- ") + worded(item), width) for item in items), False
            case Paragraph(text, "verbatim"):
                yield printable(worded(text)), False
            case _:
                names = f" {', '.join(block.names)}" if isinstance(block, Paragraph) and block.names else ""
                yield _wrapped(worded(block.text) + names, width), isinstance(block, Heading)
        last = block


def _wrapped(text: str, width: int | None) -> str:
    """Lines hang under an opening dash or indent. A figure stays with its margin."""
    if not width:
        return printable(text)
    hang, text = "  " * text.startswith(("- ", "  ")), printable(text).replace(" ± ", "\xa0±\xa0")
    text = textwrap.fill(text, width, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False)
    return text.replace("\xa0", " ")


def _table(table: Table) -> str:
    """Words are set to the left, and figures to the right. Figures are never cut short."""
    from rich.cells import cell_len, set_cell_size

    cells = [[" ".join(printable(text).splitlines()) for text in (each.heading, *each.texts)] for each in table.columns]
    widths = [max(map(cell_len, texts)) for texts in cells]
    of_words = [number for number, column in enumerate(table.columns) if column.values is None]
    while table.fitted and sum(widths) + len(GAP) * (len(widths) - 1) > WIDTH:
        widths[max(of_words, key=widths.__getitem__)] -= 1

    def cell(number: int, text: str) -> str:
        if (room := widths[number] - cell_len(text)) < 0:
            return set_cell_size(text, widths[number] - 1) + "…"
        return text + " " * room if number in of_words else " " * room + text

    heading, *rows = (GAP.join(cell(*each) for each in enumerate(row)) for row in zip(*cells, strict=True))
    return "\n".join(line.rstrip() for line in (heading, "─" * cell_len(heading), *rows))
