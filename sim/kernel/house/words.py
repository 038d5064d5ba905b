"""The words that house rules use for what happens in a game."""

from enum import Enum

import numpy as np

from sim.kernel.game.results import PLAIN, TAKEN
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
    """Rules 8.1 and 18.1. An EJECTION gives no power play, and a PENALTY_SHOT goes to the man who was fouled."""

    MINOR = codes.MINOR
    BOTH = codes.BOTH
    FIGHT = codes.FIGHT
    MISCONDUCT = codes.MISCONDUCT
    DOUBLE_MINOR = codes.DOUBLE_MINOR
    MAJOR = codes.MAJOR
    EJECTION = codes.EJECTION
    PENALTY_SHOT = codes.FREE_SHOT


class Play(Enum):
    """Rules 3.2 and 4.3. The first five are chances for the carrier's team, and those with TAKE are the defender's.
    A plain TAKE is LOSE."""

    OUTSIDE = codes.OUT
    INSIDE = codes.IN
    REBOUND = codes.REB
    BREAKAWAY = codes.BKW
    DRIVE = codes.DRIVE
    PASS = PLAIN + codes.PASS
    DEFENSE = PLAIN + codes.DEFENSE
    LOSE = PLAIN + codes.LOSE
    LOOSE = PLAIN + codes.LOOSE
    PENALTY = PLAIN + codes.PENALTY
    TAKE_OUTSIDE = TAKEN + codes.OUT
    TAKE_INSIDE = TAKEN + codes.IN
    TAKE_BREAKAWAY = TAKEN + codes.BKW
    TAKE_DRIVE = TAKEN + codes.DRIVE


class Puck(Enum):
    """How a skater came to have it. CLEARED follows a shot that was missed or cleared, and a TURNOVER is any other."""

    FACE_OFF = codes.BY_FACE_OFF
    LOOSE = codes.BY_LOOSE_PUCK
    REBOUND = codes.BY_REBOUND
    CLEARED = codes.BY_CLEARANCE
    TURNOVER = codes.BY_TURNOVER


class Tactic(Enum):
    """Part 13. PRESSING makes outside shots and drives inside shots, and plus results count. CAUTIOUS makes inside
    shots and drives outside shots. A team with an EMPTY_NET presses, and a chance against it may score at once."""

    USUAL = codes.AS_USUAL
    PRESSING = codes.PRESSING
    CAUTIOUS = codes.CAUTIOUS
    EMPTY_NET = codes.EMPTY_NET


class PenaltyRating(Enum):
    """Rule 1.2. AA is an enforcer."""

    AA, A, B, C, D = range(len(codes.PENALTY_RATINGS))


class Strength(Enum):
    """That of the team with the puck."""

    EVEN = codes.EVEN_STRENGTH
    POWER_PLAY = codes.POWER_PLAY
    SHORT_HANDED = codes.SHORT_HANDED
    PENALTY_SHOT = codes.PENALTY_SHOT


WORDS = (Chance, Penalty, PenaltyRating, Play, Puck, Shot, Strength, Tactic)
PENALTY_RATINGS = tuple(PenaltyRating)
TACTICS = tuple(Tactic)
# For each outcome of a shot, the code of its word. Every kind of save that is not a rebound is a SAVE.
SHOTS = np.array([code if code in [shot.value for shot in Shot] else codes.HELD for code in range(codes.GOAL + 1)])
