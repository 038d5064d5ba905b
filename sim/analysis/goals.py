"""When and how goals are scored."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sim.analysis.scan import Columns, Scan, check_choice, ratio
from sim.model.codes import CARD_SECONDS, PERIOD_SECONDS, REGULATION, SHOOTOUT, SHOTS, STRENGTHS
from sim.store.run import Run, Seasons

SPLITS = ("period", "minute", "strength", "shot", "team")
PERIODS = ("1", "2", "3", "OT")
REGULATION_SECONDS = 3 * PERIOD_SECONDS


def goal_rates(results: Run, by: str | None = None, *, seasons: Seasons = None) -> pd.DataFrame:
    """Goals, `per_game` and `per_60` minutes: in all, or by "period", "minute", "strength", "shot" or "team"."""
    if by is not None:
        check_choice(by, SPLITS, "goal rates cannot be split by")
    scan = Scan(results, seasons)
    if by in (None, "team"):
        teams = _team_totals(scan)
        if by is None:
            return pd.DataFrame([_rates(teams.goals.sum(), teams.games.sum() / 2, teams.seconds.to_numpy().sum() / 2)])
        against = _rates(teams.against, teams.games, teams.seconds, "against", "against_")
        table = scan.teams[["team", "name"]].assign(**_rates(teams.goals, teams.games, teams.seconds), **against)
        return table.sort_values("per_game", ascending=False, kind="stable", ignore_index=True)
    return _by_kind(scan, by) if by in ("strength", "shot") else _by_clock(scan, str(by))


def _rates(
    goals: np.ndarray, games: np.ndarray | int, seconds: np.ndarray | int, name: str = "goals", prefix: str = ""
) -> Columns:
    return {name: goals, f"{prefix}per_game": ratio(goals, games), f"{prefix}per_60": ratio(goals * 3600, seconds)}


def _elapsed(goals: Columns) -> np.ndarray:
    return (goals["period"] - 1) * PERIOD_SECONDS + goals["time_s"]


def _longest_game(scan: Scan) -> int:
    return REGULATION_SECONDS + CARD_SECONDS * scan.results.setup.settings.rules.overtime_cards


def _lengths(scan: Scan, games: Columns, goals: Columns) -> np.ndarray:
    """Each game's seconds of play. An overtime lasts until its goal."""
    seconds = np.where(games["ending"] == REGULATION, REGULATION_SECONDS, _longest_game(scan))
    sudden_death = goals["period"] > 3
    seconds[goals["at"][sudden_death]] = _elapsed(goals)[sudden_death]
    return seconds


def _team_totals(scan: Scan) -> pd.DataFrame:
    size, of_games = len(scan.teams), "ending home visitor home_goals visitor_goals"
    if scan.results.has_box_scores:
        parts = ((games, _lengths(scan, games, goals)) for games, goals in _timed_goals(scan, "", of_games))
    else:  # only the box scores say when an overtime ended
        parts = ((games, np.full(len(games["home"]), np.nan)) for games in scan.played_games(of_games))
    totals = np.zeros((4, size))
    for games, seconds in parts:
        for us, them in (("home", "visitor"), ("visitor", "home")):
            ours, theirs = games[f"{us}_goals"], games[f"{them}_goals"]
            shootout = games["ending"] == SHOOTOUT
            scored, allowed = ours - (shootout & (ours > theirs)), theirs - (shootout & (theirs > ours))
            totals += [np.bincount(games[us], weights, size) for weights in (None, scored, allowed, seconds)]
    table = pd.DataFrame(totals.T, columns=["games", "goals", "against", "seconds"])
    return table.astype({"goals": int, "against": int})


def _timed_goals(scan: Scan, columns: str = "", of_games: str = "ending") -> Iterator[tuple[Columns, Columns]]:
    return scan.with_games("goals", f"period time_s {columns}", of_games)


def _by_kind(scan: Scan, by: str) -> pd.DataFrame:
    labels = STRENGTHS if by == "strength" else SHOTS
    scored, played, seconds = np.zeros(len(labels), int), 0, 0
    for games, goals in _timed_goals(scan, by):
        scored += np.bincount(goals[by], minlength=len(labels))
        played += len(games["ending"])
        seconds += _lengths(scan, games, goals).sum()
    return pd.DataFrame({by: labels, **_rates(scored, played, seconds)})


def _by_clock(scan: Scan, by: str) -> pd.DataFrame:
    longest = _longest_game(scan)
    scored, ended = np.zeros((2, longest + 1), int)  # by second
    for games, goals in _timed_goals(scan):
        scored += np.bincount(_elapsed(goals), minlength=longest + 1)
        ended += np.bincount(_lengths(scan, games, goals), minlength=longest + 1)
    # The nth second is played in every game that lasts n or more, and a goal at n is scored in it.
    playing = ended[::-1].cumsum()[::-1]
    starts = np.arange(1, longest + 1, 60 if by == "minute" else PERIOD_SECONDS)
    labels = np.arange(1, len(starts) + 1) if by == "minute" else PERIODS[: len(starts)]
    rates = _rates(np.add.reduceat(scored, starts), ended.sum(), np.add.reduceat(playing, starts))
    return pd.DataFrame({by: labels, **rates})
