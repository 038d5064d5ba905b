"""Rule 14.4: the playoffs, a game at a time. Each series is played to its end before the next begins."""

from sim.kernel.runtime.declaring import rule
from sim.kernel.runtime.state import STAGES, Game
from sim.kernel.season.playoffs import higher_seed_is_home, knock_out, lower_seed_to_meet, take_slots
from sim.model.codes import HOME, NULL, VISITOR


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
            series.higher, series.lower, series.wins, series.losses, series.undecided = higher, lower, 0, 0, True
            g.teams[higher].record.playoff_round = g.teams[lower].record.playoff_round = g.playoff_round
            return True
    return False


@rule
def call_playoff_game(g: Game) -> bool:
    """Puts the next playoff game in `g.next`, and returns whether there is one."""
    series = g.series
    if not series.undecided and not begin_series(g):
        return False
    higher, lower, number = series.higher, series.lower, series.wins + series.losses + 1
    g.next.visitor, g.next.home = (lower, higher) if higher_seed_is_home(number) else (higher, lower)
    g.next.date, g.next.kept = NULL, False
    # Keyed by who meets when, so that a longer series elsewhere does not move this one's dice.
    g.next_dice = (g.playoff_round << 40) + (higher << 30) + (lower << 20) + number
    return True


@rule
def count_in_series(g: Game) -> None:
    series, home = g.series, g.sides[HOME]
    won = (home.goals > g.sides[VISITOR].goals) == (home.team == series.higher)
    series.wins += won
    series.losses += not won
    if max(series.wins, series.losses) > g.playoffs.best_of[g.playoff_round - 1] // 2:
        series.undecided = False
        knock_out(g.teams[series.higher if won else series.lower], g.teams[series.lower if won else series.higher])
