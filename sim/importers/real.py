"""A real season, as the readers hand it to the card maker. None means that the files do not say."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sim.files.plan import Plan
from sim.model.league import Fixture, Team


@dataclass(frozen=True, kw_only=True)
class RealPlayer:
    """One player's time with one team."""

    team: str
    name: str
    person: str
    games: int
    minutes: float | None = None
    pim: float | None = None
    first_game: int | None = None
    last_game: int | None = None
    replacement: bool = False  # invented to fill a short roster; has no statistics


@dataclass(frozen=True, kw_only=True)
class RealSkater(RealPlayer):
    positions: tuple[str, ...]  # of LW, C, RW and D; estimated where the files have none
    goals: float
    assists: float
    shots: float | None = None
    plus_minus: float | None = None
    pp_goals: float | None = None
    pp_assists: float | None = None
    sh_goals: float | None = None
    sh_assists: float | None = None
    faceoff_wins: float | None = None
    faceoff_losses: float | None = None
    shootout_attempts: float | None = None
    shootout_goals: float | None = None


@dataclass(frozen=True, kw_only=True)
class RealGoalie(RealPlayer):
    goals_against: float
    starts: float | None = None
    shots_against: float | None = None
    shootout_attempts: float | None = None
    shootout_goals: float | None = None


@dataclass(frozen=True, kw_only=True)
class RealSeason:
    name: str
    season_games: int  # games per team that the statistics cover
    forwards: int
    defensemen: int
    # Team.real holds what is known of: games, points, goals_for and goals_against (shootouts aside),
    # pp_chances, times_short_handed, ties, overtime_losses (shootouts too), shootout_losses, shutouts and
    # empty_net_against.
    teams: tuple[Team, ...]
    skaters: tuple[RealSkater, ...]
    goalies: tuple[RealGoalie, ...]
    short_benches: bool = False  # the rosters are whole, and teams dressed fewer skaters than the game does
    schedule: tuple[Fixture, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)  # its own [season] and [rules]
    measured: bool = False  # the figures are cards' means over many seasons, so even a spare's have no luck in them
    shootout_conversion: float | None = None
    nhl_year: int | None = None  # in which it began, if it is a season of the NHL or the WHA
    notice: str = ""
    plans: tuple[Plan, ...] = field(default=(), compare=False)  # how each file was read
    summary: tuple[str, ...] = ()  # what was read, left out and estimated, a sentence each
    warnings: tuple[str, ...] = ()
