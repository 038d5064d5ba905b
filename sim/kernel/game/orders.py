"""Rules 18.3 and 18.4: what house rules make happen when a card ends."""

from typing import Any

import numpy as np

from sim.kernel.game.chances import play_chances
from sim.kernel.game.goalies import change_goalies
from sim.kernel.game.injuries import injure_goalie, injure_skater
from sim.kernel.game.penalties import charge_penalty, follow_the_call, send_to_box
from sim.kernel.game.puck import give_puck
from sim.kernel.game.rink import opponent, position_of, spot_at, spot_of
from sim.kernel.game.shifts import call_the_shift, count_ice_time, fill_his_place, send_out, stand_still, take_out
from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.dice import mix, roll, seed_card
from sim.kernel.runtime.events import OPTIONAL, Note, Roll
from sim.kernel.runtime.points import Order, has_house_rules
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game
from sim.model.codes import BOTH, EJECTION, FIGHT, HOME, NEVER, NOBODY, NULL, PERIOD_CARDS, VISITOR, C


@inline_rule
def has_orders(g: Game) -> bool:
    return has_house_rules(g) and g.house.has_orders


@rule
def be_at_full_strength(g: Game) -> None:
    """After a power play, or whatever has taken a man off."""
    if g.ice[spot_at(VISITOR, C)] == NOBODY or g.ice[spot_at(HOME, C)] == NOBODY:
        for which in range(2):
            count_ice_time(g, g.sides[which], g.card + 1)
        for which in range(2):
            send_out(g, g.sides[which])
    for which in range(2):
        for position in range(5):
            fill_his_place(g, spot_at(which, position))


@inline_rule
def is_in_the_game(g: Game, order: Any) -> bool:
    if order.is_goalie:
        return order.who == g.sides[order.side].goalie
    return g.skaters[order.who].back_at < NEVER


@rule
def charge(g: Game, order: Any) -> None:
    side = g.sides[order.side]
    if not order.is_goalie:
        send_to_box(g, side, order.who, order.value)
        return
    goalie = g.goalies[order.who]
    goalie.today.pim += charge_penalty(g, side, goalie.player_id, order.value)
    if order.value == EJECTION and not g.over:
        count_ice_time(g, side, g.card + 1)
        change_goalies(g, side)
        goalie.injured = side.goalie != order.who  # so that he does not come back


@rule
def charge_the_other_man(g: Game, order: Any, facing: int) -> None:
    """Whoever of the other team has been given the same penalty, or else the one at the spot `facing`."""
    for number in range(g.house.order_count):
        other = g.house.orders[number]
        is_the_same = other.what == Order.PENALIZE and other.value == order.value
        if is_the_same and other.side != order.side and is_in_the_game(g, other):
            other.what = Order.DONE
            charge(g, other)
            return
    send_to_box(g, g.sides[order.side ^ 1], g.ice[facing], order.value)


@rule
def penalize(g: Game, order: Any, spot: int) -> None:
    """`spot` is the offender's, if he is on the ice."""
    facing = spot_at(order.side ^ 1, C) if spot == NULL else opponent(spot)
    if g.ice[facing] == NOBODY:  # the game ended on a power play
        facing -= 1
    charge(g, order)
    if order.value in (BOTH, FIGHT):
        charge_the_other_man(g, order, facing)
    if not g.over:
        follow_the_call(g, g.sides[order.side], NOBODY if order.is_goalie else order.who, facing, order.value)


@rule
def carry_out(g: Game, order: Any) -> None:
    what, side = order.what, g.sides[order.side]
    order.what = Order.DONE
    if what == Order.DONE or not is_in_the_game(g, order):
        return
    spot = NULL if order.is_goalie else spot_of(g, order.who)
    if what == Order.PENALIZE:
        penalize(g, order, spot)
    elif what == Order.INJURE and not order.is_goalie:
        injure_skater(g, side, order.who)
    elif what == Order.INJURE and not g.over:
        injure_goalie(g, side)
    elif what == Order.SIT and not g.over:
        take_out(g, side, order.who, g.card + 1 + order.value)
    elif spot != NULL and not g.over:
        give_puck(g, side.side, position_of(spot))
        g.passer = NOBODY
        play_chances(g, order.value)


@rule
def flip_cards(g: Game, cards: int) -> None:
    """Rule 18.4: so many after this one. Lines change as usual."""
    last, change = g.card + cards, call_the_shift(g)
    while change <= last:
        g.card = change
        for which in range(2):
            count_ice_time(g, g.sides[which], g.card)
        change = call_the_shift(g)
        for which in range(2):
            send_out(g, g.sides[which])
    g.card = last


@rule
def flips_this_card(g: Game) -> bool:
    """Rule 18.4, for cards that are taken off before this one is drawn. It leaves `g.card` at the last of them."""
    cards = min(-g.house.cards_owed, g.period_end - g.card)
    if cards > 0:
        g.house.cards_owed = 0
        note(g, Note.HOUSE_FLIPPED, NULL, cards, 0)
        flip_cards(g, cards - 1)
    return cards > 0


@rule
def move_the_clock(g: Game) -> None:
    """Rule 18.4."""
    house, left = g.house, g.period_end - 1 - g.card
    owed, house.cards_owed = 0 if g.over else house.cards_owed, 0
    if left < 0:  # a power play has run on into the next period, and they go with it
        house.cards_owed, house.has_orders = owed, owed != 0
    elif owed < 0:
        note(g, Note.HOUSE_FLIPPED, NULL, min(-owed, left), 0)
        flip_cards(g, min(-owed, left))
    elif owed > 0:
        house.cards_owed, house.has_orders, g.flipped_until = owed - 1, True, min(g.flipped_until, g.card)
        stand_still(g, 1)
        house.added_key = g.dice[OPTIONAL] = mix(g.dice_key + np.uint64((house.orders_given << 8) + owed))
        g.dice_key ^= house.added_key
        seed_card(g, g.card)
        g.deck[g.card - g.period_start] = roll(g, Roll.HOUSE_ADDED_CARD, NULL, PERIOD_CARDS) - 1
        g.card -= 1


@rule
def carry_out_orders(g: Game) -> None:
    """`g.card` is one past the card that has ended. One order may lead to others."""
    house, number = g.house, 0
    g.card -= 1
    while True:
        if not g.over:
            be_at_full_strength(g)
        if number == house.order_count:
            break
        carry_out(g, house.orders[number])
        number += 1
    g.dice_key ^= house.added_key
    house.order_count, house.has_orders, house.added_key = 0, False, np.uint64(0)
    move_the_clock(g)
    g.card += 1


@rule
def carry_out_last_orders(g: Game) -> None:
    """Once the game is decided, penalties and skaters' injuries are still recorded."""
    g.over = True
    carry_out_orders(g)
