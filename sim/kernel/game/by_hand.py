"""Rule 17.2: a game that was played at the table. Its scoresheet goes through the same rules as any game's goals."""

from sim.kernel.game.box_score import give_decisions
from sim.kernel.game.goalies import allow_goal, change_goalies
from sim.kernel.runtime.declarations import rule
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import HOME, NO_ODDS, NOBODY, NULL, VISITOR

NOT_KNOWN = -(1 << 60)  # a season's expected goals, whatever is added to them later


@rule
def dress_as_entered(g: Game, side: Side) -> None:
    """In place of those whom the rules picked."""
    entered, groups = g.entry.sides[side.side], g.teams[side.team].groups
    groups[0].dressed_count = groups[1].dressed_count = 0
    for number in range(entered.skater_count):
        index = g.by_player_id[entered.skaters[number].player_id]
        group = groups[g.skaters[index].group]
        group.dressed[group.dressed_count] = index
        group.dressed_count += 1
        g.skaters[index].away_until = 0  # 13.11
    side.starter = g.teams[side.team].last_starter = g.by_player_id[entered.goalies[0].player_id]
    side.backup = g.by_player_id[entered.goalies[1].player_id] if entered.goalie_count > 1 else NOBODY


@rule
def follow_the_goal(g: Game, number: int) -> None:
    goal = g.logs.goals[number]
    beaten = g.sides[VISITOR if goal.team == g.sides[HOME].team else HOME]
    if goal.goalie_id != NULL and goal.goalie_id != g.goalies[beaten.goalie].player_id:
        change_goalies(g, beaten)
    g.logs.scorers[number] = NOBODY if goal.scorer_id == NULL else g.by_player_id[goal.scorer_id]
    g.logs.goalies[number, VISITOR], g.logs.goalies[number, HOME] = g.sides[VISITOR].goalie, g.sides[HOME].goalie
    if goal.goalie_id != NULL:
        goal.goalie_fatigued = g.goalies[beaten.goalie].fatigued
        # Goals whose period is not known are not taken to have come in the same one (9.3).
        allow_goal(g, beaten, -1 - number if goal.period == NULL else goal.period)


@rule
def take_players_lines(g: Game, side: Side) -> None:
    entered = g.entry.sides[side.side]
    side.goals = entered.goals
    for number in range(entered.skater_count):
        skater = g.skaters[g.by_player_id[entered.skaters[number].player_id]]
        skater.today = entered.skaters[number]
        skater.today.expected_goals = NO_ODDS
        skater.expected_goals = skater.expected_goals if g.playoff_round else NOT_KNOWN
    if entered.goalie_count > 1 and g.goalies[side.backup].last_played != g.teams[side.team].game:
        change_goalies(g, side)  # he came in, and let in nothing
    for number in range(entered.goalie_count):
        line = entered.goalies[number]
        goalie = g.goalies[g.by_player_id[line.player_id]]
        today = goalie.today
        today.team, today.expected_goals_against = side.team, NO_ODDS  # he may have been traded since
        goalie.expected_goals = goalie.expected_goals if g.playoff_round else NOT_KNOWN
        today.shots_against, today.pim, today.toi_s = line.shots_against, line.pim, line.toi_s
        today.fatigued_shots = line.fatigued_shots
        if line.fatigued_shots == NULL:
            today.fatigued_shots = today.shots_against if today.began_fatigued else today.fatigued_goals


@rule
def take_decision(g: Game, side: Side) -> None:
    """Rule 14.1. The goals do not show when a goalie came in, so the scoresheet may say whose decision it is."""
    entered = g.entry.sides[side.side]
    starter, backup = g.goalies[side.starter].today, g.goalies[side.backup].today
    for number in range(entered.goalie_count):
        named, other = (backup, starter) if number else (starter, backup)
        if entered.goalies[number].decision != NULL and named.decision == NULL:
            named.decision, other.decision = other.decision, NULL


@rule
def follow_the_scoresheet(g: Game) -> None:
    """In place of the periods, the shootout and the decisions."""
    entry, logs = g.entry, g.logs
    g.ending = entry.ending
    logs.goal_count, logs.penalty_count = entry.goal_count, entry.penalty_count
    logs.injury_count, logs.attempt_count = entry.injury_count, entry.attempt_count
    for number in range(logs.goal_count):
        follow_the_goal(g, number)
    for number in range(logs.injury_count):
        injury = logs.injuries[number]
        if injury.player_id < g.skater_count - 1:  # a goalie misses no later game (10.3)
            skater = g.skaters[g.by_player_id[injury.player_id]]
            skater.fit_for = max(skater.fit_for, g.teams[skater.team].game + injury.games_out + 1)
    for which in range(2):
        take_players_lines(g, g.sides[which])
    give_decisions(g)
    for which in range(2):
        take_decision(g, g.sides[which])


@rule
def take_team_totals(g: Game) -> None:
    """They need not be the sums of the players' lines, which may not have been kept. One that is not known is NULL."""
    for which in range(2):
        side, entered = g.sides[which], g.entry.sides[which]
        side.shots, side.pim, side.faceoff_wins = entered.shots, entered.pim, entered.faceoff_wins
        side.pp_chances, side.pp_goals, side.sh_goals = entered.pp_chances, entered.pp_goals, entered.sh_goals
