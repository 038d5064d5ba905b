"""What `sim.worth` returns, and its spreadsheet and plot."""

import io
import warnings
from pathlib import Path
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.analysis.plots.worth import plot_worth
from sim.files.writing import check_free, write_whole
from sim.model.errors import InputError
from sim.model.setup import Setup
from sim.pages.spreadsheets import NOT_FOLDERS, check_room_for_workbook, write_sheets
from sim.pages.view import Block, Heading, Paragraph, Shown, Table

MEANING = (
    "Goals are those that a card adds to an average team's goal difference, over a replacement, in the games that he "
    "plays in a season. Points are standings points. A replacement is the average spare at his position. "
    "Intervals are 95%, and cover only the luck of the trial."
)
_HEADINGS = {
    "name": "Player",
    "team": "Team",
    "position": "Position",
    "games": "Games",
    "goals": "Goals added",
    "goals_low": "Goals, low (95%)",
    "goals_high": "Goals, high (95%)",
    "points": "Standings points added",
    "points_low": "Points, low (95%)",
    "points_high": "Points, high (95%)",
    "goals_a_game": "Goals added a game",
}
_SHOWN, _SIGNATURE = 25, "hockeysim worth"


class Worth(Shown):
    """`table` has a row for each card, the best first. `files` are those that were written."""

    def __init__(self, setup: Setup, table: pd.DataFrame) -> None:
        self.table, self._league, self._seed = table, setup.league, setup.settings.seed
        self._notes = setup.notes
        self.files: list[Path] = []

    def plot(self, top: int = _SHOWN, ax: Axes | None = None) -> Axes:
        """The best cards' goals, with their intervals."""
        return plot_worth(self.table.head(top), ax=ax)

    def to_dict(self) -> dict[str, Any]:
        """What `hockeysim worth --json` prints."""
        about = {"format": 1, "league": self._league.name, "seed": self._seed, "notice": self._league.notice}
        return about | {"cards": self.table.to_dict("records")}

    def view(self) -> list[Block]:
        best = self.table.head(_SHOWN)
        rows = [
            (card.name, card.team, card.position, f"{card.games:.0f}", *_shown(card, "goals"), *_shown(card, "points"))
            for card in best.itertuples()
        ]
        wrote = f"Wrote {' and '.join(map(str, self.files))}." if self.files else ""
        return [
            Heading(f"{self._league.name}: the best {len(best)} of {len(self.table):,} cards"),
            Table(("Player", "Team", "Pos", "Games", "Goals", "Interval", "Points", "Interval"), rows, text_columns=3),
            Paragraph(""),
            *(Paragraph(text) for text in (MEANING, *self._notes, wrote, self._league.notice) if text),
        ]


def _shown(card: Any, figure: str) -> tuple[str, str]:
    mean, low, high = (f"{getattr(card, figure + suffix):z.1f}" for suffix in ("", "_low", "_high"))
    return mean, f"{low} to {high}"


def files_at(out: Path, overwrite: bool) -> list[Path]:
    """The workbook and the plot that `out` stands for, if nothing would be lost by writing them."""
    workbook = out if out.suffix.lower() == ".xlsx" else out / "worth.xlsx"
    in_the_way = any(folder.is_file() for folder in workbook.parents)
    if in_the_way or (out.suffix.lower() in (*NOT_FOLDERS, ".png", ".html") and not out.is_dir()):
        raise InputError(f"--out {out} is neither a folder nor a workbook such as worth.xlsx")
    plot = workbook.with_suffix(".png")
    check_room_for_workbook(workbook, overwrite)
    check_free(plot, lambda path: _SIGNATURE.encode() in path.read_bytes(), overwrite)
    return [workbook, plot]


def write_worth(worth: Worth, setup: Setup, out: Path, overwrite: bool) -> list[Path]:
    workbook, plot = files_at(out, overwrite)
    about = [
        ("League", setup.league.name),
        ("Seed", str(setup.settings.seed)),
        ("Note", MEANING),
        *([("Notice", " ".join(setup.league.notice.split()))] if setup.league.notice else []),
        ("Format", "1"),
    ]
    sheets = {
        "Worth": worth.table[list(_HEADINGS)].round(3).rename(columns=_HEADINGS),
        "About": pd.DataFrame(about, columns=["About this export", "Value"]),
    }
    picture = io.BytesIO()
    with matplotlib.style.context("default"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = Figure((6.5, 6), layout="constrained")
        worth.plot(ax=figure.subplots())
        figure.savefig(picture, format="png", dpi=150, metadata={"Software": _SIGNATURE})
    write_sheets(sheets, workbook, overwrite)
    write_whole(plot, picture.getvalue())
    return [workbook, plot]
