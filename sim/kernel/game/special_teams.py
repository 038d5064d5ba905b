"""Rules 8.4 and 13.5: who kills a penalty, and two units for the power play."""

from sim.kernel.game.rink import first_of, rate_the_unit, spot_at
from sim.kernel.game.shifts import is_available
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import restart_optional, roll, rolls_within
from sim.kernel.runtime.events import Roll
from sim.kernel.runtime.state import Game, Group, Side
from sim.model.codes import DEFENSEMEN, FORWARDS, LD, LW, NOBODY, NULL, RD, RW, C

UNIT_FORWARDS = 4

FIRST_LOOK, SECOND_LOOK = 3, 6  # a killer of the first unit, or of the second, is nearly always among so many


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


@inline_rule
def best_killer(g: Game, group: Group, on_right: int, look: int, one: int, two: int, three: int) -> int:
    """The best who is available and none of those three, or NOBODY. It looks at several at a time, with no branch."""
    best = start = NOBODY
    while best == NOBODY and start < group.size:
        for behind in range(look):
            index = group.killers[on_right, start + look - 1 - behind]
            best = either(is_available(g, index) & (index != one) & (index != two) & (index != three), index, best)
        start += look
    return best


@inline_rule
def send_best_killers(g: Game, group: Group, left: int, right: int) -> None:
    g.ice[left] = best_killer(g, group, False, FIRST_LOOK, NOBODY, NOBODY, NOBODY)
    g.ice[right] = best_killer(g, group, True, FIRST_LOOK, g.ice[left], NOBODY, NOBODY)


@rule
def send_killers(g: Game, side: Side) -> None:
    """Rule 8.4."""
    groups = g.teams[side.team].groups
    g.ice[spot_at(side.side, C)] = NOBODY
    send_best_killers(g, groups[FORWARDS], spot_at(side.side, LW), spot_at(side.side, RW))
    send_best_killers(g, groups[DEFENSEMEN], spot_at(side.side, LD), spot_at(side.side, RD))


@inline_rule
def relieve_killers(g: Game, group: Group, left: int, right: int) -> None:
    """The next best take these two spots. With nobody left for one, its man stays on."""
    one, two = g.ice[left], g.ice[right]
    g.ice[left] = first_of(best_killer(g, group, False, SECOND_LOOK, one, two, NOBODY), one)
    g.ice[right] = first_of(best_killer(g, group, True, SECOND_LOOK, one, two, g.ice[left]), two)


@rule
def maybe_send_second_killers(g: Game, side: Side) -> None:
    """Rule 13.5, in place of the first four, who are on the ice."""
    restart_optional(g, Roll.KILLERS, g.card)
    if roll(g, Roll.KILLERS, NULL, 6) > 3:
        groups = g.teams[side.team].groups
        relieve_killers(g, groups[FORWARDS], spot_at(side.side, LW), spot_at(side.side, RW))
        relieve_killers(g, groups[DEFENSEMEN], spot_at(side.side, LD), spot_at(side.side, RD))
