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
    FOURTH_LINE,
    LD,
    LINEUP,
    LW,
    NO_BENCH_SHIFTS,
    NOBODY,
    NULL,
    RD,
    RW,
    SHIFTS,
    THIRD_PAIR,
    C,
)


@inline_rule
def form_fourth_line(g: Game, side: Side) -> None:
    """The bench forwards. Fewer than three play C and then LW, by Depth."""
    group = g.teams[side.team].groups[FORWARDS]
    count, one, two = group.dressed_count - FIRST_PAIR, group.dressed[FIRST_PAIR], group.dressed[FIRST_PAIR + 1]
    if count == 3:
        three = group.dressed[FIRST_PAIR + 2]
        best, worst = min(one, two, three), max(one, two, three)
        form_line(g, best, one + two + three - best - worst, worst)
    else:
        g.picks[C] = min(one, two) if count == 2 else one if count == 1 else NOBODY
        g.picks[LW], g.picks[RW] = max(one, two) if count == 2 else NOBODY, NOBODY
    for position in range(3):
        side.units[position, FOURTH_LINE] = g.picks[position]


@inline_rule
def form_third_pair(g: Game, side: Side) -> None:
    """The bench defensemen. The better by Depth is LD."""
    group, regulars = g.teams[side.team].groups[DEFENSEMEN], LINEUP - FIRST_PAIR
    count, one, two = group.dressed_count - regulars, group.dressed[regulars], group.dressed[regulars + 1]
    side.units[LD, THIRD_PAIR] = min(one, two) if count == 2 else one if count == 1 else NOBODY
    side.units[RD, THIRD_PAIR] = max(one, two) if count == 2 else NOBODY


@rule
def form_units(g: Game, side: Side) -> None:
    lineup = side.lineups[NO_BENCH_SHIFTS]
    for place in range(FIRST_PAIR):
        side.units[place % 3, place // 3] = lineup[place]
    for place in range(LINEUP - FIRST_PAIR):
        side.units[LD + place % 2, place // 2] = lineup[FIRST_PAIR + place]
    form_fourth_line(g, side)
    form_third_pair(g, side)


@rule
def double_shift(g: Game, side: Side, shift: int, position: int) -> None:
    """The regulars take an empty place in turn, passing over one who is on that shift already."""
    group, on = int(position >= LD), side.shifts[shift]
    first, regulars = (FIRST_PAIR, LINEUP - FIRST_PAIR) if group == DEFENSEMEN else (0, FIRST_PAIR)
    index, turn, is_on = NOBODY, side.double_shifts[group], True
    while is_on:
        index, turn = side.lineups[NO_BENCH_SHIFTS, first + turn], either(turn + 1 < regulars, turn + 1, 0)
        is_on = (index == on[LW]) | (index == on[C]) | (index == on[RW]) | (index == on[LD]) | (index == on[RD])
    on[position], side.double_shifts[group] = index, turn


@rule
def roll_shifts(g: Game, side: Side) -> None:
    """Names the five for each shift of this period."""
    restart_optional(g, Roll.SHIFTS, 2 * g.period + side.side)
    row = g.charts.shifts[roll(g, Roll.SHIFTS, NULL, 6) - 1]
    for shift in range(SHIFTS):
        for position in range(5):
            side.shifts[shift, position] = side.units[position, row.units[shift, position]]
    empty = 0
    for number in range(row.bench_count):
        place = g.keys[empty] = row.bench[number]
        empty += side.shifts[place >> 3, place & 7] == NOBODY
    for number in range(empty):
        double_shift(g, side, g.keys[number] >> 3, g.keys[number] & 7)
