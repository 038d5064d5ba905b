"""A man's second fight of a game ejects him, and his tenth of a season suspends him.

Those are `fights_a_game` and `fights_a_season`. From then on, each fight costs him `suspension_games` games.
"""

from sim.house import Penalty, counter, event, number, on

fights_a_game = number(2, 1, 100)
fights_a_season = number(10, 1, 1000)
suspension_games = number(1, 0, 20)
fights_today = counter("player")
fights_so_far = counter("player", lasts="season")
games_to_sit = counter("player", lasts="season")
suspensions = event()


@on.after_penalty
def the_league_keeps_count(player, penalty):
    if penalty == Penalty.FIGHT:
        fights_today[player] += 1
        fights_so_far[player] += 1
        if fights_today[player] == fights_a_game:
            player.penalize(Penalty.EJECTION)
        if fights_so_far[player] >= fights_a_season and suspension_games:
            games_to_sit[player] += suspension_games
            suspensions.count(player)


@on.dress
def he_sits(player):
    if games_to_sit[player]:
        games_to_sit[player] -= 1
        return False
