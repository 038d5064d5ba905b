"""How often each score comes up."""

from collections import Counter

import numpy as np
import pandas as pd

from sim.analysis.scan import Scan, check_choice
from sim.model.codes import REGULATION
from sim.store.run import Run, Seasons

MEASURES = ("team_goals", "total_goals", "margin")


def score_distribution(results: Run, of: str = "team_goals", *, seasons: Seasons = None) -> pd.DataFrame:
    """The `share` of games with each "team_goals", "total_goals" or "margin" after 60 minutes.

    `poisson` is the share if both sides scored at random, independently, at the league's mean rate.
    """
    from scipy.stats import poisson, skellam

    check_choice(of, MEASURES, "there is no distribution of")
    more, fewer, games = _scores(Scan(results, seasons), after_regulation=True).T
    values = {"team_goals": [more, fewer], "total_goals": [more + fewer], "margin": [more - fewer]}[of]
    counts = np.bincount(np.concatenate(values), np.tile(games, len(values)))
    goals = np.arange(len(counts))
    rate = (more + fewer) @ games / max(1, 2 * games.sum())
    if of == "margin" and rate:
        expected = skellam.pmf(goals, rate, rate) * np.where(goals, 2, 1)
    else:
        expected = poisson.pmf(goals, rate * 2 / len(values))
    return pd.DataFrame({of: goals, "share": counts / max(1, counts.sum()), "poisson": expected})


def final_scores(results: Run, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row per final score, the commonest first: the `winner`'s and `loser`'s goals, `games` and their `share`."""
    scores = _scores(Scan(results, seasons), after_regulation=False)
    table = pd.DataFrame(scores, columns=["winner", "loser", "games"])
    table["share"] = table.games / table.games.sum()
    return table.sort_values(["games", "winner", "loser"], ascending=[False, True, True], ignore_index=True)


def _scores(scan: Scan, after_regulation: bool) -> np.ndarray:
    """Rows of the higher score, the lower, and the games that had them."""
    found: Counter[int] = Counter()
    for games in scan.played_games("ending home_goals visitor_goals"):
        fewer, more = np.sort([games["home_goals"], games["visitor_goals"]], axis=0)
        if after_regulation:
            more = np.where(games["ending"] == REGULATION, more, fewer)
        scores, counts = np.unique(more << 16 | fewer, return_counts=True)
        found.update(dict(zip(scores.tolist(), counts.tolist(), strict=True)))
    return np.array([(*divmod(score, 1 << 16), count) for score, count in found.items()], int).reshape(-1, 3)
