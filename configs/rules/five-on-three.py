"""The killers sometimes foul again, and the power play's chances get better.

Before each of its shots, roll a d100. Within `second_foul_odds`, a killer at random takes a minor, which is served when
this one ends. That shot and the rest are then read one column better: outside as inside, and inside as Reb/Bkwy.
"""

from sim.house import Chance, Penalty, counter, event, number, on, roll

second_foul_odds = number(2, 0, 100)
two_men_up = counter("game")
five_on_threes = event()


@on.power_play
def it_begins(game):
    two_men_up[game] = 0


@on.power_play_shot
def they_foul_again(game, team, chance):
    if not two_men_up[game] and roll(100) <= second_foul_odds:
        two_men_up[game] = 1
        five_on_threes.count(team)
        team.opponent.on_ice[roll(4) - 1].penalize(Penalty.MINOR)
    if two_men_up[game]:
        return Chance.INSIDE if chance == Chance.OUTSIDE else Chance.REBOUND
