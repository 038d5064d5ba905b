"""Rules 14.1 and 14.2, and a game's rows in the result tables."""

from typing import Any

from sim.kernel.game.goalies import bar_if_beaten
from sim.kernel.runtime.declarations import adding, fetch, inline_rule, new_game, put_row, rule
from sim.kernel.runtime.recorder import keeps_plays
from sim.kernel.runtime.state import Game, Goalie, Side, Skater
from sim.model.codes import HOME, LOSS, NO_ODDS, NOBODY, NULL, OVERTIME_LOSS, REGULATION, TIE, TIED, VISITOR, WIN
from sim.model.tables import summed

add_skater_figures = adding(summed("skater_games", "skater_seasons"))
add_goalie_figures = adding(summed("goalie_games", "goalie_seasons"))


@inline_rule
def append(table: Any, rows: int, row: Any) -> int:
    """Returns the new number of rows. One past the buffer's end is only counted, and the caller plays again."""
    if rows < len(table[0]):
        put_row(table, rows, row)
    return rows + 1


@inline_rule
def open_line(g: Game, player: Any) -> None:
    """Starts a player's game afresh."""
    new_game(player)
    fetch(player)  # his card is about to be read, a line at a time
    today = player.today
    today.season, today.game, today.team, today.player_id = g.season, g.game, player.team, player.player_id


@inline_rule
def open_box_score(g: Game, side: Side) -> None:
    for which in range(2):
        group = g.teams[side.team].groups[which]
        for rank in range(group.dressed_count):
            open_line(g, g.skaters[group.dressed[rank]])
    open_line(g, g.goalies[side.starter])
    open_line(g, g.goalies[side.backup])


@rule
def find_winning_goal(g: Game, winner: Side, loser: Side) -> int:
    """Rule 14.1: its row in the log, or NULL if a shootout or a die decided."""
    scored = 0
    for number in range(g.logs.goal_count):
        scored += g.logs.goals[number].team == winner.team
        if scored > loser.goals:
            return number
    return NULL


@rule
def give_decisions(g: Game) -> None:
    """Rule 14.1."""
    won = int(g.sides[HOME].goals > g.sides[VISITOR].goals)
    winner, loser = g.sides[won], g.sides[won ^ 1]
    winning, losing = winner.goalie, loser.goalie
    number = find_winning_goal(g, winner, loser)
    if number != NULL:
        g.logs.goals[number].winning = True
        g.skaters[g.logs.scorers[number]].season.winning_goals += g.playoff_round == 0
        winning, losing = g.logs.goalies[number, winner.side], g.logs.goalies[number, loser.side]
    loss = LOSS if g.ending == REGULATION or g.playoff_round else OVERTIME_LOSS
    g.goalies[winning].today.decision = TIED if g.ending == TIE else WIN
    g.goalies[losing].today.decision = TIED if g.ending == TIE else loss


@rule
def is_shutout(g: Game, side: Side, goalies_used: int) -> bool:
    """Rule 14.2."""
    allowed = 0
    for number in range(g.logs.goal_count):
        allowed += g.logs.goals[number].team != side.team
    return allowed == 0 and goalies_used == 1


@inline_rule
def add_skater_game(skater: Skater) -> None:
    season, today = skater.season, skater.today
    season.games += 1
    season.points += today.goals + today.assists
    add_skater_figures(season, today)
    skater.expected_goals += today.expected_goals


@inline_rule
def add_goalie_game(goalie: Goalie) -> None:
    season, today = goalie.season, goalie.today
    season.games += 1
    season.starts += today.started
    season.wins += today.decision == WIN
    season.losses += today.decision == LOSS
    season.ot_losses += today.decision == OVERTIME_LOSS
    season.ties += today.decision == TIED
    season.shutouts += today.shutout
    add_goalie_figures(season, today)
    goalie.expected_goals += today.expected_goals_against


@rule
def close_skaters(g: Game, side: Side, table: Any) -> None:
    rows, shots, expected = g.rows.skater_games, 0, 0
    for which in range(2):
        group = g.teams[side.team].groups[which]
        for rank in range(group.dressed_count):
            skater = g.skaters[group.dressed[rank]]
            shots += skater.today.shots
            expected += skater.today.expected_goals
            if g.playoff_round == 0:
                add_skater_game(skater)
            rows = append(table, rows, skater.today)
    g.rows.skater_games, side.shots = rows, shots
    side.expected_goals = NO_ODDS if g.entry.waiting else expected


@rule
def close_goalies(g: Game, side: Side, table: Any) -> None:
    used = 1 + (side.backup != NOBODY and g.goalies[side.backup].last_played == g.teams[side.team].game)
    for number in range(used):
        goalie = g.goalies[side.backup if number else side.starter]
        goalie.today.shutout = goalie.today.goals_against == 0 and is_shutout(g, side, used)
        if g.playoff_round:
            bar_if_beaten(g, goalie)
        else:
            add_goalie_game(goalie)
        g.rows.goalie_games = append(table, g.rows.goalie_games, goalie.today)


@rule
def write_game(g: Game, table: Any) -> None:
    row, home, visitor = g.result, g.sides[HOME], g.sides[VISITOR]
    row.season, row.game, row.date = g.season, g.game, g.date
    row.playoff_round, row.ending = g.playoff_round, g.ending
    row.by_hand = g.entry.waiting
    row.home, row.visitor = home.team, visitor.team
    row.home_goals, row.visitor_goals = home.goals, visitor.goals
    row.home_shots, row.visitor_shots = home.shots, visitor.shots
    row.home_pp_chances, row.visitor_pp_chances = home.pp_chances, visitor.pp_chances
    row.home_pp_goals, row.visitor_pp_goals = home.pp_goals, visitor.pp_goals
    row.home_sh_goals, row.visitor_sh_goals = home.sh_goals, visitor.sh_goals
    row.home_pim, row.visitor_pim = home.pim, visitor.pim
    row.home_faceoff_wins, row.visitor_faceoff_wins = home.faceoff_wins, visitor.faceoff_wins
    row.home_expected_goals, row.visitor_expected_goals = home.expected_goals, visitor.expected_goals
    g.rows.games = append(table, g.rows.games, row)


@rule
def close_plays(g: Game, shots: Any, shifts: Any) -> None:
    for which in range(2):
        log = g.plays[which]
        for number in range(log.shot_count):
            g.rows.shots = append(shots, g.rows.shots, log.shots[number])
        for number in range(log.shift_count):
            g.rows.shifts = append(shifts, g.rows.shifts, log.shifts[number])


@inline_rule
def close_box_score(g: Game, out: Any) -> None:
    for which in range(2):
        close_skaters(g, g.sides[which], out.skater_games)
        close_goalies(g, g.sides[which], out.goalie_games)
    logs, rows = g.logs, g.rows
    for number in range(logs.attempt_count):
        rows.attempts = append(out.attempts, rows.attempts, logs.attempts[number])
    for number in range(logs.goal_count):
        rows.goals = append(out.goals, rows.goals, logs.goals[number])
    for number in range(logs.penalty_count):
        rows.penalties = append(out.penalties, rows.penalties, logs.penalties[number])
    for number in range(logs.injury_count):
        rows.injuries = append(out.injuries, rows.injuries, logs.injuries[number])
    if keeps_plays(g):
        close_plays(g, out.shots, out.shifts)
