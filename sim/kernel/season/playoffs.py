"""Rules 14.4, 15.4, 15.8, 15.10 and 15.11: who makes the playoffs, who meets whom, and each series, a game at a time.

The playoffs go by stages: within divisions, within conferences, across the league. In each, teams of one bracket
take slots by seed; the best slot meets the worst, and the winner takes the better of the two.
"""

from sim.kernel.runtime.declarations import rule
from sim.kernel.runtime.state import STAGES, Game, Team
from sim.model.codes import HOME, NULL, VISITOR

DIVISION_PLACES = 3  # in the wildcard format


@rule
def first_seed(g: Game, team: Team) -> int:
    """Lower is better. Rule 15.8 may put every division winner ahead of every other team."""
    behind_the_winners = g.playoffs.winners_first and team.record.division_rank > 1
    return team.record.league_rank + (g.team_count if behind_the_winners else 0)


@rule
def qualify_by_share(g: Game) -> None:
    for index in range(g.team_count):
        team, ahead = g.teams[index], 0
        for other in range(g.team_count):
            rival = g.teams[other]
            ahead += rival.brackets[0] == team.brackets[0] and first_seed(g, rival) < first_seed(g, team)
        team.alive, team.seed = ahead < g.playoffs.share, first_seed(g, team)


@rule
def add_wild_card(g: Game, winner: Team) -> None:
    """Puts the best team left in a division winner's conference into his bracket."""
    for rank in range(g.team_count):
        team = g.teams[g.ranking[rank]]
        if not team.alive and team.conference == winner.conference:
            team.alive, team.seed, team.brackets[0] = True, DIVISION_PLACES + 1, winner.division
            return


@rule
def qualify_with_wild_cards(g: Game) -> None:
    for index in range(g.team_count):
        team = g.teams[index]
        team.seed, team.brackets[0] = team.record.division_rank, team.division
        team.alive = team.seed <= DIVISION_PLACES
    for rank in range(g.team_count - 1, -1, -1):  # the lesser division winner meets the better wild card
        if g.teams[g.ranking[rank]].record.division_rank == 1:
            add_wild_card(g, g.teams[g.ranking[rank]])


@rule
def qualify(g: Game) -> None:
    for index in range(g.team_count):
        for stage in range(STAGES):
            g.teams[index].brackets[stage] = g.teams[index].own_brackets[stage]
    if g.playoffs.wildcard:
        qualify_with_wild_cards(g)
    else:
        qualify_by_share(g)
    for index in range(g.goalie_count):
        g.goalies[index].run = 0  # 9.1


@rule
def are_in_one_bracket(team: Team, other: Team, stage: int) -> bool:
    return team.alive and other.alive and team.brackets[stage] == other.brackets[stage]


@rule
def take_slots(g: Game, stage: int) -> None:
    if stage > 0:
        for index in range(g.team_count):
            g.teams[index].seed = g.teams[index].record.league_rank
    for index in range(g.team_count):
        team = g.teams[index]
        team.slot = 0
        for other in range(g.team_count):
            team.slot += are_in_one_bracket(team, g.teams[other], stage) and g.teams[other].seed < team.seed


@rule
def stagger(g: Game, stage: int, slots: int) -> None:
    """Rule 15.10: the seeds in the lower half of each bracket take their slots the other way round."""
    for index in range(g.team_count):
        team, behind = g.teams[index], 0
        for other in range(g.team_count):
            behind += are_in_one_bracket(team, g.teams[other], stage) and g.teams[other].seed > team.seed
        if team.slot >= slots // 2:
            team.slot = slots // 2 + behind


@rule
def pick_opponents(g: Game, stage: int, slots: int) -> None:
    """Rule 15.11: in the lower half of each bracket, the worst goal difference takes the slot that meets the best."""
    for index in range(g.team_count):
        team, ahead = g.teams[index], 0
        for other in range(g.team_count):
            rival = g.teams[other]
            may_be_picked = are_in_one_bracket(team, rival, stage) and rival.slot >= slots // 2
            ahead += may_be_picked and claim_to_be_left(rival) > claim_to_be_left(team)
        if team.slot >= slots // 2:
            team.slot = slots // 2 + ahead


