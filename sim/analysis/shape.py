"""The shape of a run's games beside the real season's: how close they are, how they end, and who plays in them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from sim.analysis.scan import Scan, goals_in_play
from sim.model import codes
from sim.model.league import League

# Each figure's name and limit. The limits of the games' figures are about two standard errors of an NHL season.
SHAPE = {
    "past_regulation": ("Games past regulation", 0.022),
    "shootouts": ("Shootouts", 0.015),
    "home_wins": ("Home wins", 0.028),
    "won_by_1": ("Won by one", 0.027),
    "won_by_2": ("Won by two", 0.022),
    "won_by_3": ("Won by three", 0.023),
    "won_by_4": ("Won by four", 0.018),
    "won_by_5": ("Won by five or more", 0.014),
    "shutouts": ("A team fails to score", 0.01),
    "goals_spread": ("Spread of a team's goals", 0.06),
    "margin_spread": ("Spread of the margin", 0.1),
    "ice_time": ("Skater minutes a game", 1.25),
    "skater_pp_goals": ("Skater power-play goals", 1.0),
}
NHL_GAMES = 1312
_SCORE = ("home_goals", "visitor_goals", "ending")
Row = tuple[str, str, float, float, str, float, float, float, bool]


def shape_rows(scan: Scan, regulars: pd.DataFrame) -> Iterator[Row]:
    """Rows like those of the accuracy table. There are none unless the league's schedule has results."""
    real = _real_scores(scan.results.setup.league)
    if not real:
        return
    played: Counter[tuple[int, ...]] = Counter()
    for games in scan.played_games(" ".join(_SCORE)):
        scores, counts = np.unique(np.column_stack([games[name] for name in _SCORE]), axis=0, return_counts=True)
        played.update(dict(zip(map(tuple, scores.tolist()), counts.tolist(), strict=True)))
    wanted, got = _figures(real), _figures(played)
    unmarked = wanted["past_regulation"] == 0  # the schedule does not say how games ended
    for key in list(wanted)[2 * unmarked :]:
        name, limit = SHAPE[key]
        gap, limit = got[key] - wanted[key], limit * np.sqrt(NHL_GAMES / real.total())
        yield key, name, wanted[key], got[key], "gap", gap, -limit, limit, abs(gap) <= limit

    regulars = regulars[regulars.games > 0]
    for key, theirs, ours in (
        ("ice_time", regulars.real_minutes / regulars.real_games, regulars.minutes / regulars.games),
        ("skater_pp_goals", regulars.real_pp_goals, regulars.pp_goals),
    ):
        if theirs.notna().any():
            (name, limit), miss = SHAPE[key], np.sqrt(((ours - theirs) ** 2).mean())
            yield key, name, theirs.mean(), ours[theirs.notna()].mean(), "rmse", miss, 0.0, limit, miss <= limit


def _real_scores(league: League) -> Counter[tuple[int, ...]]:
    scores: Counter[tuple[int, ...]] = Counter()
    for game in league.schedule:
        if game.home_goals is not None and game.visitor_goals is not None:
            ending = codes.TIE if game.home_goals == game.visitor_goals else codes.ENDINGS.index(game.ending or "REG")
            scores[game.home_goals, game.visitor_goals, ending] += 1
    return scores


def _figures(scores: Counter[tuple[int, ...]]) -> dict[str, float]:
    """From how often each final score and ending came."""
    games = dict(zip(_SCORE, np.array(list(scores)).T, strict=True))
    margin = games["home_goals"] - games["visitor_goals"]
    scored = np.stack([goals_in_play(games, side) for side in ("home", "visitor")])

    def mean(figure: np.ndarray) -> float:
        return float(np.average(figure, axis=-1, weights=list(scores.values())).mean())

    def spread(figure: np.ndarray) -> float:
        return mean((figure - mean(figure)) ** 2) ** 0.5

    return {
        "past_regulation": mean(games["ending"] != codes.REGULATION),
        "shootouts": mean(games["ending"] == codes.SHOOTOUT),
        "home_wins": mean(margin > 0),
        **{f"won_by_{goals}": mean(np.minimum(abs(margin), 5) == goals) for goals in range(1, 6)},
        "shutouts": mean(scored == 0),
        "goals_spread": spread(scored),
        "margin_spread": spread(margin),
    }
