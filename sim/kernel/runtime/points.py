"""The points of a game at which users' house rules have their say. `sim.kernel.house` answers for them."""

from enum import IntEnum
from typing import Any

from sim.kernel.runtime.declarations import (
    Replacements,
    call_entry,
    either,
    inline_rule,
    new_game,
    new_season,
    rarely,
    rule,
)
from sim.kernel.runtime.state import Game
from sim.model.codes import NOBODY
from sim.model.house import OWNERS

FOR_GAME, FOR_TEAM, FOR_PLAYER, FOR_RIVALS = range(len(OWNERS))
IN_MID_CARD = 64  # in the detail of a substitute's place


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
    PLACE = 16  # the skater who fills it; detail: the position, and the strength times 8
    CARD = 17  # a team's tactic
    ACTION_CARD = 18  # its result, as `results.word_for` gives it
    PASSING = 19  # the same, for this column
    DEFENSE = 20  # and for this; detail: the carrier
    CHECKER = 21  # the skater; detail: twice the carrier, plus 1 if he is trying to get inside
    SHOOTER = 22  # the skater; detail: see `shot_detail`
    DRIVE = 23  # whether he tries to get inside
    PUCK = 24  # the skater who has it; detail: how he came by it
    AFTER_PENALTY = 25  # detail: its kind
    POWER_PLAY = 26  # its cards; detail: the penalty's kind
    POWER_PLAY_SHOT = 27  # its kind, or NO_CHANCE
    POWER_PLAY_GOAL = 28  # whether it ends the power play; detail: see `shot_detail`
    POINTS = 29  # a team's, in the standings
    LINEUP = 30  # the skater in a place of today's lines; detail: the position, and the line or pair, from 0, times 8
    PERIOD_END = 31
    AFTER_POWER_PLAY = 32  # detail: its goals
    DRESS_GOALIE = 33  # whether he may. He is given in place of a skater


MOST_USED = 1 << Point.FACE_OFF | 1 << Point.CHECK | 1 << Point.CHANCE  # the compiler should not take these for rare
READS_THE_TABLE = 1 << 40  # among the bits of the points: a rule looks at a roll, or at the action card


class Order(IntEnum):
    """What a house rule can make happen. Each comment gives its `value`."""

    DONE = 0
    PENALIZE = 1  # its kind
    INJURE = 2
    GIVE_CHANCE = 3  # its kind
    CHANGE_GOALIE = 4
    ADD_CARDS = 5  # how many
    SIT = 6  # for how many cards


@inline_rule
def ask_house(g: Game, point: int, side: int, skater: int, detail: int, value: int) -> int:
    """The value as the house rules leave it. The kernel for games that have some has `ask_each_file` in its place."""
    return value


@inline_rule
def is_asked(g: Game, point: int) -> bool:
    """Whether any rule is on a point. Test this first where getting ready to ask costs anything, even a branch."""
    return False


@inline_rule
def is_any_asked(g: Game, points: int) -> bool:
    """The same in one test, with a bit for each point."""
    return False


@inline_rule
def has_house_rules(g: Game) -> bool:
    return False


@inline_rule
def show_dice(g: Game, is_the_goalies: bool, total: int, both: int) -> None:
    """For a rule to read. `both` is which of the 36 ways two dice fell."""
    if is_any_asked(g, READS_THE_TABLE):
        g.house.dice[int(is_the_goalies)] = 64 * total + both


@inline_rule
def show_split(g: Game, is_read: bool, split: int, die: int) -> None:
    """For a rule to read. Both are 0 for a result that has none."""
    if is_any_asked(g, READS_THE_TABLE) and is_read:
        g.house.split = 64 * split + die


@inline_rule
def games_can_be_lost(g: Game) -> bool:
    """Whether house rules may take games from a skater for good."""
    return False


@inline_rule
def tell_house(g: Game, point: int) -> None:
    ask_house(g, point, 0, NOBODY, 0, 0)


@inline_rule
def shot_detail(kind: int, strength: int) -> int:
    return strength << 3 | kind


# ---- The kernel for games with house rules. It is the same whichever they are. ----


@inline_rule
def ask_each_file(g: Game, point: int, side: int, skater: int, detail: int, value: int) -> int:
    """A point that no file uses costs one test, which the processor foresees.

    Only the first file is called from here. Each hands its answer on to the next, since a processor guesses badly where
    a call will go if one place makes calls to several.
    """
    if point == Point.NEW_SEASON:
        wipe_for_season(g)
    elif point == Point.NEW_GAME:
        wipe_for_game(g)
    if not is_any_asked(g, 1 << point):
        return value
    house = g.house
    if rarely(house.fault.size != 0):  # the kernel plays on without any rules, and its caller raises
        return value
    house.asked_side, house.asked_skater, house.asked_detail = side, skater, detail
    answer = ask_file(g, house.calls[point, 0], value)
    return either(house.fault.size != 0, value, answer)


def has_a_file(g: Game, point: int) -> bool:
    return is_any_asked(g, 1 << point)


def any_has_a_file(g: Game, points: int) -> bool:
    is_on = g.house.asked & points != 0
    return is_on if points & MOST_USED else rarely(is_on)


def always(g: Game) -> bool:
    return True


def as_the_files_say(g: Game) -> bool:
    return g.house.takes_games


WITH_HOUSE_RULES: Replacements = {
    ask_house: ask_each_file,
    is_asked: has_a_file,
    is_any_asked: any_has_a_file,
    has_house_rules: always,
    games_can_be_lost: as_the_files_say,
}


@inline_rule
def ask_file(g: Game, call: Any, value: int) -> int:
    return call_entry(call.address, g, call, value, g.house.fault)


@rule
def wipe_for_season(g: Game) -> None:
    house = g.house
    new_season(house)
    for counter in range(house.counter_count):
        is_for_rivals = house.counter_of[counter] == FOR_RIVALS
        for owner in range(g.team_count * g.team_count if is_for_rivals else g.skater_count + g.goalie_count):
            house.counters[counter, owner] = 0


@rule
def wipe_for_game(g: Game) -> None:
    house = g.house
    new_game(house)
    for counter in range(house.counter_count):
        if not house.lasts_a_game[counter]:
            continue
        counts = house.counters[counter]
        for which in range(2):
            if house.counter_of[counter] == FOR_PLAYER:
                wipe_players(g, counter, g.sides[which].team)
            else:
                counts[g.sides[which].team * (house.counter_of[counter] == FOR_TEAM)] = 0


@rule
def wipe_players(g: Game, counter: int, index: int) -> None:
    team, counts = g.teams[index], g.house.counters[counter]
    for which in range(2):
        group = team.groups[which]
        for skater in range(group.first, group.first + group.size):
            counts[g.skaters[skater].player_id] = 0
    for goalie in range(team.first_goalie, team.first_goalie + team.goalie_count):
        counts[g.goalies[goalie].player_id] = 0
