"""The points of a game at which users' house rules have their say. `sim.kernel.house` answers for them."""

from enum import IntEnum

from sim.kernel.runtime.declarations import inline_rule
from sim.kernel.runtime.state import Game
from sim.model.codes import NOBODY


class Point(IntEnum):
    """Each comment gives the `value` that the house rules may change, and any `detail`."""

    NEW_SEASON = 0  # this and the next only wipe counters
    NEW_GAME = 1
    STARTER = 2  # the goalie
    BEFORE_GAME = 3
    PERIOD_START = 4
    FACE_OFF = 5  # a centre's rating
    CHECK = 6  # whether the Defense column gives a penalty; detail: the carrier
    PENALTY = 7  # its kind; detail: the carrier
    CHANCE = 8  # its kind, or NO_CHANCE
    SHOT = 9  # its outcome; detail: see `shot_detail`
    AFTER_GOAL = 10  # detail: see `shot_detail`
    INJURY = 11  # further games missed
    SHOOTOUT_ORDER = 12  # a skater's odds, of SURE_THING
    ONE_ON_ONE = 13  # whether he scores
    AFTER_GAME = 14
    DRESS = 15  # whether a healthy skater may


@inline_rule
def ask_house(g: Game, point: int, side: int, skater: int, detail: int, value: int) -> int:
    """The value as the house rules leave it. A kernel that has some is compiled with another function in its place."""
    return value


@inline_rule
def games_can_be_lost() -> bool:
    """Whether house rules may take games from a skater for good. A kernel that has such rules says yes in its place."""
    return False


@inline_rule
def tell_house(g: Game, point: int) -> None:
    ask_house(g, point, 0, NOBODY, 0, 0)


@inline_rule
def shot_detail(kind: int, strength: int) -> int:
    return strength << 2 | kind
