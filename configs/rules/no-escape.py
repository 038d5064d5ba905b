"""Those who were on for a penalty must kill it, as in the PWHL.

Each usual killer who was not on gives way to the first, from left to right, of those who were: a forward for a forward,
and a defenseman for a defenseman. With `trapped_odds` below 20, he does so only on a d20 within that number.
"""

from sim.house import Strength, number, on, roll

trapped_odds = number(20, 0, 20)


@on.place
def they_must_kill_it(player, strength, were_on):
    if strength == Strength.SHORT_HANDED and player not in were_on and roll(20) <= trapped_odds:
        for man in were_on:
            if man.is_defenseman == player.is_defenseman and man.is_available and not man.is_on_ice:
                return man
