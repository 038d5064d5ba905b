"""What `sim.validate` returns."""

from pathlib import Path
from typing import Any

import pandas as pd

from sim.analysis.accuracy import NOT_A_FORECAST, Replayed, against_limits
from sim.display.blocks import Block, Heading, Paragraph, Table
from sim.display.results import Shown
from sim.model.words import counted
from sim.runs.results import Results, open_run


class Validation(Shown):
    """A run beside its real season, as pandas tables.

    `figures` has a row for each figure with its limits, and `misses` names those who are furthest from their real
    figures. `shape` is like `figures`, for the shape of the games; it is empty unless the schedule has results.
    `skaters`, `goalies` and `teams` have everyone's simulated and real figures.
    """

    def __init__(self, run: Results) -> None:
        self._run, replayed = run, Replayed(run)
        self.figures, self.shape, self.misses = replayed.table(), replayed.shape(), replayed.misses()
        self.skaters, self.goalies, self.teams = replayed.skaters, replayed.goalies, replayed.teams
        self.notes = [*run.notes, *replayed.notes(), NOT_A_FORECAST]

    def to_dict(self) -> dict[str, Any]:
        """What `hockeysim validate --json` prints."""
        league = self._run.setup.league
        about = {"format": 1, "league": league.name, "seasons": len(self._run.seasons), "notice": league.notice}
        return about | {name: _records(getattr(self, name)) for name in ("figures", "shape", "misses")}

    def view(self) -> list[Block]:
        league = self._run.setup.league
        skaters = counted(int(self.skaters.regular.sum()), "skater")
        goalies = counted(int(self.goalies.regular.sum()), "goalie")
        return [
            Heading(f"{league.name}: the mean of {self._run.scope} against the real season"),
            Paragraph(f"Players' rows are for the regulars: {skaters} and {goalies}."),
            Table(against_limits(self.figures)),
            *((Heading("The shape of a game"), Table(against_limits(self.shape))) if len(self.shape) else ()),
            *self.largest_misses(),
            *(Paragraph(note) for note in (*self.notes, league.notice) if note),
        ]

    def largest_misses(self) -> list[Block]:
        rows: list[tuple[str, ...]] = []
        for key, group in self.misses.groupby("key", sort=False):
            real_places, places = (3, 3) if key == "goalie_save_pct" else (0, 1)
            for number, miss in enumerate(group.itertuples()):
                figures = f"{miss.real:.{real_places}f}", f"{miss.simulated:.{places}f}"
                rows.append((miss.figure if number == 0 else "", miss.name, miss.team, *figures))
        return [Heading("Largest misses"), Table.of(("Figure", "Name", "Team", "Real", "Simulated"), rows, 3)]


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """JSON has no NaN."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def validate(run: Results | Path | str) -> Validation:
    """Sets a run, or the run in a folder, beside the real statistics that its league was made from."""
    return Validation(open_run(run))
