"""The section that sets a run beside the real season."""

from typing import Any

import pandas as pd

from sim import analysis
from sim.analysis.accuracy import NOT_A_FORECAST, Replayed, has_real_statistics, in_words
from sim.pages.report.pictures import picture
from sim.pages.report.tables import UNKNOWN, Column, words
from sim.store.run import Run

# The first four of these that the real statistics have.
PLOTTED = (
    ("skaters", "goals"),
    ("skaters", "assists"),
    ("goalies", "save_pct"),
    ("teams", "points"),
    ("teams", "goals_for"),
    ("teams", "goals_against"),
)
SEASONS_FOR_LIMITS = 1000


def real_section(results: Run, season: int | None) -> dict[str, Any] | None:
    if not has_real_statistics(results):
        return None
    replayed = Replayed(results, season)
    # The limits are for the mean of many seasons, and a short run would miss them by chance.
    judged = season is None and len(results.seasons) >= SEASONS_FOR_LIMITS
    plotted = [(getattr(replayed, who), stat) for who, stat in PLOTTED]
    known = [(cards, stat) for cards, stat in plotted if cards[f"real_{stat}"].notna().any()]
    shape = replayed.shape()
    return {
        "caveat": NOT_A_FORECAST,
        "table": _columns(replayed.table(), judged),
        "shape": _columns(shape, judged) if len(shape) else None,
        "pictures": [picture(analysis.plot_real_against_simulated, cards, stat=stat) for cards, stat in known[:4]],
    }


def _columns(table: pd.DataFrame, judged: bool) -> list[Column]:
    rows = [[text or UNKNOWN for text in in_words(row)] for row in table.itertuples()]
    headings = ("Real", "Simulated", "Gap", "Limit")
    *columns, limit = (Column(name, cells, [""] * len(cells)) for name, *cells in zip(headings, *rows, strict=True))
    verdict = [limit, words("Met", ["yes" if within else "NO" for within in table.within])] if judged else []
    return [words("Figure", table.figure), *columns, *verdict]
