"""The search: see what each dial does from here, try the smallest change that should do, and go on from there."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from sim.model.errors import InputError
from sim.model.words import listed
from sim.studies.choices import written
from sim.studies.tuning.dials import Dial, Limit, Point
from sim.studies.tuning.trials import HUGE, Target, Trials, changes_at

# What is made smallest, in steps. A missed target costs this, and the same again for a miss of its whole size, so
# as many as possible are met. Being off the centre of a range only decides between changes of one size.
STEPS_A_MISS, OFF_CENTRE = 1000, 0.4
WIDEST_MISS = 100  # in sizes of the target
_SOLVER = {"mip_rel_gap": 0.001, "node_limit": 500}

Row = tuple[Any, float, float]  # weights on the unknowns, and the least and the most that they may come to

MOST_TRIES, PATIENCE = 25, 4  # the search ends after this many tries in all, or this many with no gain
MOST_PROBES = 400  # points to play in seeing what the dials do from one place
SURE = 1.5  # times a 95% interval, since a point is looked at again and again, and must then pass on new dice
UNLIKELY = 0.84  # of a 95% interval, beyond which a figure moves one time in twenty
FEW_DIALS, MANY_VALUES = 4, 100
DOUBLINGS, FEWEST_SEASONS = 5, 5  # from the seasons of a first look to those of the longest
NEAR = 0.1  # of a number's range. From so near, the dials are taken to do what they did before


class Option(NamedTuple):
    """One value of one dial, and how far it is expected to move each target's figure."""

    dial: int
    value: Any
    effect: np.ndarray


class Plan:
    """Its unknowns are whether each option is taken, and then three for each target, as in `_aiming`."""

    def __init__(
        self, dials: Sequence[Dial], limits: Sequence[Limit], options: Sequence[Option], tried: Iterable[Point]
    ) -> None:
        self._options = options
        self._steps = np.array([dials[option.dial].steps(option.value) for option in options], float)
        self._rows: list[Row] = [([option.dial == dial for option in options], 1, 1) for dial in range(len(dials))]
        for signs, low, high in limits:
            self._rows.append(([signs[o.dial] * o.value if o.dial in signs else 0 for o in options], low, high))
        for point in tried:
            self._rows.append(([option.value == point[option.dial] for option in options], 0, len(dials) - 1))

    def best(
        self,
        targets: Sequence[Target],
        now: np.ndarray,
        inside: np.ndarray,
        *,
        most_steps: float = math.inf,
        may_miss: bool = False,
    ) -> Point | None:
        """The smallest untried change that takes the figures from `now` to this far `inside` their ranges."""
        count, ones = len(targets), np.ones_like(self._steps)
        on_options = [*self._rows, (self._steps, 0, most_steps)]
        rows = [(np.r_[weights, np.zeros(3 * count)], low, high) for weights, low, high in on_options]
        for number, target in enumerate(targets):
            ends = np.array([target.low + inside[number], target.high - inside[number]])
            rows += self._aiming(number, target, *(ends - now[number]) / target.scale)
        found = milp(
            np.r_[self._steps, [STEPS_A_MISS, STEPS_A_MISS, 0 if may_miss else OFF_CENTRE / count] * count],
            integrality=np.r_[ones, [1, 0, 0] * count],
            bounds=Bounds(0, np.r_[ones, [may_miss, math.inf, math.inf] * count]),
            constraints=LinearConstraint(*map(np.array, zip(*rows, strict=True))),
            options=dict(_SOLVER),
        )
        if found.x is None:
            return None
        return tuple(option.value for option, taken in zip(self._options, found.x, strict=False) if taken > 0.5)

    def _aiming(self, number: int, target: Target, low: float, high: float) -> Iterator[Row]:
        """That the options taken move this target's figure by `low` to `high`, in its own size."""
        effects = np.array([option.effect for option in self._options]) / target.scale
        moved = np.r_[effects[:, number], np.zeros(3 * effects.shape[1])]
        missed, miss, off_centre = np.eye(3, len(moved), len(self._options) + 3 * number)
        yield from ((moved + miss, low, math.inf), (moved - miss, -math.inf, high))
        yield WIDEST_MISS * missed - miss, 0, math.inf
        if math.isfinite(high - low):
            centre, half = (low + high) / 2, max((high - low) / 2, 1e-6)
            yield from ((moved + half * off_centre, centre, math.inf), (moved - half * off_centre, -math.inf, centre))


