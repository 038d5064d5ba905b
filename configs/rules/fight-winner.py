"""A fight's winner lifts his team for the period.

Each man rolls a d6, and an enforcer (Penalty AA or A) adds `enforcer_edge`. The higher wins, and a tie lifts nobody.
Until the period ends or the next fight, his team's outside shots and drives are inside on a d20 within `lift_odds`.
"""

from sim.house import Chance, Penalty, PenaltyRating, counter, event, number, on, roll

enforcer_edge = number(2, 0, 6)
lift_odds = number(8, 0, 20)
lifted_in = counter("team")  # the period
fights_won = event()


def punch(man):
    return roll(6) + enforcer_edge * (man.penalty in (PenaltyRating.AA, PenaltyRating.A))


@on.penalty
def they_go(game, team, player, carrier, penalty):
    if penalty == Penalty.FIGHT:
        edge = punch(player) - punch(carrier)
        lifted_in[team] = game.period * (edge > 0)
        lifted_in[team.opponent] = game.period * (edge < 0)
        if edge:
            fights_won.count(player if edge > 0 else carrier)


@on.chance
def the_bench_is_up(game, team, chance):
    if lifted_in[team] == game.period and chance in (Chance.OUTSIDE, Chance.DRIVE) and roll(20) <= lift_odds:
        return Chance.INSIDE
