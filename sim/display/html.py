"""Blocks as HTML: a page in one file that works offline, or a notebook's output. Every value is escaped."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from sim.display.blocks import Block, Plot
from sim.files.checksums import BLANK, with_checksum
from sim.model.words import counted, in_python


@cache
def templates(worded: Callable[[str], str] = in_python) -> Any:
    """Those in the package. `worded` spells the options that a sentence names."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("sim", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(counted=counted, drawn=_drawn, kind=lambda block: type(block).__name__, worded=worded)
    return environment


def _drawn(plot: Plot) -> tuple[str, str]:
    from sim.display.plots import as_svg  # a page without plots need not wait for matplotlib

    return as_svg(plot)


def in_a_notebook(blocks: Iterable[Block], page: str = "") -> str:
    return templates().get_template("display/notebook.html").render(blocks=blocks, page=page)


def page_file(template: str, maker: str, **values: Any) -> bytes:
    """`template` is a file in the package. The page names its `maker`, the command, and carries a checksum."""
    page = templates().get_template(template).render(values, generator=maker) + f"<!-- {BLANK} -->\n"
    return with_checksum(page.encode(errors="replace"))
