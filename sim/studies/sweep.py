"""`sim.sweep`: every combination of some settings' values, played on the same dice, and what each setting does."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack

import numpy as np
import pandas as pd

from sim.analysis.metrics import Metric
from sim.display.blocks import (
    Block,
    Bullets,
    Column,
    Paragraph,
    Plot,
    Section,
    Table,
    figures,
    in_summary,
    pairs,
    words,
)
from sim.display.results import Shown
from sim.files.config import Config
from sim.model.errors import InputError, check_choice
from sim.model.settings import title_of
from sim.model.words import RESUME, counted, listed
from sim.options import RunOptions, takes_options
from sim.runs.parquet import read_parquet
from sim.runs.pool import Pool
from sim.runs.report import report_file, settings_section, write_report
from sim.studies.choices import as_column, labels, written
from sim.studies.grid import TABLE, Grid, SweepFolder, swept
from sim.studies.intervals import widening, with_estimates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FALSE_FINDINGS, MOST_NAMED = 0.05, 4

MOST_ROWS, MOST_COLUMNS, MOST_PLOTS = 24, 3, 8


Verdict = Literal["changed", "unclear", "equal"]


class Effect(NamedTuple):
    """The widest gap that one setting opens in a metric, with the other settings held still."""

    metric: Metric
    verdict: Verdict
    ends: tuple[tuple[Any, float], ...] = ()  # two of the setting's values, each with the metric there
    held: tuple[str, ...] = ()  # the other settings that are not at their first values
    at_most: float = math.nan  # that could have been missed

    @property
    def size(self) -> float:
        """As a share of the larger figure."""
        levels = [figure for _, figure in self.ends]
        return 1 - min(levels) / max(levels) if self.verdict == "changed" else 0

    def __str__(self) -> str:
        (first, before), (second, after) = self.ends
        here, there = self.metric.show_both(before, after)
        held = f", with {listed(self.held)}" if self.held else ""
        return f"{self.metric.in_a_sentence} from {here} (at {written(first)}) to {there} (at {written(second)}){held}"


def effects_in(
    table: pd.DataFrame, vary: Mapping[str, list[Any]], metrics: Mapping[str, Metric], seasons: int
) -> dict[str, list[Effect]]:
    """For each setting, its effect on each main metric that was measured, the largest first."""
    shape = [len(values) for values in vary.values()]
    main = [metric for metric in metrics.values() if metric.headline and metric.group != "odds"]
    pairs = sum(math.prod(shape) * (size - 1) // 2 for size in shape)
    risk = FALSE_FINDINGS / max(pairs * len(main), 1)
    effects: dict[str, list[Effect]] = {name: [] for name, values in vary.items() if len(values) > 1}
    point = (table.metric == next(iter(metrics))).cumsum()
    for metric in main:
        rows = table[table.metric == metric.name].set_index(point[table.metric == metric.name])
        rows = rows.reindex(range(1, math.prod(shape) + 1))
        mean = rows.estimate.to_numpy().reshape(shape)
        reach = np.maximum(rows.estimate_high - rows.estimate, rows.estimate - rows.estimate_low)
        margin = reach.to_numpy().reshape(shape)
        for name, found in effects.items():
            if effect := _effect(metric, name, vary, mean, margin * widening(seasons, risk), 2.0**-seasons > risk):
                found.append(effect)
    return {name: sorted(found, key=lambda effect: -effect.size) for name, found in effects.items()}


def _effect(
    metric: Metric, name: str, vary: Mapping[str, list[Any]], mean: np.ndarray, margin: np.ndarray, few_seasons: bool
) -> Effect | None:
    """The points are taken as independent. They share their dice, so that errs on the side of saying too little."""
    axis = list(vary).index(name)
    mean, margin = np.moveaxis(mean, axis, -1), np.moveaxis(margin, axis, -1)
    others = {other: values for other, values in vary.items() if other != name}
    gaps, reaches, clear = [], [], []
    for line in np.ndindex(mean.shape[:-1]):
        if np.isfinite(mean[line]).sum() > 1:
            ends = sorted([int(np.nanargmin(mean[line])), int(np.nanargmax(mean[line]))])
            gaps.append(gap := np.ptp(mean[line][ends]))
            reaches.append(gap + (luck := np.hypot(*margin[line][ends])))
            if gap > luck and (luck > 0 or not few_seasons):  # a few seasons can agree to the point by luck
                clear.append((gap * (1 if any(line) else 2), line, ends))  # the first line is the simplest to tell
    if not clear:
        verdict: Verdict = "unclear" if any(gaps) else "equal"
        return Effect(metric, verdict, at_most=float(np.max(reaches))) if gaps else None
    _, line, ends = max(clear)
    held = [f"{other} = {written(values[at])}" for (other, values), at in zip(others.items(), line, strict=True) if at]
    return Effect(metric, "changed", tuple((vary[name][end], mean[line][end]) for end in ends), tuple(held))


def sentences(effects: list[Effect]) -> Iterator[str]:
    changed, unclear, same = (
        [e for e in effects if e.verdict == verdict] for verdict in ("changed", "unclear", "equal")
    )
    if not changed and not unclear:
        yield "In these seasons it makes no difference at all to any of the main figures."
        return
    changed.sort(key=lambda effect: effect.metric.name != "goals_per_game")  # what is asked first
    yield from (f"It moves {effect}." for effect in changed[:MOST_NAMED])
    if changed[MOST_NAMED:]:
        yield f"It also changes {listed(effect.metric.in_a_sentence for effect in changed[MOST_NAMED:])}."
    if not changed:
        yield "It makes no clear difference to any of the main figures."
    elif unclear:
        yield f"It makes no clear difference to {_some(unclear)}."
    for effect in unclear[:1]:
        if effect.at_most > 0:
            size = effect.metric.show_size(effect.at_most) + " percentage points" * effect.metric.share
            yield f"A change of up to {size} in {effect.metric.in_a_sentence} could have been missed."
    if same:
        yield f"In these seasons it makes no difference at all to {_some(same)}."


def _some(effects: list[Effect]) -> str:
    names = [effect.metric.in_a_sentence for effect in effects]
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} other figures"]
    return listed(names)


class Sweep(Shown):
    """Every combination of some settings' values. `table` is sweep.parquet, and `plot` draws any metric."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.manifest = SweepFolder(folder).manifest()
        if not self.manifest["complete"] or not (self.folder / TABLE).exists():
            raise InputError(f"{folder} is a sweep that was stopped; finish it with {RESUME}")
        self.vary: dict[str, list[Any]] = self.manifest["vary"]
        self.labels = {name: labels(name, values) for name, values in self.vary.items()}
        self.seasons: int = self.manifest["settings"]["seasons"]
        self.metrics = {metric["name"]: Metric(**metric) for metric in self.manifest["metrics"]}
        self.table: pd.DataFrame = with_estimates(read_parquet(self.folder / TABLE).to_pandas(), "mean")

    @cached_property
    def effects(self) -> dict[str, list[Effect]]:
        return effects_in(self.table, self.labels, self.metrics, self.seasons)

    @property
    def findings(self) -> dict[str, list[str]]:
        """For each varied setting, what it matters to and what it does not, in a few sentences."""
        return {name: list(sentences(effects)) for name, effects in self.effects.items()}

    def main_metrics(self, most: int) -> list[Metric]:
        """Goals a game, and then each setting's largest effects in turn."""
        ranked = [(n, e.metric) for effects in self.effects.values() for n, e in enumerate(effects) if e.size]
        in_turn = [metric for _, metric in sorted(ranked, key=lambda pair: pair[0])]
        return list(dict.fromkeys([self.metrics["goals_per_game"], *in_turn]))[:most]

    def mattering(self, metric: str) -> list[str]:
        """The one or two settings that matter most to a metric."""
        sizes = {name: sum(e.size for e in found if e.metric.name == metric) for name, found in self.effects.items()}
        most = sorted(sizes, key=lambda name: -sizes[name])[:2]
        return [name for name in self.vary if name in most] or [next(iter(self.vary))]

    def plot(
        self, metric: str = "goals_per_game", by: str | Sequence[str] | None = None, *, ax: "Axes | None" = None
    ) -> "Axes":
        """A curve `by` one setting, or a heat map by two. The other settings are at their first values."""
        from sim.studies.plots import plot_points

        check_choice(metric, list(self.metrics), "a sweep has no metric")
        across = self.mattering(metric) if by is None else [by] if isinstance(by, str) else list(dict.fromkeys(by))
        for name in across:
            check_choice(name, list(self.vary), "this sweep does not vary")
        if not 1 <= len(across) <= 2:
            raise InputError("by takes one setting for a curve, or two for a heat map")
        rows = self.table[self.table.metric == metric]
        for name, values in self.vary.items():
            rows = rows if name in across else rows[rows[name] == as_column(values)[0]]
        for name in across:
            if rows[name].dtype.kind not in "if":
                label_of = dict(zip(as_column(self.vary[name]), self.labels[name], strict=True))
                rows = rows.assign(**{name: rows[name].map(label_of)})
        return plot_points(rows, self.metrics[metric], across, ax)

    def view(self) -> Iterator[Block]:
        yield in_summary(Paragraph(f"{_scope(self)}, seed {self.manifest['settings']['seed']}."))
        for name, findings in self.findings.items():
            yield Section(title_of(name), [Bullets(findings)], "findings", f"({name})")
        yield in_summary(Table(_columns(self, MOST_COLUMNS)) if _points(self) <= MOST_ROWS else Paragraph(""))
        yield from (Paragraph(note, "note") for note in _notes(self))
        yield Section("Goals, and what moves most", [pairs(_plots(self))], only="page")
        yield Section("Every point", _every_point(self), only="page")
        yield settings_section("Settings of the first point", self.manifest["settings"])


