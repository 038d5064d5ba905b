"""When and how goals are scored, how often each score comes up, and the league's rates beside the NHL's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis import metrics as nhl
from sim.analysis.counts import FEWER_COLUMNS, count_seasons, ratios_of, stored_rows
from sim.analysis.metrics import METRICS, SEASONS
from sim.analysis.players import leaders
from sim.display.blocks import Block, Heading, Table, columns_of, words
from sim.model.codes import CARD_SECONDS, NULL, PERIOD_SECONDS, REGULATION, SHOTS, STRENGTHS
from sim.model.errors import InputError, check_choice
from sim.model.tables import Columns, where
from sim.runs.claims import holds_a_season
from sim.runs.results import Results, Scan, Seasons, goals_in_play, ratio
from sim.runs.standings import means, ranges

SPLITS = ("period", "minute", "strength", "shot", "team", "venue", "score_state")
ONE_TEAM = {"team", "venue", "score_state"}  # split by any of these, a rate is one team's and not both teams'
PERIODS = ("1", "2", "3", "OT")
REGULATION_SECONDS = 3 * PERIOD_SECONDS
WIDEST_LEAD = 3  # it stands for any wider one too
OF_GAMES = "ending home visitor home_goals visitor_goals"

STATES = ("fresh", "fatigued")

MEASURES = ("team_goals", "total_goals", "margin")


def goal_rates(results: Results, by: str | Sequence[str] | None = None, *, seasons: Seasons = None) -> pd.DataFrame:
    """Goals, `per_game` and `per_60` minutes: in all, or split by a key or a list of keys.

    The keys are "period", "minute", "strength", "shot", "team", "venue" (home or away) and "score_state" (the scoring
    team's lead before the goal, from -3 to 3, where `per_60` is per 60 minutes spent with that lead).
    """
    keys: list[Any] = [] if by is None else list(by) if isinstance(by, list | tuple) else [by]
    for key in keys:
        check_choice(key, SPLITS, "goal rates cannot be split by")
    if len(set(keys)) < len(keys):
        raise InputError(f"by = {keys} has a key twice; give each once")
    scan = Scan(results, seasons)
    cells = _Cells(scan, keys)
    for games, goals in _games_and_goals(scan, keys):
        cells.add(games, goals)
    table = cells.table()
    if keys == ["team"]:
        return table.sort_values("per_game", ascending=False, kind="stable", ignore_index=True)
    return table


def _games_and_goals(scan: Scan, keys: Sequence[str]) -> Iterator[tuple[Columns, Columns | None]]:
    if scan.results.has_box_scores or set(keys) - {"team", "venue"}:
        parts = scan.with_games("goals", "period time_s team strength shot", OF_GAMES)
        return (_fully_listed(*part, keys) for part in parts) if holds_a_season(scan.results.folder) else parts
    return ((games, None) for games in scan.played_games(OF_GAMES))


def _fully_listed(games: Columns, goals: Columns, keys: Sequence[str]) -> tuple[Columns, Columns]:
    """Without the games played by hand whose scoresheets lack a goal, or what these keys need to know of one."""
    needs = {"period": ("period", "minute", "score_state"), "time_s": ("minute", "score_state"), "shot": ("shot",)}
    told = np.ones(len(goals["at"]), bool)
    for column, splits in needs.items():
        told &= (goals[column] != NULL) | set(keys).isdisjoint(splits)
        goals[column] = np.where(goals[column] == NULL, 1, goals[column])
    scored = goals_in_play(games, "home") + goals_in_play(games, "visitor")
    whole = np.bincount(goals["at"], told, len(scored)) == scored
    goals = where(goals, whole[goals["at"]])
    return where(games, whole), goals | {"at": (np.cumsum(whole) - 1)[goals["at"]]}


class _Cells:
    """Goals, games and seconds, in arrays with an axis for each key. An axis that is not asked for has one place."""

    def __init__(self, scan: Scan, keys: Sequence[str]) -> None:
        self.keys, self.teams = keys, scan.teams
        self.longest = REGULATION_SECONDS + CARD_SECONDS * scan.results.setup.settings.rules.overtime_cards
        stretch = 60 if "minute" in keys else PERIOD_SECONDS if "period" in keys else self.longest
        self.starts = np.arange(0, self.longest, stretch)  # of each stretch of the clock
        sizes = {"team": len(scan.teams), "venue": 2, "score_state": 2 * WIDEST_LEAD + 1}
        sizes |= {"strength": len(STRENGTHS), "shot": len(SHOTS)}
        team, venue, state, strength, shot = (size if key in keys else 1 for key, size in sizes.items())
        self.games = np.zeros((team, venue, 1, 1, 1, 1))
        self.seconds = np.zeros((team, venue, state, len(self.starts), 1, 1))
        self.scored, self.allowed = np.zeros((2, team, venue, state, len(self.starts), strength, shot), int)

    def add(self, games: Columns, goals: Columns | None) -> None:
        for venue, (us, them) in enumerate([("home", "visitor"), ("visitor", "home")]):
            team, ours, theirs = games[us], goals_in_play(games, us), goals_in_play(games, them)
            _add(self.games, (team, venue), 1)
            if goals is None:  # only the box scores say when an overtime ended
                _add(self.scored, (team, venue), ours)
                _add(self.allowed, (team, venue), theirs)
                self.seconds[:] = np.nan
                continue
            who, when = team[goals["at"]], _elapsed(goals)
            is_ours = goals["team"] == who
            before, after = _leads(goals["at"], np.where(is_ours, 1, -1))
            cell = (who, venue, _state(before), self._stretch_of(when), goals["strength"], goals["shot"])
            _add(self.scored, cell, is_ours)
            _add(self.allowed, cell, ~is_ours)
            # The time with a lead is the clock when it ends less the clock when it begins.
            self._add_clock((who, venue, _state(before)), when, 1)
            self._add_clock((who, venue, _state(after)), when, -1)
            self._add_clock((team, venue, _state(ours - theirs)), self._lengths(games, goals), 1)

    def _stretch_of(self, seconds: np.ndarray) -> np.ndarray:
        """A goal at the very end of a minute belongs to that minute."""
        return np.searchsorted(self.starts[1:], seconds)

    def _lengths(self, games: Columns, goals: Columns) -> np.ndarray:
        """Each game's seconds of play. An overtime lasts until its goal."""
        seconds = np.where(games["ending"] == REGULATION, REGULATION_SECONDS, self.longest)
        sudden_death = goals["period"] > 3
        seconds[goals["at"][sudden_death]] = _elapsed(goals)[sudden_death]
        return seconds

    def _add_clock(self, cell: tuple[np.ndarray | int, ...], seconds: np.ndarray, sign: int) -> None:
        """Adds or takes away the time from the opening face-off to these moments, stretch by stretch."""
        last = self._stretch_of(seconds)
        _add(self.seconds, (*cell, last), sign * (seconds - self.starts[last]))
        ended = np.zeros_like(self.seconds)
        _add(ended, (*cell, last), sign)
        ended_later = ended.sum(axis=3, keepdims=True) - ended.cumsum(axis=3)
        self.seconds += ended_later * np.diff(self.starts, append=self.longest)[:, None, None]

    def table(self) -> pd.DataFrame:
        team, venue, state, stretch, strength, shot = np.indices(self.scored.shape).reshape(6, -1)
        labels = {
            "team": self.teams.team.array[team],
            "name": self.teams.name.array[team],
            "venue": np.array(["home", "away"])[venue],
            "score_state": state - WIDEST_LEAD,
            "period": np.array(PERIODS)[self.starts[stretch] // PERIOD_SECONDS],
            "minute": stretch + 1,
            "strength": np.array(STRENGTHS)[strength],
            "shot": np.array(SHOTS)[shot],
        }
        table = pd.DataFrame({key: labels[key] for key in self.keys})
        counted = 1 if ONE_TEAM.intersection(self.keys) else 2  # how many times each game has been
        rates = {"goals": ("", self.scored)}
        if "team" in self.keys:
            table.insert(self.keys.index("team") + 1, "name", labels["name"])
            rates["against"] = ("against_", self.allowed)
        for name, (prefix, goals) in rates.items():
            table[name] = goals.ravel()
            table[f"{prefix}per_game"] = ratio(goals, self.games / counted).ravel()
            table[f"{prefix}per_60"] = ratio(goals * 3600, self.seconds / counted).ravel()
        places = {"team": team, "venue": venue, "score_state": state, "strength": strength, "shot": shot}
        order = np.lexsort([stretch, *(places.get(key, stretch) for key in reversed(self.keys))])
        return table.iloc[order].reset_index(drop=True)


def _add(totals: np.ndarray, cell: tuple[np.ndarray | int, ...], amounts: np.ndarray | int) -> None:
    """Axes that `cell` leaves out, or that have one place only, take their first place."""
    *places, amounts = np.broadcast_arrays(*cell, *[0] * (totals.ndim - len(cell)), amounts)
    flat = np.ravel_multi_index(places, totals.shape, mode="clip")
    totals += np.bincount(flat, amounts, totals.size).reshape(totals.shape).astype(totals.dtype)


def _elapsed(goals: Columns) -> np.ndarray:
    return (goals["period"] - 1) * PERIOD_SECONDS + goals["time_s"]


def _leads(game: np.ndarray, swing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A team's lead before and after each goal, where `swing` is 1 for its own goals and -1 for the others."""
    running = swing.cumsum() - swing
    before = running - running[np.searchsorted(game, game)]
    return before, before + swing


def _state(lead: np.ndarray) -> np.ndarray:
    return lead.clip(-WIDEST_LEAD, WIDEST_LEAD) + WIDEST_LEAD


def fatigue_rates(results: Results, *, seasons: Seasons = None) -> pd.DataFrame:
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


def score_distribution(results: Results, of: str = "team_goals", *, seasons: Seasons = None) -> pd.DataFrame:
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


def final_scores(results: Results, *, seasons: Seasons = None) -> pd.DataFrame:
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


def league_rates(results: Results, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row per rate, with the NHL's lowest and highest recent seasons. Rates per game count both teams."""
    metrics = [METRICS[name] for name in nhl.RANGES]
    totals = np.zeros((len(metrics), 2))
    for rows in stored_rows(Scan(results, seasons), FEWER_COLUMNS):
        totals += ratios_of(metrics, count_seasons(results.setup, rows, FEWER_COLUMNS)).sum(axis=0)[:, :2]
    rates = [
        (metric.name, metric.label, value, *nhl.RANGES[metric.name])
        for metric, value in zip(metrics, ratio(*totals.T), strict=True)
    ]
    return pd.DataFrame(rates, columns=["rate", "label", "value", "nhl_low", "nhl_high"])


def written(rate: str, value: float) -> str:
    """A rate as people write it."""
    return METRICS[rate].show(value)


def rates_table(rates: pd.DataFrame) -> Table:
    """From `league_rates`."""
    rows = [
        (label, written(rate, value), f"{written(rate, low)} to {written(rate, high)}")
        for rate, label, value, low, high in rates.dropna().itertuples(index=False)
    ]
    return Table(columns_of(("Regular season", "This run", "NHL"), rows), "Rates", "rates")


def leaders_and_rates(results: Results) -> Iterator[Block]:
    """What the command line adds to a run's view."""
    players, rates, one_season = leaders(results), rates_table(league_rates(results)), len(results.seasons) == 1
    if len(players):
        line = [*means(players, one_season, "games", "goals", "assists", "points"), *ranges(players, one_season)]
        yield Heading("Scoring leaders" if one_season else "Scoring leaders, in a mean season")
        yield Table([words("Player", players.name), words("Team", players.team), *line], fitted=True)
    if rates.columns[0].texts:
        yield Heading(f"Rates for both teams, and the NHL's in {SEASONS}")
        yield rates
