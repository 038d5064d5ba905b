"""What a tuning found, as `sim.tune` gives it and as its page shows it."""

import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from sim.analysis.metrics import metrics_for
from sim.display.blocks import Block, Heading, Paragraph, Shown, Table
from sim.model.charts import Place, shape_at
from sim.model.errors import check_choice
from sim.model.league import Charts
from sim.model.words import counted, listed
from sim.pages.report import settings, tables
from sim.runs.identity import ENGINE
from sim.studies.choices import written
from sim.studies.tuning.trials import HUGE, SHOOTOUT_CHARTS
from sim.studies.tuning.tuning import Answer

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CONFIG, MOST_COLUMNS, MOST_OTHERS, WORTH_A_MENTION = "tuned.toml", 11, 6, 0.01
HOW_TO_READ = {
    "net_approach": "Roll 2d6. On a DEKE or a SHOT, go to the outcome chart.",
    "outcome": "The highest third d6 that scores. SHOT SAVE is down the side, and the shooter's SHOT across.",
}


class Tuned(Shown):
    """The answer of a tuning. Its figures are from dice that the search never saw."""

    def __init__(self, answer: Answer, folder: Path) -> None:
        self._answer, self.folder, self.config = answer, folder, folder / CONFIG
        self.met = not answer.obstacles
        self.changes = {name: new for name, (_, new) in answer.changes.items()}
        self.obstacles = answer.obstacles

    @property
    def table(self) -> pd.DataFrame:
        """A row for each target: what is wanted, the figure `before`, its `mean` now with an interval, and `met`."""
        rows = []
        for target in self._answer.targets:
            before, _ = target.figure_in(self._answer.figures_before)
            mean, margin = target.figure_in(self._answer.figures_after)
            figures = before, mean, mean - margin, mean + margin, not target.miss(mean)
            rows.append((target.metric.name, target.low, target.high, *figures))
        columns = ["target", "wanted_low", "wanted_high", "before", "mean", "low", "high", "met"]
        return pd.DataFrame(rows, columns=columns)

    def json(self) -> dict[str, Any]:
        """What tuning.json holds."""
        targets = json.loads(self.table.to_json(orient="records"))
        return {"met": self.met, "changes": self.changes, "targets": targets, "obstacles": self.obstacles}

    def plot(self, target: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Each rule that was tried, by the size of its change and its figure for one target: by default the first."""
        from sim.studies.plots import plot_tries

        answer, targets = self._answer, {target.metric.name: target for target in self._answer.targets}
        check_choice(name := target or next(iter(targets)), list(targets), "this tuning has no target")
        chosen, tries = targets[name], answer.tries.rename(columns={name: "mean"})
        found = answer.steps, chosen.figure_in(answer.figures_after)[0]
        return plot_tries(tries[tries["mean"] < HUGE], chosen.metric, (chosen.low, chosen.high), found, ax)

    def view(self) -> list[Block]:
        answer = self._answer
        blocks: list[Block] = [Paragraph(_verdict(answer))]
        if answer.changes:
            blocks.append(Table.of(_changes(answer)))
        blocks.append(Table.of(_targets(answer)))
        for label, sentences in _obstacles(answer).items():
            blocks += [Heading(f"What stands in the way: {label}"), *(Paragraph(f"- {said}") for said in sentences)]
        if others := _side_effects(answer):
            blocks += [Heading("What else changes most"), Table.of(others)]
        return [*blocks, *map(Paragraph, ["", _how_checked(answer), *answer.after.notes])]


def tuning_page(tuned: Tuned, answer: Answer) -> dict[str, Any]:
    from sim.display.plots import drawn

    league = answer.after.league
    return {
        "league": league,
        "scope": "The targets are met" if tuned.met else "The targets are not met",
        "seed": answer.after.settings.seed,
        "engine": ENGINE,
        "notices": [league.notice] if league.notice else [],
        "verdict": _verdict(answer),
        "changes": _changes(answer) if answer.changes else None,
        "targets": _targets(answer),
        "checked": _how_checked(answer),
        "obstacles": _obstacles(answer),
        "side_effects": _side_effects(answer),
        "charts": list(_charts(answer.before.charts, answer.after.charts)),
        "pictures": [drawn(partial(tuned.plot, target.metric.name)) for target in answer.targets],
        "settings": settings.listed(answer.after.settings.model_dump(mode="json") | {"seasons": answer.seasons}),
    }


def _verdict(answer: Answer) -> str:
    size = f"{counted(len(answer.changes), 'change')}, of {counted(answer.steps, 'step')} in all"
    if answer.obstacles:
        missed = listed(_obstacles(answer))
        nearest = f"The nearest result takes {size}." if answer.changes else "No change comes nearer."
        return f"No rule was found that meets the target for {missed}. {nearest}"
    if not answer.changes:
        return "The rules meet every target as they are."
    return f"Every target is met by {size}."


def _obstacles(answer: Answer) -> dict[str, list[str]]:
    labels = {target.metric.name: target.metric.in_a_sentence for target in answer.targets}
    return {labels[name]: sentences for name, sentences in answer.obstacles.items()}


def _how_checked(answer: Answer) -> str:
    return (
        f"These figures are from {counted(answer.seasons, 'season')} with seed {answer.after.settings.seed}, "
        "on dice that the search never saw. ± gives a 95% interval."
    )


def _changes(answer: Answer) -> list[tables.Column]:
    rows = [(name, written(old), written(new)) for name, (old, new) in answer.changes.items()]
    return [tables.words(heading, cells) for heading, *cells in zip(("Change", "From", "To"), *rows, strict=True)]


def _targets(answer: Answer) -> list[tables.Column]:
    rows = []
    for target in answer.targets:
        metric, (mean, margin) = target.metric, target.figure_in(answer.figures_after)
        now = metric.show(mean) + (f" ± {metric.show_change(0, margin).rpartition(' ')[2]}" if margin > 0 else "")
        before = metric.show(target.figure_in(answer.figures_before)[0])
        rows.append((metric.label, target.wanted, before, now, "no" if target.miss(mean) else "yes"))
    headings = "Target", "Wanted", "Before", "Now", "Met"
    return [tables.words(heading, cells) for heading, *cells in zip(headings, *rows, strict=True)]


def _side_effects(answer: Answer) -> list[tables.Column]:
    """The other main figures that move the most, if by more than their two intervals together."""
    aimed, rows = {part for target in answer.targets for part in target.parts}, {}
    for name, metric in metrics_for([answer.after]).items():
        if metric.headline and name not in aimed and name in answer.figures_before.index:
            before, after = answer.figures_before.loc[name], answer.figures_after.loc[name]
            apart = after.low > before.high or after.high < before.low
            if apart and not math.isclose(before["mean"], after["mean"], rel_tol=WORTH_A_MENTION):
                cells = metric.label, *metric.show_both(before["mean"], after["mean"])
                rows[cells] = min(before["mean"], after["mean"]) / max(before["mean"], after["mean"])
    headed = zip(("Figure", "Before", "Now"), *sorted(rows, key=rows.__getitem__)[:MOST_OTHERS], strict=True)
    return [tables.words(heading, cells) for heading, *cells in headed] if rows else []


class ChartPair(NamedTuple):
    """A chart before and after, as rows of text. The first row and the first column are headings."""

    title: str
    note: str
    before: list[list[str]]
    after: list[list[str]]


def _charts(before: Charts, after: Charts) -> Iterator[ChartPair]:
    """Those that change. The two shootout charts are read together, so they are printed together."""
    changed = {table for table in after if after[table] != before[table]}
    for table in after:
        if table in changed or (table in SHOOTOUT_CHARTS and changed.intersection(SHOOTOUT_CHARTS)):
            title = table.replace("_", " ").capitalize()
            yield ChartPair(title, HOW_TO_READ.get(table, ""), _grid(table, before), _grid(table, after))


def _grid(table: str, charts: Charts) -> list[list[str]]:
    rows: dict[str, tuple[Place, Any]] = {key: ((table, key), value) for key, value in charts[table].items()}
    if "cards" in rows:
        rows = {str(n + 1): ((table, "cards", n), card) for n, card in enumerate(charts[table]["cards"])}
    cells = {key: _cells(*row) for key, row in rows.items()}
    headings = list(dict.fromkeys(heading for row in cells.values() for heading in row))
    grid = [["", *headings], *([key, *(row.get(heading, "") for heading in headings)] for key, row in cells.items())]
    return grid if len(headings) <= MOST_COLUMNS else [list(column) for column in zip(*grid, strict=True)]


def _cells(place: Place, row: Any) -> dict[str, str]:
    shape = shape_at(place)
    if isinstance(row, list):
        return {shape.name(n): str(cell) for n, cell in enumerate(row)}
    if isinstance(row, dict):
        cells = {key: row.get(key, "") for key in shape.cells}
        return {key: ", ".join(cell) if isinstance(cell, list) else written(cell) for key, cell in cells.items()}
    return {"": str(row)}
