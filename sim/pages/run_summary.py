"""What a run says of itself in a terminal."""

import math
import textwrap
from collections.abc import Iterator

import pandas as pd
from rich.cells import cell_len, set_cell_size

from sim.analysis import metrics
from sim.analysis.goals import league_rates, written
from sim.analysis.players import leaders
from sim.analysis.teams import mean_standings
from sim.display.blocks import Block, Heading, Paragraph, Table, wrapped
from sim.model.words import percent
from sim.runs import standings as wording
from sim.runs.results import Run, Scan

WIDTH = 80


def run_view(results: Run) -> Iterator[Block]:
    league, one_season = results.setup.league, len(results.seasons) == 1
    title = f"{league.name}: {wording.seasons_played(results)}, seed {results.settings['seed']}"
    yield Heading(textwrap.fill(title, WIDTH, break_long_words=False, break_on_hyphens=False))
    yield from _standings(mean_standings(Scan(results)), one_season)
    yield from _leaders(leaders(results), one_season)
    yield from _rates(league_rates(results))
    for text in filter(None, [*wording.notes(results), *league.notice.split("\n\n")]):
        yield from (Paragraph(""), wrapped(Paragraph(text), WIDTH))


def _standings(standings: pd.DataFrame, one_season: bool) -> Iterator[Block]:
    yield Heading("Standings" if one_season else "Mean standings, with the range of points in nine seasons of ten")
    columns = {"Team": list(standings.name)}
    columns |= {text: _means(standings[name], one_season) for name, text in wording.record_columns(standings).items()}
    columns |= _points(standings, one_season)
    if "title" in standings and one_season:
        columns["Playoffs"] = [wording.playoff_finish(team) for _, team in standings.iterrows()]
    elif "title" in standings:
        columns["Playoffs"] = list(map(percent, standings.playoffs))
        columns["Title"] = list(map(percent, standings.title))
    yield _fitted(columns, text_columns=1)


def _leaders(players: pd.DataFrame, one_season: bool) -> Iterator[Block]:
    if players.empty:
        return
    yield Heading("Scoring leaders" if one_season else "Scoring leaders, in a mean season")
    columns = {"Player": list(players.name), "Team": list(players.team)}
    for name, text in {"games": "GP", "goals": "G", "assists": "A"}.items():
        columns[text] = _means(players[name], one_season)
    yield _fitted(columns | _points(players, one_season), text_columns=2)


def _rates(rates: pd.DataFrame) -> Iterator[Block]:
    rows = [
        (label, written(rate, value), f"{written(rate, low)} to {written(rate, high)}")
        for rate, label, value, low, high in rates.itertuples(index=False)
        if not math.isnan(value)
    ]
    if rows:
        yield Heading(f"Rates for both teams, and the NHL's in {metrics.SEASONS}")
        yield Table(["Regular season", "This run", "NHL"], rows)


def _means(values: pd.Series, one_season: bool) -> list[str]:
    return [f"{value:.{0 if one_season else 1}f}" for value in values]


def _points(table: pd.DataFrame, one_season: bool) -> dict[str, list[str]]:
    ranges = {"Range": [f"{low}-{high}" for low, high in zip(table.low, table.high, strict=True)]}
    return {"Pts": _means(table.points, one_season)} | ({} if one_season else ranges)


def _fitted(columns: dict[str, list[str]], text_columns: int) -> Table:
    """Names are cut, the longest first, until the table fits. Figures never are."""
    widths = [max(map(cell_len, [text, *cells])) for text, cells in columns.items()]
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - WIDTH):
        widths[widths.index(max(widths[:text_columns]))] -= 1
    fitted = [[_cut(cell, width) for cell in cells] for cells, width in zip(columns.values(), widths, strict=True)]
    return Table(list(columns), list(zip(*fitted, strict=True)), text_columns)


def _cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"
