"""Rules 9.1 to 9.5: tired goalies, hot goalies and relief."""

from sim.kernel.runtime.declaring import inline_rule, rule
from sim.kernel.runtime.events import Note
from sim.kernel.runtime.recorder import is_watched, note
from sim.kernel.runtime.state import Game, Goalie, Side
from sim.model.codes import NOBODY, NULL


@inline_rule
def run_with(goalie: Goalie, game: int) -> int:
    """His consecutive games, if he plays in this one."""
    return 1 + goalie.run * (goalie.last_played == game - 1)


@inline_rule
def is_past_his_limit(g: Game, goalie: Goalie, run: int) -> bool:
    """Rule 9.1."""
    tireless = g.playoff_round > 0 and 0 < g.rules.playoff_tireless_rating <= goalie.fatigue
    return g.rules.fatigue & (run > goalie.fatigue) & (not tireless)


@inline_rule
def would_start_hot(g: Game, goalie: Goalie, run: int) -> bool:
    """Rule 9.2."""
    return g.rules.hot_goalies & ((run == 1) | goalie.hot)


@inline_rule
def would_begin_fatigued(g: Game, goalie: Goalie, game: int) -> bool:
    run = run_with(goalie, game)
    return is_past_his_limit(g, goalie, run) & (not would_start_hot(g, goalie, run))


@rule
def judge_fatigue(g: Game, goalie: Goalie) -> None:
    """Rules 9.1 to 9.3: shelled today, or past his limit without being hot."""
    goalie.fatigued = goalie.shelled | (is_past_his_limit(g, goalie, goalie.run) & (not goalie.hot))
    if is_watched(g) and goalie.fatigued and not goalie.today.fatigued:
        note(g, Note.FATIGUED, goalie.player_id, 0, 0)
    goalie.today.fatigued |= goalie.fatigued


@rule
def go_in_net(g: Game, side: Side, index: int, starts: bool) -> None:
    goalie, game = g.goalies[index], g.teams[side.team].game
    side.goalie = index
    note(g, Note.IN_NET, goalie.player_id, side.side, starts)
    if goalie.last_played == game:
        judge_fatigue(g, goalie)
        return
    goalie.run = run_with(goalie, game)
    goalie.hot = starts & would_start_hot(g, goalie, goalie.run)
    goalie.last_played = game
    today = goalie.today
    today.started, today.decision, today.consecutive_games = starts, NULL, goalie.run
    today.hot = goalie.hot & is_past_his_limit(g, goalie, goalie.run)
    judge_fatigue(g, goalie)
    today.began_fatigued = goalie.fatigued


@rule
def allow_goal(g: Game, side: Side, period: int) -> None:
    goalie, rules = g.goalies[side.goalie], g.rules
    goalie.today.goals_against += 1
    goalie.today.fatigued_goals += goalie.fatigued
    goalie.regulation_goals += period <= 3
    goalie.period_goals = 1 + goalie.period_goals * (goalie.goal_period == period)
    goalie.goal_period = period
    goalie.hot &= goalie.today.goals_against <= rules.hot_max_goals
    # Rule 9.3. A limit of 0 is never met, which turns it off.
    at_a_limit = (goalie.period_goals == rules.fatigue_period_goals) | (
        goalie.today.goals_against == rules.fatigue_game_goals
    )
    if at_a_limit and rules.fatigue and not goalie.shelled:
        goalie.shelled = True
        side.relief_due = rules.relieve_goalies and side.goalie == side.starter and period <= 2  # 9.5
    judge_fatigue(g, goalie)


@rule
def spare_goalie(g: Game, side: Side) -> int:
    """The healthy dressed goalie who is not in net, or NOBODY."""
    other = side.backup if side.goalie == side.starter else side.starter
    return NOBODY if g.goalies[other].injured else other


@rule
def change_goalies(g: Game, side: Side) -> None:
    """Rules 9.5 and 10.3. Ice time must have been counted."""
    side.relief_due = False
    spare = spare_goalie(g, side)
    if spare != NOBODY:
        g.goalies[side.goalie].hot = False
        go_in_net(g, side, spare, False)
