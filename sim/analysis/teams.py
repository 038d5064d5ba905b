"""How the teams finish."""

import warnings
from collections import defaultdict

import numpy as np
import pandas as pd

from sim.model.errors import InputError
from sim.runs.results import Run, Scan, Seasons
from sim.runs.standings import Histogram

RECORD = ("games", "wins", "losses", "ot_losses", "ties", "goals_for", "goals_against")


def points_ranges(results: Run, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row per team, best first: its mean record and points, and the range of its points across seasons."""
    return mean_standings(Scan(results, seasons)).loc[:, :"most"]


def playoff_odds(results: Run, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row per team, the safest first: the share of seasons in which it reached each round, and won the title."""
    scan = Scan(results, seasons)
    if results.setup.settings.season.playoffs == "none":
        raise InputError(f'{results.folder} has no playoff odds, as it was played with season.playoffs = "none"')
    table = mean_standings(scan)
    if "title" not in table or not table["title"].any():
        why = "these are only the rounds reached so far; `season odds` (sim.season.odds) has the odds from today"
        warnings.warn(f"the season in {results.folder} is not over, so {why}", stacklevel=2)
        table = table if "title" in table else table.assign(playoffs=0.0, title=0.0)
    odds = table[[*scan.teams.columns, *table.loc[:, "playoffs":].columns]]
    return odds.sort_values(["playoffs", "title"], ascending=False, kind="stable", ignore_index=True)


def mean_standings(scan: Scan) -> pd.DataFrame:
    """The columns of `points_ranges` and then those of `playoff_odds`, in one pass."""
    size = len(scan.teams)
    points, rounds = Histogram(size), Histogram(size)
    summed = (*RECORD, "league_rank", "champion")
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(size))
    for part in scan.parts("standings", f"team points playoff_round {' '.join(summed)}"):
        points.add(part["team"], part["points"])
        rounds.add(part["team"], part["playoff_round"])
        for name in summed:
            totals[name] += np.bincount(part["team"], part[name], size)
    means = {name: total / scan.seasons for name, total in totals.items()}
    title = means.pop("champion")
    reached = rounds.counts[:, ::-1].cumsum(axis=1)[:, ::-1] / scan.seasons
    odds = {"playoffs" if n == 1 else f"round_{n}": reached[:, n] for n in rounds.values[1:]}
    table = scan.teams.assign(**means, points=points.mean(), **points.spread(), **odds)
    if odds:
        table["title"] = title
    # One season is in its own order, tiebreakers and all.
    order = ["league_rank"] if scan.seasons == 1 else ["points", "league_rank"]
    return table.sort_values(order, ascending=[name != "points" for name in order], ignore_index=True)
