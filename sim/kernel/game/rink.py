"""Where everyone stands (1.4), and picking among those on the ice (4.2).

A spot is a side and a position in one number. A set of one side's positions is a bit for each.
"""

import numpy as np

from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import below
from sim.kernel.runtime.events import PLAY, Coach, Roll
from sim.kernel.runtime.recorder import is_coached, is_watched, write_down
from sim.kernel.runtime.state import Game, Goalie, Side, Skater
from sim.model.codes import ANY, ANY2, ANY3, ANY4, LD, LW, NULL, RD, RW, C

ALL_FORWARDS, ALL_SKATERS = 0b00111, 0b11111

_FACING = (RD, C, LD, RW, LW, 0, 0, 0)
# Four bits for each spot. The next result waits for this one, and a shift is quicker than reading a table.
OPPONENTS = sum(other << 4 * spot for spot, other in enumerate([*(8 + position for position in _FACING), *_FACING]))

# Sixty divides evenly among one to five skaters, so a pick needs no branch on how many there are.
_MEMBERS = [[position for position in range(5) if among >> position & 1] or [0] for among in range(32)]
PICK = np.array([[members[n % len(members)] for members in _MEMBERS] for n in range(60)], np.uint8)
HOW_MANY = np.array([among.bit_count() for among in range(32)], np.int8)


@inline_rule
def spot_at(side: int, position: int) -> int:
    return side * 8 + position


@inline_rule
def position_of(spot: int) -> int:
    return spot & 7


@inline_rule
def side_of(spot: int) -> int:
    return spot >> 3


@inline_rule
def opponent(spot: int) -> int:
    """Rule 1.4."""
    return OPPONENTS >> 4 * spot & 15


@inline_rule
def skater_at(g: Game, spot: int) -> Skater:
    return g.skaters[g.ice[spot]]


@inline_rule
def id_at(g: Game, spot: int) -> int:
    return skater_at(g, spot).player_id


@rule
def spot_of(g: Game, skater: int) -> int:
    """NULL if he is not on the ice."""
    for side in range(2):
        for position in range(5):
            if g.ice[spot_at(side, position)] == skater:
                return spot_at(side, position)
    return NULL


@inline_rule
def attackers(g: Game) -> Side:
    return g.sides[g.attacking]


@inline_rule
def defenders(g: Game) -> Side:
    return g.sides[g.attacking ^ 1]


@inline_rule
def goalie_facing_puck(g: Game) -> Goalie:
    return g.goalies[defenders(g).goalie]


@inline_rule
def first_of(these: int, otherwise: int) -> int:
    """`these or otherwise`, without a branch."""
    return either(these != 0, these, otherwise)


@inline_rule
def name_the_positions(side: Side) -> None:
    """A position names whoever plays it. Rule 5.1: a pass to the carrier's own goes to another forward."""
    for position in range(5):
        side.named[position], side.named_instead[position] = 1 << position, ALL_FORWARDS


@inline_rule
def rate_the_unit(g: Game, side: Side) -> None:
    """Rule 4.2: works out whom each ANY names, once for as long as these five are on."""
    rated = 0
    for position in range(5):
        rated |= skater_at(g, spot_at(side.side, position)).at_least << position
    twos, threes, fours = rated & 255, rated >> 8 & 255, rated >> 16
    best = first_of(fours, first_of(threes, first_of(twos, ALL_SKATERS)))
    side.named[ANY], side.named[ANY2], side.named[ANY3], side.named[ANY4] = best, twos, threes, fours
    side.named_instead[ANY] = first_of(threes & ~best, first_of(twos & ~best, ALL_SKATERS))


@inline_rule
def at_random(g: Game, among: int) -> int:
    """One of a set of positions."""
    draw = below(g, PLAY, 60)
    if is_watched(g) and HOW_MANY[among] > 1:
        draw = write_down(g, Roll.AT_RANDOM, NULL, draw % HOW_MANY[among] + 1, HOW_MANY[among]) - 1
    return PICK[draw, among]


@rule
def list_those_who_fit(g: Game, side: Side, target: int, among: int) -> None:
    write_down(g, Coach.QUESTION, NULL, side.side, target)
    for number in range(HOW_MANY[among] * g.recorder.lists_options):
        write_down(g, Coach.OPTION, id_at(g, spot_at(side.side, PICK[number, among])), number + 1, 0)


@inline_rule
def one_who_fits(g: Game, side: Side, target: int, among: int) -> int:
    """Rule 4.2. For an ANY, a coach's pick may take the place of the die."""
    if is_coached(g) and ANY <= target <= ANY4 and HOW_MANY[among] > 1:
        list_those_who_fit(g, side, target, among)
    return at_random(g, among)


@inline_rule
def highest_of(g: Game, positions: int) -> int:
    """Of the first `positions`, the one with the highest figure in `g.keys`; ties at random."""
    highest = g.keys[0]
    for position in range(1, positions):
        highest = max(highest, g.keys[position])
    among = 0
    for position in range(positions):
        among |= int(g.keys[position] == highest) << position
    return at_random(g, among)
