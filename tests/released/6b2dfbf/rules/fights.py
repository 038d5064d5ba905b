"""Enforcers (Penalty AA or A) fight half as often again.

A fight that one starts leaves him a grudge on a d20 within `grudge_odds`. He settles it at his next clean check, with
another fight, so no power play is gained or lost.
"""

from sim.house import Penalty, PenaltyRating, counter, event, number, on, roll

grudge_odds = number(10, 0, 20)
has_grudge = counter("player", lasts="season")
settling_it = counter("game")
grudge_fights = event()


@on.check
def he_goes_looking(game, player, foul):
    settling_it[game] = has_grudge[player] > 0 and not foul
    return foul or settling_it[game] > 0


@on.penalty
def the_gloves_come_off(game, player, penalty):
    if settling_it[game]:
        has_grudge[player] -= 1
        grudge_fights.count(player)
        return Penalty.FIGHT
    if penalty == Penalty.FIGHT and player.penalty in (PenaltyRating.AA, PenaltyRating.A) and roll(20) <= grudge_odds:
        has_grudge[player] += 1
