"""A short-handed goal ends the power play, as in the PWHL.

Its listed shots are not played. With `jailbreak_odds` below 20, the goal ends it only on a d20 within that number.
"""

from sim.house import Strength, event, number, on, roll

jailbreak_odds = number(20, 0, 20)
jailbreaks = event()


@on.power_play_goal
def he_is_sprung(team, strength):
    if strength == Strength.SHORT_HANDED and roll(20) <= jailbreak_odds:
        jailbreaks.count(team)
        return True
