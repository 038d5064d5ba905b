"""The home team's best checkers face the visitors' first line.

Its checking line is the one of its three with the highest total Defense, the lower line on a tie. That line goes out
whenever the visitors' centre is of one of their top `lines_matched` lines. When its own turn comes at another time, the
line that it last replaced goes out.
"""

from sim.house import Strength, counter, number, on

lines_matched = number(1, 0, 3)
checkers = counter("game")  # which line, from 1
passed_over = counter("game")
going_out = counter("game")  # 0 for whoever is due


@on.before_game
def name_the_checkers(game):
    best = 0
    for line in range(3):
        defense = sum(man.defense for man in game.home.lines[line])
        if defense >= best:
            best = defense
            checkers[game] = line + 1


@on.place
def last_change(game, team, place, strength):
    if team.is_home and place < 3 and strength == Strength.EVEN:
        if place == 0:
            due = team.on_ice[1].line
            going_out[game] = 0
            if team.opponent.on_ice[1].line <= lines_matched:
                going_out[game] = checkers[game]
                if due != checkers[game] and due <= 3:
                    passed_over[game] = due
            elif due == checkers[game]:
                going_out[game] = passed_over[game]
        if going_out[game]:
            return team.lines[going_out[game] - 1][place]
