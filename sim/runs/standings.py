"""What the terminal, the notebook and the report all say about a run."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from sim.model.words import counted

if TYPE_CHECKING:
    import pandas as pd

    from sim.runs.results import Run

RANGE = (0.05, 0.95)  # `low` and `high` enclose nine seasons in ten

STAT_NAMES = {
    "points": "Points",
    "goals": "Goals",
    "assists": "Assists",
    "plus_minus": "Plus/minus",
    "shots": "Shots",
    "pim": "Penalty minutes",
    "pp_goals": "Power-play goals",
    "sh_goals": "Short-handed goals",
    "winning_goals": "Winning goals",
    "wins": "Wins",
    "shutouts": "Shutouts",
    "games_lost": "Games lost",
    "games": "Games played",
    "losses": "Losses in regulation",
    "ot_losses": "Losses in overtime or a shootout",
    "ties": "Ties",
    "save_pct": "Save percentage",
    "shots_against": "Shots against",
    "pp_chances": "Power plays",
    "goals_for": "Goals for",
    "goals_against": "Goals against",
}


class Histogram:
    """How often each of `size` teams or players had each whole number."""

    def __init__(self, size: int) -> None:
        self.counts = np.zeros((size, 1), np.int64)
        self._least = 0

    @property
    def values(self) -> np.ndarray:
        """What each column of `counts` stands for."""
        return self._least + np.arange(self.counts.shape[1])

    def add(self, who: np.ndarray, values: np.ndarray) -> None:
        below = self._least - values.min(initial=self._least)
        above = max(0, values.max(initial=0) - self.values[-1])
        if below or above:
            self.counts = np.pad(self.counts, ((0, 0), (below, above)))
            self._least -= below
        np.add.at(self.counts.reshape(-1), who * self.counts.shape[1] + (values - self._least), 1)

    def add_seasons(self, season: np.ndarray, who: np.ndarray, values: np.ndarray) -> None:
        """Adds up each one's rows within a season first. The rows are of whole seasons, in order."""
        if not len(season):
            return
        size = len(self.counts)
        nth = np.cumsum(np.diff(season, prepend=season[0]) != 0)
        totals = np.bincount(nth * size + who, values, (nth[-1] + 1) * size).astype(np.int64)
        self.add(np.tile(np.arange(size), nth[-1] + 1), totals)

    def fill_with_zeros(self, seasons: int) -> None:
        """For seasons that had no rows at all."""
        self.counts[:, -self._least] += seasons - self.counts.sum(axis=1)

    def mean(self) -> np.ndarray:
        return self.counts @ self.values / self.counts.sum(axis=1)

    def spread(self) -> dict[str, np.ndarray]:
        """Each figure is one that some season had: the least with that share of the seasons at or below it."""
        at_or_below = self.counts.cumsum(axis=1)
        shares = {"least": 0, "low": RANGE[0], "median": 0.5, "high": RANGE[1], "most": 1}
        needed = {name: np.maximum(1, share * at_or_below[:, -1:]) for name, share in shares.items()}
        return {name: self.values[(at_or_below >= seasons).argmax(axis=1)] for name, seasons in needed.items()}


def seasons_played(results: Run) -> str:
    played = counted(len(results.seasons), "season")
    return played if results.complete else f"{played} of {results.settings['seasons']:,} (a partial run)"


def notes(results: Run) -> list[str]:
    """What a reader must know to take the figures rightly."""
    setup = results.setup
    kept = ["Players' figures and rates count only the games that were left to play."] if setup.kept else []
    return [*(results.notes or setup.notes), *kept]


def record_columns(standings: pd.DataFrame) -> dict[str, str]:
    """Headings for the parts of a record. Overtime losses and ties show only in a league that has them."""
    headings = {"wins": "W", "losses": "L", "ot_losses": "OTL", "ties": "T"}
    return {name: text for name, text in headings.items() if name in ("wins", "losses") or standings[name].any()}


def playoff_finish(team: pd.Series, over: bool = True) -> str:
    """How far a team went, from one season's row of `mean_standings`. Until it is `over`, no round is the last."""
    rounds = team["playoffs":].drop("title")
    reached = int(rounds.sum())
    if team["title"]:
        return "Champion"
    return "" if not reached else "Final" if reached == len(rounds) and over else f"Round {reached}"
