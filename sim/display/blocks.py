"""A result describes itself once, as blocks: sentences, tables and plots."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

UNKNOWN = "–"


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["", "lede", "note", "key", "verbatim"] = ""  # a verbatim one keeps its lines and spaces
    names: Sequence[str] = ()  # to type in Python, after the text


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    style: Literal["", "labels"] = ""


class Mark(NamedTuple):
    """A dot on a line, by places from 0 to 1 across a cell."""

    start: float
    dot: float
    end: float
    hollow: float | None = None  # a second dot
    strong: bool = True


@dataclass(frozen=True)
class Column:
    heading: str
    texts: Sequence[str]
    values: Sequence[Any] | None = None  # behind the texts, to sort by and for a spreadsheet; None for words
    meaning: str = ""
    places: int = 2  # that a spreadsheet shows of a fraction
    bars: bool = False  # the values are shares, and a page draws them too
    marks: Sequence[Mark | None] = ()  # a page draws these in place of texts
    boxed: Collection[int] = ()  # the rows that a page points out
    links: Sequence[str] = ()  # for the first column of a page's table, where each row leads


def words(heading: str, texts: Iterable[str]) -> Column:
    return Column(heading, list(texts))


def figures(heading: str, values: Iterable[float], form: str | Callable[[float], str], meaning: str = "") -> Column:
    write = form if callable(form) else lambda value: format(value, form).replace("-", "−")
    known = [None if math.isnan(value) else value for value in values]
    return Column(heading, [UNKNOWN if value is None else write(value) for value in known], known, meaning)


def columns_of(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> list[Column]:
    """From rows that are written out already. The first `text_columns` are words, and the rest are figures."""
    return [
        Column(heading, list(map(str, cells)), None if number < text_columns else [None] * len(cells))
        for number, (heading, *cells) in enumerate(zip(headings, *rows, strict=True))
    ]


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    title: str = ""  # for a screen reader, or a spreadsheet's tab
    id: str = ""
    style: str = ""  # classes of page.css, such as "sortable"
    fitted: bool = False  # in a terminal its words may be cut short, so that it fits
    line_after: int = 0  # a page draws a line under so many rows

    @classmethod
    def of(cls, headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> "Table":
        return cls(columns_of(headings, rows, text_columns))


@dataclass(frozen=True)
class Plot:
    """It is drawn only for a page. `draw` takes `ax=`."""

    draw: Callable[..., Any]
    caption: str = ""
    size: tuple[float, float] | None = None


class Headline(NamedTuple):
    label: str
    answer: str
    detail: str


@dataclass(frozen=True)
class Headlines:
    items: Sequence[Headline]


@dataclass(frozen=True)
class Facts:
    """Names and values, under some headings."""

    groups: Mapping[str, Sequence[tuple[str, str]]]


@dataclass(frozen=True)
class Section:
    """`blocks` may be a generator, so that what only a page shows costs a terminal nothing.

    A page sets the blocks of "pairs" side by side, boxes "findings", and gives a "panel" a smaller title.
    A "folded" one shows only its title and aside, until it is chosen.
    """

    title: str
    blocks: Iterable["Block"]
    style: Literal["", "whole", "whole new-page", "findings", "pairs", "panel", "panel compact", "folded"] = ""
    aside: str = ""  # follows the title
    only: Literal["", "page", "summary"] = ""  # a summary is what a terminal or a notebook shows
    id: str = ""
    link: str = ""  # the id of the section that its title leads to


Block = Heading | Paragraph | Bullets | Table | Plot | Headlines | Facts | Section


def pairs(blocks: Iterable[Block]) -> Section:
    return Section("", blocks, "pairs")


def panel(table: Table) -> Section:
    """A table under its title."""
    return Section(table.title, [table], "panel")


def in_summary(*blocks: Block) -> Section:
    return Section("", blocks, only="summary")


def summary_of(blocks: Iterable[Block]) -> Iterator[Heading | Paragraph | Bullets | Table]:
    """What a terminal or a notebook shows, one block after another."""
    for block in blocks:
        if isinstance(block, Heading | Paragraph | Bullets | Table):
            yield block
        elif isinstance(block, Section) and block.only != "page":
            if block.title:
                yield Heading(f"{block.title} {block.aside}".strip())
            yield from summary_of(block.blocks)
