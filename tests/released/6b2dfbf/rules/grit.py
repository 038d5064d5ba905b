"""A gritty team's outside shots are inside shots on a d20 within its grit and `grit_bonus`."""

from d20 import within

from sim.house import Chance, column, event, number, on

grit = column()
grit_bonus = number(1, 0, 5)
battles_won = event()


@on.chance
def they_dig(team, chance):
    if chance == Chance.OUTSIDE and within(grit[team] + grit_bonus):
        battles_won.count(team)
        return Chance.INSIDE
