"""Plays trial seasons of a league, and averages what the fit looks at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sim.files.setups import setup_for
from sim.kernel.simulator import Tables
from sim.model import codes
from sim.model.league import League
from sim.model.setup import Setup
from sim.runs.jobs import jobs_for
from sim.runs.pool import Pool

_BLOCK = 8  # seasons to a call of the kernel
_TABLES = ("games", "attempts", "skater_seasons", "goalie_seasons")
# The seed is one that nobody is likely to run with, so a replay never meets the dice that the cards were fitted on.
_SETTINGS = {"seed": 7_046_029_254_386_353_131, "season": {"playoffs": "none", "best_of": 1, "keep_results": False}}
_USUAL_MINUTES = 15  # one such game steadies the ice time of a man who hardly plays
_SKATER_FIGURES = ("games", "goals", "assists", "plus_minus", "shots", "pim", "pp_goals", "sh_goals", "toi_s")


@dataclass(frozen=True)
class Trial:
    """Means for a season."""

    seasons: int
    skaters: dict[str, np.ndarray]
    goalies: dict[str, np.ndarray]
    teams: dict[str, np.ndarray]
    shootouts: dict[str, np.ndarray]

    @property
    def minutes(self) -> np.ndarray:
        """Each skater's in a game."""
        return (self.skaters["toi_s"] / 60 + _USUAL_MINUTES) / (self.skaters["games"] + 1)


def play_trial(league: League, first: int, seasons: int, pool: Pool, played: Callable[[int], None]) -> Trial:
    """Only whole numbers are added up, so the result is the same on any number of threads."""
    jobs = jobs_for(setup_for(league, _SETTINGS), range(first, first + seasons), _TABLES, size=_BLOCK)
    blocks = []
    for job, sums in pool.play(jobs, _sums):
        blocks.append(sums)
        played(len(job.part.seasons))
    return Trial(seasons, *(_means(table, seasons) for table in zip(*blocks, strict=True)))


def _means(blocks: Sequence[dict[str, np.ndarray]], seasons: int) -> dict[str, np.ndarray]:
    return {name: np.sum([sums[name] for sums in blocks], axis=0) / seasons for name in blocks[0]}


def _sums(setup: Setup, tables: Tables) -> list[dict[str, np.ndarray]]:
    teams, seasons = len(setup.league.teams), len(tables["goalie_seasons"]["season"]) // len(setup.league.goalies)

    def by_card(table: str, names: tuple[str, ...]) -> dict[str, np.ndarray]:
        return {name: tables[table][name].reshape(seasons, -1).sum(axis=0) for name in names}

    games = tables["games"]

    def by_team(home: np.ndarray | None, visitor: np.ndarray | None) -> np.ndarray:
        return np.bincount(games["home"], home, teams) + np.bincount(games["visitor"], visitor, teams)

    home, visitor, shootout = games["home_goals"], games["visitor_goals"], games["ending"] == codes.SHOOTOUT
    scored = tables["attempts"]["goal"][tables["attempts"]["kind"] == codes.IN_SHOOTOUT]
    return [
        by_card("skater_seasons", _SKATER_FIGURES),
        by_card("goalie_seasons", ("shots_against", "goals_against")),
        {
            "games": by_team(None, None),
            "goals_against": by_team(visitor - (shootout & (visitor > home)), home - (shootout & (home > visitor))),
            "goal_difference": by_team(home - visitor, visitor - home),
            "past_regulation": by_team(*[games["ending"] != codes.REGULATION] * 2),
            "power_plays": by_team(games["home_pp_chances"], games["visitor_pp_chances"]),
        },
        {"attempts": np.array(len(scored)), "goals": scored.sum()},
    ]
