"""What a tuning aims at: a metric, or one metric over another, and the range that it should be in."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from sim.analysis.metrics import Metric
from sim.model.errors import InputError, Problems, did_you_mean, shown
from sim.model.values import as_number

# How near a lone value counts as meeting it.
NEAR_A_SHARE, NEAR_A_SMALL_SHARE, NEAR_A_FIGURE = 0.01, 0.05, 0.02  # outright; and of the value itself


@dataclass(frozen=True)
class Target:
    metric: Metric  # of a ratio, it is made up for its name and label
    parts: tuple[str, ...]  # the metric, or the two that are divided
    low: float
    high: float
    is_one_value: bool = False  # and the range is what counts as near it

    @property
    def scale(self) -> float:
        """What a miss is measured against, so that misses of different metrics can be added."""
        return max(abs(end) for end in (self.low, self.high) if math.isfinite(end)) or 1

    @property
    def wanted(self) -> str:
        if math.isinf(self.high - self.low):
            end, side = (self.low, "more") if math.isinf(self.high) else (self.high, "less")
            return f"{self.metric.show(end)} or {side}"
        return " to ".join(dict.fromkeys(self.metric.show_both(self.low, self.high)))

    @property
    def aim(self) -> "Target":
        """The smallest change lands at the edge of a range, so for one value the search aims at the middle half."""
        quarter = (self.high - self.low) / 4 if self.is_one_value else 0
        return replace(self, low=self.low + quarter, high=self.high - quarter)

    def miss(self, figure: float) -> float:
        return math.inf if math.isnan(figure) else max(self.low - figure, figure - self.high, 0) / self.scale

    def figure_in(self, figures: pd.DataFrame) -> tuple[float, float]:
        """Its mean, and how far its interval reaches. For a ratio that is the most that the two intervals allow."""
        if not all(part in figures.index for part in self.parts):
            return math.nan, math.nan
        mean, *below = (figures.at[part, "mean"] for part in self.parts)
        margin, *its_margin = ((figures.at[part, "high"] - figures.at[part, "low"]) / 2 for part in self.parts)
        if not below:
            return mean, margin
        if not below[0]:
            return math.inf if mean else math.nan, 0
        return mean / below[0], (margin + mean / below[0] * its_margin[0]) / below[0]


def read_targets(given: Mapping[str, Any], metrics: Mapping[str, Metric]) -> list[Target]:
    if not isinstance(given, Mapping) or not given:
        raise InputError("a tuning needs a target, as in --target goals_per_game=5.9..6.1")
    targets = []
    with Problems() as problems:
        for name, wanted in given.items():
            with problems.gathered():
                targets.append(_target(str(name).strip(), wanted, metrics))
    return targets


def _target(name: str, wanted: Any, metrics: Mapping[str, Metric]) -> Target:
    parts = (name,) if name in metrics else tuple(part.strip() for part in name.split("/", 1))
    for part in parts:
        if part not in metrics:
            raise InputError(f"--target {shown(part)} is not a metric; {did_you_mean(part, metrics)}")
    metric = metrics[parts[0]]
    if len(parts) == 2:
        metric = Metric(name, f"{metric.label} ÷ {metrics[parts[1]].in_a_sentence}", metric.group, places=2)
    try:
        low, high, is_one_value = _ends(wanted, metric.share)
    except ValueError:
        raise InputError(
            f"--target {name} = {shown(wanted)} is not a number such as 0.32 or 32%, or a range such as 5.9..6.1, "
            "5.6±0.15 or 2.. (for 2 or more)"
        ) from None
    if metric.share and (low > 1 or (math.isinf(low) and high > 1)):
        raise InputError(f"--target {name} = {shown(wanted)}: a share runs from 0 to 1, so write it as in 0.32 or 32%")
    return Target(metric, parts, low, high, is_one_value)


def _ends(wanted: Any, is_share: bool) -> tuple[float, float, bool]:
    if isinstance(wanted, list | tuple):
        low, high = wanted
        wanted = f"{'' if low is None else low}..{'' if high is None else high}"
    unit = 0.01 if "%" in str(wanted) else 1

    def number(written: str, blank: float = math.nan) -> float:
        found = as_number(written.strip().removesuffix("%"))
        return round(float(found) * unit, 12) if found is not None else math.nan if written.strip() else blank

    first, between, second = [*re.split(r"(\.\.|±|\+/?-)", str(wanted), maxsplit=1), "", ""][:3]
    if between == "..":
        low, high = number(first, -math.inf), number(second, math.inf)
    else:
        value = number(first)
        near = min(NEAR_A_SHARE, NEAR_A_SMALL_SHARE * value) if is_share else NEAR_A_FIGURE * abs(value)
        near = number(second) if between else near
        low, high = round(value - near, 12), round(value + near, 12)
    if not low <= high or (math.isinf(low) and math.isinf(high)):
        raise ValueError(wanted)
    return low, high, not between
