"""Rules 2.1, 13.11, 13.15 and 16.3: who dresses."""

from typing import Any

from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import restart_optional, roll
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house, games_can_be_lost
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game, Group, Skater, Team
from sim.model.codes import HOME, NEVER, NOBODY

# Claims to a place: any healthy skater's beats any injured one's, which beats that of one who is with another team.
INJURED, ELSEWHERE, SITTING = -(1 << 40), -(1 << 41), 1 << 60
AWAY = -(1 << 30)  # added to the claim of one who is in the middle of an absence
ORDERED = 1 << 42  # what a manager's word adds to a claim, or takes from it (17.5)
PICKED, SPARE = 1 << 34, 1 << 33  # added to a healthy skater's, when the injured are replaced (16.3)


@rule
def call_up_spares(g: Game, group: Group, places: int, lacking: int) -> None:
    """Rule 13.11: each game that a group lacks goes to its least used spare. `pace` is still a number of games."""
    for _ in range(lacking):
        least = NOBODY
        for index in range(group.first + places, group.first + group.size):
            spare = g.skaters[index]
            if spare.pace < spare.span and (least == NOBODY or spare.pace <= g.skaters[least].pace):
                least = index
        if least == NOBODY:
            return
        g.skaters[least].pace += 1


@inline_rule
def cut_games(skater: Skater, excess: int, most: int) -> int:
    """Returns the excess that is left."""
    cut = min(max(excess, 0), skater.pace, most)
    skater.pace -= cut
    return excess - cut


