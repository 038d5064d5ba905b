"""A league as the rest of the program sees it: checked, and spelled as the rulebook spells it."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeVar

from sim.model.house import House

# Run for the 2d6 rolls 2 to 12, such as "GOAL+ 1-13" or "X-ANY D PLAYER".
Column = tuple[str, ...]
# Every table of charts.toml, in that file's shape.
Charts = dict[str, dict[str, Any]]

SKATER_COLUMNS = ("outside", "inside", "rebound", "passing", "defending")
MIN_FORWARDS, MIN_DEFENSEMEN = 9, 4
MAX_TEAMS, MAX_PLAYERS_A_TEAM, MAX_GAMES_A_TEAM = 128, 100, 1000

Result = TypeVar("Result")


@dataclass(frozen=True, kw_only=True)
class Player:
    team: str
    name: str
    person: str
    first_game: int | None = None
    last_game: int | None = None
    sits_out: bool = False  # only a move sets this; it is never stored
    real: Mapping[str, float] = field(default_factory=dict)  # the real_* columns, without the prefix
    own: Mapping[str, str] = field(default_factory=dict, compare=False)  # the user's own columns, as written


@dataclass(frozen=True, kw_only=True)
class Skater(Player):
    positions: tuple[str, ...]
    games: int
    depth: int
    pp_depth: int
    offense: int
    defense: int
    pk_defense: int | None = None
    penetration: int
    tendency: int
    faceoff: int
    assist: int
    assist_star: bool = False
    penalty: str
    pim: int
    sh_breakaway: int = 0
    point: str = ""
    injury: str = ""  # blank: from games played (rule 1.3)
    shot_stars: float
    outside: Column
    inside: Column
    rebound: Column
    passing: Column
    defending: Column
    line: str = ""
    pk_depth: int | None = None
    shootout_order: int | None = None

    @property
    def is_defenseman(self) -> bool:
        return self.positions[0] == "D"


@dataclass(frozen=True, kw_only=True)
class Goalie(Player):
    start_pct: float
    fatigue: int
    save_stars: float
    rolls: Column


@dataclass(frozen=True, kw_only=True)
class Team:
    team: str
    name: str
    conference: str = ""
    division: str = ""
    real: Mapping[str, float] = field(default_factory=dict)
    own: Mapping[str, str] = field(default_factory=dict, compare=False)


def names_of(teams: Iterable[Team]) -> dict[str, str]:
    """By their codes."""
    return {team.team: team.name for team in teams}


@dataclass(frozen=True, kw_only=True)
class Fixture:
    """One game of a schedule, with its score if it has been played."""

    visitor: str
    home: str
    date: datetime.date | None = None
    visitor_goals: int | None = None
    home_goals: int | None = None
    ending: str = ""  # blank, OT or SO

    @property
    def goalless(self) -> bool:
        return self.visitor_goals == self.home_goals == 0

    def unplayed(self) -> "Fixture":
        return Fixture(visitor=self.visitor, home=self.home, date=self.date)


@dataclass(frozen=True, kw_only=True)
class League:
    name: str
    season_games: int
    forwards: int
    defensemen: int
    teams: tuple[Team, ...]
    skaters: tuple[Skater, ...]
    goalies: tuple[Goalie, ...]
    schedule: tuple[Fixture, ...] = ()  # in playing order; empty if the league has none
    settings: Mapping[str, Any] = field(default_factory=dict)  # its own [season] and [rules], without rules.charts
    charts: Charts = field(default_factory=dict)  # only the chart keys that it changes
    house: House = ()  # its own rule files
    # The [rules] that its cards were fitted under, with rule files by name. None if that is not known.
    fitted_under: Mapping[str, Any] | None = None
    edited: bool = field(default=False, compare=False)  # its cards' files have changed since they were made
    notice: str = ""  # what the source of its statistics asks to have shown; NOTICE.txt

    @property
    def players(self) -> tuple[Skater | Goalie, ...]:
        """Every card, indexed by player_id."""
        return self.skaters + self.goalies

    def as_fitted(self) -> "League":
        """With the rules that it has now on record as those that its cards were fitted under."""
        files = {"house": [file.file_name for file in self.house]} if self.house else {}
        return replace(self, fitted_under={**self.settings.get("rules", {}), **files})


def once_for_the_same_tuples(function: Callable[..., Result]) -> Callable[..., Result]:
    """Keeps the last result. Cards hold dictionaries, so they have no hash for `functools.cache` to go by."""
    last: list[tuple[tuple[Any, ...], Result]] = []

    @wraps(function)
    def remembering(*given: Any) -> Result:
        for earlier, result in last.copy():
            if all(isinstance(one, tuple | int) and one is other for one, other in zip(given, earlier, strict=True)):
                return result
        result = function(*given)
        last[:] = [(given, result)]
        return result

    return remembering
