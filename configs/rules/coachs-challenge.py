"""A challenge cancels the goal or costs a minor.

When a shot beats a goalie, his coach challenges on a d20 within `challenge_odds`. On another d20 within `overturn_odds`
the goal is waved off, and there is a face-off. Otherwise it stands, and his left wing serves a minor.
"""

from sim.house import Penalty, Shot, event, number, on, roll

challenge_odds = number(1, 0, 20)
overturn_odds = number(13, 0, 20)
goals_overturned = event()
challenges_lost = event()


@on.shot
def they_look_at_the_video(team, result):
    if result == Shot.GOAL and roll(20) <= challenge_odds:
        if roll(20) <= overturn_odds:
            goals_overturned.count(team)
            return Shot.SAVE
        challenges_lost.count(team.opponent)
        team.opponent.on_ice[0].penalize(Penalty.MINOR)
