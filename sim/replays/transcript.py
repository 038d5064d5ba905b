"""Every card, die and chart result of a game, in words."""

import textwrap
from collections.abc import Iterable
from itertools import groupby

from sim.display.blocks import Block, Column, Heading, Section, Table, words
from sim.replays import benches, house_log, play
from sim.replays.game import Replay
from sim.replays.narrator import Line, Narrator

PHRASES = benches.PHRASES | play.PHRASES | house_log.PHRASES
WIDTH, MARGIN = 100, 17


def transcript(replay: Replay) -> list[Line]:
    narrator = Narrator(replay)
    for narrator.at, event in enumerate(replay.events):
        PHRASES[event.what](narrator, event)
    return narrator.lines


def as_text(lines: Iterable[Line]) -> str:
    """The dice stand in the margin, and an action card stands out from what follows it."""
    paragraphs = []
    for line in lines:
        if line.kind == "heading":
            paragraphs.append(f"\n{line.text}\n{'-' * len(line.text)}")
            continue
        margin = (line.dice if line.kind == "card" else f"  {line.dice}").ljust(MARGIN)
        paragraphs.append(
            textwrap.fill(
                line.text, WIDTH, initial_indent=margin, subsequent_indent=" " * MARGIN, break_on_hyphens=False
            )
        )
    return "\n".join(paragraphs)


def as_tables(lines: Iterable[Line]) -> Section:
    """For a page, which wraps its own lines. Each action card is pointed out."""
    blocks: list[Block] = []
    for is_heading, run in groupby(lines, lambda line: line.kind == "heading"):
        told = list(run)
        if is_heading:
            blocks += [Heading(line.text) for line in told]
        else:
            cards = [row for row, line in enumerate(told) if line.kind == "card"]
            said = Column("What happened", [line.text for line in told], boxed=cards)
            blocks.append(Table([words("Dice", (line.dice for line in told)), said], "Rolls", style="every-roll"))
    return Section("", blocks, only="page")
