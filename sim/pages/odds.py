"""Exact odds, as `sim.odds` gives them."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from sim.analysis.wording import percent
from sim.model.league import Goalie, Skater
from sim.model.values import STAR_SPELLINGS
from sim.pages.view import Block, Heading, Paragraph, Shown, Table

if TYPE_CHECKING:
    import pandas as pd

METHODS = {"base": "base (rule 12.1)", "base_fatigued": "base, with the goalie fatigued", "chart": "chart (rule 12.2)"}


@dataclass(frozen=True, repr=False)
class ChartOdds(Shown):
    """Cells of the shootout chart."""

    _cells: dict[tuple[float, float], Fraction]
    conversion: dict[str, float]  # to expect in a league's shootouts, by method; empty if no league was named

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each `shot` and `save` rating, with the odds of a `goal`, and the same as a fraction: `exactly`."""
        return _frame(((*ratings, float(goal), goal) for ratings, goal in self._cells.items()), "shot", "save")

    def json(self) -> Any:
        """What `hockeysim odds --json` prints."""
        cells = [{"shot": shot, "save": save, "goal": float(goal)} for (shot, save), goal in self._cells.items()]
        return {"goal": cells[0]["goal"]} if len(cells) == 1 else cells

    def view(self) -> list[Block]:
        shots, saves = (list(dict.fromkeys(ratings)) for ratings in zip(*self._cells, strict=True))
        if len(self._cells) == 1:
            goal = self._cells[shots[0], saves[0]]
            who = f"SHOT {STAR_SPELLINGS[shots[0]]} scores on SHOT SAVE {STAR_SPELLINGS[saves[0]]}"
            return [Paragraph(f"{who} with odds of {goal} ({_about(goal)}).")]
        blocks: list[Block] = [Paragraph("The odds of a goal on the shootout chart, with the shooter's SHOT across.")]
        for write in (str, _about):
            rows = [[STAR_SPELLINGS[save], *(write(self._cells[shot, save]) for shot in shots)] for save in saves]
            blocks.append(Table(["SHOT SAVE", *(STAR_SPELLINGS[shot] for shot in shots)], rows))
        if self.conversion:
            chart, base = (percent(self.conversion[method]) for method in ("chart", "base"))
            blocks += [
                Heading("In this league's shootouts"),
                Paragraph(f"Expect about {chart} of attempts to score by this chart, and {base} by the base rules."),
                Paragraph("That allows for coaches sending their best shooters first."),
            ]
        return blocks


@dataclass(frozen=True, repr=False)
class PairOdds(Shown):
    """One shooter on one goalie."""

    _shooter: Skater
    _goalie: Goalie
    _methods: dict[str, Fraction]

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each `method`, with the odds of a `goal`, and the same as a fraction: `exactly`."""
        return _frame(((method, float(goal), goal) for method, goal in self._methods.items()), "method")

    def json(self) -> Any:
        """What `hockeysim odds --json` prints."""
        names = {"shooter": self._shooter.name, "goalie": self._goalie.name}
        return names | {method: float(goal) for method, goal in self._methods.items()}

    def view(self) -> list[Block]:
        shooter, goalie = self._shooter, self._goalie
        rows = [(METHODS[method], goal, _about(goal)) for method, goal in self._methods.items()]
        return [
            Paragraph(f"Shooter: {shooter.name} ({shooter.team}), SHOT {STAR_SPELLINGS[shooter.shot_stars]}"),
            Paragraph(f"Goalie: {goalie.name} ({goalie.team}), SHOT SAVE {STAR_SPELLINGS[goalie.save_stars]}"),
            Heading("The odds of a goal"),
            Table(["Method", "Exactly", "About"], rows),
        ]


def _about(goal: Fraction) -> str:
    return percent(float(goal))


def _frame(rows: Iterable[tuple[Any, ...]], *keys: str) -> "pd.DataFrame":
    import pandas as pd  # the command does without it, and so answers at once

    return pd.DataFrame(rows, columns=[*keys, "goal", "exactly"])