@rule
def keep_the_regulars(g: Game, group: Group, places: int, too_many: int) -> int:
    """Rule 13.15."""
    excess, last = too_many, group.first + group.size - 1
    for index in range(last, group.first + places - 1, -1):
        spare = g.skaters[index]
        excess = cut_games(spare, excess, spare.games * (5 * spare.games < 2 * spare.span))
    while excess > 0:
        for index in range(last, group.first - 1, -1):
            excess = cut_games(g.skaters[index], excess, (g.skaters[index].games + 5) // 6)
    return excess


@rule
def set_pace(g: Game, group: Group, places: int) -> None:
    """Rule 2.1: Games beyond the group's places come off the last by Depth. Rule 15.3: the pace is within his span."""
    excess = -places * g.season_games
    for index in range(group.first, group.first + group.size):
        g.skaters[index].pace = g.skaters[index].games
        excess += g.skaters[index].games
    if g.rules.regulars_play:
        excess = keep_the_regulars(g, group, places, excess)
    for index in range(group.first + group.size - 1, group.first - 1, -1):
        excess = cut_games(g.skaters[index], excess, g.skaters[index].games)
    if g.rules.long_absences:
        call_up_spares(g, group, places, -excess)
    for index in range(group.first, group.first + group.size):
        skater = g.skaters[index]
        skater.pace = (2 * skater.pace * g.season_games + skater.span) // (2 * skater.span)


@inline_rule
def is_with_team(player: Any, game: int) -> bool:
    """Rule 15.3."""
    return (player.first_game <= game) & (game <= player.last_game)


@inline_rule
def games_stay_lost(g: Game) -> bool:
    return games_can_be_lost(g) or g.rules.injured_games_stay_lost


@inline_rule
def games_picked_for(skater: Skater) -> int:
    """Those for which rule 2.1 has picked him, whether or not he then lost them."""
    return skater.season.games + skater.games_lost


@inline_rule
def fitness_asked(g: Game, team: Team) -> int:
    """The game by which a skater must be fit, to be picked for this one. Under rule 16.3 any will do."""
    return NEVER if g.rules.injured_games_stay_lost else team.game


@inline_rule
def claim_to_dress(g: Game, skater: Skater, game: int, fit_by: int, by_pace: bool) -> int:
    behind = skater.pace * (game - skater.first_game + 1) - games_picked_for(skater) * g.season_games
    games_to_miss = skater.fit_for - fit_by
    if_fit = max((behind + AWAY * (skater.away_until > game)) * by_pace + ORDERED * skater.orders, INJURED)
    claim = either(games_to_miss > 0, INJURED - games_to_miss, if_fit)
    return either(is_with_team(skater, game), claim, ELSEWHERE)


@inline_rule
def may_dress(g: Game, index: int, healthy: bool) -> bool:
    """False for one whom a house rule sits out. He is the first to be called on if the team is short."""
    side = int(g.skaters[index].team == g.sides[HOME].team)
    return not healthy or ask_house(g, Point.DRESS, side, index, 0, True) != 0


@rule
def dress(g: Game, group: Group, game: int, fit_by: int, places: int, fewest: int, in_earnest: bool) -> None:
    """Rule 2.1. Where games stay lost, it is first done only to see who would have dressed."""
    by_pace = g.rules.skater_usage and g.playoff_round == 0
    fills_in, healthy = in_earnest and g.rules.injured_games_stay_lost, 0
    for rank in range(group.size):
        claim = claim_to_dress(g, g.skaters[group.first + rank], game, fit_by, by_pace)
        claim = either(not in_earnest or may_dress(g, group.first + rank, claim > INJURED), claim, INJURED)
        healthy += claim > INJURED
        if fills_in and claim > INJURED:  # a regular who was due to sit would win back the games that he has lost
            claim += PICKED if g.skaters[group.first + rank].back_at == 0 else SPARE * (rank >= places)
        g.keys[rank] = claim * 128 + (127 - rank)  # the low bits break ties by Depth
    best_to_sit = -SITTING
    for _ in range(group.size - min(max(healthy, fewest), places)):
        weakest = SITTING
        for rank in range(group.size):
            weakest = min(weakest, either(g.keys[rank] > best_to_sit, g.keys[rank], SITTING))
        best_to_sit = weakest
    count = 0
    for rank in range(group.size):
        dressed = g.keys[rank] > best_to_sit
        g.skaters[group.first + rank].back_at = either(dressed, 0, NEVER)
        group.dressed[count] = group.first + rank
        count += dressed
    group.dressed_count = count


@inline_rule
def games_to_spare(g: Game, team: Team, skater: Skater) -> int:
    """How many of his team's games from today on he can miss, and still play his Games."""
    last = min(skater.last_game, team.scheduled)
    due = (2 * skater.pace * (last - skater.first_game + 1) + g.season_games) // (2 * g.season_games)
    return last - team.game + 1 - (due - games_picked_for(skater))


@rule
def start_absences(g: Game, team: Team, group: Group) -> None:
    """Rule 13.11, once the group has dressed."""
    if g.playoff_round or not g.rules.skater_usage:
        return
    newly_out = 0
    for index in range(group.first, group.first + group.size):
        skater = g.skaters[index]
        skater.away_until = either(skater.back_at == NEVER, skater.away_until, 0)
        g.picks[newly_out] = index
        newly_out += (skater.back_at == NEVER) & (skater.away_until == 0)
    for number in range(newly_out):
        skater, games = g.skaters[g.picks[number]], 0
        if not is_with_team(skater, team.game):
            continue
        if skater.fit_for <= fitness_asked(g, team):
            restart_optional(g, Roll.ABSENCE, skater.player_id)
            rolled = g.charts.absence[roll(g, Roll.ABSENCE, skater.player_id, 6) - 1]
            games = max(min(rolled, games_to_spare(g, team, skater)), 1)
            note(g, Note.ABSENT, skater.player_id, games, 0)
        skater.away_until = team.game + games


@rule
def dress_and_lose_games(g: Game, team: Team, group: Group, places: int, fewest: int) -> None:
    """Pace and absences go by those who would have dressed, so that nobody makes up a game or pays one back."""
    dress(g, group, team.game, fitness_asked(g, team), places, fewest, False)
    if g.rules.long_absences:
        start_absences(g, team, group)
    count = group.dressed_count
    for rank in range(count):
        g.picks[rank] = group.dressed[rank]
    dress(g, group, team.game, team.game, places, fewest, True)
    for rank in range(count):
        g.skaters[g.picks[rank]].games_lost += 1
    for rank in range(group.dressed_count):
        g.skaters[group.dressed[rank]].games_lost -= 1
