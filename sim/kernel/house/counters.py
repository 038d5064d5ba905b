"""What house rules keep in the kernel's record: their dice, numbers, counters, columns and events."""

import numpy as np

from sim.kernel.runtime.declarations import either, inline_rule
from sim.kernel.runtime.dice import GOLDEN_RATIO, HALF, mix
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point
from sim.kernel.runtime.recorder import is_watched, write_down
from sim.kernel.runtime.state import Game
from sim.model.codes import NULL
from sim.model.house import LARGEST_COUNT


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
def settle(g: Game, file: int, point: int, skater: int, old: int, new: int) -> int:
    """A rule's answer, which a replay tells if it is a change."""
    if is_watched(g) and new != old:
        write_down(g, Note.HOUSE_RULE, g.skaters[skater].player_id, file, point)
        if point == Point.STARTER:
            write_down(g, Note.HOUSE_CHANGE, NULL, g.goalies[new].player_id, g.goalies[old].player_id)
        else:
            write_down(g, Note.HOUSE_CHANGE, NULL, new, old)
    return new
