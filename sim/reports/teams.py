"""Each team's usual lines, with what its players do in them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.players import goalie_rate_columns, ice_time
from sim.display.blocks import Block, Paragraph, Section, Table, pairs, words
from sim.kernel.game.lineups import set_lineup
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.simulator import Simulator
from sim.model.codes import LD, NOBODY, POSITIONS
from sim.model.settings import Rules
from sim.model.setup import Setup
from sim.runs.results import Scan
from sim.runs.standings import means

_SKATER_LINE, _GOALIE_LINE = ("games", "goals", "assists", "plus_minus"), ("games", "wins", "shutouts")
_LEDE = "Each team's lines on a night when those who play the most are all dressed. 1LW is the first line's left wing."


def team_lines(scan: Scan, teams: pd.DataFrame) -> Iterator[Block]:
    setup, one_season, panels = scan.results.setup, scan.seasons == 1, []
    skaters = _card_means(scan, "skater_seasons", (*_SKATER_LINE, "toi_s"))
    goalies = _card_means(scan, "goalie_seasons", (*_GOALIE_LINE, "toi_s", "shots_against", "goals_against"))
    goalies = goalies[goalies.games > 0].sort_values("games", ascending=False, kind="stable")
    lineups = _usual_lineups(setup, skaters.games)
    for number, team in enumerate(teams.sort_values("name", kind="stable").itertuples(), 1):
        men, in_goal = skaters.loc[list(lineups[team.team].values())], goalies[goalies.team == team.team]
        lines = [words("Skater", men.name), words("Line", lineups[team.team]), *means(men, one_season, *_SKATER_LINE)]
        nets = [words("Goalie", in_goal.name), *means(in_goal, one_season, *_GOALIE_LINE)]
        tables = [
            Table([*lines, ice_time(men)], f"{team.name}: lines", f"lines-{number}"),
            Table([*nets, *goalie_rate_columns(in_goal)], f"{team.name}: goalies", f"goalies-{number}"),
        ]
        panels.append(Section(team.name, tables, "panel compact", f"{team.points:.{0 if one_season else 1}f} points"))
    yield Paragraph(_LEDE, "lede")
    yield pairs(panels)


def _card_means(scan: Scan, table: str, names: Sequence[str]) -> pd.DataFrame:
    """A row for each `player_id`. Unlike the leaders, a traded player counts for each team apart."""
    totals = {name: np.zeros(len(scan.players)) for name in names}
    for part in scan.parts(table, f"player_id {' '.join(names)}"):
        for name, total in totals.items():
            total += np.bincount(part["player_id"], part[name], len(total))
    return scan.players.assign(**{name: total / scan.seasons for name, total in totals.items()})


def _usual_lineups(setup: Setup, games: pd.Series) -> dict[str, dict[str, int]]:
    """For each team, who has each place, such as "1LW". The kernel is asked, with only the busiest men to dress."""
    league, busiest = setup.league, set()
    cards = pd.DataFrame([(card.team, card.is_defenseman) for card in league.skaters], columns=["team", "defense"])
    playing = cards.assign(games=games)[[not card.sits_out for card in league.skaters]]
    for (_, defense), group in playing.groupby(["team", "defense"]):
        busiest.update(group.nlargest(league.defensemen if defense else league.forwards, "games").index)
    skaters = tuple(
        replace(card, first_game=None, last_game=None, sits_out=number not in busiest)
        for number, card in enumerate(league.skaters)
    )
    settings = setup.settings.model_copy(update={"rules": Rules(shift_chart=True, skater_usage=False)})
    night = replace(setup, league=replace(league, skaters=skaters), settings=settings, house=())
    table, places = Simulator(night, interpret=True).table, interpreted(_places, {})
    return {team.team: places(table, number) for number, team in enumerate(league.teams)}


def _places(table: Any, team: int) -> dict[str, int]:
    g, side = table[0], table[0].sides[0]
    side.team, g.teams[team].game = team, 1
    set_lineup(g, side)
    units = [(unit, position) for unit in range(4) for position in range(LD)]
    units += [(unit, position) for unit in range(3) for position in range(LD, len(POSITIONS))]
    men = {f"{unit + 1}{POSITIONS[position]}": side.units[position, unit] for unit, position in units}
    return {place: g.skaters[index].player_id for place, index in men.items() if index != NOBODY}
