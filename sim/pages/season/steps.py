"""What the functions of `sim.season` hand back."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from sim.analysis.wording import counted
from sim.pages.report import tables
from sim.pages.season.today import Today
from sim.pages.view import Block, Heading, Paragraph, Shown, Table

SCORES_SHOWN = 16


class Step(Shown):
    """`games` has the rows that a step added to the games table. `next_game` is None once the season is over."""

    def __init__(self, today: Today, said: Iterable[str], after_game: int | None = None) -> None:
        self.games = today.games.iloc[len(today.games) if after_game is None else after_game :].reset_index(drop=True)
        self.next_game: dict[str, Any] | None = today.next[0] if today.next else None
        self._blocks: list[Block] = [Paragraph(text) for text in said]
        if len(self.games):
            columns = today.scores(self.games.tail(SCORES_SHOWN))
            self._blocks += [Table.of(columns, len(columns)), Paragraph("")]
        advice = ""
        if self.next_game and today.is_mine(self.next_game):
            advice = " It is yours: `season sheet` gives what you need to play it."
        self._blocks.append(Paragraph(today.what_next() + advice))

    def view(self) -> list[Block]:
        return self._blocks


class Odds(Shown):
    """`table` has a row for each team, with its games and points so far and how it finishes."""

    def __init__(self, today: Today, times: int, table: pd.DataFrame) -> None:
        self.table, self.times, self._scope = table, times, today.scope()

    def view(self) -> list[Block]:
        return [
            Heading(f"{self._scope}: the rest of the season, played {counted(self.times, 'time')}"),
            Table.of(odds_columns(self.table)),
            Paragraph("Final is the mean of a team's final points, and Range holds nine finishes in ten."),
        ]


def odds_columns(teams: pd.DataFrame) -> list[tables.Column]:
    ranges = [f"{low}–{high}" for low, high in zip(teams.low, teams.high, strict=True)]
    return [
        tables.words("Team", teams.name),
        *([tables.odds("Playoffs", teams.playoffs), tables.odds("Title", teams.title)] if "title" in teams else []),
        tables.figures("GP", teams.games_now, "d", "Games played"),
        tables.figures("Pts", teams.points_now, "d", "Points so far"),
        tables.figures("Final", teams.points, ".1f", "Mean points at the end"),
        tables.Column("Range", ranges, list(teams.high), "In nine finishes of ten"),
    ]
