"""Rules 5.4, 11.2, 12.1, 12.2 and 13.18: a shooter alone on a goalie, and the shootout."""

from sim.kernel.game.columns import read_goalie, read_shooter
from sim.kernel.game.goalies import make_ordered_changes
from sim.kernel.game.goals import count_shot, score
from sim.kernel.game.plays import as_overruled, expect_goal, log_shot, shot_odds
from sim.kernel.game.puck import settle_shooter
from sim.kernel.game.rink import attackers, goalie_facing_puck, skater_at
from sim.kernel.game.shifts import is_available
from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.dice import restart, roll_row, roll_side, rolls_within
from sim.kernel.runtime.events import ONE_ON_ONE, Coach, Note, Roll
from sim.kernel.runtime.points import Point, ask_house
from sim.kernel.runtime.recorder import is_coached, keeps_plays, note
from sim.kernel.runtime.state import AVERAGE_GOALIE, Game, Goalie, Side, Skater
from sim.model.codes import (
    BKW,
    CARD_ODDS,
    CHART,
    EASY_GOAL,
    EASY_SAVE,
    FORWARDS,
    GOAL,
    HELD,
    HOME,
    IN_PLAY,
    IN_SHOOTOUT,
    MOST_SHOOTOUT_ROUNDS,
    NULL,
    PENALTY_SHOT,
    REBOUND,
    SURE_THING,
    VISITOR,
)


@inline_rule
def plus_counts_alone(g: Game, shooter: Skater) -> bool:
    """Rule 12.1."""
    return (shooter.group == FORWARDS) | (not g.rules.one_on_one_defense_handicap)


@rule
def scores_by_base_rules(g: Game, shooter: Skater, goalie: Goalie) -> bool:
    """Rule 12.1."""
    outcome = read_shooter(g, shooter, BKW, plus_counts_alone(g, shooter), True)
    if outcome == REBOUND:
        return g.rules.one_on_one_rebound_goal
    return read_goalie(g, goalie, outcome, False, True) == GOAL


@rule
def scores_by_chart(g: Game, shooter: Skater, goalie: Goalie, approach: int) -> bool:
    """Rule 12.2."""
    if approach in (EASY_SAVE, EASY_GOAL):
        return approach == EASY_GOAL
    highest = g.charts.outcome[goalie.save_stars, shooter.shot_stars]
    return rolls_within(g, Roll.OUTCOME, shooter.player_id, 6, highest)


@rule
def skate_in(g: Game, side: Side, index: int, number: int) -> bool:
    """One attempt: the `number`th of a shootout, or a penalty shot if that is NULL. It has yet to be settled."""
    shooter, goalie = g.skaters[index], g.goalies[g.sides[side.side ^ 1].goalie]
    who = shooter.player_id
    row = g.logs.attempts[g.logs.attempt_count]
    row.season, row.game, row.team, row.number = g.season, g.game, side.team, number
    row.kind = IN_PLAY if number == NULL else IN_SHOOTOUT
    row.shooter_id, row.goalie_id = who, goalie.player_id
    note(g, Note.ONE_ON_ONE, who, row.goalie_id, row.kind)
    if (g.rules.penalty_shot if number == NULL else g.rules.shootout) == CHART:
        row.approach = g.charts.net_approach[roll_row(g, Roll.NET_APPROACH, who)]
        row.goal = scores_by_chart(g, shooter, goalie, row.approach)
    else:
        row.approach = NULL
        row.goal = scores_by_base_rules(g, shooter, goalie)
    return row.goal == 1


@rule
def settle_attempt(g: Game, side: Side, index: int) -> bool:
    """Whether it scores, once the house rules have had their say."""
    row = g.logs.attempts[g.logs.attempt_count]
    scores = ask_house(g, Point.ONE_ON_ONE, side.side, index, 0, row.goal)
    if scores != row.goal:
        row.goal, row.approach = scores, NULL  # the chart did not decide it
    note(g, Note.ATTEMPT, row.shooter_id, g.logs.attempt_count, 0)
    g.logs.attempt_count += 1
    return row.goal == 1


@inline_rule
def ways_to_roll(row: int) -> int:
    return 6 - abs(row - 5)


