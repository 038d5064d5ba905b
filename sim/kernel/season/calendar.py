"""Whole seasons, and the way in from Python."""

from collections import namedtuple
from typing import Any

from sim.kernel.game.box_score import append, close_box_score, give_decisions, write_game
from sim.kernel.game.by_hand import follow_the_scoresheet, take_team_totals
from sim.kernel.game.dressing import set_pace
from sim.kernel.game.orders import carry_out_last_orders, has_orders
from sim.kernel.game.periods import break_the_tie, play_periods, start_game
from sim.kernel.game.rink import name_the_positions
from sim.kernel.game.tactics import plan_tactics
from sim.kernel.runtime.declarations import inline_rule, new_season, rule
from sim.kernel.runtime.points import Point, tell_house
from sim.kernel.runtime.state import Fixture, Game
from sim.kernel.season.playoffs import call_playoff_game, count_in_series, qualify
from sim.kernel.season.standings import award_points, enter_result, rank_teams
from sim.model.codes import HOME, NO_ODDS, NULL, VISITOR
from sim.model.tables import TABLES

# For each table, an array with a line for each column. One with no room leaves its table out.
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


@rule
def set_every_pace(g: Game) -> None:
    """Also when a season resumes, as players may have moved."""
    for index in range(g.team_count):
        for which in range(2):
            set_pace(g, g.teams[index].groups[which], g.places[which])


@inline_rule
def finish_game(g: Game, out: Any) -> None:
    """Whether it was played or kept."""
    write_game(g, out.games)
    if g.playoff_round:
        count_in_series(g)
    else:
        award_points(g)
        enter_result(g, g.sides[HOME], g.sides[VISITOR])
        enter_result(g, g.sides[VISITOR], g.sides[HOME])


@rule
def play_game(g: Game, out: Any) -> None:
    """A game that has been started: by the dice, or from its scoresheet."""
    if g.entry.waiting:
        follow_the_scoresheet(g)
    else:
        play_periods(g)
        break_the_tie(g)
        give_decisions(g)
    tell_house(g, Point.AFTER_GAME)
    if has_orders(g) and not g.entry.waiting:
        carry_out_last_orders(g)
    close_box_score(g, out)
    if g.entry.waiting:
        take_team_totals(g)


@rule
def keep_result(g: Game, fixture: Fixture) -> None:
    """Rule 14.6."""
    g.ending = fixture.ending
    g.sides[VISITOR].team, g.sides[VISITOR].goals = fixture.visitor, fixture.visitor_goals
    g.sides[HOME].team, g.sides[HOME].goals = fixture.home, fixture.home_goals
    for which in range(2):
        side = g.sides[which]
        side.shots = side.pp_chances = side.pp_goals = side.sh_goals = side.pim = side.faceoff_wins = NULL
        side.expected_goals = NO_ODDS


@rule
def call_next_game(g: Game, schedule: Any) -> None:
    """Finds `g.next`, or that the season is finished."""
    if g.game < len(schedule):
        g.next, g.next_dice = schedule[g.game], g.game + 1
        return
    if g.game == len(schedule):
        rank_teams(g)
        if g.playoffs.share > 0:
            qualify(g)
    g.finished = g.playoffs.share == 0 or not call_playoff_game(g)


@inline_rule
def play_on(g: Game, out: Any, schedule: Any) -> None:
    """From wherever the season stands to its end, or to the end of the step."""
    while not g.finished and not (g.step.pauses and g.game >= g.step.after_game):
        g.game, g.date = g.game + 1, g.next.date
        if not g.next.counted:
            if g.next.kept:
                keep_result(g, g.next)
            else:
                start_game(g, g.next.visitor, g.next.home, g.next_dice)
                if g.step.only_lineups:
                    return
                play_game(g, out)
            finish_game(g, out)
        if g.step.one_game:
            return
        g.teams[g.next.home].last_date = g.teams[g.next.visitor].last_date = g.date
        call_next_game(g, schedule)


@inline_rule
def expected_in_season(player: Any) -> int:
    """For his row, which can hold some 4,000 goals."""
    return player.expected_goals if abs(player.expected_goals) < -NO_ODDS else NO_ODDS


@inline_rule
def write_season(g: Game, out: Any) -> None:
    rows = g.rows
    for index in range(g.team_count):
        team = g.teams[index]
        team.record.champion = team.alive and g.finished
        rows.standings = append(out.standings, rows.standings, team.record)
    for card in range(g.skater_count - 1):
        skater = g.skaters[g.by_player_id[card]]
        skater.season.expected_goals = expected_in_season(skater)
        rows.skater_seasons = append(out.skater_seasons, rows.skater_seasons, skater.season)
    for card in range(g.goalie_count - 1):
        goalie = g.goalies[g.by_player_id[g.skater_count - 1 + card]]
        goalie.season.expected_goals_against = expected_in_season(goalie)
        rows.goalie_seasons = append(out.goalie_seasons, rows.goalie_seasons, goalie.season)
    write_house_events(g, out.house_events)


@inline_rule
def write_house_events(g: Game, table: Any) -> None:
    row = g.house.row
    for event in range(g.house.event_count):
        for index in range(g.team_count):
            row.season, row.team, row.event = g.season, index, event
            row.count, row.playoff_count = g.house.events[event, index, 0], g.house.events[event, index, 1]
            g.rows.house_events = append(table, g.rows.house_events, row)


def play_seasons(table: Any, schedule: Any, first: int, count: int, out: Any) -> None:
    """Plays seasons `first` onwards into `out`, adding to the counts in `table[0].rows`."""
    g = table[0]
    g.keeps_plays = len(out.shots[0]) + len(out.shifts[0]) > 0
    plan_tactics(g)
    for season in range(first, first + count):
        if not g.step.resumes:
            start_season(g, season)
            call_next_game(g, schedule)
        g.season = season  # a season that resumes under another number goes on with other dice
        set_every_pace(g)
        play_on(g, out, schedule)
        if g.step.one_game:
            return
        if g.game < len(schedule) and len(out.standings[0]) > 0:
            rank_teams(g)
        write_season(g, out)
