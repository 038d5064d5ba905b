"""How a player ranks among the others."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from sim.analysis.accuracy import REGULAR_GAMES

# Checking is plus/minus a game, less what his scoring explains, and with these signs that his coach trusted him.
_PLUS_A_POINT, _A_SHORT_HANDED_POINT, _FOR_A_DEFENSEMAN, _FOR_A_REGULAR = 0.1, 4, 0.08, 0.15
_STEADY_CHECKING, _STEADY_GAMES = 30, 20  # so many level games are added to a small sample
_WIDEST_PLUS_MINUS = 0.5  # a game, beside his teammates


def z_score(score: pd.Series, games: pd.Series, regular: int = REGULAR_GAMES) -> pd.Series:
    """Each score's rank among the regulars', in standard deviations from the median regular."""
    regulars = np.sort(score[games >= min(regular, games.max() / 2)])
    below = (np.searchsorted(regulars, score, "left") + np.searchsorted(regulars, score, "right")) / 2
    return pd.Series(ndtri((below + 0.5) / (len(regulars) + 1)), score.index)


def rank_on_team(score: pd.Series, skaters: pd.DataFrame) -> pd.Series:
    return score.groupby(skaters.team_row).rank(method="first", ascending=False).astype(int)


def beside_teammates(skaters: pd.DataFrame) -> pd.Series:
    """His plus/minus a game, less theirs."""
    plus_minus = skaters.plus_minus.fillna(0) * skaters.games / (skaters.games + _STEADY_GAMES)
    plus_minus -= plus_minus.groupby(skaters.team_row).transform("mean")
    return plus_minus.clip(-_WIDEST_PLUS_MINUS, _WIDEST_PLUS_MINUS)


def checking(skaters: pd.DataFrame) -> pd.Series:
    """How good a defender he seems: by plus/minus beyond what his scoring explains, and by short-handed points."""
    scoring = skaters.goals + skaters.assists - skaters.pp_goals - skaters.pp_assists
    plus_minus = skaters.plus_minus.fillna(skaters.team_checking) * skaters.games / (skaters.games + _STEADY_CHECKING)
    score = plus_minus - _PLUS_A_POINT * scoring + _A_SHORT_HANDED_POINT * (skaters.sh_goals + skaters.sh_assists)
    return z_score(score + _FOR_A_DEFENSEMAN * skaters.defenseman + _FOR_A_REGULAR * skaters.trust, skaters.games)
