"""What each varied setting does to each metric, in figures and in sentences."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.metrics import Metric
from sim.analysis.wording import listed
from sim.studies.choices import written
from sim.studies.intervals import widening

FALSE_FINDINGS, MOST_NAMED = 0.05, 4


class Effect(NamedTuple):
    """The widest gap that one setting opens in a metric, with the other settings held still."""

    metric: Metric
    verdict: Literal["changed", "unclear", "same"]
    ends: tuple[tuple[Any, float], ...] = ()  # two of the setting's values, each with the metric there
    held: tuple[str, ...] = ()  # the other settings that are not at their first values

    @property
    def size(self) -> float:
        """As a share of the larger figure."""
        figures = [figure for _, figure in self.ends]
        return 1 - min(figures) / max(figures) if self.verdict == "changed" else 0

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
        mean = rows["mean"].to_numpy().reshape(shape)
        margin = np.maximum(rows.high - rows["mean"], rows["mean"] - rows.low).to_numpy().reshape(shape)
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
    gaps, clear = [], []
    for line in np.ndindex(mean.shape[:-1]):
        if np.isfinite(mean[line]).sum() > 1:
            ends = sorted([int(np.nanargmin(mean[line])), int(np.nanargmax(mean[line]))])
            gaps.append(gap := np.ptp(mean[line][ends]))
            luck = np.hypot(*margin[line][ends])
            if gap > luck and (luck > 0 or not few_seasons):  # a few seasons can agree to the point by luck
                clear.append((gap * (1 if any(line) else 2), line, ends))  # the first line is the simplest to tell
    if not clear:
        return Effect(metric, "unclear" if any(gaps) else "same") if gaps else None
    _, line, ends = max(clear)
    held = [f"{other} = {written(values[at])}" for (other, values), at in zip(others.items(), line, strict=True) if at]
    return Effect(metric, "changed", tuple((vary[name][end], mean[line][end]) for end in ends), tuple(held))


def sentences(effects: list[Effect]) -> Iterator[str]:
    changed, unclear, same = (
        [e for e in effects if e.verdict == verdict] for verdict in ("changed", "unclear", "same")
    )
    if not changed and not unclear:
        yield "It makes no difference at all to any of the main figures."
        return
    changed.sort(key=lambda effect: effect.metric.name != "goals_per_game")  # what is asked first
    yield from (f"It moves {effect}." for effect in changed[:MOST_NAMED])
    if changed[MOST_NAMED:]:
        yield f"It also changes {listed(effect.metric.in_a_sentence for effect in changed[MOST_NAMED:])}."
    if not changed:
        yield "It makes no clear difference to any of the main figures."
    elif unclear:
        yield f"It makes no clear difference to {_some(unclear)}."
    if same:
        yield f"It makes no difference at all to {_some(same)}."


def _some(effects: list[Effect]) -> str:
    names = [effect.metric.in_a_sentence for effect in effects]
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} other figures"]
    return listed(names)
