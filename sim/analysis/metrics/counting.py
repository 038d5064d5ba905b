"""The counts that metrics are made of, for each season of some rows."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from sim.analysis.injuries import games_missed
from sim.analysis.metrics.metric import Metric
from sim.analysis.odds import SAVE_RATINGS, SHOT_RATINGS
from sim.analysis.scan import Columns, Scan, goals_in_play, were_played
from sim.model import codes
from sim.model.setup import Setup
from sim.store.folder import table_names

Rows = Mapping[str, Any]  # whole seasons, in order: by table and then by column, as the kernel gives them
Counts = dict[str, np.ndarray]  # by name, a number for each season

BOTH_TEAMS = ("shots", "pp_chances", "pp_goals", "sh_goals", "pim")
# All that is read of each table.
COLUMNS = {
    "games": "season game playoff_round ending home visitor home_goals visitor_goals "
    + " ".join(f"home_{name} visitor_{name}" for name in BOTH_TEAMS),
    "standings": "team points playoff_round champion",
    "attempts": "season game kind number shooter_id goalie_id approach goal",
    "injuries": "season game team player_id games_out",
    "goalie_games": "season game started fatigued began_fatigued",
}


def stored_rows(scan: Scan, tables: Collection[str] = COLUMNS) -> Iterator[Rows]:
    """A stored run's rows, a part at a time. A table that the run has not is left out."""
    kept = [table for table in tables if table in table_names(scan.results.detail)]
    for parts in zip(*(scan.parts(table, COLUMNS[table]) for table in kept), strict=True):
        yield dict(zip(kept, parts, strict=True))


def count_seasons(setup: Setup, rows: Rows) -> Counts:
    """Every count that these tables allow. `games` must be among them."""
    seasons = _Seasons(setup, rows["games"])
    counts: Counts = {}
    for table, counter in _COUNTERS.items():
        if table in rows:
            counts |= counter(seasons, rows[table])
    return counts


def ratios_of(metrics: Collection[Metric], counts: Counts) -> np.ndarray:
    """By season and metric, what is divided and what it is divided by. 0 over 0 is what cannot be measured."""
    ratios = np.zeros((len(counts["games"]), len(metrics), 2))
    for place, metric in enumerate(metrics):
        if metric.above in counts and metric.below in counts:
            ratios[:, place, 0], ratios[:, place, 1] = counts[metric.above], counts[metric.below]
    return ratios


class _Seasons:
    """The seasons that are being counted. All have the same regular-season schedule."""

    def __init__(self, setup: Setup, games: Any) -> None:
        self.setup = setup
        self.numbers = np.unique(games["season"])
        chosen = were_played(games)
        self.games = {column: games[column][chosen] for column in ("game", "home", "visitor")}

    def regular(self, rows: Any, table: str) -> Columns:
        """A table's rows from the regular season."""
        chosen = rows["game"] <= len(self.setup.kept) + len(self.setup.to_play)
        return {column: rows[column][chosen] for column in COLUMNS[table].split()}

    def total(self, rows: Columns, values: np.ndarray | None = None) -> np.ndarray:
        """For each season, the sum of the values, or else the number of rows."""
        return np.bincount(np.searchsorted(self.numbers, rows["season"]), values, len(self.numbers))


def _games(seasons: _Seasons, games: Any) -> Counts:
    played = were_played(games)
    ending = games["ending"]
    in_a_game = {
        "games": played,
        "goals": goals_in_play(games, "home") + goals_in_play(games, "visitor"),
        **{name: games[f"home_{name}"] + games[f"visitor_{name}"] for name in BOTH_TEAMS},
        "home_wins": games["home_goals"] > games["visitor_goals"],
        "past_regulation": ending != codes.REGULATION,
        "overtimes": (ending != codes.REGULATION) & (seasons.setup.settings.rules.overtime_cards > 0),
        "shootouts": ending == codes.SHOOTOUT,
        "ties": ending == codes.TIE,
    }
    firsts = np.searchsorted(games["season"], seasons.numbers)
    return {name: np.add.reduceat(values * played, firsts, dtype=float) for name, values in in_a_game.items()}


def _standings(seasons: _Seasons, standings: Any) -> Counts:
    teams = seasons.setup.league.teams
    points, rounds, champion = (
        by_team(standings, column, len(teams)) for column in ("points", "playoff_round", "champion")
    )
    counts: Counts = {"playoffs_held": champion.sum(axis=1)}
    for place, team in enumerate(teams):
        own = {"seasons": np.ones(len(points)), "points": points[:, place]}
        own |= {"playoffs": rounds[:, place] > 0, "titles": champion[:, place]}
        counts |= {f"{name}:{team.team}": values for name, values in own.items()}
    return counts


def by_team(standings: Any, column: str, teams: int) -> np.ndarray:
    """A column of the standings, with a row for each season and the teams in the league's order."""
    order = standings["team"].reshape(-1, teams).argsort(axis=1)
    return np.take_along_axis(standings[column].reshape(-1, teams), order, axis=1)


def _attempts(seasons: _Seasons, every_attempt: Any) -> Counts:
    attempts, league = seasons.regular(every_attempt, "attempts"), seasons.setup.league
    number, shooter = attempts["number"].clip(min=0), attempts["shooter_id"]
    counts = {
        "shootout_rounds": seasons.total(attempts, number % 2 == 1),
        "long_shootouts": seasons.total(attempts, number == 2 * seasons.setup.settings.rules.shootout_rounds + 1),
    }
    stars = np.array([*(card.shot_stars for card in league.skaters), *(card.save_stars for card in league.goalies)])
    shot, save = stars[shooter], stars[attempts["goalie_id"]]
    whose = {"": True, "_defensemen": np.array([skater.is_defenseman for skater in league.skaters])[shooter]}
    whose |= {f"_shot:{rating:g}": shot == rating for rating in SHOT_RATINGS}
    whose |= {f"_save:{rating:g}": save == rating for rating in SAVE_RATINGS}
    for code, kind in enumerate(codes.ATTEMPTS):
        taken = attempts["kind"] == code
        for who, theirs in whose.items():
            counts[f"{kind}_tries{who}"] = seasons.total(attempts, taken & theirs)
            counts[f"{kind}_goals{who}"] = seasons.total(attempts, taken & theirs & (attempts["goal"] == 1))
        counts[f"{kind}_approaches"] = seasons.total(attempts, taken & (attempts["approach"] != codes.NULL))
        for approach, name in enumerate(codes.APPROACHES):
            counts[f"{kind}_{name}"] = seasons.total(attempts, taken & (attempts["approach"] == approach))
    return counts


def _injuries(seasons: _Seasons, every_injury: Any) -> Counts:
    injuries, setup = seasons.regular(every_injury, "injuries"), seasons.setup
    return {
        "injuries": seasons.total(injuries),
        "games_lost": seasons.total(injuries, games_missed(seasons.games, injuries)),
        "teams_playing": np.full(len(seasons.numbers), len(setup.league.teams) * bool(setup.to_play)),
    }


def _goalies(seasons: _Seasons, goalie_games: Any) -> Counts:
    goalies = seasons.regular(goalie_games, "goalie_games")
    return {
        "goalies": seasons.total(goalies),
        "starts": seasons.total(goalies, goalies["started"]),
        "fatigued_goalies": seasons.total(goalies, goalies["fatigued"]),
        "fatigued_starts": seasons.total(goalies, goalies["started"] & goalies["began_fatigued"]),
    }


_COUNTERS = {
    "games": _games,
    "standings": _standings,
    "attempts": _attempts,
    "injuries": _injuries,
    "goalie_games": _goalies,
}
