"""Rules 13.1 to 13.3, 13.6 to 13.9, 13.14, 13.16 and 13.17: tactics, and the push."""

import numpy as np

from sim.kernel.game.rink import id_at, skater_at, spot_at
from sim.kernel.game.shifts import count_ice_time, is_regular_season_overtime, note_unit
from sim.kernel.runtime.declarations import either, inline_rule, rarely, rule
from sim.kernel.runtime.dice import restart_optional, restart_optional_for_a_chance, rolls_within, rolls_within_if
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house, has_house_rules
from sim.kernel.runtime.recorder import is_watched, note
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import (
    AS_USUAL,
    BKW,
    CAUTIOUS,
    DRIVE,
    EMPTY_NET,
    HOME,
    IN,
    MOST_BEHIND,
    MOST_CHANCES,
    NEVER,
    NOBODY,
    NULL,
    OUT,
    PRESSING,
    REB,
    REGULATION_CARDS,
    VISITOR,
)

# What OUT, IN, REB, BKW and DRIVE become.
BECOMES = np.zeros((3, 8), np.uint8)
BECOMES[AS_USUAL, :5] = OUT, IN, REB, BKW, DRIVE
BECOMES[PRESSING, :5] = IN, IN, REB, BKW, IN
BECOMES[CAUTIOUS, :5] = OUT, OUT, REB, BKW, OUT


@inline_rule
def pulls_goalie(g: Game, behind: int) -> bool:
    """Rules 13.2 and 13.8."""
    return 1 <= behind <= MOST_BEHIND and g.charts.goalie_out[behind - 1] <= g.card < g.charts.goalie_back[behind - 1]


@inline_rule
def cautious_from(g: Game) -> int:
    """Rule 13.3: the first card on which teams may play for the point."""
    return REGULATION_CARDS - g.rules.play_for_the_point * g.rules.play_for_the_point_cards


@inline_rule
def tactics_matter(g: Game) -> bool:
    return g.card >= g.tactics_from


@rule
def choose_tactic(g: Game, side: Side) -> None:
    """Once tactics matter, this is called at each line change, after each goal, and on the cards of `plan_tactics`."""
    behind = g.sides[side.side ^ 1].goals - side.goals
    in_regulation = g.card < REGULATION_CARDS
    side.own_tactic = AS_USUAL
    if pulls_goalie(g, behind):
        side.own_tactic = EMPTY_NET
    elif g.rules.open_ice_overtime and is_regular_season_overtime(g):  # 13.1
        side.own_tactic = PRESSING
    elif in_regulation and g.card >= cautious_from(g) and g.playoff_round == 0 and behind == 0:  # 13.3
        side.own_tactic = CAUTIOUS
    set_tactic(g, side, side.own_tactic)


@inline_rule
def tactic_of(side: Side) -> int:
    return EMPTY_NET if side.net_empty else side.tactic


@rule
def set_tactic(g: Game, side: Side, tactic: int) -> None:
    side.net_empty, side.tactic = tactic == EMPTY_NET, PRESSING if tactic == EMPTY_NET else tactic
    if side.net_empty:
        note(g, Note.NET_EMPTY, g.goalies[side.goalie].player_id, side.side, 0)
    if side.tactic != AS_USUAL:
        note(g, Note.TACTIC, NULL, side.side, side.tactic)


@rule
def plan_tactics(g: Game) -> None:
    """Finds the cards on which a tactic could change without a goal. They are the same in every game."""
    following = NEVER
    for card in range(REGULATION_CARDS, -1, -1):
        g.next_tactics[card] = following
        changes = card == cautious_from(g)
        for deficit in range(MOST_BEHIND):
            changes |= (card == g.charts.goalie_out[deficit]) | (card == g.charts.goalie_back[deficit])
        following = card if changes else following
    g.tactics_from = cautious_from(g)
    for deficit in range(MOST_BEHIND):
        g.tactics_from = min(g.tactics_from, g.charts.goalie_out[deficit])


@inline_rule
def is_dumped_in(g: Game, side: Side) -> bool:
    """Rule 13.9."""
    if side.tactic != CAUTIOUS or g.rules.dump_in == 0:
        return False
    restart_optional(g, Roll.DUMP_IN, g.card * MOST_CHANCES + g.chances)
    return rolls_within(g, Roll.DUMP_IN, id_at(g, g.puck), 20, g.rules.dump_in)


@rule
def work_out_push(g: Game, side: Side) -> None:
    """Rules 13.6, 13.7, 13.14, 13.16 and 13.17."""
    other, rules = g.sides[side.side ^ 1], g.rules
    behind = min(max(other.goals - side.goals, -MOST_BEHIND), MOST_BEHIND)
    push = rules.score_effect * behind + rules.long_change * (g.period == 2) + rules.home_push * (side.side == HOME)
    if rules.matchups:
        for position in range(5):
            ours, theirs = skater_at(g, spot_at(side.side, position)), skater_at(g, spot_at(other.side, position))
            push += rules.matchups * (int(ours.defense) - int(theirs.defense))
    push *= (side.tactic == AS_USUAL) & (not other.net_empty)
    side.push[OUT] = side.push[DRIVE] = max(push, 0)
    side.push[IN], side.inside_becomes = max(-push, 0), OUT
    if rules.overtime_push and is_regular_season_overtime(g):
        side.push[OUT] = side.push[DRIVE] = 0
        side.push[IN], side.inside_becomes = abs(rules.overtime_push), REB if rules.overtime_push > 0 else OUT


@inline_rule
def size_up_the_game(g: Game) -> None:
    """Each team's push is worked out again whenever the score, period or tactics change."""
    g.has_tactics, g.has_push = tactics_matter(g), g.rules.matchups > 0
    if has_house_rules(g):
        g.has_tactics |= (g.sides[VISITOR].tactic | g.sides[HOME].tactic) != AS_USUAL
    if (g.rules.score_effect | g.rules.long_change | g.rules.home_push | g.rules.overtime_push) == 0:
        return
    for which in range(2):
        side = g.sides[which]
        work_out_push(g, side)
        g.has_push |= (side.push[OUT] | side.push[IN]) != 0


@inline_rule
def ask_for_tactics(g: Game) -> None:
    """Before each card."""
    for which in range(2):
        side = g.sides[which]
        tactic = ask_house(g, Point.CARD, which, NOBODY, 0, side.own_tactic)
        if rarely(tactic != tactic_of(side)) or (is_watched(g) and tactic != AS_USUAL):
            change_tactic(g, side, tactic)


@rule
def change_tactic(g: Game, side: Side, tactic: int) -> None:
    count_ice_time(g, side, g.card)
    if is_watched(g):
        note_unit(g, side)  # a transcript takes that for the end of a tactic
    set_tactic(g, side, tactic)
    size_up_the_game(g)


@inline_rule
def chance_as_played(side: Side, kind: int) -> int:
    return BECOMES[side.tactic, kind]


@inline_rule
def with_the_push(g: Game, side: Side, kind: int) -> int:
    """Rule 13.6: a chance, as the score and the period make it."""
    if g.rules.matchups:  # it changes with every shift
        work_out_push(g, side)
    restart_optional_for_a_chance(g)
    pushed = rolls_within_if(g, side.push[kind] > 0, Roll.PUSH, id_at(g, g.puck), side.push[kind])
    return either(pushed, either(kind == IN, side.inside_becomes, IN), kind)
