"""What house rules keep in the kernel's record: their dice, numbers, counters, columns, events and orders."""

import numpy as np

from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import GOLDEN_RATIO, HALF, mix
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Order, Point
from sim.kernel.runtime.recorder import is_watched, write_down
from sim.kernel.runtime.state import MOST_CARDS_ADDED, MOST_ORDERS, MOST_ORDERS_A_CARD, Game
from sim.model.codes import NULL
from sim.model.house import LARGEST_COUNT

CHOOSE_A_SKATER = (Point.LINEUP, Point.PLACE, Point.CHECKER, Point.SHOOTER, Point.PUCK)


@inline_rule
def record(g: Game, what: int, who: int, value: int, detail: int) -> int:
    return write_down(g, what, who, value, detail) if is_watched(g) else value


@inline_rule
def roll_die(g: Game, file: int, faces: int) -> int:
    """Keyed by the rule's name, the game, the card, and how many dice the rule has rolled on that card."""
    house = g.house
    rolled = house.rolled[file] = either(house.rolled_on[file] == g.card, house.rolled[file] + 1, 1)
    house.rolled_on[file] = g.card
    bits = mix((g.dice_key ^ house.dice_keys[file]) + np.uint64((g.card << 32) + rolled) * GOLDEN_RATIO)
    return record(g, Roll.HOUSE, file, int(((bits >> HALF) * np.uint64(faces)) >> HALF) + 1, faces)


@inline_rule
def take_turn(g: Game) -> int:
    """How many turns the rules' loops and helpers have now taken in this game."""
    house = g.house
    turns = house.turns = house.turns + 1
    return turns


@inline_rule
def read_number(g: Game, number: int) -> int:
    return g.house.numbers[number]


@inline_rule
def read_column(g: Game, column: int, owner: int) -> float:
    return g.house.columns[column, owner]


@inline_rule
def read_counter(g: Game, counter: int, owner: int) -> int:
    return g.house.counters[counter, owner]


@inline_rule
def set_counter(g: Game, counter: int, owner: int, value: int) -> None:
    kept = min(max(value, -LARGEST_COUNT), LARGEST_COUNT)
    if is_watched(g) and kept != g.house.counters[counter, owner]:
        write_down(g, Note.HOUSE_COUNTER, counter, kept, owner)
    g.house.counters[counter, owner] = kept


@inline_rule
def count_event(g: Game, event: int, team: int) -> None:
    record(g, Note.HOUSE_EVENT, event, team, 0)
    counts, playoffs = g.house.events[event, team], int(g.playoff_round > 0)
    counts[playoffs] = min(counts[playoffs] + 1, LARGEST_COUNT)


@inline_rule
def is_doubles(shown: int) -> bool:
    """Of a roll as `show_dice` keeps it. Loaded dice give only the total."""
    total, first = shown >> 6, (shown & 63) // 6 + 1
    return 2 * min(max(first, total - 6), total - 1) == total


@inline_rule
def begin(g: Game, file: int) -> None:
    if is_watched(g):
        g.house.acting = file


@inline_rule
def settle(g: Game, point: int, skater: int, old: int, new: int) -> int:
    """A rule's answer, which a replay tells if it is a change."""
    if is_watched(g) and new != old:
        who = g.goalies[skater].player_id if point == Point.DRESS_GOALIE else g.skaters[skater].player_id
        write_down(g, Note.HOUSE_RULE, who, g.house.acting, point)
        now, was = new, old
        if point == Point.STARTER:
            now, was = g.goalies[new].player_id, g.goalies[old].player_id
        elif point in CHOOSE_A_SKATER:
            now, was = g.skaters[new].player_id, g.skaters[old].player_id
        write_down(g, Note.HOUSE_CHANGE, g.house.asked_side, now, was)
    return new


@rule
def announce(g: Game, what: int, side: int, player_id: int, value: int) -> None:
    """Has the kernel look at its orders when this card ends."""
    g.house.has_orders, g.next_change = True, 0
    record(g, Note.HOUSE_ORDER, player_id, g.house.acting if is_watched(g) else 0, what)
    record(g, Note.HOUSE_CHANGE, side, value, 0)


@rule
def give_order(g: Game, what: int, side: int, player_id: int, value: int) -> None:
    house = g.house
    if house.order_count < MOST_ORDERS_A_CARD and house.orders_given < MOST_ORDERS:
        order = house.orders[house.order_count]
        order.what, order.side, order.value = what, side, value
        order.who, order.is_goalie = g.by_player_id[player_id], player_id >= g.skater_count - 1
        house.order_count += 1
        house.orders_given += 1
        announce(g, what, side, player_id, value)


@rule
def order_cards(g: Game, wanted: int) -> None:
    house = g.house
    most = min(MOST_CARDS_ADDED - house.cards_added, MOST_ORDERS - house.orders_given)
    cards = min(max(wanted, -MOST_CARDS_ADDED - house.cards_added), most)
    if cards:
        house.cards_owed += cards
        house.cards_added += cards
        house.orders_given += max(cards, 0)
        announce(g, Order.ADD_CARDS, 0, NULL, cards)
