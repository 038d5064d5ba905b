"""What a run shows of itself in a notebook."""

from sim.analysis.teams import mean_standings
from sim.display.blocks import Block, Paragraph, Table, as_html
from sim.pages.report import tables
from sim.runs import standings
from sim.runs.folder import LEAGUE_TABLES, table_names
from sim.runs.results import Run, Scan

TEAMS_SHOWN = 5


def glance(results: Run) -> str:
    league, seed = results.setup.league, results.settings["seed"]
    scope = f"{league.name}: {len(league.teams)} teams, {standings.seasons_played(results)}, seed {seed}."
    blocks: list[Block] = [Paragraph(" ".join([scope, *standings.notes(results)]))]
    if results.seasons:
        best = mean_standings(Scan(results)).head(TEAMS_SHOWN)
        blocks.append(Table.of(tables.standings(best, len(results.seasons) == 1)))
    names = [*LEAGUE_TABLES, *table_names(results.detail)]
    return as_html([*blocks, Paragraph("Tables:", names=names), Paragraph(league.notice)])
