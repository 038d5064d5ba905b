"""A d6 before each game picks the referee: 1-2 lenient, 3-4 usual, 5-6 strict.

A lenient one lets a foul go on a d20 within `lenient_odds`. A strict one calls a clean check on a d100 within
`strict_odds`.
"""

from sim.house import counter, event, number, on, roll

lenient_odds = number(6, 0, 20)
strict_odds = number(7, 0, 100)
referee = counter("game")
fouls_let_go = event()
soft_calls = event()


@on.before_game
def pick_the_referee(game):
    referee[game] = roll(6)


@on.check
def he_sees_it_his_own_way(game, team, foul):
    if foul and referee[game] <= 2 and roll(20) <= lenient_odds:
        fouls_let_go.count(team)
        return False
    if not foul and referee[game] >= 5 and roll(100) <= strict_odds:
        soft_calls.count(team)
        return True
