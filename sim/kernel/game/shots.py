"""Rules 6.1 to 6.4: a shot at even strength, and what follows it."""

from sim.kernel.game.goals import read_shot, score
from sim.kernel.game.penalties import call_goalie_penalty
from sim.kernel.game.puck import face_off_in_zone, give_puck_to_named, settle_puck, turn_over
from sim.kernel.game.rink import attackers, highest_of, opponent, skater_at, spot_at
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import draw_split_card, roll_if
from sim.kernel.runtime.events import Roll
from sim.kernel.runtime.state import Game
from sim.model.codes import (
    BY_CLEARANCE,
    BY_REBOUND,
    CLEARED_TO_ANY,
    EVEN_STRENGTH,
    GOAL,
    GOALIE_PENALTY,
    MISSED,
    NO_CHANCE,
    NULL,
    PRESSING,
    RD,
    REB,
    REBOUND,
)


@rule
def best_placed_defender(g: Game) -> int:
    """Rule 6.2, on a 6."""
    for position in range(5):
        spot = spot_at(g.attacking ^ 1, position)
        g.keys[position] = skater_at(g, spot).offense - skater_at(g, opponent(spot)).defense
    return highest_of(g, 5)


@inline_rule
def clear_puck(g: Game, outcome: int) -> int:
    """Rules 6.1 and 6.2: a shot that is missed or cleared."""
    to_any = outcome == CLEARED_TO_ANY
    position = either(to_any, roll_if(g, to_any, Roll.CLEARANCE, NULL, 6) - 1, outcome)
    if position == RD + 1:
        position = best_placed_defender(g)
    turn_over(g, either(outcome == MISSED, opponent(g.puck), spot_at(g.attacking ^ 1, position)))
    settle_puck(g, BY_CLEARANCE)
    return NO_CHANCE


@inline_rule
def rebound(g: Game) -> int:
    """Rule 6.3."""
    shooters = g.attacking
    give_puck_to_named(g, draw_split_card(g, Roll.REBOUND).rebound, BY_REBOUND)
    return REB if g.attacking == shooters else NO_CHANCE


@inline_rule
def shoot(g: Game, kind: int) -> int:
    """Returns the chance that follows."""
    outcome = read_shot(g, kind, EVEN_STRENGTH, g.has_tactics and attackers(g).tactic == PRESSING)
    if outcome <= MISSED:
        return clear_puck(g, outcome)
    if outcome == REBOUND:
        return rebound(g)
    if outcome == GOAL:
        score(g, kind, EVEN_STRENGTH)
        return NO_CHANCE
    if outcome == GOALIE_PENALTY:
        call_goalie_penalty(g)
    return face_off_in_zone(g)
