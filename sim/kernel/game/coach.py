"""Part 19: the coach of a game that is played step by step. He is asked after the rule files, at their points.

Each asking is recorded for both teams, with the answers that the rules allow. One that he has not answered takes the
computer's choice, and so changes nothing.
"""

from sim.kernel.game.goalies import change_goalies, is_on_hand, spare_goalie, would_begin_fatigued
from sim.kernel.game.one_on_one import one_on_one_odds
from sim.kernel.game.plays import shot_odds
from sim.kernel.game.power_play import BACK_AT_POINT
from sim.kernel.game.rink import attackers, goalie_facing_puck, opponent, skater_at, spot_at, spot_of
from sim.kernel.game.shifts import count_ice_time, is_available
from sim.kernel.runtime.declarations import Replacements, inline_rule, rule
from sim.kernel.runtime.events import ANSWER, Coach
from sim.kernel.runtime.points import IN_MID_CARD, Point, ask_each_file, ask_house, is_any_asked, is_asked
from sim.kernel.runtime.recorder import is_coached, next_entry, write_down
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import (
    AS_USUAL,
    DEFENSEMEN,
    EMPTY_NET,
    FORWARDS,
    IN,
    LD,
    LW,
    NOT_AT_POINT,
    NULL,
    OUT,
    POWER_PLAY,
    PRESSING,
    RD,
    SHORT_HANDED,
    SURE_THING,
)

ASKED_AT = (Point.DRESS, Point.STARTER, Point.LINEUP, Point.PLACE, Point.CARD, Point.DRIVE, Point.SHOOTOUT_ORDER)
COACHS_POINTS = sum(1 << point for point in ASKED_AT)

STAYS_IN, IS_PULLED, IS_RELIEVED = range(3)  # the answers about a goalie
WAYS_IN = 3 * 20  # a penetration's: the defender, and the d20
CERTAIN = SURE_THING * 20 * WAYS_IN  # an option's odds are out of this, which leaves room for a big save's d20
MOST_SHOOTERS = 18


@rule
def put_question(g: Game, side: Side, who: int, detail: int) -> None:
    g.recorder.is_allowed = False
    write_down(g, Coach.QUESTION, who, side.side, detail)


@rule
def offer(g: Game, who: int, answer: int, detail: int) -> None:
    """No answer is taken that has not been offered, but for the computer's own."""
    g.recorder.is_allowed |= next_entry(g).value == answer
    if g.recorder.lists_options:
        write_down(g, Coach.OPTION, who, answer, detail)


@rule
def take_answer(g: Game, point: int, side: Side, default: int) -> int:
    return write_down(g, ANSWER + point, side.side, default, default)


@rule
def offer_skater(g: Game, index: int) -> None:
    offer(g, g.skaters[index].player_id, g.skaters[index].player_id, 0)


@rule
def take_skater(g: Game, point: int, side: Side, default: int) -> int:
    return g.by_player_id[take_answer(g, point, side, g.skaters[default].player_id)]


@rule
def ask_if_he_dresses(g: Game, side: Side, index: int) -> int:
    who = g.skaters[index].player_id
    put_question(g, side, who, g.skaters[index].group)
    offer(g, who, False, 0)
    return take_answer(g, Point.DRESS, side, True)


@rule
def ask_who_starts(g: Game, side: Side, default: int) -> int:
    """An option's detail is twice his starts left, plus 1 if he would begin fatigued."""
    team = g.teams[side.team]
    put_question(g, side, NULL, g.playoff_round)
    for index in range(team.first_goalie, team.first_goalie + team.goalie_count):
        goalie = g.goalies[index]
        if index == default or (is_on_hand(g, goalie, team) and goalie.barred_from != team.game):
            left = max(goalie.allowance - goalie.season.starts, 0)
            offer(g, goalie.player_id, goalie.player_id, 2 * left + would_begin_fatigued(g, goalie, team.game))
    return g.by_player_id[take_answer(g, Point.STARTER, side, g.goalies[default].player_id)]


@rule
def ask_for_a_lineman(g: Game, side: Side, detail: int, default: int) -> int:
    group = g.teams[side.team].groups[g.skaters[default].group]
    put_question(g, side, NULL, detail)
    for rank in range(group.dressed_count):
        offer_skater(g, group.dressed[rank])
    return take_skater(g, Point.LINEUP, side, default)


@rule
def may_kill_at(g: Game, side: Side, index: int, position: int) -> bool:
    """Rule 8.4, for a forward."""
    forwards, wing, allowed = g.teams[side.team].groups[FORWARDS], int(position != LW), False
    for rank in range(forwards.allowed_killers[wing]):
        allowed |= forwards.killers[wing, rank] == index
    return allowed


@rule
def may_play_at(g: Game, side: Side, index: int, position: int, strength: int) -> bool:
    """Rules 8.3, 8.4 and 13.5."""
    skater = g.skaters[index]
    if skater.group == DEFENSEMEN:
        return position >= LD
    if position < LD:
        return strength != SHORT_HANDED or may_kill_at(g, side, index, position)
    is_point_man = g.rules.point_men and skater.point != NOT_AT_POINT and skater.next_at_point <= side.pp_chances
    return position == RD and strength == POWER_PLAY and (g.rules.two_units or is_point_man)


@rule
def change_point_man(g: Game, side: Side, leaving: int, coming: int) -> None:
    """Rule 8.3: it is the man who plays there whose turn is used up."""
    old, new = g.skaters[leaving], g.skaters[coming]
    if old.next_at_point == side.pp_chances + BACK_AT_POINT[old.point]:
        old.next_at_point = 0
    new.next_at_point = side.pp_chances + BACK_AT_POINT[new.point]


