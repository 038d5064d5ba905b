"""A team that has won `streak_wins` games running adds `streak_bonus` to its centres' Face-off ratings."""

from sim.house import counter, number, on

streak_wins = number(3, 1, 20)
streak_bonus = number(1, 0, 4)
wins_running = counter("team", lasts="season")


@on.after_game
def keep_count(game):
    for team in game.teams:
        wins_running[team] = wins_running[team] + 1 if team.lead > 0 else 0


@on.face_off
def they_are_sharper(team, rating):
    if wins_running[team] >= streak_wins:
        return rating + streak_bonus
