"""Rules 4.1 to 4.4 and 5.1: who gets the puck. A rule that can give a chance returns its kind, or NO_CHANCE."""

from sim.kernel.game.rink import (
    attackers,
    first_of,
    id_at,
    one_who_fits,
    opponent,
    position_of,
    side_of,
    skater_at,
    spot_at,
    spot_of,
)
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import draw_split_card, roll_against
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house, is_asked, shot_detail
from sim.kernel.runtime.recorder import note, record_if
from sim.kernel.runtime.state import Game, Named, Play
from sim.model.codes import (
    BY_FACE_OFF,
    BY_LOOSE_PUCK,
    BY_TURNOVER,
    DRIVE,
    HIS_OPPONENT,
    HOME,
    NO_CHANCE,
    NOBODY,
    NULL,
    RD,
    SELF,
    VISITOR,
    WIDEST_EDGE,
    C,
)


@inline_rule
def give_puck(g: Game, side: int, position: int) -> None:
    g.attacking, g.puck = side, spot_at(side, position)
    note(g, Note.PUCK, id_at(g, g.puck), 0, 0)


@inline_rule
def turn_over(g: Game, defender: int) -> None:
    """To the defender at that spot."""
    g.attacking, g.puck = g.attacking ^ 1, defender
    note(g, Note.PUCK, id_at(g, g.puck), 0, 0)


@rule
def ask_who_has_it(g: Game, point: int, detail: int) -> None:
    """House rules may give the puck to another who is on the ice."""
    spot = spot_of(g, ask_house(g, point, g.attacking, g.ice[g.puck], detail, g.ice[g.puck]))
    if spot != g.puck:
        give_puck(g, side_of(spot), position_of(spot))
        g.passer = either(g.passer == g.ice[spot], NOBODY, g.passer)


@inline_rule
def settle_puck(g: Game, how: int) -> None:
    if is_asked(g, Point.PUCK):
        ask_who_has_it(g, Point.PUCK, how)


@inline_rule
def settle_shooter(g: Game, kind: int, strength: int) -> None:
    if is_asked(g, Point.SHOOTER):
        ask_who_has_it(g, Point.SHOOTER, shot_detail(kind, strength))


@rule
def ask_who_checks(g: Game, spot: int, is_a_drive: bool) -> int:
    """The spot of the defender, where the rules have the one at `spot`."""
    detail = 2 * g.ice[g.puck] + is_a_drive
    return spot_of(g, ask_house(g, Point.CHECKER, side_of(spot), g.ice[spot], detail, g.ice[spot]))


@inline_rule
def lose_puck(g: Game) -> int:
    turn_over(g, opponent(g.puck))
    settle_puck(g, BY_TURNOVER)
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
    give_puck(g, won.side, one_who_fits(g, g.sides[won.side], won.target, g.sides[won.side].named[won.target]))
    settle_puck(g, BY_FACE_OFF)
    g.sides[HOME].faceoff_wins += g.attacking == HOME
    g.sides[VISITOR].faceoff_wins += g.attacking == VISITOR


@inline_rule
def face_off_in_zone(g: Game) -> int:
    """Rule 4.1: attackers who win it have an outside shot with the option to penetrate."""
    shooters = g.attacking
    face_off(g, True)
    return DRIVE if (g.attacking == shooters) & g.rules.zone_faceoff_shot else NO_CHANCE


@inline_rule
def give_puck_to_named(g: Game, named: Named, how: int) -> None:
    """Rules 4.2, 4.4 and 6.3: an entry of a split card."""
    side = g.attacking ^ named.side
    among = g.sides[side].named[named.target]
    if among:
        give_puck(g, side, one_who_fits(g, g.sides[side], named.target, among))
    else:
        note(g, Note.NOBODY_NAMED, NULL, named.target, 0)
        turn_over(g, opponent(g.puck))
    settle_puck(g, how)


@rule
def loose_puck(g: Game) -> None:
    """Rule 4.4."""
    give_puck_to_named(g, draw_split_card(g, Roll.LOOSE_PUCK).loose, BY_LOOSE_PUCK)


@inline_rule
def move_puck(g: Game, result: Play, from_passing_column: bool, checker: int) -> int:
    """Rules 4.3 and 5.1: gets the puck to the result's target."""
    side, carrier, target = attackers(g), g.puck, result.target
    himself = 1 << position_of(carrier)
    left_out = either(from_passing_column | (target <= RD), himself, 0)
    among = first_of(side.named[target] & ~left_out, side.named_instead[target] & ~left_out)
    among = either(target >= SELF, himself, among)
    if among == 0:
        note(g, Note.NOBODY_NAMED, NULL, target, 0)
        return lose_puck(g)
    receiver = spot_at(g.attacking, one_who_fits(g, side, target, among))
    g.puck = either(target == HIS_OPPONENT, checker, receiver)
    g.attacking ^= target == HIS_OPPONENT
    g.passer = either(receiver == carrier, NOBODY, g.ice[carrier])
    record_if(g, target == HIS_OPPONENT, Note.PUCK, id_at(g, g.puck), 0, 0)
    record_if(g, receiver != carrier, Note.PASS, id_at(g, carrier), id_at(g, g.puck), 0)
    if is_asked(g, Point.PUCK) and target == HIS_OPPONENT:
        settle_puck(g, BY_TURNOVER)
    return result.kind