class Tried(NamedTuple):
    point: Point
    steps: int
    miss: float  # over the targets that its figures miss: 1 each, and how far by
    doubt: float  # how far their intervals reach outside the targets, so 0 if it surely meets them all
    mean: np.ndarray
    seasons: int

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
        self._probed: tuple[Point, list[Option]] | None = None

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
            moves_on = best.doubt and math.isfinite(self.tried[-1].miss) and not self._is_near(point, best.point)
            here = point if moves_on else best.point
        if not self.tried:
            raise InputError(
                "no values of what is free make a chart in which a better rating never does worse and each d20 adds "
                "up; free more of the chart, or mend the cells that are not free"
            )
        nearest = sorted(self.tried, key=lambda tried: tried.rank)[:3]
        if nearest[0].miss:  # a first look cannot tell which of them is the nearest
            nearest = [self._try(tried.point, least=self.looks[len(self.looks) // 2]) for tried in nearest]
        return min(nearest, key=lambda tried: tried.rank)

    def _is_near(self, one: Point, other: Point) -> bool:
        return all(
            ours == theirs or (dial.is_number and abs(ours - theirs) <= NEAR * (dial.values[-1] - dial.values[0]))
            for dial, ours, theirs in zip(self.dials, one, other, strict=True)
        )

    def _next(self, here: Point) -> Point | None:
        met = min((tried.steps for tried in self.tried if not tried.doubt), default=None)
        if met == 0:
            return None
        plan = Plan(self.dials, self.limits, self._options_near(here), [tried.point for tried in self.tried])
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
        if point := plan.best(aims, now, inside_aim):
            return point
        if (
            len(self.looks) > DOUBLINGS
        ):  # which change comes nearest is a finer question than the shortest look can answer
            del self.looks[0]
            self._probed = None
            self.tried = [self._try(tried.point) for tried in self.tried]
            return self._next(here)
        return plan.best(self.targets, now, inside, may_miss=True)

    def _try(self, point: Point, least: int = 0) -> Tried:
        """Plays twice as many seasons again and again, until it is plain that the point meets the targets or not.

        With an answer in hand, it gives up as soon as this one is unlikely to end up as sure.
        """
        in_hand = any(not tried.doubt for tried in self.tried)
        for seasons in self.looks:
            (reading,) = self.trials.played([point], seasons)
            figures = list(zip(self.targets, reading.mean, SURE * np.nan_to_num(reading.margin, nan=HUGE), strict=True))
            doubt = sum(max(t.miss(mean - reach), t.miss(mean + reach), t.aim.miss(mean)) for t, mean, reach in figures)
            could_meet = all(target.miss(mean) <= reach / target.scale for target, mean, reach in figures)
            if in_hand:
                could_meet &= all(_could_become_sure(*figure, seasons / self.looks[-1]) for figure in figures)
            if seasons >= least and not (doubt and could_meet):
                break
        steps = sum(dial.steps(value) for dial, value in zip(self.dials, point, strict=True))
        misses = filter(None, map(Target.miss, self.targets, reading.mean))
        return Tried(point, steps, sum(1 + miss for miss in misses), doubt, reading.mean, seasons)

    def _options_near(self, here: Point) -> list[Option]:
        """Those last probed, as seen from here, if that was near enough or they foresaw the figures here."""
        if self._probed and not self.trials.can_work_out:
            there, options = self._probed
            taken = {option.dial: option.effect for option in options if option.value == here[option.dial]}
            if len(taken) == len(self.dials) and (self._is_near(there, here) or self._adds_up(there, here, taken)):
                return [option._replace(effect=option.effect - taken[option.dial]) for option in options]
        self._probed = here, self.options(here)
        return self._probed[1]

    def _adds_up(self, there: Point, here: Point, effects: Mapping[int, np.ndarray]) -> bool:
        """Whether the dials together did what each did alone, but for luck or a tenth of it."""
        before, after = self.trials.played([there, here], self.looks[0])
        foreseen = np.sum([*effects.values()], axis=0)
        return bool((abs(after.mean - before.mean - foreseen) <= after.margin + NEAR * abs(foreseen)).all())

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
                f"limit is {MOST_PROBES}; free only some rows or cards, as in charts.action_deck.cards.22.home"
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
        if self.trials.can_work_out and dial.place:  # a chart's cell moves the odds in a straight line, or very nearly
            places -= {at - stride, at + stride} - {0, last}
        return [dial.values[place] for place in sorted({min(max(place, 0), last) for place in places} - {at})]


def _could_become_sure(target: Target, mean: float, reach: float, played: float) -> bool:
    """`played` is the share of the longest look that has given this mean."""
    may_move = UNLIKELY * reach / SURE * math.sqrt(1 - played)
    return min(target.room(mean) - reach * math.sqrt(played), target.aim.room(mean)) + may_move >= 0


def _filled_in(dial: Dial, seen: list[Option], now: int) -> list[Option]:
    """Straight lines between the values that were probed. Of very many values, some near and some far will do."""
    numbers, known, effects = zip(*sorted(seen, key=lambda option: option.value), strict=True)
    first, at, last = (bisect_left(dial.values, value) for value in (known[0], now, known[-1]))
    near = range(max(first, at - MANY_VALUES // 4), min(last, at + MANY_VALUES // 4) + 1)
    places = sorted({*near, *np.linspace(first, last, MANY_VALUES).round().astype(int).tolist()})
    values = [dial.values[place] for place in places]
    filled = np.array([np.interp(values, known, effect) for effect in np.transpose(effects)]).T
    return [Option(numbers[0], value, effect) for value, effect in zip(values, filled, strict=True)]


def obstacles(search: Search, best: Tried, missed: int) -> Iterator[str]:
    """For the target with this number: what each thing that is free could still do for it."""
    target, now = search.targets[missed], best.mean
    if np.isnan(now[missed]):
        yield "It cannot be measured with these settings."
        return
    if not target.miss(now[missed]):
        yield "It was met on the dice of the search, but narrowly. Widen the target, or play more seasons."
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
