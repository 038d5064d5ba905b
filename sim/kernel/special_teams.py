"""Whom the rules would send out on a power play and to kill it. They are asked as plain Python."""

from typing import Any

import numpy as np

from sim.kernel.game.power_play import send_killers, send_power_play_unit
from sim.kernel.game.rink import id_at, spot_at
from sim.kernel.runtime.dice import rolls_within
from sim.kernel.runtime.interpreting import interpreted

Unit = list[int]  # the `player_id` at each position; NULL for the killers' centre


def _units(table: Any) -> list[tuple[Unit, Unit]]:
    g, units = table[0], []
    for which in range(2):
        send_power_play_unit(g, g.sides[which])
        power_play = [id_at(g, spot_at(which, position)) for position in range(5)]
        send_killers(g, g.sides[which])
        units.append((power_play, [id_at(g, spot_at(which, position)) for position in range(5)]))
    return units


def special_teams(table: np.ndarray, first: bool) -> list[tuple[Unit, Unit]]:
    """For each side of a game whose lineups are set: its power play and its killers, if the die picks the `first`."""
    return interpreted(_units, {rolls_within: (lambda *_: True) if first else (lambda *_: False)})(table)
