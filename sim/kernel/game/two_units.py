"""Rule 13.5: two units for the power play, and two to kill penalties."""

from sim.kernel.game.rink import rate_the_unit, spot_at
from sim.kernel.game.shifts import is_available
from sim.kernel.runtime.compiling import inline_rule, rule
from sim.kernel.runtime.dice import restart_optional, roll, rolls_within
from sim.kernel.runtime.events import Roll
from sim.kernel.runtime.state import Game, Group, Side
from sim.model.codes import DEFENSEMEN, FORWARDS, LD, LW, NULL, RD, RW, C

UNIT_FORWARDS = 4


@inline_rule
def list_by_pp_depth(g: Game, group: Group, how_many: int) -> int:
    """Lists the best available skaters of a group in `g.keys`, and counts them."""
    count = rank = 0
    while count < how_many and rank < group.size:
        g.keys[count] = group.by_pp_depth[rank]
        count += is_available(g, group.by_pp_depth[rank])
        rank += 1
    return count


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


@inline_rule
def relieve_killers(g: Game, group: Group, left: int, right: int) -> None:
    """The next best take these two spots. With nobody left for the right one, its man stays on."""
    resting_left, resting_right = g.ice[left], g.ice[right]
    for on_right in range(2):
        for rank in range(group.size):
            index = group.killers[on_right, rank]
            if is_available(g, index) & (index != resting_left) & (index != resting_right) & (index != g.ice[left]):
                g.ice[right if on_right else left] = index
                break


@rule
def maybe_send_second_killers(g: Game, side: Side) -> None:
    """In place of the first four, who are on the ice."""
    restart_optional(g, Roll.KILLERS, g.card)
    if roll(g, Roll.KILLERS, NULL, 6) > 3:
        groups = g.teams[side.team].groups
        relieve_killers(g, groups[FORWARDS], spot_at(side.side, LW), spot_at(side.side, RW))
        relieve_killers(g, groups[DEFENSEMEN], spot_at(side.side, LD), spot_at(side.side, RD))
