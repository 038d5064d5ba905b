"""Rules 7.1 to 7.3: shots on goal, goals, assists and plus/minus."""

from sim.kernel.game.clock import card_of_power_play_goal, stamp, time_the_goal
from sim.kernel.game.columns import read_goalie, read_shooter
from sim.kernel.game.goalies import allow_goal, makes_a_big_save
from sim.kernel.game.plays import as_overruled, expect_goal, log_shot, shot_odds, time_the_scoring_shot
from sim.kernel.game.rink import attackers, defenders, goalie_facing_puck, id_at, skater_at, spot_at
from sim.kernel.game.tactics import size_up_the_game, tactics_matter
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import draw_split_card
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house, shot_detail, show_split
from sim.kernel.runtime.recorder import keeps_plays, note, record_if
from sim.kernel.runtime.state import AVERAGE_GOALIE, Game
from sim.model.codes import (
    BEST_ASSIST,
    EVEN_STRENGTH,
    GOAL,
    HELD,
    HOME,
    MISSED,
    NOBODY,
    NULL,
    PENALTY_SHOT,
    POWER_PLAY,
    SHORT_HANDED,
    VISITOR,
)

# A claim to an assist is a place in line and a skater, in one number. The lowest is the best, and is the passer's.
NO_CLAIM = (99 << 16) + NOBODY


@inline_rule
def count_shot(g: Game, on_goal: bool) -> None:
    """A shot by the skater with the puck, with a goalie in net."""
    goalie = goalie_facing_puck(g)
    skater_at(g, g.puck).today.shots += on_goal
    record_if(g, on_goal, Note.ON_GOAL, id_at(g, g.puck), 0, 0)
    goalie.today.shots_against += on_goal
    goalie.today.fatigued_shots += on_goal & goalie.fatigued


@inline_rule
def read_shot(g: Game, kind: int, strength: int, plus_counts: bool) -> int:
    """Rules 6.1 and 6.4: the outcome of a shot by the skater with the puck."""
    shooter, goalie = skater_at(g, g.puck), goalie_facing_puck(g)
    outcome = read_shooter(g, shooter, kind, plus_counts, False)
    may_be_penalised = (strength == EVEN_STRENGTH) & g.rules.goalie_penalties
    by_the_cards = read_goalie(g, goalie, outcome, may_be_penalised, False)
    odds = shot_odds(shooter, goalie, kind, plus_counts)
    if goalie.on_his_game:  # 13.13
        odds = odds * (20 - g.charts.big_save) // 20
        if by_the_cards == GOAL and makes_a_big_save(g, goalie):
            by_the_cards = HELD
            show_split(g, True, 0, 0)  # or a rule that widens splits would undo the save
    outcome = ask_house(g, Point.SHOT, g.attacking, g.ice[g.puck], shot_detail(kind, strength), by_the_cards)
    odds = as_overruled(odds, by_the_cards == GOAL, outcome == GOAL)
    expect_goal(g, odds)
    if keeps_plays(g):
        average_odds = shot_odds(shooter, g.goalies[AVERAGE_GOALIE], kind, plus_counts)
        log_shot(g, kind, strength, odds, average_odds, by_the_cards == GOAL, outcome)
    count_shot(g, outcome != MISSED)
    return outcome


@rule
def give_assists(g: Game, stars_count: bool) -> None:
    """Rules 7.2 and 13.12, for the goal that is being logged."""
    card, scorer = draw_split_card(g, Roll.ASSISTS), g.ice[g.puck]
    best, next_best = either(g.passer != NOBODY, g.passer, NO_CLAIM), NO_CLAIM
    named = 0  # a bit for each position that has earned one
    for number in range(5):
        entry = card.assists[number]
        index = g.ice[spot_at(g.attacking, entry.position)]
        rating = g.skaters[index].assist - (g.skaters[index].assist_star & stars_count)
        good_enough = (index != NOBODY) & (rating >= entry.rating)
        credited_already = (named >> entry.position & 1) | (index == g.passer) | (index == scorer)
        named |= good_enough << entry.position
        place = number + either(g.rules.playmakers_first & (rating == BEST_ASSIST), 1, 6)
        claim = either(good_enough & (not credited_already), (place << 16) + index, NO_CLAIM)
        best, next_best = min(best, claim), min(next_best, max(best, claim))
    first, second = g.skaters[best & 0xFFFF], g.skaters[either(card.most_assists > 1, next_best & 0xFFFF, NOBODY)]
    first.today.assists += 1
    second.today.assists += 1
    goal = g.logs.goals[g.logs.goal_count]
    goal.assist1_id, goal.assist2_id = first.player_id, second.player_id


@inline_rule
def give_plus_minus(g: Game) -> None:
    """Rule 7.3."""
    scoring = g.attacking
    for position in range(5):
        skater_at(g, spot_at(scoring, position)).today.plus_minus += 1
        skater_at(g, spot_at(scoring ^ 1, position)).today.plus_minus -= 1


@rule
def score(g: Game, kind: int, strength: int) -> None:
    """A goal by the skater with the puck."""
    side, beaten, scorer, logs = attackers(g), defenders(g), skater_at(g, g.puck).today, g.logs
    g.goal_card = card_of_power_play_goal(g) if (strength == POWER_PLAY) | (strength == SHORT_HANDED) else g.card
    time_the_goal(g, g.goal_card)
    if keeps_plays(g):
        time_the_scoring_shot(g)
    side.goals += 1
    side.pp_goals += strength == POWER_PLAY
    side.sh_goals += strength == SHORT_HANDED
    scorer.goals += 1
    scorer.pp_goals += strength == POWER_PLAY
    scorer.sh_goals += strength == SHORT_HANDED

    number = logs.goal_count
    goal = logs.goals[number]
    stamp(g, goal, side)
    goal.scorer_id, goal.strength, goal.shot, goal.winning = scorer.player_id, strength, kind, False
    logs.scorers[number] = g.ice[g.puck]
    logs.goalies[number, VISITOR], logs.goalies[number, HOME] = g.sides[VISITOR].goalie, g.sides[HOME].goalie
    goal.assist1_id = goal.assist2_id = goal.goalie_id = NULL
    goal.goalie_fatigued = False
    if strength != PENALTY_SHOT:
        give_assists(g, (strength == POWER_PLAY) & g.rules.assist_stars)
    if (strength == EVEN_STRENGTH) | (strength == SHORT_HANDED):
        give_plus_minus(g)
    logs.goal_count += 1
    note(g, Note.GOAL, scorer.player_id, number, 0)

    if not beaten.net_empty:
        goalie = goalie_facing_puck(g)
        goal.goalie_id, goal.goalie_fatigued = goalie.player_id, goalie.fatigued
        allow_goal(g, beaten, goal.period)
    g.over = goal.period > 3  # 11.1
    g.faceoff_due = True  # 7.1
    if g.over | beaten.relief_due | tactics_matter(g):  # late on, the score decides tactics
        g.next_change = 0
    size_up_the_game(g)
    ask_house(g, Point.AFTER_GOAL, side.side, g.ice[g.puck], shot_detail(kind, strength), 0)
