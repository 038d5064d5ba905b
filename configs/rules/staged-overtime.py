"""Overtime opens up after its first three minutes.

In the regular season, the first `closed_cards` cards of overtime are played as usual. After that both teams press:
outside shots and drives are inside shots, and plus results count.
"""

from sim.house import Tactic, number, on

closed_cards = number(5, 0, 30)


@on.card
def a_skater_comes_off(game, tactic):
    if game.in_overtime and not game.in_playoffs and tactic != Tactic.EMPTY_NET:
        return Tactic.USUAL if game.card <= 90 + closed_cards else Tactic.PRESSING
