"""Rules 8.2 to 8.7: the power play."""

import numpy as np

from sim.kernel.game.clock import final_card
from sim.kernel.game.goals import read_shot, score
from sim.kernel.game.lines import form_line
from sim.kernel.game.plays import begin_special_teams
from sim.kernel.game.rink import at_random, id_at, rate_the_unit, skater_at, spot_at
from sim.kernel.game.shifts import count_ice_time, is_available, note_unit
from sim.kernel.game.special_teams import (
    list_by_pp_depth,
    maybe_send_second_killers,
    send_killers,
    send_one_of_two_units,
)
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import roll, rolls_within
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.recorder import is_watched, keeps_plays, note
from sim.kernel.runtime.state import Game, Group, PowerPlayRow, Side
from sim.model.codes import (
    BKW,
    COUNT_THE_FOURS,
    DEFENSEMEN,
    FORWARDS,
    GOAL,
    LD,
    LW,
    NEVER,
    NOBODY,
    NULL,
    POINT_ALWAYS,
    POINT_EVERY_OTHER,
    POINT_ONCE,
    POINT_RATINGS,
    POWER_PLAY,
    RD,
    RW,
    SHORT_HANDED,
    C,
)

# Rule 8.3, by a forward's rating: after how many of his team's power plays he may be at the point again.
BACK_AT_POINT = np.zeros(len(POINT_RATINGS), np.int32)
BACK_AT_POINT[[POINT_ALWAYS, POINT_EVERY_OTHER, POINT_ONCE]] = 1, 2, NEVER


@inline_rule
def try_point_man(g: Game, side: Side, forwards: Group) -> None:
    """Rule 8.3."""
    left, centre, right = spot_at(side.side, LW), spot_at(side.side, C), spot_at(side.side, RW)
    best = NOBODY
    for rank in range(forwards.point_men - 1, -1, -1):
        index = forwards.at_point[rank]
        on_the_line = (index == g.ice[left]) | (index == g.ice[centre]) | (index == g.ice[right])
        free = is_available(g, index) & (g.skaters[index].next_at_point <= side.pp_chances) & (not on_the_line)
        best = either(free, index, best)
    point = spot_at(side.side, RD)
    moves_up = g.skaters[best].offense > skater_at(g, point).offense
    point_man = g.skaters[either(moves_up, best, NOBODY)]
    point_man.next_at_point = side.pp_chances + BACK_AT_POINT[point_man.point]
    g.ice[point] = either(moves_up, best, g.ice[point])


@rule
def send_power_play_unit(g: Game, side: Side) -> None:
    """Rule 8.3."""
    forwards, defensemen = g.teams[side.team].groups[FORWARDS], g.teams[side.team].groups[DEFENSEMEN]
    list_by_pp_depth(g, defensemen, 2)
    g.ice[spot_at(side.side, LD)], g.ice[spot_at(side.side, RD)] = g.keys[0], g.keys[1]
    list_by_pp_depth(g, forwards, 6)
    best = 3 * (not rolls_within(g, Roll.POWER_PLAY_LINE, NULL, 20, g.charts.first_power_play_line))
    form_line(g, g.keys[best], g.keys[best + 1], g.keys[best + 2])
    for position in range(3):
        g.ice[spot_at(side.side, position)] = g.picks[position]
    if g.rules.point_men:
        try_point_man(g, side, forwards)
    rate_the_unit(g, side)


@inline_rule
def killers_are_strong(g: Game, killers: Side, row: PowerPlayRow) -> bool:
    """Rule 8.5."""
    for position in range(5):
        g.keys[position] = skater_at(g, spot_at(killers.side, position)).pk_defense
    g.keys[COUNT_THE_FOURS] = (g.keys[LW] >= 4) + (g.keys[RW] >= 4) + (g.keys[LD] >= 4) + (g.keys[RD] >= 4)
    note(g, Note.CONDITION, NULL, g.keys[row.test], row.at_least)
    return g.keys[row.test] >= row.at_least


@inline_rule
def short_handed_breakaway(g: Game, killers: Side, row: PowerPlayRow, strong: bool) -> int:
    """Rule 8.6: the position of the killer who has one, or NULL."""
    if not g.rules.short_handed_breakaways:
        return NULL
    if strong and row.short_handed != NULL:
        return row.short_handed
    if row.test == COUNT_THE_FOURS:
        return NULL
    tested = skater_at(g, spot_at(killers.side, row.test))
    return row.test if rolls_within(g, Roll.SH_BREAKAWAY, tested.player_id, 6, tested.sh_breakaway) else NULL


@rule
def listed_shot_scores(g: Game, side: Side, position: int, kind: int, strength: int) -> bool:
    """Rule 8.5: anything but a goal leads to nothing."""
    g.attacking, g.puck, g.passer = side.side, spot_at(side.side, position), NOBODY
    note(g, Note.CHANCE, id_at(g, g.puck), kind, kind)
    return read_shot(g, kind, strength, strength == POWER_PLAY) == GOAL


@inline_rule
def play_the_chart(g: Game, side: Side, killers: Side) -> int:
    """Rules 8.5 and 8.6. Returns the card of the last goal, which matters only if it ended the game."""
    row = g.charts.power_play[roll(g, Roll.POWER_PLAY, NULL, 20) - 1]
    strong, card = killers_are_strong(g, killers, row), g.card
    away = short_handed_breakaway(g, killers, row, strong)
    if away != NULL and listed_shot_scores(g, killers, away, BKW, SHORT_HANDED):
        card = score(g, BKW, SHORT_HANDED)
    listed = row.strong if strong else row.weak
    for number in range(0 if g.over else listed.count):
        shot = listed.shots[number]
        if listed_shot_scores(g, side, at_random(g, side.named[shot.target]), shot.kind, POWER_PLAY):
            return score(g, shot.kind, POWER_PLAY)
    return card


@rule
def play_power_play(g: Game, side: Side, killers: Side) -> None:
    """Rule 8.2. Leaves `g.card` at the last card flipped."""
    note(g, Note.POWER_PLAY, NULL, side.side, 0)
    count_ice_time(g, side, g.card + 1)
    count_ice_time(g, killers, g.card + 1)
    if keeps_plays(g):
        begin_special_teams(g, side, POWER_PLAY)
        begin_special_teams(g, killers, SHORT_HANDED)
    side.net_empty = killers.net_empty = False
    side.pp_chances += 1
    send_killers(g, killers)
    if g.rules.two_units:
        send_one_of_two_units(g, side)
        maybe_send_second_killers(g, killers)
    else:
        send_power_play_unit(g, side)
    if is_watched(g):
        note_unit(g, side)
        note_unit(g, killers)
    goal_card = play_the_chart(g, side, killers)
    last_flipped = goal_card if g.over else min(g.card + 2, final_card(g))
    note(g, Note.FLIPPED, NULL, last_flipped - g.card, 0)
    g.card, g.faceoff_due, g.next_change = last_flipped, True, 0