@takes_options
def sweep(
    config: Path | str | None = None, *, vary: Mapping[str, Iterable[Any] | str], **options: Unpack[RunOptions]
) -> Sweep:
    """Plays every combination of some settings' values on the same dice. The other arguments are those of `run`.

    `vary` has the values by dotted name: `{"rules.overtime_cards": [0, 4, 8], "rules.shootout": "base,chart"}`.
    """
    grid = Grid(Config(config, options, "results/sweep"), vary)
    for warning in grid.warnings:
        warnings.warn(warning, stacklevel=3)
    with (
        Pool(options["workers"], options["scheduler"]) as pool,
        swept(grid, pool, options["resume"], options["overwrite"], options["quiet"]),
    ):
        result, leagues = Sweep(grid.folder.path), [setup.league for setup in grid.with_each_file()]
        page = report_file("Sweep", _scope(result), result.view(), leagues, grid.first.settings.seed)
        write_report(result.folder, page)
    return result


def _plots(sweep: Sweep) -> Iterator[Plot]:
    for metric in sweep.main_metrics(MOST_PLOTS):
        held = [name for name in sweep.effects if name not in sweep.mattering(metric.name)]
        caption = f"With {listed(f'{name} = {sweep.labels[name][0]}' for name in held)}." if held else ""
        yield Plot(partial(sweep.plot, metric.name), caption)


