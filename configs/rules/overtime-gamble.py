"""A team empties its net late in overtime, and risks its point.

The team that is lower in the standings does so for the last `gamble_cards` cards of a regular-season overtime; of two
that are level, the visitors. If it is scored on with its net empty, it gets no point for the loss.
"""

from sim.house import Tactic, event, number, on

gamble_cards = number(2, 0, 30)
points_forfeited = event()


@on.card
def it_needs_two_points(game, team):
    is_late = game.in_overtime and not game.in_playoffs and game.cards_left < gamble_cards
    if is_late and team.rank + (not team.is_home) > team.opponent.rank:
        return Tactic.EMPTY_NET


@on.points
def it_has_lost_the_bet(game, team):
    if game.won_in_overtime and team.lead < 0 and team.net_empty:
        points_forfeited.count(team)
        return 0
