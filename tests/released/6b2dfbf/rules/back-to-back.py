"""A team that played yesterday defends worse.

An outside shot or a drive against it is an inside shot on a d20 within `tired_odds`. This needs a schedule with dates.
"""

from sim.house import Chance, event, number, on, roll

tired_odds = number(11, 0, 20)
second_nights = event()


@on.before_game
def note_who_is_tired(game):
    for team in game.teams:
        if team.played_yesterday:
            second_nights.count(team)


@on.chance
def they_are_a_step_behind(team, chance):
    if team.opponent.played_yesterday and chance in (Chance.OUTSIDE, Chance.DRIVE) and roll(20) <= tired_odds:
        return Chance.INSIDE
