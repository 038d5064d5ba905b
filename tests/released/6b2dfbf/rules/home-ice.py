"""The home team's outside shots and drives are inside shots on a d20 within `home_bonus`."""

from sim.house import Chance, number, on, roll

home_bonus = number(3, 0, 20)


@on.chance
def the_crowd_lifts_them(team, chance):
    if team.is_home and chance in (Chance.OUTSIDE, Chance.DRIVE) and roll(20) <= home_bonus:
        return Chance.INSIDE
