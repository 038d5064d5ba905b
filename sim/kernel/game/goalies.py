"""Rules 2.5, 2.6, 9.1 to 9.5 and 13.13: who starts in goal, his form, tired goalies, hot goalies and relief."""

from sim.kernel.game.dressing import is_with_team
from sim.kernel.game.shifts import count_ice_time
from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.dice import restart_optional, restart_optional_for_a_chance, roll, rolls_within
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house, has_house_rules, is_asked
from sim.kernel.runtime.recorder import is_watched, note, record_if
from sim.kernel.runtime.state import Game, Goalie, Side, Team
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
    if g.rules.goalie_form and starts:  # 13.13
        restart_optional(g, Roll.FORM, side.side)
        goalie.on_his_game = roll(g, Roll.FORM, goalie.player_id, 6) == 6


@rule
def makes_a_big_save(g: Game, goalie: Goalie) -> bool:
    """Rule 13.13."""
    restart_optional_for_a_chance(g)
    return rolls_within(g, Roll.BIG_SAVE, goalie.player_id, 20, g.charts.big_save)


@inline_rule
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
        side.relief_due |= rules.relieve_goalies and side.goalie == side.starter and period <= 2  # 9.5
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


@inline_rule
def make_ordered_changes(g: Game) -> None:
    """Rule 18.3: between two cards, or before a shootout attempt."""
    for which in range(2):
        side = g.sides[which]
        if has_house_rules(g) and side.relief_due:
            count_ice_time(g, side, g.card)
            change_goalies(g, side)


@inline_rule
def is_on_hand(g: Game, goalie: Goalie, team: Team) -> bool:
    return is_with_team(goalie, team.game) & (not (is_asked(g, Point.DRESS_GOALIE) and goalie.sits))


@rule
def ask_who_may_dress(g: Game, side: Side, team: Team) -> None:
    """Rule 18.7."""
    goalies, any_may = range(team.first_goalie, team.first_goalie + team.goalie_count), False
    for index in goalies:
        goalie = g.goalies[index]
        goalie.sits = is_with_team(goalie, team.game) and not ask_house(g, Point.DRESS_GOALIE, side.side, index, 0, 1)
        any_may |= is_on_hand(g, goalie, team)
    for index in goalies:
        g.goalies[index].sits &= any_may


@rule
def top_ranked(g: Game, team: Team, other_than: int, rested: bool) -> int:
    for index in range(team.first_goalie, team.first_goalie + team.goalie_count):
        goalie = g.goalies[index]
        tired = rested and would_begin_fatigued(g, goalie, team.game)
        if index != other_than and is_on_hand(g, goalie, team) and not tired:
            return index
    return NOBODY


@inline_rule
def claim_to_start(g: Game, goalie: Goalie, team: Team) -> int:
    """His starts left. One who will leave the team must use them sooner (15.3)."""
    left = max(goalie.allowance - goalie.season.starts, 0) * is_on_hand(g, goalie, team)
    if team.game <= goalie.last_game < team.scheduled:
        return left * (team.scheduled - team.game + 1) // (goalie.last_game - team.game + 1)
    return left


@rule
def draw_starter(g: Game, team: Team, other_than: int, rested: bool) -> int:
    """Rule 2.5: in proportion to the starts that each has left."""
    total = 0
    for rank in range(team.goalie_count):
        goalie = g.goalies[team.first_goalie + rank]
        claim = claim_to_start(g, goalie, team) * (not (rested & would_begin_fatigued(g, goalie, team.game)))
        claim *= team.first_goalie + rank != other_than
        total += claim
        g.keys[rank] = total
        record_if(g, claim > 0, Note.STARTS_LEFT, goalie.player_id, claim, total)
    if total == 0:
        return NOBODY
    draw, starter = roll(g, Roll.STARTER, NULL, total), team.first_goalie
    for rank in range(team.goalie_count):
        starter += draw > g.keys[rank]
    return starter


@rule
def second_night_starter(g: Game, team: Team) -> int:
    """Rule 13.10: anyone but last night's starter, or NOBODY."""
    resting = team.last_starter
    note(g, Note.RESTED, g.goalies[resting].player_id, 0, 0)
    if g.rules.goalie_usage:
        return draw_starter(g, team, resting, True) or draw_starter(g, team, resting, False)
    return top_ranked(g, team, resting, True) or top_ranked(g, team, resting, False)


@rule
def regular_season_starter(g: Game, team: Team, first: int) -> int:
    """Rules 2.5 and 13.10."""
    if g.rules.rest_goalies and team.last_starter != NOBODY and 0 < team.last_date == g.date - 1:
        starter = second_night_starter(g, team)
        if starter != NOBODY:
            return starter
    if g.rules.goalie_usage:
        return draw_starter(g, team, NOBODY, True) or draw_starter(g, team, NOBODY, False) or first
    return top_ranked(g, team, NOBODY, True) or first


@rule
def playoff_starter(g: Game, team: Team, first: int, second: int) -> int:
    """Rule 2.6."""
    if second == NOBODY:
        return first
    one, two = g.goalies[first], g.goalies[second]
    if (one.barred_from == team.game) != (two.barred_from == team.game):
        return second if one.barred_from == team.game else first
    needs_rest = would_begin_fatigued(g, one, team.game) and not would_begin_fatigued(g, two, team.game)
    return second if needs_rest else first


@rule
def bar_if_beaten(g: Game, goalie: Goalie) -> None:
    """Rule 2.6, after a playoff game."""
    if 0 < g.rules.playoff_bench_goals <= goalie.regulation_goals:
        goalie.barred_from = goalie.last_played + 1


@rule
def starts_as_named(g: Game, team: Team) -> bool:
    """Rule 17.5."""
    goalie = g.goalies[team.named_starter]
    needs_rest = would_begin_fatigued(g, goalie, team.game) or goalie.barred_from == team.game
    return is_on_hand(g, goalie, team) and not (team.rests_him and needs_rest)


@rule
def name_goalies(g: Game, side: Side) -> None:
    team = g.teams[side.team]
    if is_asked(g, Point.DRESS_GOALIE):
        ask_who_may_dress(g, side, team)
    # Spans never leave a team without a goalie (15.3).
    first = top_ranked(g, team, NOBODY, False) or team.first_goalie
    second = top_ranked(g, team, first, False)
    if team.named_starter != NOBODY and starts_as_named(g, team):
        starter = team.named_starter
    elif g.playoff_round:
        starter = playoff_starter(g, team, first, second)
    else:
        starter = regular_season_starter(g, team, first)
    starter = ask_house(g, Point.STARTER, side.side, NOBODY, 0, starter)
    side.starter, side.backup = starter, second if starter == first else first
    team.last_starter = starter
