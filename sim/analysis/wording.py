"""What the terminal, the notebook and the report all say about a run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sim.model.errors import counted

if TYPE_CHECKING:  # commands borrow from here, and --help must not wait for pandas
    import pandas as pd

    from sim.store.run import Run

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


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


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


def percent(share: float, places: int = 1) -> str:
    """A share that is neither none nor all is never rounded to either."""
    smallest = 10.0 ** -(places + 2)
    if 0 < share < smallest / 2:
        return f"<{smallest:.{places}%}"
    if 1 - smallest / 2 <= share < 1:
        return f">{1 - smallest:.{places}%}"
    return f"{share:.{places}%}"


def playoff_finish(team: pd.Series, over: bool = True) -> str:
    """How far a team went, from one season's row of `mean_standings`. Until it is `over`, no round is the last."""
    rounds = team["playoffs":].drop("title")
    reached = int(rounds.sum())
    if team["title"]:
        return "Champion"
    return "" if not reached else "Final" if reached == len(rounds) and over else f"Round {reached}"
