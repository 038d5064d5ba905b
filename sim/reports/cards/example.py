"""The kit's worked example: a few cards from a game that the engine plays with the league's own cards and rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sim.kernel.runtime.events import Note, Roll
from sim.kernel.simulator import Simulator
from sim.model.codes import PERIOD_CARDS, POSITIONS
from sim.model.league import Fixture, Team
from sim.model.setup import Setup
from sim.model.words import period_name
from sim.replays.game import Replay, watch
from sim.replays.narrator import Line, Narrator
from sim.replays.transcript import PHRASES

MOST_CARDS, MOST_LINES = 6, 48  # so that it fits a page
# What a new player most needs to see. Every other kind of roll or step counts 1.
WORTH: dict[int, int] = {Note.GOAL: 12, Note.POWER_PLAY: 8, Roll.REBOUND: 3, Roll.PENETRATION: 3, Roll.PASSING: 3}


class Example(NamedTuple):
    period: str
    score: str
    lines: list[Line]


class Drawn(NamedTuple):
    """One action card, and how things stood when it was drawn."""

    first_line: int
    before: Example  # its lines say who is on the ice
    seen: set[int]  # the kinds of event from here to the next card


def worked_example(setup: Setup, teams: Sequence[Team]) -> Example:
    """The few cards in a row that show the most of the rules."""
    lines, cards = _told(_a_game(setup, teams))
    _, first, end = max(_stretches(cards), key=lambda stretch: stretch[0])
    return first.before._replace(lines=[*first.before.lines, *lines[first.first_line : end]])


def _a_game(setup: Setup, teams: Sequence[Team]) -> Replay:
    """Rule files are left out, as printing must run nobody's code. Interpreting one game needs no compile."""
    visitor, home, *_ = dict.fromkeys(team.team for team in (*teams, *setup.league.teams))
    games = (Fixture(visitor=visitor, home=home), *setup.kept, *setup.to_play)
    plain = replace(setup, league=replace(setup.league, schedule=()), kept=(), to_play=games, house=())
    return watch(plain, 1, 1, Simulator(plain, interpret=True).stop_after(1))


def _told(game: Replay) -> tuple[list[Line], list[Drawn]]:
    narrator, in_goal = Narrator(game), {}
    cards: list[Drawn] = []
    for narrator.at, event in enumerate(game.events):
        PHRASES[event.what](narrator, event)
        if event.what == Note.IN_NET:
            in_goal[event.value] = event.who
        if event.what == Roll.ACTION_CARD:
            on_ice = [_on_the_ice(narrator, side, goalie) for side, goalie in in_goal.items()]
            before = Example(period_name(event.detail // PERIOD_CARDS + 1), narrator.score_line, on_ice)
            cards.append(Drawn(len(narrator.lines) - 1, before, set()))
        elif cards:
            cards[-1].seen.add(event.what)
    return narrator.lines, cards


def _on_the_ice(narrator: Narrator, side: int, goalie: int) -> Line:
    places = zip((*POSITIONS, "G"), (*narrator.ice[side], goalie), strict=True)
    team, names = narrator.replay.teams[side], ", ".join(f"{place} {narrator.name(who)}" for place, who in places)
    return Line("step", "on the ice", f"{team.name} ({team.team}, {'at home' if side else 'visitors'}): {names}")


def _stretches(cards: list[Drawn]) -> Iterator[tuple[int, Drawn, int]]:
    """Each run of cards within one of the first two periods: its worth, its first card, and where its lines end."""
    for start, first in enumerate(cards):
        seen: set[int] = set()
        for card, following in zip(cards[start : start + MOST_CARDS], cards[start + 1 :], strict=False):
            too_long = card is not first and following.first_line - first.first_line > MOST_LINES
            if too_long or following.before.period != first.before.period or first.before.period not in ("1st", "2nd"):
                break
            seen |= card.seen
            yield sum(WORTH.get(what, 1) for what in seen), first, following.first_line
