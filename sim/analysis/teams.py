"""How the teams finish."""

import warnings

import pandas as pd

from sim.model.errors import InputError
from sim.runs.results import Results, Scan, Seasons
from sim.runs.standings import with_margins


def points_ranges(results: Results, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row per team, best first: its mean record and points, and the range of its points across seasons."""
    return Scan(results, seasons).standings().loc[:, :"most"]


def playoff_odds(results: Results, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row per team, the safest first: the share of seasons in which it reached each round, and won the title.

    Each share has a 95% interval, as in `title_low` and `title_high`. It has no width only for what is certain.
    """
    scan = Scan(results, seasons)
    if results.setup.settings.season.playoffs == "none":
        raise InputError(f'{results.folder} has no playoff odds, as it was played with season.playoffs = "none"')
    table = scan.standings()
    if "title" not in table or not table["title"].any():
        why = "these are only the rounds reached so far; `season odds` (sim.season.odds) has the odds from today"
        warnings.warn(f"the season in {results.folder} is not over, so {why}", stacklevel=2)
        table = table if "title" in table else table.assign(playoffs=0.0, title=0.0)
    if scan.seasons == 1:
        table = with_margins(table, 1, results.setup)
    odds = table[[*scan.teams.columns, *table.loc[:, "playoffs":].columns]]
    return odds.sort_values(["playoffs", "title"], ascending=False, kind="stable", ignore_index=True)
