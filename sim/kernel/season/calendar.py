"""Whole seasons, and the way in from Python."""

from collections import namedtuple
from typing import Any

from sim.kernel.game.box_score import append, close_box_score, write_game
from sim.kernel.game.dressing import set_pace
from sim.kernel.game.periods import break_the_tie, play_periods, start_game
from sim.kernel.game.rink import name_the_positions
from sim.kernel.runtime.compiling import inline_rule, rule
from sim.kernel.runtime.points import Point, tell_house
from sim.kernel.runtime.records import new_season
from sim.kernel.runtime.state import STAGES, Fixture, Game
from sim.kernel.season.playoffs import higher_seed_is_home, knock_out, lower_seed_to_meet, qualify, take_slots
from sim.kernel.season.standings import enter_result, rank_teams
from sim.model.codes import HOME, NULL, VISITOR
from sim.model.tables import TABLES

# An array of rows for each table. One with no room leaves its table out.
Buffers = namedtuple("Buffers", TABLES)  # type: ignore[misc]


@inline_rule
def open_season_row(g: Game, player: Any) -> None:
    new_season(player)
    player.season.season, player.season.team, player.season.player_id = g.season, player.team, player.player_id


@rule
def start_season(g: Game, season: int) -> None:
    """Everyone starts healthy and rested."""
    new_season(g)
    g.season = season
    tell_house(g, Point.NEW_SEASON)
    for index in range(g.skater_count):
        open_season_row(g, g.skaters[index])
    for index in range(g.goalie_count):
        open_season_row(g, g.goalies[index])
    for which in range(2):
        new_season(g.sides[which])
        name_the_positions(g.sides[which])
    for index in range(g.team_count):
        team = g.teams[index]
        new_season(team)
        team.record.season, team.record.team = season, index
        for which in range(2):
            set_pace(g, team.groups[which], g.places[which])


@inline_rule
def finish_game(g: Game, out: Any) -> None:
    """Whether it was played or kept."""
    write_game(g, out.games)
    g.teams[g.sides[HOME].team].last_date = g.teams[g.sides[VISITOR].team].last_date = g.date


@rule
def play_game(g: Game, out: Any, visitor: int, home: int, dice_key: int) -> None:
    start_game(g, visitor, home, dice_key)
    play_periods(g)
    break_the_tie(g)
    tell_house(g, Point.AFTER_GAME)
    close_box_score(g, out)


@rule
def keep_result(g: Game, fixture: Fixture) -> None:
    """Rule 14.6."""
    g.ending = fixture.ending
    g.sides[VISITOR].team, g.sides[VISITOR].goals = fixture.visitor, fixture.visitor_goals
    g.sides[HOME].team, g.sides[HOME].goals = fixture.home, fixture.home_goals
    for which in range(2):
        side = g.sides[which]
        side.shots = side.pp_chances = side.pp_goals = side.sh_goals = side.pim = side.faceoff_wins = NULL


@inline_rule
def play_regular_season(g: Game, out: Any, schedule: Any) -> None:
    for number in range(len(schedule)):
        fixture = schedule[number]
        g.game, g.date = g.game + 1, fixture.date
        if fixture.kept:
            keep_result(g, fixture)
        else:
            play_game(g, out, fixture.visitor, fixture.home, g.game)
        finish_game(g, out)
        enter_result(g, g.sides[HOME], g.sides[VISITOR])
        enter_result(g, g.sides[VISITOR], g.sides[HOME])
    rank_teams(g)


@inline_rule
def play_series(g: Game, out: Any, higher: int, lower: int) -> None:
    """Rule 14.4."""
    needed, wins, losses = g.playoffs.best_of[g.playoff_round - 1] // 2 + 1, 0, 0
    g.teams[higher].record.playoff_round = g.teams[lower].record.playoff_round = g.playoff_round
    while max(wins, losses) < needed:
        number = wins + losses + 1
        at_home = higher_seed_is_home(number)
        visitor, home = (lower, higher) if at_home else (higher, lower)
        g.game, g.date = g.game + 1, NULL
        # Keyed by who meets when, so that a longer series elsewhere does not move this one's dice.
        play_game(g, out, visitor, home, (g.playoff_round << 40) + (higher << 30) + (lower << 20) + number)
        finish_game(g, out)
        won = (g.sides[HOME].goals > g.sides[VISITOR].goals) == at_home
        wins, losses = wins + won, losses + (not won)
    knock_out(g.teams[higher if wins > losses else lower], g.teams[lower if wins > losses else higher])


@inline_rule
def play_playoffs(g: Game, out: Any) -> None:
    """Rules 14.4 and 15.4."""
    qualify(g)
    for stage in range(STAGES):
        rounds = g.playoffs.rounds[stage]
        for played in range(rounds):
            g.playoff_round += 1
            if played == 0 or g.playoffs.reseed:
                take_slots(g, stage)
            for rank in range(g.team_count):
                higher = g.ranking[rank]
                lower = lower_seed_to_meet(g, g.teams[higher], stage, 1 << (rounds - played))
                if lower != NULL:
                    play_series(g, out, higher, lower)


@inline_rule
def write_season(g: Game, out: Any) -> None:
    rows = g.rows
    for index in range(g.team_count):
        team = g.teams[index]
        team.record.champion = team.alive
        rows.standings = append(out.standings, rows.standings, team.record)
    for card in range(g.skater_count - 1):
        row = g.skaters[g.by_player_id[card]].season
        rows.skater_seasons = append(out.skater_seasons, rows.skater_seasons, row)
    for card in range(g.goalie_count - 1):
        line = g.goalies[g.by_player_id[g.skater_count - 1 + card]].season
        rows.goalie_seasons = append(out.goalie_seasons, rows.goalie_seasons, line)


def play_seasons(table: Any, schedule: Any, first: int, count: int, out: Any) -> None:
    """Plays seasons `first` onwards into `out`, adding to the counts in `table[0].rows`."""
    g = table[0]
    for season in range(first, first + count):
        start_season(g, season)
        play_regular_season(g, out, schedule)
        if g.playoffs.share > 0:
            play_playoffs(g, out)
        write_season(g, out)
