"""A minor runs on after a goal, as in the NHL before 1956.

The rest of the power play's listed shots are played, until it has scored `most_power_play_goals`.
"""

from sim.house import Penalty, Strength, counter, number, on

most_power_play_goals = number(8, 1, 8)
scored_on_it = counter("game")
is_major = counter("game")


@on.power_play
def it_begins(game, penalty):
    scored_on_it[game] = 0
    is_major[game] = penalty == Penalty.MAJOR


@on.power_play_goal
def he_stays_in_the_box(game, strength):
    if strength == Strength.POWER_PLAY and not is_major[game]:
        scored_on_it[game] += 1
        return scored_on_it[game] >= most_power_play_goals