def _every_point(sweep: Sweep) -> Iterator[Block]:
    yield Paragraph("Every other metric, and every interval, is in sweep.parquet.", "lede")
    yield Table(_columns(sweep, MOST_PLOTS), "Every point", "points", "sortable")


def _points(sweep: Sweep) -> int:
    return math.prod(map(len, sweep.vary.values()))


def _scope(sweep: Sweep) -> str:
    dice = "" if "seed" in sweep.vary else " on the same dice"
    return f"{counted(_points(sweep), 'point')} of {counted(sweep.seasons, 'season')} each{dice}"


def _notes(sweep: Sweep) -> list[str]:
    notes = list(sweep.manifest["notes"])
    if len(sweep.effects) > 1:
        notes.append("Unless a sentence says otherwise, the other settings are at their first values.")
    if sweep.seasons == 1:
        return [*notes, "One season gives no intervals, so any difference may be luck."]
    return [*notes, "A difference is called clear only if it stands out among all those that were looked at."]


def _columns(sweep: Sweep, most: int) -> list[Column]:
    """A row for each point."""
    points = list(product(*map(as_column, sweep.vary.values())))
    named = zip(*product(*sweep.labels.values()), strict=True)
    columns = [words(name, own) for name, own in zip(sweep.vary, named, strict=True)]
    for metric in sweep.main_metrics(most):
        rows = sweep.table[sweep.table.metric == metric.name]
        means = dict(zip(rows[list(sweep.vary)].itertuples(index=False, name=None), rows.estimate, strict=True))
        columns.append(figures(metric.label, [means.get(point, math.nan) for point in points], metric.show))
    return columns
