"""Rule 2.1: who dresses."""

from typing import Any

from sim.kernel.runtime.compiling import either, inline_rule, rule
from sim.kernel.runtime.state import Game, Group, Skater
from sim.model.codes import NEVER

# Claims to a place: any healthy skater's beats any injured one's, which beats that of one who is with another team.
INJURED, ELSEWHERE, SITTING = -(1 << 40), -(1 << 41), 1 << 60


@rule
def set_pace(g: Game, group: Group, places: int) -> None:
    """Rule 2.1: Games beyond the group's places come off the last by Depth. Rule 15.3: the pace is within his span."""
    excess = -places * g.season_games
    for index in range(group.first, group.first + group.size):
        excess += g.skaters[index].games
    for index in range(group.first + group.size - 1, group.first - 1, -1):
        skater = g.skaters[index]
        cut = min(max(excess, 0), skater.games)
        excess -= cut
        skater.pace = (2 * (skater.games - cut) * g.season_games + skater.span) // (2 * skater.span)


@inline_rule
def is_with_team(player: Any, game: int) -> bool:
    """Rule 15.3."""
    return (player.first_game <= game) & (game <= player.last_game)


@inline_rule
def claim_to_dress(g: Game, skater: Skater, game: int, by_pace: bool) -> int:
    behind = skater.pace * (game - skater.first_game + 1) - skater.season.games * g.season_games
    games_to_miss = skater.fit_for - game
    claim = either(games_to_miss > 0, INJURED - games_to_miss, behind * by_pace)
    return either(is_with_team(skater, game), claim, ELSEWHERE)


@rule
def dress(g: Game, group: Group, game: int, places: int, fewest: int) -> None:
    """Rule 2.1."""
    by_pace = g.rules.skater_usage and g.playoff_round == 0
    healthy = 0
    for rank in range(group.size):
        claim = claim_to_dress(g, g.skaters[group.first + rank], game, by_pace)
        healthy += claim > INJURED
        g.keys[rank] = claim * 128 + (127 - rank)  # the low bits break ties by Depth, and say whose key it is
    for _ in range(group.size - min(max(healthy, fewest), places)):
        weakest = SITTING
        for rank in range(group.size):
            weakest = min(weakest, g.keys[rank])
        g.keys[127 - (weakest & 127)] = SITTING
    count = 0
    for rank in range(group.size):
        dressed = g.keys[rank] != SITTING
        g.skaters[group.first + rank].back_at = either(dressed, 0, NEVER)
        group.dressed[count] = group.first + rank
        count += dressed
    group.dressed_count = count
