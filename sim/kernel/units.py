"""Whom the rules would send out in a game whose lineups are set. They are asked as plain Python, for a game's sheet."""

from typing import Any

import numpy as np

from sim.kernel.game.killers import maybe_send_second_killers, send_killers
from sim.kernel.game.power_play import send_power_play_unit
from sim.kernel.game.rink import id_at, spot_at
from sim.kernel.game.shift_chart import roll_shifts
from sim.kernel.game.two_units import send_one_of_two_units
from sim.kernel.runtime.dice import roll, rolls_within
from sim.kernel.runtime.interpreting import interpreted
from sim.model.codes import SHIFTS

Unit = list[int]  # the `player_id` at each position; NULL for the killers' centre


def _special_teams(table: Any, which: int) -> tuple[Unit, Unit]:
    g = table[0]
    (send_one_of_two_units if g.rules.two_units else send_power_play_unit)(g, g.sides[which])
    power_play = [id_at(g, spot_at(which, position)) for position in range(5)]
    send_killers(g, g.sides[which])
    if g.rules.two_units:
        maybe_send_second_killers(g, g.sides[which])
    return power_play, [id_at(g, spot_at(which, position)) for position in range(5)]


def special_teams(table: np.ndarray, side: int, first: bool) -> tuple[Unit, Unit]:
    """Rules 8.3, 8.4 and 13.5: the power play and the killers, if the dice pick the `first` units or the second."""
    loaded: Any = {rolls_within: lambda *_: True, roll: lambda *_: 1}
    if not first:
        loaded = {rolls_within: lambda *_: False, roll: lambda *_: 6}
    return interpreted(_special_teams, loaded)(table, side)


def _shifts(table: Any, which: int) -> list[list[Unit]]:
    g, periods = table[0], []
    for g.period in (1, 2, 3):
        roll_shifts(g, g.sides[which])
        shifts = g.sides[which].shifts
        periods.append([[g.skaters[shifts[shift, at]].player_id for at in range(5)] for shift in range(SHIFTS)])
    return periods


def shifts_by_chart(table: np.ndarray, side: int) -> list[list[Unit]]:
    """Rule 13.4, on the game's own dice: each shift of each of the three periods."""
    return interpreted(_shifts, {})(table, side)
