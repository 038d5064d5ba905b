"""Rules 8.2 to 8.7 and 18.2: the power play."""

import numpy as np

from sim.kernel.game.clock import final_card
from sim.kernel.game.goals import read_shot, score
from sim.kernel.game.lines import form_line
from sim.kernel.game.plays import begin_special_teams
from sim.kernel.game.puck import settle_shooter
from sim.kernel.game.rink import id_at, one_who_fits, position_of, rate_the_unit, skater_at, spot_at, spot_of
from sim.kernel.game.shifts import (
    added_cards_left,
    ask_who_goes_out,
    count_ice_time,
    is_available,
    note_unit,
    remember_who_was_on,
    stand_still,
)
from sim.kernel.game.special_teams import (
    list_by_pp_depth,
    maybe_send_second_killers,
    send_killers,
    send_one_of_two_units,
)
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import roll, rolls_within
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Order, Point, ask_house, has_house_rules, is_asked, shot_detail
from sim.kernel.runtime.recorder import is_watched, keeps_plays, note
from sim.kernel.runtime.state import MOST_ORDERS_A_CARD, Game, Group, PowerPlayRow, Side
from sim.model.codes import (
    BKW,
    COUNT_THE_FOURS,
    DEFENSEMEN,
    DOUBLE_MINOR,
    DRIVE,
    FORWARDS,
    GOAL,
    LD,
    LW,
    MAJOR,
    MINOR_CARDS,
    NEVER,
    NO_CHANCE,
    NOBODY,
    NULL,
    OUT,
    PERIOD_CARDS,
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
def shot_ends_it(g: Game, side: Side, position: int, listed: int, strength: int) -> bool:
    """Rules 8.5 and 8.6: anything but a goal leads to nothing."""
    g.attacking, g.puck, g.passer = side.side, spot_at(side.side, position), NOBODY
    settle_shooter(g, listed, strength)
    note(g, Note.CHANCE, id_at(g, g.puck), listed, listed)
    kind = listed
    if is_asked(g, Point.POWER_PLAY_SHOT) and strength == POWER_PLAY:
        kind = ask_house(g, Point.POWER_PLAY_SHOT, side.side, g.ice[g.puck], 0, listed)
        if kind == NO_CHANCE:
            return False
    if read_shot(g, kind, strength, strength == POWER_PLAY) != GOAL:
        return False
    score(g, kind, strength)
    ends, detail = (strength == POWER_PLAY) & (not g.is_major), shot_detail(kind, strength)
    return g.over or ask_house(g, Point.POWER_PLAY_GOAL, side.side, g.ice[g.puck], detail, ends) != 0


@rule
def given_chance_ends_it(g: Game, side: Side) -> bool:
    """Rule 18.3: those that house rules give during a power play follow its listed shots."""
    for number in range(MOST_ORDERS_A_CARD):
        order = g.house.orders[number]
        if number < g.house.order_count and order.what == Order.GIVE_CHANCE and spot_of(g, order.who) != NULL:
            order.what, kind = Order.DONE, OUT if order.value == DRIVE else order.value
            strength = POWER_PLAY if order.side == side.side else SHORT_HANDED
            if shot_ends_it(g, g.sides[order.side], position_of(spot_of(g, order.who)), kind, strength):
                return True
    return False


@inline_rule
def play_the_chart(g: Game, side: Side, killers: Side) -> bool:
    """Rules 8.5 and 8.6. Returns whether a goal ended the power play."""
    row = g.charts.power_play[roll(g, Roll.POWER_PLAY, NULL, 20) - 1]
    strong = killers_are_strong(g, killers, row)
    away = short_handed_breakaway(g, killers, row, strong)
    if away != NULL and shot_ends_it(g, killers, away, BKW, SHORT_HANDED):
        return True
    listed = row.strong if strong else row.weak
    for number in range(listed.count):
        shot = listed.shots[number]
        if shot_ends_it(g, side, one_who_fits(g, side, shot.target, side.named[shot.target]), shot.kind, POWER_PLAY):
            return True
    return has_house_rules(g) and g.house.has_orders and given_chance_ends_it(g, side)


@inline_rule
def send_special_teams(g: Game, side: Side, killers: Side) -> None:
    count_ice_time(g, side, g.card + 1)
    count_ice_time(g, killers, g.card + 1)
    if keeps_plays(g):
        begin_special_teams(g, side, POWER_PLAY)
        begin_special_teams(g, killers, SHORT_HANDED)
    side.net_empty = killers.net_empty = False
    remember_who_was_on(g, side)
    remember_who_was_on(g, killers)
    send_killers(g, killers)
    if g.rules.two_units:
        send_one_of_two_units(g, side)
        maybe_send_second_killers(g, killers)
    else:
        send_power_play_unit(g, side)
    if is_asked(g, Point.PLACE):
        for which in range(2):
            ask_who_goes_out(g, g.sides[which], POWER_PLAY if which == side.side else SHORT_HANDED)
        rate_the_unit(g, side)
    if is_watched(g):
        note_unit(g, side)
        note_unit(g, killers)


@inline_rule
def has_a_card_after(g: Game, card: int) -> bool:
    return card < final_card(g) or added_cards_left(g) > 0


@inline_rule
def take_added_cards(g: Game, most: int) -> int:
    """Rule 18.4: a power play flips those first."""
    cards = min(added_cards_left(g), most)
    if cards:
        g.house.cards_owed -= cards
    return cards


@inline_rule
def play_up_to_two_minutes(g: Game, side: Side, killers: Side, left: int) -> bool:
    """Rules 8.2 and 18.2. Leaves `g.card` at the last card flipped, and returns whether the power play goes on."""
    cards = min(left, MINOR_CARDS)
    added = take_added_cards(g, cards - 1)
    g.flipped_until = g.card + cards - added
    send_special_teams(g, side, killers)
    has_shots = cards == MINOR_CARDS or rolls_within(g, Roll.HOUSE_LAST_CARDS, NULL, 6, 2 * cards)
    ended = has_shots and play_the_chart(g, side, killers)
    last_flipped = g.goal_card if g.over else min(g.flipped_until - 1, final_card(g))
    goes_on = left > cards and not ended and has_a_card_after(g, last_flipped)
    note(g, Note.FLIPPED, NULL, last_flipped - g.card + added, goes_on)
    if added:
        stand_still(g, added)
    g.card, g.faceoff_due, g.next_change = last_flipped, True, 0
    return goes_on


@rule
def change_his_time(g: Game, killers: Side, offender: int, cards: int) -> None:
    """Rule 18.2: his time in the box follows the power play's."""
    skater = g.skaters[offender]
    if g.card < skater.back_at < NEVER:
        skater.back_at += cards
        killers.all_back_at = max(killers.all_back_at, skater.back_at)


@rule
def play_power_play(g: Game, side: Side, killers: Side, offender: int, kind: int) -> bool:
    """Rules 8.2 and 18.2. Returns whether there was one."""
    if not has_a_card_after(g, g.card):
        return False
    g.is_major = has_house_rules(g) and kind == MAJOR
    usual = min(g.charts.penalty_length[MAJOR].cards, PERIOD_CARDS) if g.is_major else MINOR_CARDS
    left = ask_house(g, Point.POWER_PLAY, side.side, NOBODY, kind, usual)
    if left == 0:
        return False
    note(g, Note.POWER_PLAY, NULL, side.side, 0)
    side.pp_chances += 1
    if not has_house_rules(g):
        play_up_to_two_minutes(g, side, killers, MINOR_CARDS)
        return True
    change_his_time(g, killers, offender, left - usual + (g.card < g.flipped_until and kind != DOUBLE_MINOR))
    goes_on, goals_before = True, side.pp_goals
    while goes_on:
        if g.card < g.flipped_until:  # this card has been a power play's already
            if take_added_cards(g, 1):
                stand_still(g, 1)
            else:
                g.card += 1
        goes_on = play_up_to_two_minutes(g, side, killers, left)
        left -= min(left, MINOR_CARDS)
    change_his_time(g, killers, offender, -left)
    ask_house(g, Point.AFTER_POWER_PLAY, side.side, NOBODY, side.pp_goals - goals_before, 0)
    return True
