"""Every minor is a penalty shot.

The man who was fouled takes it, nobody goes to the box, and there is no power play. With `penalty_shot_odds` below 20,
a minor is a penalty shot only on a d20 within that number.
"""

from sim.house import Penalty, number, on, roll

penalty_shot_odds = number(20, 0, 20)


@on.penalty
def he_points_to_centre_ice(penalty):
    if penalty == Penalty.MINOR and roll(20) <= penalty_shot_odds:
        return Penalty.PENALTY_SHOT
