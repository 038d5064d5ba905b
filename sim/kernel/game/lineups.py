"""Rules 2.3 and 2.4: a team's lineup for each period."""

import numpy as np

from sim.kernel.game.dressing import dress, start_absences
from sim.kernel.game.lines import follow_the_coach, set_by_depth
from sim.kernel.game.shift_chart import form_units
from sim.kernel.runtime.declaring import either, inline_rule, rule
from sim.kernel.runtime.dice import roll, roll_if
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.recorder import is_watched, note
from sim.kernel.runtime.state import Game, Group, Side
from sim.model.codes import DEFENSEMEN, FIRST_PAIR, FORWARDS, LINEUP, NO_BENCH_SHIFTS, NULL, ON_BENCH

LINE_ORDERS = np.array([[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]], np.uint8)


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
    dress(g, group, team.game, g.places[which], end - start)
    if group.coached:
        follow_the_coach(g, side, group, start, end)
    else:
        set_by_depth(g, side, group, start, end)
    if is_watched(g):
        note_lineup(g, side, group, start, end)
    if g.rules.long_absences:
        start_absences(g, team, group)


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
