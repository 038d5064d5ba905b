"""Rules 8.1 and 8.8: penalties."""

from sim.kernel.game.clock import final_card, stamp, time_the_whistle
from sim.kernel.game.power_play import play_power_play
from sim.kernel.game.rink import (
    attackers,
    defenders,
    goalie_facing_puck,
    highest_of,
    opponent,
    side_of,
    skater_at,
    spot_at,
)
from sim.kernel.game.shifts import fill_his_place, take_out
from sim.kernel.runtime.declarations import rule
from sim.kernel.runtime.dice import roll
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import BOTH, FIGHT, NULL, ON_GOALIE, RETALIATION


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
def send_to_box(g: Game, spot: int, kind: int) -> None:
    today = skater_at(g, spot).today
    today.pim += charge_penalty(g, g.sides[side_of(spot)], today.player_id, kind)
    take_out(g, spot, g.card + g.charts.penalty_length[kind].cards)


@rule
def call_penalty(g: Game) -> bool:
    """Rule 8.1, on the carrier's opponent. Returns whether it gave a power play."""
    spot = opponent(g.puck)
    offender = skater_at(g, spot)
    kind = g.charts.penalty[offender.penalty, roll(g, Roll.PENALTY, offender.player_id, 20) - 1]
    kind = ask_house(g, Point.PENALTY, side_of(spot), g.ice[spot], g.ice[g.puck], kind)
    send_to_box(g, spot, kind)
    if (kind == BOTH) | (kind == FIGHT):
        send_to_box(g, g.puck, kind)
        fill_his_place(g, g.puck)
    elif g.card < final_card(g):  # 8.2
        play_power_play(g, attackers(g), defenders(g))
        return True
    fill_his_place(g, spot)
    g.faceoff_due = True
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
    send_to_box(g, spot, RETALIATION)
    fill_his_place(g, spot)
