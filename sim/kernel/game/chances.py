"""Rules 5.2 to 5.4, 6.5 and 13.2: from a chance to a shot."""

from sim.kernel.game.goals import score
from sim.kernel.game.one_on_one import take_penalty_shot
from sim.kernel.game.plays import log_shot
from sim.kernel.game.puck import ask_who_checks, lose_puck, settle_puck, settle_shooter, turn_over
from sim.kernel.game.rink import attackers, defenders, id_at, opponent, skater_at, spot_at
from sim.kernel.game.shots import shoot
from sim.kernel.game.tactics import chance_as_played, is_dumped_in, with_the_push
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import roll, rolls_within, rolls_within_if
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house, is_asked
from sim.kernel.runtime.recorder import keeps_plays, note
from sim.kernel.runtime.state import Game
from sim.model.codes import (
    BKW,
    BY_TURNOVER,
    DRIVE,
    EVEN_STRENGTH,
    GOAL,
    IN,
    LD,
    MISSED,
    MOST_CHANCES,
    NO_CHANCE,
    NOBODY,
    NULL,
    OUT,
    RD,
    SURE_THING,
)


@inline_rule
def tries_to_penetrate(g: Game, kind: int) -> bool:
    """Rule 5.2."""
    carrier = skater_at(g, g.puck)
    highest = carrier.tries[kind]  # 0 for all but a DRIVE, which saves a branch
    tries = rolls_within_if(g, kind == DRIVE, Roll.TENDENCY, carrier.player_id, highest)
    if is_asked(g, Point.DRIVE) and kind == DRIVE:
        return ask_house(g, Point.DRIVE, g.attacking, g.ice[g.puck], 0, tries) != 0
    return tries


@inline_rule
def gets_inside(g: Game) -> bool:
    """Rule 5.3."""
    die = roll(g, Roll.DEFENDER, NULL, 6)
    spot = either(die <= 2, opponent(g.puck), spot_at(g.attacking ^ 1, either(die <= 4, LD, RD)))
    if is_asked(g, Point.CHECKER):
        spot = ask_who_checks(g, spot, True)
    highest = g.charts.penetration[skater_at(g, g.puck).penetration - 1, skater_at(g, spot).defense - 1]
    if rolls_within(g, Roll.PENETRATION, id_at(g, spot), 20, highest):
        return True
    turn_over(g, spot)
    settle_puck(g, BY_TURNOVER)
    return False


@rule
def shoot_at_empty_net(g: Game, kind: int) -> int:
    """Rule 13.2."""
    shot, odds = OUT if kind == DRIVE else kind, g.charts.empty_net * (SURE_THING // 20)
    outcome = GOAL if rolls_within(g, Roll.EMPTY_NET, id_at(g, g.puck), 20, g.charts.empty_net) else MISSED
    skater_at(g, g.puck).today.expected_goals += odds
    if keeps_plays(g):
        log_shot(g, shot, EVEN_STRENGTH, odds, odds, outcome == GOAL, outcome)
    if outcome == MISSED:
        return lose_puck(g)
    skater_at(g, g.puck).today.shots += 1
    note(g, Note.ON_GOAL, id_at(g, g.puck), 0, 0)
    score(g, shot, EVEN_STRENGTH)
    return NO_CHANCE


@inline_rule
def take_chance(g: Game, as_written: int) -> int:
    """Returns the chance that follows."""
    kind = as_written
    if g.has_tactics:
        if is_dumped_in(g, attackers(g)):
            return lose_puck(g)
        kind = chance_as_played(attackers(g), as_written)
    if g.has_push:
        kind = with_the_push(g, attackers(g), kind)
    settle_shooter(g, kind, EVEN_STRENGTH)
    note(g, Note.CHANCE, id_at(g, g.puck), kind, as_written)
    kind = ask_house(g, Point.CHANCE, g.attacking, g.ice[g.puck], 0, kind)
    if kind == NO_CHANCE:
        return lose_puck(g)
    if g.has_tactics and defenders(g).net_empty:
        return shoot_at_empty_net(g, kind)
    if tries_to_penetrate(g, kind):
        if not gets_inside(g):
            return NO_CHANCE
        kind = IN
    elif kind == BKW and rolls_within(g, Roll.HAULED_DOWN, id_at(g, g.puck), 20, g.charts.penalty_shot):
        take_penalty_shot(g)
        return NO_CHANCE
    return shoot(g, either(kind == DRIVE, OUT, kind))


@inline_rule
def play_chances(g: Game, kind: int) -> None:
    """A chance for the skater with the puck, and all that follow from it."""
    g.chances = 0  # counted in a local, LLVM would unroll this loop 20 times
    while kind != NO_CHANCE:
        if g.chances == MOST_CHANCES:  # 6.5
            note(g, Note.TOO_MANY_CHANCES, NULL, 0, 0)
            g.faceoff_due = True
            return
        kind = take_chance(g, kind)
        g.passer = NOBODY  # 7.2
        g.chances += 1
