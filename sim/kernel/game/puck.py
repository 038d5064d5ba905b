"""Rules 4.1 to 4.4 and 5.1: who gets the puck. A rule that can give a chance returns its kind, or NO_CHANCE."""

from sim.kernel.game.rink import (
    at_random,
    attackers,
    first_of,
    id_at,
    opponent,
    position_of,
    side_of,
    skater_at,
    spot_at,
)
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import draw_split_card, roll_against
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house
from sim.kernel.runtime.recorder import note, record_if
from sim.kernel.runtime.state import Game, Named, Play
from sim.model.codes import DRIVE, HIS_OPPONENT, HOME, NO_CHANCE, NOBODY, NULL, RD, SELF, VISITOR, WIDEST_EDGE, C


@inline_rule
def give_puck(g: Game, side: int, position: int) -> None:
    g.attacking, g.puck = side, spot_at(side, position)
    note(g, Note.PUCK, id_at(g, g.puck), 0, 0)


@inline_rule
def turn_over(g: Game, defender: int) -> None:
    """To the defender at that spot."""
    g.attacking, g.puck = g.attacking ^ 1, defender
    note(g, Note.PUCK, id_at(g, g.puck), 0, 0)


@inline_rule
def lose_puck(g: Game) -> int:
    turn_over(g, opponent(g.puck))
    return NO_CHANCE


@inline_rule
def faceoff_rating(g: Game, spot: int) -> int:
    return ask_house(g, Point.FACE_OFF, side_of(spot), g.ice[spot], 0, skater_at(g, spot).faceoff)


@inline_rule
def read_faceoff_chart(g: Game, home_edge: int) -> Named:
    """Rule 4.1. An edge beyond the chart is read on its last column."""
    edge = min(max(home_edge, -WIDEST_EDGE), WIDEST_EDGE)
    return g.charts.faceoff[edge + WIDEST_EDGE, roll_against(g, Roll.FACEOFF, NULL, 20, edge) - 1]


@inline_rule
def face_off(g: Game, after_shot: bool) -> None:
    """Rule 4.1."""
    home, visitor = spot_at(HOME, C), spot_at(VISITOR, C)
    note(g, Note.FACEOFF, id_at(g, visitor), id_at(g, home), after_shot)
    theirs = faceoff_rating(g, visitor)
    won = read_faceoff_chart(g, faceoff_rating(g, home) - theirs)
    g.sides[HOME].faceoff_wins += won.side == HOME
    g.sides[VISITOR].faceoff_wins += won.side == VISITOR
    give_puck(g, won.side, at_random(g, g.sides[won.side].named[won.target]))


@inline_rule
def face_off_in_zone(g: Game) -> int:
    """Rule 4.1: attackers who win it have an outside shot with the option to penetrate."""
    shooters = g.attacking
    face_off(g, True)
    return DRIVE if (g.attacking == shooters) & g.rules.zone_faceoff_shot else NO_CHANCE


@inline_rule
def give_puck_to_named(g: Game, named: Named) -> None:
    """Rules 4.2, 4.4 and 6.3: an entry of a split card."""
    side = g.attacking ^ named.side
    among = g.sides[side].named[named.target]
    if among:
        give_puck(g, side, at_random(g, among))
    else:
        note(g, Note.NOBODY_NAMED, NULL, named.target, 0)
        lose_puck(g)


@rule
def loose_puck(g: Game) -> None:
    """Rule 4.4."""
    give_puck_to_named(g, draw_split_card(g, Roll.LOOSE_PUCK).loose)


@inline_rule
def move_puck(g: Game, result: Play, from_passing_column: bool) -> int:
    """Rules 4.3 and 5.1: gets the puck to the result's target."""
    side, carrier, target = attackers(g), g.puck, result.target
    himself = 1 << position_of(carrier)
    left_out = either(from_passing_column | (target <= RD), himself, 0)
    among = first_of(side.named[target] & ~left_out, side.named_instead[target] & ~left_out)
    among = either(target >= SELF, himself, among)
    if among == 0:
        note(g, Note.NOBODY_NAMED, NULL, target, 0)
        return lose_puck(g)
    receiver = spot_at(g.attacking, at_random(g, among))
    g.puck = either(target == HIS_OPPONENT, opponent(carrier), receiver)
    g.attacking ^= target == HIS_OPPONENT
    g.passer = either(receiver == carrier, NOBODY, g.ice[carrier])
    record_if(g, target == HIS_OPPONENT, Note.PUCK, id_at(g, g.puck), 0, 0)
    record_if(g, receiver != carrier, Note.PASS, id_at(g, carrier), id_at(g, g.puck), 0)
    return result.kind
