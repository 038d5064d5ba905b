"""Those who were on for a penalty must kill it, as in the PWHL.

Each usual killer who was not on gives way to the best of those who were, by PK defense, a forward for a forward and a
defenseman for a defenseman. At most `trapped_killers` give way.
"""

from sim.house import Strength, counter, number, on

trapped_killers = number(4, 0, 4)
on_for = counter("player")  # the last of the opponents' power plays for whose penalty he was on
trapped = counter("team")


@on.power_play
def nobody_may_change(team):
    trapped[team.opponent] = 0
    for man in team.opponent.on_ice:
        on_for[man] = team.power_plays + 1


@on.place
def they_must_kill_it(team, player, strength):
    now = team.opponent.power_plays
    if strength == Strength.SHORT_HANDED and on_for[player] != now and trapped[team] < trapped_killers:
        best = player
        for man in team.dressed:
            fits = on_for[man] == now and man.is_defenseman == player.is_defenseman
            if fits and man.is_available and not man.is_on_ice and (best == player or man.pk_defense > best.pk_defense):
                best = man
        trapped[team] += best != player
        return best
