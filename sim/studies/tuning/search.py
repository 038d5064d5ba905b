"""The search: see what each dial does from here, try the smallest change that should do, and go on from there."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.model.errors import InputError
from sim.studies.tuning.dials import Dial, Limit, Point
from sim.studies.tuning.planning import STEPS_A_MISS, Option, Plan
from sim.studies.tuning.targets import Target
from sim.studies.tuning.trials import HUGE, Trials

MOST_TRIES, PATIENCE = 25, 4  # the search ends after this many tries in all, or this many with no gain
MOST_PROBES = 400  # points to play in seeing what the dials do from one place
SURE = 1.5  # times a 95% interval, since a point is looked at again and again, and must then pass on new dice
FEW_DIALS, MANY_VALUES = 4, 100
DOUBLINGS, FEWEST_SEASONS = 4, 5  # from the seasons of a first look to those of the longest


class Tried(NamedTuple):
    point: Point
    steps: int
    miss: float  # over the targets that its figures miss: 1 each, and how far by
    doubt: float  # how far their intervals reach outside the targets, so 0 if it surely meets them all
    mean: np.ndarray

    @property
    def rank(self) -> tuple[int, float]:
        if not self.doubt:
            return 0, self.steps
        return (2, self.miss + self.steps / STEPS_A_MISS) if self.miss else (1, self.doubt)


class Search:
    def __init__(
        self, trials: Trials, dials: Sequence[Dial], limits: Sequence[Limit], targets: Sequence[Target], seasons: int
    ) -> None:
        self.trials, self.dials, self.limits, self.targets = trials, dials, limits, targets
        self.looks = sorted(
            {max(math.ceil(seasons / 2**n), min(seasons, FEWEST_SEASONS)) for n in range(DOUBLINGS + 1)}
        )
        self.tried: list[Tried] = []

    def best(self) -> Tried:
        here = tuple(
            dial.start if dial.start in dial.values else min(dial.values, key=dial.steps) for dial in self.dials
        )
        if all(limit.holds(here) for limit in self.limits):
            self.tried.append(self._try(here))
        fruitless = 0
        while len(self.tried) < MOST_TRIES and fruitless < PATIENCE and (point := self._next(here)):
            self.tried.append(self._try(point))
            best = min(self.tried, key=lambda tried: tried.rank)
            fruitless = 0 if best is self.tried[-1] else fruitless + 1
            here = point if best.doubt and math.isfinite(self.tried[-1].miss) else best.point
        if not self.tried:
            raise InputError(
                "no values of what is free make a chart in which a better rating never does worse and each d20 adds "
                "up; free more of the chart, or mend the cells that are not free"
            )
        nearest = sorted(self.tried, key=lambda tried: tried.rank)[:3]
        if nearest[0].miss:  # a first look cannot tell which of them is the nearest
            nearest = [self._try(tried.point, least=self.looks[len(self.looks) // 2]) for tried in nearest]
        return min(nearest, key=lambda tried: tried.rank)

    def _next(self, here: Point) -> Point | None:
        met = min((tried.steps for tried in self.tried if not tried.doubt), default=None)
        if met == 0:
            return None
        plan = Plan(self.dials, self.limits, self.options(here), [tried.point for tried in self.tried])
        (first_look,) = self.trials.played([here], self.looks[0])
        now = np.nan_to_num(self.trials.latest.get(repr(here), (here, first_look))[1].mean)
        luck = np.nan_to_num(first_look.margin)
        # To be sure of a figure after the longest look, it must be this far inside its range.
        widths = np.array([target.high - target.low for target in self.targets])
        inside = np.minimum(SURE * luck * math.sqrt(self.looks[0] / self.looks[-1]), widths / 4)
        aims = [target.aim for target in self.targets]
        inside_aim = inside * [not target.is_one_value for target in self.targets]
        if met is not None:
            benefit_of_the_doubt = 0 if self.trials.can_work_out else luck
            return plan.best(aims, now, inside_aim - benefit_of_the_doubt, most_steps=met - 1)
        return plan.best(aims, now, inside_aim) or plan.best(self.targets, now, inside, may_miss=True)

    def _try(self, point: Point, least: int = 0) -> Tried:
        """Plays twice as many seasons again and again, until it is plain that the point meets the targets or not."""
        for seasons in self.looks:
            (reading,) = self.trials.played([point], seasons)
            figures = list(zip(self.targets, reading.mean, SURE * np.nan_to_num(reading.margin, nan=HUGE), strict=True))
            doubt = sum(max(t.miss(mean - reach), t.miss(mean + reach), t.aim.miss(mean)) for t, mean, reach in figures)
            could_meet = all(target.miss(mean) <= reach / target.scale for target, mean, reach in figures)
            if seasons >= least and not (doubt and could_meet):
                break
        steps = sum(dial.steps(value) for dial, value in zip(self.dials, point, strict=True))
        misses = filter(None, map(Target.miss, self.targets, reading.mean))
        return Tried(point, steps, sum(1 + miss for miss in misses), doubt, reading.mean)

    def options(self, here: Point) -> list[Option]:
        """What each value of each dial would do, with the other dials as they are here."""
        probes = [(dial, value) for dial in range(len(self.dials)) for value in self._values_to_probe(dial, here)]
        points = [here, *(self.turned(here, dial, value) for dial, value in probes)]
        if self.trials.can_work_out:
            readings = list(map(self.trials.worked_out, points))
        elif len(probes) <= MOST_PROBES:
            readings = self.trials.played(points, self.looks[0])
        else:
            raise InputError(
                f"too much is free: it would take {len(probes):,} trials just to see what each entry does, and the "
                f"limit is {MOST_PROBES}; free only some rows or cards, as in --free charts.action_deck.cards.22.home"
            )
        now, *others = (reading.mean for reading in readings)
        seen = [Option(*probe, mean - np.nan_to_num(now)) for probe, mean in zip(probes, others, strict=True)]
        options = []
        for number, dial in enumerate(self.dials):
            own = [option for option in seen if option.dial == number and np.isfinite(option.effect).all()]
            own.append(Option(number, here[number], np.zeros_like(now)))
            if self._spare(number, here) == number:
                own = [Option(number, value, np.zeros_like(now)) for value in dial.values]
            options += _filled_in(dial, own, here[number]) if dial.is_number else own
        return options

    def turned(self, here: Point, dial: int, value: Any) -> Point:
        point, spare = list(here), self._spare(dial, here)
        if spare is not None:
            point[spare] += here[dial] - value
        point[dial] = value
        return tuple(point)

    def _spare(self, dial: int, here: Point) -> int | None:
        """Of dials that share out a d20, the largest gives or takes what the others gain or lose."""
        sharing = [
            other for limit in self.limits if limit.low == limit.high and dial in limit.signs for other in limit.signs
        ]
        return max(sharing, key=lambda other: here[other], default=None)

    def _values_to_probe(self, number: int, here: Point) -> list[Any]:
        dial = self.dials[number]
        if self._spare(number, here) == number:
            return []
        if not dial.is_number:
            return [value for value in dial.values if value != here[number]]
        at, last = bisect_left(dial.values, here[number]), len(dial.values) - 1
        stride = max(2, last // 6)
        places = {at - stride, at + stride, bisect_left(dial.values, dial.start) if type(dial.start) is int else at}
        if len(self.dials) <= FEW_DIALS or self.trials.can_work_out:
            places |= {0, at - 1, at + 1, last}
        return [dial.values[place] for place in sorted({min(max(place, 0), last) for place in places} - {at})]


def _filled_in(dial: Dial, seen: list[Option], now: int) -> list[Option]:
    """Straight lines between the values that were probed. Of very many values, some near and some far will do."""
    numbers, known, effects = zip(*sorted(seen, key=lambda option: option.value), strict=True)
    first, at, last = (bisect_left(dial.values, value) for value in (known[0], now, known[-1]))
    near = range(max(first, at - MANY_VALUES // 4), min(last, at + MANY_VALUES // 4) + 1)
    places = sorted({*near, *np.linspace(first, last, MANY_VALUES).round().astype(int).tolist()})
    values = [dial.values[place] for place in places]
    filled = np.array([np.interp(values, known, effect) for effect in np.transpose(effects)]).T
    return [Option(numbers[0], value, effect) for value, effect in zip(values, filled, strict=True)]
