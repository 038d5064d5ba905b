"""A team that is behind in the third period plays two lines.

When it trails by `short_bench_deficit` or more at a change, each forward of a lower line gives way to the first line's
man at his position, or if he cannot go on, to the second line's.
"""

from sim.house import Strength, number, on

short_bench_deficit = number(1, 1, 100)


@on.place
def the_bench_is_shortened(game, team, player, place, strength):
    is_chasing = game.period == 3 and team.lead <= -short_bench_deficit
    if is_chasing and place < 3 and strength == Strength.EVEN and player.line > 2:
        first = team.lines[0][place]
        return first if first.is_available and not first.is_on_ice else team.lines[1][place]
