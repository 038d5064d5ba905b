"""Printing. Whatever is passed in is shown as text, never as markup or control codes."""

import json
import sys
from collections.abc import Iterable
from typing import Any

from sim.display.blocks import Block, Heading, Paragraph, pieces, printable
from sim.model.words import in_terminal

PROSE_WIDTH = 100


def say(text: str, style: str = "") -> None:
    """A paragraph on standard output. It is wrapped only for a terminal, so that a path in a log stays whole."""
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False)
    console.print(printable(in_terminal(text)), style=style, width=PROSE_WIDTH, soft_wrap=not console.is_terminal)


def complain(text: str) -> None:
    print(printable(in_terminal(text)), file=sys.stderr, flush=True)


def show(blocks: Iterable[Block]) -> None:
    for text, block in pieces(blocks, sys.stdout.encoding or "utf-8"):
        match block:
            case Heading():
                say(text, "bold")
            case Paragraph(verbatim=False):
                say(text)
            case _:
                print(text)


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def show_result(result: Any, as_json: bool) -> None:
    if as_json:
        show_json(result.to_dict())
    else:
        show(result.view())
