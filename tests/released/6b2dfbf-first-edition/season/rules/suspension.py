"""Forwards sit out their team's first two games by turns, and a team that trails loses its edge on face-offs."""

from sim.house import on


@on.dress
def suspended(team, player):
    return team.games_played >= 2 or player.depth % 4 != team.games_played


@on.face_off
def edge(team, rating):
    return rating + round(3 * 2 ** min(team.lead, 0))