@rule
def claim_to_be_left(team: Team) -> int:
    return (team.record.goals_for - team.record.goals_against) * 1024 - team.seed


@rule
def lower_seed_to_meet(g: Game, team: Team, stage: int, slots: int) -> int:
    """NULL if the team is out, has a bye, has played this round or is itself the lower seed."""
    for index in range(g.team_count):
        other = g.teams[index]
        if are_in_one_bracket(team, other, stage) and team.slot + other.slot == slots - 1 and team.seed < other.seed:
            return index
    return NULL


@rule
def higher_seed_is_home(game: int) -> bool:
    """Games 1, 2, 5 and 7, and every other one after that."""
    return game <= 2 or (game >= 5 and game % 2 == 1)


@rule
def knock_out(winner: Team, loser: Team) -> None:
    winner.slot, loser.alive = min(winner.slot, loser.slot), False


@rule
def begin_round(g: Game) -> bool:
    """Returns whether there is another."""
    played = g.playoff_round
    for stage in range(STAGES):
        rounds = g.playoffs.rounds[stage]
        if played < rounds:
            g.playoff_round += 1
            if played == 0 or g.playoffs.reseed:
                take_slots(g, stage)
            g.series.stage, g.series.slots, g.series.rank = stage, 1 << (rounds - played), 0
            if g.playoffs.staggered and g.playoff_round == 1:
                stagger(g, stage, g.series.slots)
            if g.playoffs.picked and g.playoff_round == 1:
                pick_opponents(g, stage, g.series.slots)
            return True
        played -= rounds
    return False


@rule
def begin_series(g: Game) -> bool:
    """Returns whether there is another."""
    series = g.series
    while (g.playoff_round > 0 and series.rank < g.team_count) or begin_round(g):
        higher = g.ranking[series.rank]
        series.rank += 1
        lower = lower_seed_to_meet(g, g.teams[higher], series.stage, series.slots)
        if lower != NULL:
            series.higher, series.lower, series.undecided = higher, lower, True
            g.teams[higher].record.playoff_round = g.teams[lower].record.playoff_round = g.playoff_round
            return True
    return False


@rule
def series_goes_on(g: Game) -> bool:
    """It goes by each team's wins, so a season that resumes finds every series as it stands."""
    series = g.series
    higher, lower = g.teams[series.higher], g.teams[series.lower]
    series.wins, series.losses = higher.playoff_wins[g.playoff_round - 1], lower.playoff_wins[g.playoff_round - 1]
    series.undecided = max(series.wins, series.losses) <= g.playoffs.best_of[g.playoff_round - 1] // 2
    if not series.undecided and series.wins > series.losses:
        knock_out(higher, lower)
    elif not series.undecided:
        knock_out(lower, higher)
    return series.undecided


@rule
def call_game_of_series(g: Game, number: int) -> None:
    higher, lower = g.series.higher, g.series.lower
    g.next.visitor, g.next.home = (lower, higher) if higher_seed_is_home(number) else (higher, lower)
    g.next.date, g.next.kept, g.next.counted = NULL, False, False
    # Keyed by who meets when, so that a longer series elsewhere does not move this one's dice.
    g.next_dice = (g.playoff_round << 40) + (higher << 30) + (lower << 20) + number


@rule
def call_playoff_game(g: Game) -> bool:
    """Puts the next playoff game in `g.next`, and returns whether there is one."""
    while not (g.series.undecided and series_goes_on(g)):
        if not begin_series(g):
            return False
    call_game_of_series(g, g.series.wins + g.series.losses + 1)
    return True


@rule
def count_in_series(g: Game) -> None:
    winner = g.sides[HOME if g.sides[HOME].goals > g.sides[VISITOR].goals else VISITOR]
    g.teams[winner.team].playoff_wins[g.playoff_round - 1] += 1
