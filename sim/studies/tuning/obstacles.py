"""Why the nearest result misses a target, in sentences."""

from collections.abc import Iterator

import numpy as np

from sim.analysis.wording import listed
from sim.studies.choices import written
from sim.studies.tuning.planning import Option
from sim.studies.tuning.search import SURE, Search, Tried
from sim.studies.tuning.trials import changes_at


def obstacles(search: Search, best: Tried, missed: int) -> Iterator[str]:
    """For the target with this number: what each thing that is free could still do for it."""
    target, now = search.targets[missed], best.mean
    if np.isnan(now[missed]):
        yield "It cannot be measured with these settings."
        return
    if not target.miss(now[missed]):
        yield "It was met on the dice of the search, but narrowly. Widen the target, or give more --seasons."
        return
    towards = 1 if now[missed] < target.low else -1
    (first_look,) = search.trials.played([best.point], search.looks[0])
    luck = 1e-9 if search.trials.can_work_out else SURE * np.nan_to_num(first_look.margin[missed])
    options = [o for o in search.options(best.point) if _can_be_played(search, best, o)]
    changed = changes_at(search.dials, best.point)
    for name in dict.fromkeys(dial.freed_by for dial in search.dials):
        own = [option for option in options if search.dials[option.dial].freed_by == name]
        helping = [option for option in own if towards * option.effect[missed] > luck]
        if helping:
            nearest = min(helping, key=lambda option: target.miss(now[missed] + option.effect[missed]))
            yield _at_a_price(search, now, nearest, missed)
        elif all(abs(option.effect[missed]) <= luck for option in own) and len(own) > 1 and name not in changed:
            yield f"{name} makes no clear difference to it."
        else:
            yield _at_its_best(search, best, name)


def _can_be_played(search: Search, best: Tried, option: Option) -> bool:
    point = search.turned(best.point, option.dial, option.value)
    return all(limit.holds(point) for limit in search.limits)


def _at_a_price(search: Search, now: np.ndarray, option: Option, missed: int) -> str:
    then, target = now + option.effect, search.targets[missed]
    said = f"{search.dials[option.dial].name} = {written(option.value)} would take it to about "
    said += target.metric.show(then[missed])
    spoilt = [
        f"{other.metric.in_a_sentence} to {other.metric.show(after)}"
        for other, before, after in zip(search.targets, now, then, strict=True)
        if other is not target and other.miss(after) > other.miss(before)
    ]
    if spoilt:
        return f"{said}, but {listed(spoilt)}."
    if (now[missed] < target.low and then[missed] > target.high) or (
        now[missed] > target.high and then[missed] < target.low
    ):
        return f"{said}, which is too far: its steps are wider than the target."
    return f"{said}."


def _at_its_best(search: Search, best: Tried, name: str) -> str:
    for dial, value in zip(search.dials, best.point, strict=True):
        if dial.name == name and dial.is_number and value in (dial.values[0], dial.values[-1]):
            return f"{name} is already at its {'lowest' if value == dial.values[0] else 'highest'}, {value}."
    return f"No other value for {name} brings it clearly nearer."
