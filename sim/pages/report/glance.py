"""What a run shows of itself in a notebook."""

from sim.analysis import wording
from sim.analysis.scan import Scan
from sim.analysis.teams import mean_standings
from sim.pages.html import render
from sim.pages.report import tables
from sim.store.folder import LEAGUE_TABLES, table_names
from sim.store.run import Run

TEAMS_SHOWN = 5


def glance(results: Run) -> str:
    best = mean_standings(Scan(results)).head(TEAMS_SHOWN) if results.seasons else None
    return render(
        "report/glance.html",
        league=results.setup.league,
        scope=wording.seasons_played(results),
        seed=results.settings["seed"],
        notes=wording.notes(results),
        standings=None if best is None else tables.standings(best, len(results.seasons) == 1),
        tables=[*LEAGUE_TABLES, *table_names(results.detail)],
    )
