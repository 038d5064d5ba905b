"""The next point to try, if the dials' effects added up. That is a small integer program, which HiGHS solves."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from sim.studies.tuning.dials import Dial, Limit, Point
from sim.studies.tuning.targets import Target

# What is made smallest, in steps. A missed target costs this, and the same again for a miss of its whole size, so
# as many as possible are met. Being off the centre of a range only decides between changes of one size.
STEPS_A_MISS, OFF_CENTRE = 1000, 0.4
WIDEST_MISS = 100  # in sizes of the target
_SOLVER = {"mip_rel_gap": 0.001, "node_limit": 500}

Row = tuple[Any, float, float]  # weights on the unknowns, and the least and the most that they may come to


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
