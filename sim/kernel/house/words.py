"""The words that house rules use for what happens in a game."""

from enum import Enum

import numpy as np

from sim.model import codes


class Chance(Enum):
    """Rule 5.1. A rule that returns NONE takes the chance away, and the shooter's opponent has the puck."""

    OUTSIDE = codes.OUT
    INSIDE = codes.IN
    REBOUND = codes.REB
    BREAKAWAY = codes.BKW
    DRIVE = codes.DRIVE
    NONE = codes.NO_CHANCE


class Shot(Enum):
    """Rule 6.1. A MISS is blocked or wide, so it is no shot on goal. A REBOUND is a save with a rebound."""

    GOAL = codes.GOAL
    SAVE = codes.HELD
    REBOUND = codes.REBOUND
    MISS = codes.MISSED


class Penalty(Enum):
    """Rule 8.1."""

    MINOR = codes.MINOR
    BOTH = codes.BOTH
    FIGHT = codes.FIGHT
    MISCONDUCT = codes.MISCONDUCT


class PenaltyRating(Enum):
    """Rule 1.2. AA is an enforcer."""

    AA, A, B, C, D = range(len(codes.PENALTY_RATINGS))


class Strength(Enum):
    """That of the team with the puck."""

    EVEN = codes.EVEN_STRENGTH
    POWER_PLAY = codes.POWER_PLAY
    SHORT_HANDED = codes.SHORT_HANDED
    PENALTY_SHOT = codes.PENALTY_SHOT


PENALTY_RATINGS = tuple(PenaltyRating)
# For each outcome of a shot, the code of its word. Every kind of save that is not a rebound is a SAVE.
SHOTS = np.array([code if code in [shot.value for shot in Shot] else codes.HELD for code in range(codes.GOAL + 1)])
