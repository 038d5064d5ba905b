"""Rule 13.5: two units for the power play."""

from sim.kernel.game.rink import rate_the_unit, spot_at
from sim.kernel.game.shifts import is_available
from sim.kernel.runtime.declaring import inline_rule, rule
from sim.kernel.runtime.dice import rolls_within
from sim.kernel.runtime.events import Roll
from sim.kernel.runtime.state import Game, Group, Side
from sim.model.codes import DEFENSEMEN, FORWARDS, LD, LW, NULL, RD, RW, C

UNIT_FORWARDS = 4


@inline_rule
def list_by_pp_depth(g: Game, group: Group, how_many: int) -> int:
    """Lists the best available skaters of a group in `g.keys`, and counts them."""
    count = rank = 0
    while rank < group.size and (rank < how_many + 2 or count < how_many):  # two to spare make its end easy to guess
        g.keys[count] = group.by_pp_depth[rank]
        count += is_available(g, group.by_pp_depth[rank])
        rank += 1
    return min(count, how_many)


@rule
def send_one_of_two_units(g: Game, side: Side) -> None:
    """Rule 3.5 always leaves enough skaters for this."""
    groups = g.teams[side.team].groups
    unit = 1 if rolls_within(g, Roll.POWER_PLAY_LINE, NULL, 20, g.charts.first_power_play_line) else 2
    list_by_pp_depth(g, groups[DEFENSEMEN], unit)
    g.ice[spot_at(side.side, LD)] = g.keys[unit - 1]
    best = list_by_pp_depth(g, groups[FORWARDS], unit * UNIT_FORWARDS) - UNIT_FORWARDS
    g.ice[spot_at(side.side, C)], g.ice[spot_at(side.side, LW)] = g.keys[best], g.keys[best + 1]
    g.ice[spot_at(side.side, RW)], g.ice[spot_at(side.side, RD)] = g.keys[best + 2], g.keys[best + 3]
    rate_the_unit(g, side)
