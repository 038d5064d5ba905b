"""Rule 13.4: four lines and three pairs, sent out by the shift chart."""

from sim.kernel.game.lines import form_line
from sim.kernel.runtime.declaring import either, inline_rule, rule
from sim.kernel.runtime.dice import restart_optional, roll
from sim.kernel.runtime.events import Roll
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import (
    DEFENSEMEN,
    FIRST_PAIR,
    FORWARDS,
    LD,
    LINEUP,
    LW,
    NO_BENCH_SHIFTS,
    NOBODY,
    NULL,
    RD,
    RW,
    SHIFTS,
    C,
)

FOURTH_LINE, THIRD_PAIR = 3, 2


@inline_rule
def form_fourth_line(g: Game, side: Side) -> None:
    """The bench forwards. Fewer than three play C and then LW, by Depth."""
    group, line = g.teams[side.team].groups[FORWARDS], side.units[FOURTH_LINE]
    count, one, two = group.dressed_count - FIRST_PAIR, group.dressed[FIRST_PAIR], group.dressed[FIRST_PAIR + 1]
    if count == 3:
        three = group.dressed[FIRST_PAIR + 2]
        best, worst = min(one, two, three), max(one, two, three)
        form_line(g, best, one + two + three - best - worst, worst)
        line[LW], line[C], line[RW] = g.picks[LW], g.picks[C], g.picks[RW]
    else:
        line[C] = min(one, two) if count == 2 else one if count == 1 else NOBODY
        line[LW], line[RW] = max(one, two) if count == 2 else NOBODY, NOBODY


@inline_rule
def form_third_pair(g: Game, side: Side) -> None:
    """The bench defensemen. The better by Depth is LD."""
    group, pair, regulars = g.teams[side.team].groups[DEFENSEMEN], side.units[THIRD_PAIR], LINEUP - FIRST_PAIR
    count, one, two = group.dressed_count - regulars, group.dressed[regulars], group.dressed[regulars + 1]
    pair[LD] = min(one, two) if count == 2 else one if count == 1 else NOBODY
    pair[RD] = max(one, two) if count == 2 else NOBODY


@rule
def form_units(g: Game, side: Side) -> None:
    lineup = side.lineups[NO_BENCH_SHIFTS]
    for place in range(FIRST_PAIR):
        side.units[place // 3, place % 3] = lineup[place]
    for place in range(LINEUP - FIRST_PAIR):
        side.units[place // 2, LD + place % 2] = lineup[FIRST_PAIR + place]
    form_fourth_line(g, side)
    form_third_pair(g, side)


@rule
def double_shift(g: Game, side: Side, shift: int, position: int) -> None:
    """The regulars take an empty place in turn, passing over one who is on that shift already."""
    group, on = int(position >= LD), side.shifts[shift]
    first, regulars = (FIRST_PAIR, LINEUP - FIRST_PAIR) if group == DEFENSEMEN else (0, FIRST_PAIR)
    while on[position] == NOBODY:
        index = side.lineups[NO_BENCH_SHIFTS, first + side.double_shifts[group]]
        side.double_shifts[group] = either(side.double_shifts[group] + 1 < regulars, side.double_shifts[group] + 1, 0)
        times_on = 0
        for other in range(5):
            times_on += on[other] == index
        on[position] = either(times_on > 0, NOBODY, index)


@rule
def roll_shifts(g: Game, side: Side) -> None:
    """Names the five for each shift of this period."""
    restart_optional(g, Roll.SHIFTS, 2 * g.period + side.side)
    row = g.charts.shifts[roll(g, Roll.SHIFTS, NULL, 6) - 1]
    empty = 0
    for shift in range(SHIFTS):
        for position in range(5):
            index = side.shifts[shift, position] = side.units[row[shift, position], position]
            g.keys[empty] = 8 * shift + position
            empty += index == NOBODY
    for number in range(empty):
        double_shift(g, side, g.keys[number] >> 3, g.keys[number] & 7)
