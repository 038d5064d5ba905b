"""Every card, die and chart result of a game, in words."""

import textwrap
from collections.abc import Iterable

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
