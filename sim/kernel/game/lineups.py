"""Rules 2.3, 2.4 and 13.4: a team's lineup for each period, by bench shifts or by the shift chart."""

from typing import Any

import numpy as np

from sim.kernel.game.dressing import dress, dress_and_lose_games, games_stay_lost, start_absences
from sim.kernel.game.lines import follow_the_coach, form_line, set_by_depth
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import restart_optional, roll, roll_if
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house, is_asked
from sim.kernel.runtime.recorder import is_watched, note
from sim.kernel.runtime.state import Game, Group, Side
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
    ON_BENCH,
    RD,
    RW,
    SHIFTS,
    THIRD_PAIR,
    C,
)

LINE_ORDERS = np.array([[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]], np.uint8)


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


@rule
def roll_line_order(g: Game, side: Side) -> None:
    """Rule 2.3."""
    at_random = g.rules.random_line_order
    lines = either(at_random, roll_if(g, at_random, Roll.LINE_ORDER, NULL, 6) - 1, 0)
    for shift in range(3):
        side.line_order[shift] = LINE_ORDERS[lines, shift]
    second_pair_first = at_random & (roll_if(g, at_random, Roll.PAIR_ORDER, NULL, 6) > 3)
    side.pair_order[0], side.pair_order[1] = second_pair_first, not second_pair_first


@rule
def give_bench_shifts(g: Game, side: Side, group: Group, start: int, end: int) -> None:
    """Rule 2.4, for lineup places `start` to `end`."""
    regulars = end - start
    for place in range(LINEUP):
        g.picks[place] = start + place
    lone_forward = start == 0 and group.dressed_count == regulars + 1
    not_yet_replaced = regulars
    for period in range(2 + lone_forward):
        for rank in range(regulars, group.dressed_count):
            who = g.skaters[group.dressed[rank]].player_id
            pick = roll(g, Roll.BENCH_SHIFT, who, not_yet_replaced) - 1
            place = g.picks[pick]
            not_yet_replaced -= 1
            g.picks[pick] = g.picks[not_yet_replaced]
            note(g, Note.BENCH_SHIFT, who, g.skaters[side.lineups[period, place]].player_id, period + 1)
            side.lineups[period, place] = group.dressed[rank]


@rule
def note_lineup(g: Game, side: Side, group: Group, start: int, end: int) -> None:
    for rank in range(group.dressed_count):
        regular = rank < end - start
        index = side.lineups[NO_BENCH_SHIFTS, start + rank] if regular else group.dressed[rank]
        note(g, Note.LINEUP, g.skaters[index].player_id, side.side, start + rank if regular else ON_BENCH)


@inline_rule
def pick_group(g: Game, side: Side, which: int, start: int, end: int) -> None:
    """Rules 2.1 and 2.2, for the forwards or the defensemen."""
    team = g.teams[side.team]
    group = team.groups[which]
    if games_stay_lost(g):
        dress_and_lose_games(g, team, group, g.places[which], end - start)
    else:
        dress(g, group, team.game, team.game, g.places[which], end - start, is_asked(g, Point.DRESS))
    if group.coached:
        follow_the_coach(g, side, group, start, end)
    else:
        set_by_depth(g, side, group, start, end)
    if is_watched(g):
        note_lineup(g, side, group, start, end)
    if g.rules.long_absences and not games_stay_lost(g):
        start_absences(g, team, group)


@rule
def swap_in(places: Any, one: int, other: int) -> None:
    for place in range(len(places)):
        places[place] = other if places[place] == one else one if places[place] == other else places[place]


@rule
def ask_who_lines_up(g: Game, side: Side, index: int, line: int, position: int) -> None:
    """Rule 18.6: another man changes places with this one for the whole game, bench shifts and all."""
    chosen = ask_house(g, Point.LINEUP, side.side, index, 8 * line + position, index)
    if chosen != index:
        swap_in(g.teams[side.team].groups[g.skaters[index].group].dressed, index, chosen)
        for row in range(len(side.lineups)):
            swap_in(side.lineups[row], index, chosen)
        for row in range(len(side.units)):
            swap_in(side.units[row], index, chosen)


@rule
def ask_for_lines(g: Game, side: Side) -> None:
    """The bench has places of its own only under the shift chart."""
    for line in range(FOURTH_LINE + g.rules.shift_chart):
        for position in range(3):
            regular = side.lineups[NO_BENCH_SHIFTS, 3 * line + position]
            index = side.units[position, line] if line == FOURTH_LINE else regular
            if index != NOBODY:
                ask_who_lines_up(g, side, index, line, position)
    for pair in range(THIRD_PAIR + g.rules.shift_chart):
        for position in range(LD, RD + 1):
            place = FIRST_PAIR + 2 * pair + position - LD
            index = side.units[position, pair] if pair == THIRD_PAIR else side.lineups[NO_BENCH_SHIFTS, place]
            if index != NOBODY:
                ask_who_lines_up(g, side, index, pair, position)


@rule
def set_lineup(g: Game, side: Side) -> None:
    pick_group(g, side, FORWARDS, 0, FIRST_PAIR)
    pick_group(g, side, DEFENSEMEN, FIRST_PAIR, LINEUP)
    if g.rules.shift_chart:
        form_units(g, side)
        return
    for period in range(3):
        for place in range(LINEUP):
            side.lineups[period, place] = side.lineups[NO_BENCH_SHIFTS, place]
    roll_line_order(g, side)
    if g.rules.bench_shifts:
        give_bench_shifts(g, side, g.teams[side.team].groups[FORWARDS], 0, FIRST_PAIR)
        give_bench_shifts(g, side, g.teams[side.team].groups[DEFENSEMEN], FIRST_PAIR, LINEUP)