@rule
def one_on_one_odds(g: Game, method: int, shooter: Skater, goalie: Goalie) -> int:
    """The shooter's exact chance (11.2), out of SURE_THING."""
    odds, plus_counts = 0, plus_counts_alone(g, shooter)
    if method == CHART:
        for row in range(11):
            approach = g.charts.net_approach[row]
            third_die = g.charts.outcome[goalie.save_stars, shooter.shot_stars]
            faces = 6 if approach == EASY_GOAL else 0 if approach == EASY_SAVE else third_die
            odds += ways_to_roll(row) * faces * (SURE_THING // 36 // 6)
        return odds
    rebounds = shooter.rebounds_alone[int(plus_counts)] * g.rules.one_on_one_rebound_goal
    return rebounds * CARD_ODDS + shot_odds(shooter, goalie, BKW, plus_counts)


@rule
def take_penalty_shot(g: Game) -> None:
    """Rule 5.4, by the skater with the puck."""
    settle_shooter(g, BKW, PENALTY_SHOT)
    count_shot(g, True)
    shooter, method = skater_at(g, g.puck), g.rules.penalty_shot
    by_the_cards = skate_in(g, attackers(g), g.ice[g.puck], NULL)
    scored = settle_attempt(g, attackers(g), g.ice[g.puck])
    odds = as_overruled(one_on_one_odds(g, method, shooter, goalie_facing_puck(g)), by_the_cards, scored)
    expect_goal(g, odds)
    if keeps_plays(g):
        average_odds = one_on_one_odds(g, method, shooter, g.goalies[AVERAGE_GOALIE])
        log_shot(g, BKW, PENALTY_SHOT, odds, average_odds, by_the_cards, GOAL if scored else HELD)
    if scored:
        score(g, BKW, PENALTY_SHOT)
    g.faceoff_due = True


@rule
def order_shooters(g: Game, side: Side) -> None:
    """The coach's own order (15.2), then the best chance of scoring, then Depth. `g.card` is one past the last."""
    goalie = g.goalies[g.sides[side.side ^ 1].goalie]
    count = 0
    for which in range(2):
        group = g.teams[side.team].groups[which]
        for rank in range(group.dressed_count):
            index = group.dressed[rank]
            skater = g.skaters[index]
            if is_available(g, index):
                odds = one_on_one_odds(g, g.rules.shootout, skater, goalie)
                odds = ask_house(g, Point.SHOOTOUT_ORDER, side.side, index, 0, odds)
                g.keys[count], g.picks[count] = (((skater.shootout_order << 32) - odds) << 8) + skater.depth, index
                count += 1
    for shooter in range(count):
        ahead = 0
        for other in range(count):
            ahead += g.keys[other] < g.keys[shooter]
        side.shooting_order[ahead] = g.picks[shooter]
    side.shooters, side.shootout_goals = count, 0
    if is_coached(g):
        for turn in range(count):
            note(g, Coach.SHOOTER, g.skaters[side.shooting_order[turn]].player_id, side.side, 0)


@rule
def play_shootout(g: Game) -> int:
    """Returns the winning side."""
    note(g, Note.SHOOTOUT, NULL, 0, 0)
    restart(g, ONE_ON_ONE, 1)  # so that a penalty shot's method does not move these dice
    make_ordered_changes(g)
    order_shooters(g, g.sides[VISITOR])
    order_shooters(g, g.sides[HOME])
    opening = roll_side(g, Roll.FIRST_TO_SHOOT)
    first, second = g.sides[opening], g.sides[opening ^ 1]
    for taken in range(1, 2 * MOST_SHOOTOUT_ROUNDS + 1):
        side, this_round = first if taken % 2 else second, (taken + 1) // 2
        best_goes_again = g.rules.shootout_repeats and this_round > g.rules.shootout_rounds  # 13.18
        shooter = side.shooting_order[0 if best_goes_again else (this_round - 1) % side.shooters]
        make_ordered_changes(g)
        skate_in(g, side, shooter, taken)
        side.shootout_goals += settle_attempt(g, side, shooter)
        rounds, lead = max(g.rules.shootout_rounds, this_round), first.shootout_goals - second.shootout_goals
        if lead > rounds - taken // 2:
            return first.side
        if -lead > rounds - this_round:
            return second.side
    return roll_side(g, Roll.WINNER)
