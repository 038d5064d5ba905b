"""The baseline: rolling one game's dice, looking each up in a table, and taking a branch that cannot be predicted.

A time divided by this one, both measured in the same run, carries from machine to machine.
"""

import time

import numpy as np
from numba import njit

ROLLS_A_GAME = 450


@njit(nogil=True)
def roll_and_branch(rolls: int, table: np.ndarray, tally: np.ndarray) -> None:
    state, row = np.uint64(1), np.uint64(0)
    for _ in range(rolls):
        state += np.uint64(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
        row = table[row, bits >> np.uint64(58)]
        if row & np.uint64(1):
            tally[row] += 1


def floor_seconds(games: int = 100_000) -> float:
    """CPU seconds a game."""
    table = np.random.default_rng(0).integers(0, 32, (32, 64), dtype=np.uint64)
    tally = np.zeros(32, np.int64)
    roll_and_branch(1, table, tally)
    start = time.process_time()
    roll_and_branch(games * ROLLS_A_GAME, table, tally)
    return (time.process_time() - start) / games
