"""Printing. Whatever is passed in is shown as text, never as markup or control codes."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
PROSE_WIDTH, UNLIMITED = 100, 10_000


def printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def _console(width: int | None = None) -> Any:
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=width)


def say(text: str = "", style: str = "") -> None:
    """A paragraph on standard output. It is wrapped only for a terminal, so that a path in a log stays whole."""
    console = _console()
    console.print(printable(text), style=style, width=PROSE_WIDTH, soft_wrap=not console.is_terminal)


def heading(text: str) -> None:
    say()
    say(text, "bold")


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> None:
    """The first `text_columns` are set to the left and the rest to the right. No cell is ever cut short."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for number, name in enumerate(headings):
        table.add_column(Text(printable(name)), justify="left" if number < text_columns else "right")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    _console(UNLIMITED).print(table)


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))
