"""The league's rates, beside the NHL's."""

from collections import Counter

import pandas as pd

from sim.analysis import nhl
from sim.analysis.scan import Scan, ratio
from sim.model.codes import IN_SHOOTOUT, REGULATION, SHOOTOUT
from sim.store.run import Run, Seasons

BOTH_TEAMS = ("goals", "shots", "pp_chances", "pp_goals")

# Each rate's label, and what is divided by what.
RATES = {
    "goals_per_game": ("Goals a game", "goals", "games"),
    "shots_per_game": ("Shots a game", "shots", "games"),
    "shooting_share": ("Shots that score", "goals", "shots"),
    "power_plays_per_game": ("Power plays a game", "pp_chances", "games"),
    "power_play_conversion": ("Power plays that score", "pp_goals", "pp_chances"),
    "home_win_share": ("Games won at home", "home_wins", "games"),
    "past_regulation_share": ("Level after regulation", "level", "games"),
    "shootout_share": ("Games with a shootout", "shootouts", "games"),
    "shootout_conversion": ("Shootout tries that score", "attempt_goals", "attempts"),
}


def league_rates(results: Run, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row per rate, with the NHL's lowest and highest recent seasons. Rates per game count both teams."""
    totals = _totals(Scan(results, seasons))
    rows = [
        (rate, label, float(ratio(totals[top], totals[bottom])), *nhl.RANGES[rate])
        for rate, (label, top, bottom) in RATES.items()
    ]
    return pd.DataFrame(rows, columns=["rate", "label", "value", "nhl_low", "nhl_high"])


def written(rate: str, value: float) -> str:
    """A rate as people write it."""
    return f"{value:.2f}" if rate.endswith("per_game") else f"{value:.1%}"


def _totals(scan: Scan) -> Counter[str]:
    totals: Counter[str] = Counter()
    for games in scan.played_games("ending " + " ".join(f"home_{name} visitor_{name}" for name in BOTH_TEAMS)):
        totals.update({name: int((games[f"home_{name}"] + games[f"visitor_{name}"]).sum()) for name in BOTH_TEAMS})
        totals.update(
            games=len(games["ending"]),
            home_wins=(games["home_goals"] > games["visitor_goals"]).sum(),
            level=(games["ending"] != REGULATION).sum(),
            shootouts=(games["ending"] == SHOOTOUT).sum(),
        )
    totals["goals"] -= totals["shootouts"]
    for attempts in scan.parts("attempts", "kind goal"):
        goals = attempts["goal"][attempts["kind"] == IN_SHOOTOUT]
        totals.update(attempts=len(goals), attempt_goals=goals.sum())
    return totals
