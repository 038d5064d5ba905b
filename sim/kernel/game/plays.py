"""Rule 14.7: expected goals, and the logs of shots and shifts that detail = "plays" keeps."""

from typing import Any

import numpy as np

from sim.kernel.game.clock import end_of_period, set_time, stamp
from sim.kernel.game.rink import attackers, defenders, goalie_facing_puck, id_at, skater_at, spot_at
from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.state import Game, Goalie, Side, Skater
from sim.model.codes import (
    CARD_ODDS,
    CARD_SECONDS,
    EVEN_STRENGTH,
    GOAL,
    LD,
    LW,
    MISSED,
    NULL,
    RD,
    REB,
    REBOUND,
    RESULTS,
    RW,
    SURE_THING,
    C,
)

_WORDS = {GOAL: "GOAL", REBOUND: "REBOUND", MISSED: "MISS"}
RESULT_OF = np.array([RESULTS.index(_WORDS.get(outcome, "SAVE")) for outcome in range(GOAL + 1)], np.uint8)


@inline_rule
def shot_odds(shooter: Skater, goalie: Goalie, kind: int, plus_counts: bool) -> int:
    """Out of SURE_THING."""
    column = shooter.odds[min(kind, REB), int(plus_counts)]
    return column.direct * CARD_ODDS + column.tested * goalie.beaten[int(goalie.fatigued)]


@inline_rule
def as_overruled(odds: int, by_the_cards: bool, scored: bool) -> int:
    """A goal that a house rule gives or takes away counts in full, so goals less odds is always the cards' luck."""
    return odds + SURE_THING * (int(scored) - int(by_the_cards))


@inline_rule
def expect_goal(g: Game, odds: int) -> None:
    """Of a shot by the skater with the puck, with a goalie in net."""
    skater_at(g, g.puck).today.expected_goals += odds
    goalie_facing_puck(g).today.expected_goals_against += odds


@inline_rule
def name_the_skaters(g: Game, row: Any, side: int) -> None:
    at = spot_at(side, 0)
    row.lw_id, row.c_id, row.rw_id = id_at(g, at + LW), id_at(g, at + C), id_at(g, at + RW)
    row.ld_id, row.rd_id = id_at(g, at + LD), id_at(g, at + RD)


@inline_rule
def goalie_in_net(g: Game, side: Side) -> int:
    return NULL if side.net_empty else g.goalies[side.goalie].player_id


@rule
def log_shot(g: Game, kind: int, strength: int, odds: int, average_odds: int, by_the_cards: bool, outcome: int) -> None:
    """By the skater with the puck, before any goal is on the board. `by_the_cards`: whether they gave one."""
    side, other, log = attackers(g), defenders(g), g.plays[g.attacking]
    row = log.shots[log.shot_count]
    log.shot_count += 1
    stamp(g, row, side)
    set_time(row, max(g.clock, g.card * CARD_SECONDS))
    row.shooter_id, row.goalie_id, row.shot, row.strength = id_at(g, g.puck), goalie_in_net(g, other), kind, strength
    row.team_goals, row.opponent_goals, row.odds, row.average_odds = side.goals, other.goals, odds, average_odds
    row.result, row.overruled = RESULT_OF[outcome], int(outcome == GOAL) - int(by_the_cards)
    name_the_skaters(g, row, side.side)
    at = spot_at(other.side, 0)
    row.opponent_lw_id, row.opponent_c_id = id_at(g, at + LW), id_at(g, at + C)
    row.opponent_rw_id, row.opponent_ld_id = id_at(g, at + RW), id_at(g, at + LD)
    row.opponent_rd_id = id_at(g, at + RD)


@rule
def time_the_scoring_shot(g: Game) -> None:
    log = g.plays[g.attacking]
    set_time(log.shots[log.shot_count - 1], g.clock)


@inline_rule
def goes_on(shift: Any, row: Any) -> bool:
    forwards = (shift.lw_id == row.lw_id) & (shift.c_id == row.c_id) & (shift.rw_id == row.rw_id)
    others = (shift.ld_id == row.ld_id) & (shift.rd_id == row.rd_id) & (shift.goalie_id == row.goalie_id)
    return forwards & others & (shift.period == row.period) & (shift.strength == row.strength)


@rule
def log_shift(g: Game, side: Side, cards: int) -> None:
    """Those now on the ice have been on up to `cards`. Their ice time has yet to be counted."""
    log = g.plays[side.side]
    while log.cards < cards:
        row, end = log.shifts[log.shift_count], min(cards, end_of_period(g, log.cards))
        stamp(g, row, side)
        set_time(row, log.cards * CARD_SECONDS)
        name_the_skaters(g, row, side.side)
        row.goalie_id, row.strength, row.duration_s, row.toi_s = goalie_in_net(g, side), log.strength, 0, 0
        if log.shift_count == 0 or not goes_on(log.shifts[log.shift_count - 1], row):
            log.shift_count += 1
        shift = log.shifts[log.shift_count - 1]
        shift.duration_s += (end - log.cards) * CARD_SECONDS
        shift.toi_s += (end - max(log.cards, side.counted)) * CARD_SECONDS
        log.cards = end
    log.strength = EVEN_STRENGTH  # a power play is logged in one go


@rule
def begin_special_teams(g: Game, side: Side, strength: int) -> None:
    """By the clock this card is the power play's (8.2), though its ice time has gone to those who were on (3.4)."""
    log = g.plays[side.side]
    log.shifts[log.shift_count - 1].duration_s -= CARD_SECONDS
    log.cards, log.strength = g.card, strength


@rule
def end_shift_at_the_goal(g: Game, side: Side) -> None:
    """Of an overtime. `g.card` is one past the last."""
    log = g.plays[side.side]
    log.shifts[log.shift_count - 1].duration_s -= g.card * CARD_SECONDS - g.clock
