"""Rules 10.1 to 10.3: injuries."""

from sim.kernel.game.clock import end_of_period, stamp, time_the_whistle
from sim.kernel.game.goalies import change_goalies, spare_goalie
from sim.kernel.game.rink import spot_at
from sim.kernel.game.shifts import count_ice_time, take_out
from sim.kernel.runtime.declarations import rule
from sim.kernel.runtime.dice import draw_split_card, roll, roll_row, roll_side
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point, ask_house
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game, Side, Skater
from sim.model.codes import IN_GOAL, NEVER, NOBODY, NULL, OUT_BY_RATING, OUT_FOR_GAME, OUT_FOR_PERIOD, SHAKEN_UP


@rule
def log_injury(g: Game, side: Side, who: int, length: int, games_out: int) -> None:
    time_the_whistle(g)
    row = g.logs.injuries[g.logs.injury_count]
    stamp(g, row, side)
    row.player_id, row.length, row.games_out = who, length, games_out
    note(g, Note.INJURY, who, g.logs.injury_count, 0)
    g.logs.injury_count += 1


@rule
def roll_games_out(g: Game, skater: Skater) -> int:
    games = skater.injury.plus
    for _ in range(skater.injury.dice):
        games += roll(g, Roll.GAMES_OUT, skater.player_id, skater.injury.faces)
    return games


@rule
def injure_skater(g: Game, side: Side, index: int) -> None:
    """Rule 10.2."""
    skater = g.skaters[index]
    length = g.charts.injury_length[roll_row(g, Roll.INJURY_LENGTH, skater.player_id)]
    games_out = roll_games_out(g, skater) if length == OUT_BY_RATING else 0
    games_out = ask_house(g, Point.INJURY, side.side, index, 0, games_out)
    length = OUT_BY_RATING if games_out else length
    log_injury(g, side, skater.player_id, length, games_out)
    skater.fit_for = max(skater.fit_for, g.teams[side.team].game + games_out + 1)
    if length != SHAKEN_UP:
        take_out(g, side, index, end_of_period(g, g.card) if length == OUT_FOR_PERIOD else NEVER)
        skater.hurt_until = min(skater.back_at, end_of_period(g, g.card))
        g.next_change = 0


@rule
def injure_goalie(g: Game, side: Side) -> None:
    """Rule 10.3."""
    goalie = g.goalies[side.goalie]
    if side.net_empty or spare_goalie(g, side) == NOBODY:
        note(g, Note.STAYS_IN, goalie.player_id, 0, 0)
        return
    log_injury(g, side, goalie.player_id, OUT_FOR_GAME, 0)
    goalie.injured = True
    count_ice_time(g, side, g.card + 1)
    change_goalies(g, side)


@rule
def check_for_injury(g: Game) -> None:
    """Rule 10.1."""
    if not draw_split_card(g, Roll.INJURY).injury:
        return
    side = g.sides[roll_side(g, Roll.INJURED_TEAM)]
    position = g.charts.injured_position[roll(g, Roll.INJURED_POSITION, NULL, 20) - 1]
    if position != IN_GOAL:
        injure_skater(g, side, g.ice[spot_at(side.side, position)])
    elif g.rules.goalie_injuries:
        injure_goalie(g, side)