@rule
def ask_who_plays(g: Game, side: Side, detail: int, default: int) -> int:
    """A man who is due in another place changes places with this one."""
    position, strength = detail & 7, detail >> 3
    put_question(g, side, NULL, detail)
    for which in range(2):
        group = g.teams[side.team].groups[which]
        for rank in range(group.dressed_count):
            index = group.dressed[rank]
            if index == default or (is_available(g, index) and may_play_at(g, side, index, position, strength)):
                offer_skater(g, index)
    chosen = take_skater(g, Point.PLACE, side, default)
    if chosen != default:
        other = spot_of(g, chosen)
        if other != NULL and other != spot_at(side.side, position):
            g.ice[other] = default
        if strength == POWER_PLAY and position == RD:
            change_point_man(g, side, default, chosen)
    return chosen


@rule
def ask_about_the_goalie(g: Game, side: Side, tactic: int) -> int:
    """Returns the team's tactic. A starter who has been replaced does not come back (9.5)."""
    who, spare = g.goalies[side.goalie].player_id, spare_goalie(g, side)
    put_question(g, side, who, g.card)
    offer(g, who, STAYS_IN, g.goalies[side.goalie].fatigued)
    offer(g, NULL, IS_PULLED, 0)
    if spare and side.goalie == side.starter:
        offer(g, g.goalies[spare].player_id, IS_RELIEVED, 0)
    answer = take_answer(g, Point.CARD, side, IS_PULLED if tactic == EMPTY_NET else STAYS_IN)
    if answer == IS_RELIEVED:
        count_ice_time(g, side, g.card)
        change_goalies(g, side)
    return EMPTY_NET if answer == IS_PULLED else AS_USUAL if tactic == EMPTY_NET else tactic


@rule
def odds_of_a_goal(g: Game, kind: int) -> int:
    """Rule 14.7, out of 20 times SURE_THING."""
    goalie = goalie_facing_puck(g)
    odds = shot_odds(skater_at(g, g.puck), goalie, kind, g.has_tactics and attackers(g).tactic == PRESSING)
    return odds * (20 - g.charts.big_save * goalie.on_his_game)


@rule
def ways_past(g: Game, spot: int) -> int:
    """Rule 5.3: how many rolls of the d20 beat this defender."""
    return g.charts.penetration[skater_at(g, g.puck).penetration - 1, skater_at(g, spot).defense - 1]


@rule
def ask_if_he_drives(g: Game, side: Side, default: int) -> int:
    """The question's detail is how often he would get inside, out of WAYS_IN."""
    who, theirs = skater_at(g, g.puck).player_id, side.side ^ 1
    ways = ways_past(g, opponent(g.puck)) + ways_past(g, spot_at(theirs, LD)) + ways_past(g, spot_at(theirs, RD))
    put_question(g, side, who, ways)
    offer(g, who, False, odds_of_a_goal(g, OUT) * WAYS_IN)
    offer(g, who, True, odds_of_a_goal(g, IN) * ways)
    return take_answer(g, Point.DRIVE, side, default)


@rule
def ask_when_he_shoots(g: Game, side: Side, index: int, claim: int) -> int:
    """The answer is his turn, or 0 for wherever the rules put him. The question's detail is his odds."""
    skater, goalie = g.skaters[index], g.goalies[g.sides[side.side ^ 1].goalie]
    odds = one_on_one_odds(g, g.rules.shootout, skater, goalie)
    put_question(g, side, skater.player_id, odds * (CERTAIN // SURE_THING))
    g.recorder.is_allowed = 1 <= next_entry(g).value <= MOST_SHOOTERS
    turn = take_answer(g, Point.SHOOTOUT_ORDER, side, 0)
    return (skater.shootout_order + 1 + MOST_SHOOTERS - turn) << 32 if turn else claim  # ahead of all the rest


@rule
def ask_coach(g: Game, point: int, side: Side, skater: int, detail: int, value: int) -> int:
    if point == Point.DRESS:
        return ask_if_he_dresses(g, side, skater) if value else value  # a rule file's suspension stands
    if point == Point.STARTER:
        return ask_who_starts(g, side, value)
    if point == Point.LINEUP:
        return ask_for_a_lineman(g, side, detail, value)
    if point == Point.PLACE:
        return value if detail & IN_MID_CARD else ask_who_plays(g, side, detail, value)
    if point == Point.CARD:
        return ask_about_the_goalie(g, side, value)
    if point == Point.DRIVE:
        return ask_if_he_drives(g, side, value)
    return ask_when_he_shoots(g, side, skater, value)


# ---- The kernel that has both the recorder and house rules. ----


@inline_rule
def is_for_the_coach(g: Game, point: int) -> bool:
    return COACHS_POINTS >> point & 1 != 0 and is_coached(g)


def ask_files_and_coach(g: Game, point: int, side: int, skater: int, detail: int, value: int) -> int:
    answer = ask_each_file(g, point, side, skater, detail, value)
    return ask_coach(g, point, g.sides[side], skater, detail, answer) if is_for_the_coach(g, point) else answer


def has_a_file_or_coach(g: Game, point: int) -> bool:
    return is_any_asked(g, 1 << point) or is_for_the_coach(g, point)


def is_played_in_steps(g: Game) -> bool:
    return g.watched and g.recorder.coached


WITH_COACH: Replacements = {
    ask_house: ask_files_and_coach,
    is_asked: has_a_file_or_coach,
    is_coached: is_played_in_steps,
}
