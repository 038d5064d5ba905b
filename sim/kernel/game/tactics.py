"""Rules 13.1 to 13.3 and 13.6 to 13.9: how the score and the clock change the way a team plays."""

import numpy as np

from sim.kernel.game.rink import id_at
from sim.kernel.game.shifts import is_regular_season_overtime
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import restart_optional, restart_optional_for_a_chance, rolls_within, rolls_within_if
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import (
    AS_USUAL,
    BKW,
    CAUTIOUS,
    DRIVE,
    IN,
    MOST_BEHIND,
    MOST_CHANCES,
    NEVER,
    NULL,
    OUT,
    PRESSING,
    REB,
    REGULATION_CARDS,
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
    side.net_empty = pulls_goalie(g, behind)
    side.tactic = AS_USUAL
    if side.net_empty or (g.rules.open_ice_overtime and is_regular_season_overtime(g)):  # 13.1
        side.tactic = PRESSING
    elif in_regulation and g.card >= cautious_from(g) and g.playoff_round == 0 and behind == 0:  # 13.3
        side.tactic = CAUTIOUS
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


@inline_rule
def size_up_the_game(g: Game) -> None:
    """Rules 13.6 and 13.7: each team's push. It is worked out again whenever the score, period or tactics change."""
    g.has_tactics, g.has_push = tactics_matter(g), False
    if (g.rules.score_effect | g.rules.long_change) == 0:
        return
    for which in range(2):
        side, other = g.sides[which], g.sides[which ^ 1]
        behind = min(max(other.goals - side.goals, -MOST_BEHIND), MOST_BEHIND)
        push = g.rules.score_effect * behind + g.rules.long_change * (g.period == 2)
        push *= (side.tactic == AS_USUAL) & (not other.net_empty)
        side.push[OUT] = side.push[DRIVE] = max(push, 0)
        side.push[IN] = max(-push, 0)
        g.has_push |= push != 0


@inline_rule
def chance_as_played(side: Side, kind: int) -> int:
    return BECOMES[side.tactic, kind]


@inline_rule
def with_the_push(g: Game, side: Side, kind: int) -> int:
    """Rule 13.6: a chance, as the score and the period make it."""
    restart_optional_for_a_chance(g)
    pushed = rolls_within_if(g, side.push[kind] > 0, Roll.PUSH, id_at(g, g.puck), side.push[kind])
    return either(pushed, either(kind == IN, OUT, IN), kind)
