"""What a house rule's file imports. docs/house-rules.md shows how to write one."""

from typing import Any, Literal, Protocol, cast

from sim.kernel.house.hooks import On
from sim.kernel.house.rewriter import roll
from sim.kernel.house.views import Game, Goalie, Skater, Team
from sim.kernel.house.words import Chance, Penalty, PenaltyRating, Play, Puck, Shot, Strength, Tactic
from sim.model import house

__all__ = [
    "Chance",
    "Game",
    "Goalie",
    "Penalty",
    "PenaltyRating",
    "Play",
    "Puck",
    "Shot",
    "Skater",
    "Strength",
    "Tactic",
    "Team",
    "column",
    "counter",
    "event",
    "number",
    "on",
    "roll",
]

on = On()


class _Counts(Protocol):
    def __getitem__(self, whose: Game | Team | Skater | Goalie, /) -> int: ...
    def __setitem__(self, whose: Game | Team | Skater | Goalie, count: int, /) -> None: ...


class _Figures(Protocol):
    def __getitem__(self, whose: Team | Skater | Goalie, /) -> float: ...


def number(default: int, low: int, high: int) -> int:
    """A whole number that is a setting: `cards = number(3, 0, 10)` is set as `house.cards`."""
    return cast(Any, house.Number(default, low, high))


def counter(of: Literal["game", "team", "player", "rivals"], lasts: Literal["game", "season"] = "game") -> _Counts:
    """A whole number for the game, each team or each player, which goes back to 0 with each game or each season.

    For `rivals`, `grudge[team]` is that team's against today's opponent, and it always lasts the season.
    """
    return house.Counter(of, lasts)


def event() -> house.Event:
    """Something to count, as in `scrums.count(team)`. The counts are in the results, and in `compare`."""
    return house.Event()


def column(default: float | None = None) -> _Figures:
    """Your own column of numbers, of the same name, in skaters.csv, goalies.csv or teams.csv."""
    return house.Column(default)
