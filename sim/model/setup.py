"""Everything that a run is played with, put together from its sources and checked."""

from dataclasses import dataclass

from sim.model import playoffs
from sim.model.errors import InputError
from sim.model.league import Charts, Fixture, League
from sim.model.moves import apply_moves
from sim.model.schedule import games_by_team, make_schedule
from sim.model.settings import Season, Settings


@dataclass(frozen=True)
class Setup:
    settings: Settings  # season.games and season.playoff_teams are never None here
    source: League  # as it was read
    league: League  # after the moves
    charts: Charts
    kept: tuple[Fixture, ...]  # games whose scores stand (rule 14.6)
    to_play: tuple[Fixture, ...]  # the others, without scores
    notes: tuple[str, ...] = ()  # sentences for the user


def resolved(source: League, settings: Settings, charts: Charts) -> Setup:
    season, notes = settings.season, []
    games = max(games_by_team(source.schedule).values(), default=season.games or source.season_games)
    if season.games not in (None, games):
        notes.append(f"season.games = {season.games} is not used, as the league has a schedule.csv.")
    season = season.model_copy(
        update={
            "games": games,
            "playoff_teams": playoffs.playoff_places(source, season),
            "keep_results": season.keep_results or season.keep_until is not None,
        }
    )
    playoffs.rounds(source, season)
    kept, to_play = _split(source.schedule or make_schedule(source.teams, games), season)
    if season.keep_results:
        until = f" up to {season.keep_until}" if season.keep_until else ""
        stand = f"The scores of {len(kept):,} games{until} stand" if kept else f"The schedule has no scores{until}"
        notes.append(f"{stand}, and {len(to_play):,} games are left to play.")
    league, moves = apply_moves(source, settings)
    return Setup(
        settings.model_copy(update={"season": season}), source, league, charts, kept, to_play, (*notes, *moves)
    )


def _split(schedule: tuple[Fixture, ...], season: Season) -> tuple[tuple[Fixture, ...], tuple[Fixture, ...]]:
    """The games that are kept, and those that are played."""
    until = season.keep_until
    undated = [game for game in schedule if not game.date]
    if until and (len(undated) == len(schedule) or any(game.home_goals is not None for game in undated)):
        raise InputError(
            f"season.keep_until = {until} needs a schedule.csv with a date for every game that has a score; "
            "add the dates, or use season.keep_results to keep every score"
        )
    kept, to_play = [], []
    for game in schedule:
        if season.keep_results and game.home_goals is not None and not (until and game.date and game.date > until):
            kept.append(game)
        else:
            to_play.append(Fixture(visitor=game.visitor, home=game.home, date=game.date))
    return tuple(kept), tuple(to_play)
