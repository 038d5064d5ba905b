"""Rules 8.1, 8.8 and 18.1: penalties."""

from sim.kernel.game.clock import stamp, time_the_whistle
from sim.kernel.game.one_on_one import take_penalty_shot
from sim.kernel.game.power_play import play_power_play
from sim.kernel.game.puck import give_puck
from sim.kernel.game.rink import (
    attackers,
    defenders,
    goalie_facing_puck,
    highest_of,
    id_at,
    position_of,
    side_of,
    skater_at,
    spot_at,
)
from sim.kernel.game.shifts import count_ice_time, fill_his_place, take_out
from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.dice import roll
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house, has_house_rules, show_dice
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import BOTH, DOUBLE_MINOR, EJECTION, FIGHT, FREE_SHOT, NEVER, NOBODY, NULL, ON_GOALIE, RETALIATION


@rule
def charge_penalty(g: Game, side: Side, who: int, kind: int) -> int:
    """Returns its minutes."""
    time_the_whistle(g)
    minutes = g.charts.penalty_length[kind].minutes
    row = g.logs.penalties[g.logs.penalty_count]
    stamp(g, row, side)
    row.player_id, row.minutes, row.kind = who, minutes, kind
    side.pim += minutes
    note(g, Note.PENALTY, who, g.logs.penalty_count, g.charts.penalty_length[kind].cards)
    g.logs.penalty_count += 1
    return minutes


@rule
def send_to_box(g: Game, side: Side, index: int, kind: int) -> None:
    today = g.skaters[index].today
    today.pim += charge_penalty(g, side, today.player_id, kind)
    if kind != FREE_SHOT:
        take_out(g, side, index, NEVER if kind == EJECTION else g.card + g.charts.penalty_length[kind].cards)
    ask_house(g, Point.AFTER_PENALTY, side.side, index, BOTH if kind == RETALIATION else kind, 0)


@rule
def give_penalty_shot(g: Game, spot: int) -> None:
    """Rule 18.1. A goalie who has been pulled goes back for it."""
    give_puck(g, side_of(spot), position_of(spot))
    count_ice_time(g, defenders(g), g.card + 1)
    defenders(g).net_empty, g.passer, g.next_change = False, NOBODY, 0
    take_penalty_shot(g)


@inline_rule
def follow_the_call(g: Game, killers: Side, offender: int, fouled: int, kind: int) -> bool:
    """What a penalty leads to. `fouled` is a spot. Returns whether there was a power play."""
    g.faceoff_due = True
    if has_house_rules(g) and kind == FREE_SHOT:
        give_penalty_shot(g, fouled)
    if (kind == BOTH) | (kind == FIGHT) | (kind == EJECTION) | (kind == FREE_SHOT):
        return False
    side = g.sides[killers.side ^ 1]
    gave_one = play_power_play(g, side, killers, offender, kind)
    if has_house_rules(g) and kind == DOUBLE_MINOR and gave_one and not g.over:
        play_power_play(g, side, killers, offender, kind)
    return gave_one


@rule
def call_penalty(g: Game, spot: int) -> bool:
    """Rule 8.1, on the defender at that spot. Returns whether it gave a power play."""
    offender, carrier = g.ice[spot], g.puck
    die = roll(g, Roll.PENALTY, id_at(g, spot), 20)
    show_dice(g, False, die, 0)
    kind = g.charts.penalty[g.skaters[offender].penalty, die - 1]
    kind = ask_house(g, Point.PENALTY, side_of(spot), offender, g.ice[carrier], kind)
    send_to_box(g, defenders(g), offender, kind)
    if (kind == BOTH) | (kind == FIGHT):
        send_to_box(g, attackers(g), g.ice[carrier], kind)
        fill_his_place(g, carrier)
    if follow_the_call(g, defenders(g), offender, carrier, kind):
        return True
    fill_his_place(g, spot)
    return False


@rule
def call_goalie_penalty(g: Game) -> None:
    """Rule 8.8."""
    goalie, attacking = goalie_facing_puck(g).today, g.attacking
    goalie.pim += charge_penalty(g, defenders(g), goalie.player_id, ON_GOALIE)
    die = roll(g, Roll.RETALIATION, NULL, 6)
    for position in range(5):
        g.keys[position] = skater_at(g, spot_at(attacking, position)).pim
    spot = spot_at(attacking, die - 1 if die <= 3 else highest_of(g, 3 if die <= 5 else 5))
    send_to_box(g, attackers(g), g.ice[spot], RETALIATION)
    fill_his_place(g, spot)
