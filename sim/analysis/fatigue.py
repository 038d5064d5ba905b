"""What a shot is worth against a fresh goalie and against a tired one."""

import numpy as np
import pandas as pd

from sim.analysis.scan import Scan, ratio
from sim.store.run import Run, Seasons

STATES = ("fresh", "fatigued")


def fatigue_rates(results: Run, *, seasons: Seasons = None) -> pd.DataFrame:
    """Shots, goals and goals `per_shot` on fresh and on fatigued goalies, by their state before each shot.

    Weak goalies tire most often, so `if_fresh` gives the goals per shot had each met those shots at his own fresh rate.
    """
    scan = Scan(results, seasons)
    size = len(scan.players)
    columns = ("shots_against", "goals_against", "fatigued_shots", "fatigued_goals")
    totals = np.zeros((len(columns), size))
    for _, lines in scan.with_games("goalie_games", f"player_id {' '.join(columns)}"):
        totals += [np.bincount(lines["player_id"], lines[name], size) for name in columns]
    fatigued = totals[2:]
    fresh = totals[:2] - fatigued
    fresh_rate = np.where(fresh[0], ratio(fresh[1], fresh[0]), ratio(fresh[1].sum(), fresh[0].sum()))
    shots, goals = np.stack([fresh, fatigued]).sum(axis=2).T.astype(int)
    expected = np.array([fresh[0] @ fresh_rate, fatigued[0] @ fresh_rate])
    rates = {"per_shot": ratio(goals, shots), "if_fresh": ratio(expected, shots)}
    return pd.DataFrame({"goalie": STATES, "shots": shots, "goals": goals, **rates})
