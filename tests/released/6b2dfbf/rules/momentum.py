"""A team that scores has momentum for the next `momentum_cards` cards, or until it is scored on.

While it lasts, the team's outside shots and drives are inside shots.
"""

from sim.house import Chance, counter, number, on

momentum_cards = number(3, 0, 30)
momentum_until = counter("team")


@on.after_goal
def the_scorers_have_it(game, team):
    momentum_until[team] = game.card + momentum_cards
    momentum_until[team.opponent] = 0


@on.chance
def they_get_inside(game, team, chance):
    if game.card <= momentum_until[team] and chance in (Chance.OUTSIDE, Chance.DRIVE):
        return Chance.INSIDE
