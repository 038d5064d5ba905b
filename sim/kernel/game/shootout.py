"""Rule 11.2: the shootout."""

from sim.kernel.game.one_on_one import goalie_odds, shootout_odds, skate_in
from sim.kernel.game.shifts import is_available
from sim.kernel.runtime.declaring import rule
from sim.kernel.runtime.dice import restart, roll_side
from sim.kernel.runtime.events import ONE_ON_ONE, Note, Roll
from sim.kernel.runtime.points import Point, ask_house
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import HOME, MOST_SHOOTOUT_ROUNDS, NULL, VISITOR


@rule
def order_shooters(g: Game, side: Side) -> None:
    """The coach's own order (15.2), then the best chance of scoring, then Depth. `g.card` is one past the last."""
    goalie = g.goalies[g.sides[side.side ^ 1].goalie]
    on_his_card, count = goalie_odds(goalie), 0
    for which in range(2):
        group = g.teams[side.team].groups[which]
        for rank in range(group.dressed_count):
            index = group.dressed[rank]
            skater = g.skaters[index]
            if is_available(g, index):
                odds = shootout_odds(g, skater, goalie, on_his_card)
                odds = ask_house(g, Point.SHOOTOUT_ORDER, side.side, index, 0, odds)
                g.keys[count], g.picks[count] = (((skater.shootout_order << 32) - odds) << 8) + skater.depth, index
                count += 1
    for shooter in range(count):
        ahead = 0
        for other in range(count):
            ahead += g.keys[other] < g.keys[shooter]
        side.shooting_order[ahead] = g.picks[shooter]
    side.shooters, side.shootout_goals = count, 0


@rule
def play_shootout(g: Game) -> int:
    """Returns the winning side."""
    note(g, Note.SHOOTOUT, NULL, 0, 0)
    restart(g, ONE_ON_ONE, 1)  # so that a penalty shot's method does not move these dice
    order_shooters(g, g.sides[VISITOR])
    order_shooters(g, g.sides[HOME])
    opening = roll_side(g, Roll.FIRST_TO_SHOOT)
    first, second = g.sides[opening], g.sides[opening ^ 1]
    for taken in range(1, 2 * MOST_SHOOTOUT_ROUNDS + 1):
        side, this_round = first if taken % 2 else second, (taken + 1) // 2
        shooter = side.shooting_order[(this_round - 1) % side.shooters]
        side.shootout_goals += skate_in(g, side, shooter, taken)
        rounds, lead = max(g.rules.shootout_rounds, this_round), first.shootout_goals - second.shootout_goals
        if lead > rounds - taken // 2:
            return first.side
        if -lead > rounds - this_round:
            return second.side
    return roll_side(g, Roll.WINNER)
