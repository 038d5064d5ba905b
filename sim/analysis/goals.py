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
from sim.model.codes import (
    BENCH,
    CARD_SECONDS,
    EVEN_STRENGTH,
    MINOR,
    MISCONDUCT,
    MISCONDUCT_ALONE,
    NULL,
    PERIOD_SECONDS,
    POWER_PLAY,
    REGULATION,
    SHORT_HANDED,
    SHOTS,
    STRENGTHS,
)
from sim.model.errors import InputError, check_choice
from sim.model.tables import Columns, where
from sim.runs.claims import holds_a_season
from sim.runs.results import Results, Scan, Seasons, goals_in_play, ratio
from sim.runs.standings import means, ranges

Cell = tuple[np.ndarray | int, ...]

SPLITS = ("period", "minute", "strength", "shot", "team", "venue", "score_state", "empty_net", "position")
ONE_TEAM = {"team", "venue", "score_state"}  # split by any of these, a rate is one team's and not both teams'
BY_THE_CLOCK = {"period", "minute", "score_state"}
VENUES = (("home", "visitor"), ("visitor", "home"))
PERIODS = ("1", "2", "3", "OT")
POSITIONS = ("C", "LW", "RW", "D")
REGULATION_SECONDS, POWER_PLAY_SECONDS = 3 * PERIOD_SECONDS, 3 * CARD_SECONDS
WIDEST_LEAD = 3  # it stands for any wider one too
OF_GAMES = "ending home visitor home_goals visitor_goals"
# For a goal of each strength, that of the time in which it comes: the scorers', and the other team's.
TIME_FOR = [EVEN_STRENGTH, POWER_PLAY, SHORT_HANDED, EVEN_STRENGTH]
TIME_AGAINST = [EVEN_STRENGTH, SHORT_HANDED, POWER_PLAY, EVEN_STRENGTH]

STATES = ("fresh", "fatigued")

MEASURES = ("team_goals", "total_goals", "margin")


def goal_rates(results: Results, by: str | Sequence[str] | None = None, *, seasons: Seasons = None) -> pd.DataFrame:
    """Goals, `per_game` and `per_60` minutes: in all, or split by a key or a list of keys.

    The keys are "period", "minute", "strength", "shot", "team", "venue" (home or away), "score_state" (the scoring
    team's lead before the goal, from -3 to 3), "empty_net" and "position" (the first that the scorer lists).

    By score, `per_60` is per 60 minutes spent with that lead, and the `empty_net_` columns have the part that
    went into an empty net. By strength, it is one team's goals per 60 minutes at that strength. A power play lasts
    its three cards (rule 8.2), and a penalty shot comes in time at even strength.
    """
    keys: list[Any] = [] if by is None else list(by) if isinstance(by, list | tuple) else [by]
    for key in keys:
        check_choice(key, SPLITS, "goal rates cannot be split by")
    if len(set(keys)) < len(keys):
        raise InputError(f"by = {keys} has a key twice; give each once")
    scan = Scan(results, seasons)
    cells = _Cells(scan, keys)
    if results.has_box_scores or set(keys) - {"team", "venue"}:
        for part in _box_scores(scan, keys):
            cells.add(*part)
    else:
        for games in scan.played_games(OF_GAMES):
            cells.add_scores(games)
    table = cells.table()
    if keys == ["team"]:
        return table.sort_values("per_game", ascending=False, kind="stable", ignore_index=True)
    return table


def _box_scores(scan: Scan, keys: Sequence[str]) -> Iterator[tuple[Columns, Columns, Columns]]:
    """Games, with their goals and, if strength is asked for, their power plays."""
    of_games = OF_GAMES + " home_pp_chances visitor_pp_chances by_hand" * ("strength" in keys)
    penalties = scan.with_games("penalties", "period time_s team kind minutes", of_games)
    for games, goals in scan.with_games("goals", "period time_s team strength shot scorer_id goalie_id", of_games):
        power_plays = dict.fromkeys(("at", "start", "home"), np.zeros(0, int))
        games |= dict.fromkeys(("home_untimed", "visitor_untimed"), np.zeros(len(games["game"]), int))
        if "strength" in keys:
            power_plays = _power_plays(games, next(penalties)[1])
        if holds_a_season(scan.results.folder):
            whole = _fully_listed(games, goals, keys)
            games, goals, power_plays = where(games, whole), _of_games(goals, whole), _of_games(power_plays, whole)
        yield games, goals, power_plays


def _power_plays(games: Columns, penalties: Columns) -> Columns:
    """Rule 8.2: when each began, and whether it was the home team's. `games` is told how many have no time."""
    timed = (penalties["period"] != NULL) & (penalties["time_s"] != NULL)
    alone = (penalties["minutes"] == MISCONDUCT_ALONE) & (games["by_hand"][penalties["at"]] == 1)
    called = where(penalties, timed & ~alone & np.isin(penalties["kind"], (MINOR, MISCONDUCT, BENCH)))
    at, home = called["at"], called["team"] != games["home"][called["at"]]
    given = np.zeros(len(at), bool)
    for side, theirs in (("home", home), ("visitor", ~home)):
        chances = games[f"{side}_pp_chances"]
        given |= theirs & (_running(at, theirs) <= chances[at])  # one on the final card gives none
        games[f"{side}_untimed"] = chances - np.bincount(at[given & theirs], minlength=len(chances))
    return where({"at": at, "start": _elapsed(called) // CARD_SECONDS * CARD_SECONDS, "home": home}, given)


def _fully_listed(games: Columns, goals: Columns, keys: Sequence[str]) -> np.ndarray:
    """False for a game played by hand whose scoresheet lacks a goal, or something that these keys need to know."""
    needs = {"period": BY_THE_CLOCK, "time_s": {"minute", "score_state"}, "shot": {"shot"}}
    told = np.ones(len(goals["at"]), bool)
    for column, splits in needs.items():
        told &= (goals[column] != NULL) | splits.isdisjoint(keys)
        goals[column] = np.where(goals[column] == NULL, 1, goals[column])
    scored = goals_in_play(games, "home") + goals_in_play(games, "visitor")
    timed = (games["home_untimed"] + games["visitor_untimed"] == 0) | BY_THE_CLOCK.isdisjoint(keys)
    return timed & (np.bincount(goals["at"], told, len(scored)) == scored)


def _of_games(rows: Columns, chosen: np.ndarray) -> Columns:
    rows = where(rows, chosen[rows["at"]])
    return rows | {"at": (np.cumsum(chosen) - 1)[rows["at"]]}


class _Cells:
    """Goals, games and seconds, in arrays with an axis for each key. An axis that is not asked for has one place."""

    def __init__(self, scan: Scan, keys: Sequence[str]) -> None:
        self.keys, self.teams = keys, scan.teams
        self.position_of = pd.Index(POSITIONS).get_indexer(scan.players.position)
        self.longest = REGULATION_SECONDS + CARD_SECONDS * scan.results.setup.settings.rules.overtime_cards
        stretch = 60 if "minute" in keys else PERIOD_SECONDS if "period" in keys else self.longest
        self.starts = np.arange(0, self.longest, stretch)  # of each stretch of the clock
        sizes = {"team": len(scan.teams), "venue": 2, "score_state": 2 * WIDEST_LEAD + 1}
        sizes |= {"strength": len(STRENGTHS), "shot": len(SHOTS), "position": len(POSITIONS)}
        team, venue, state, strength, shot, position = (size if key in keys else 1 for key, size in sizes.items())
        timed = (team, venue, state, len(self.starts), strength)
        self.games = np.zeros((team, venue, 1, 1, 1, 1, 1, 1))
        self.seconds = np.zeros((*timed, 1, 1, 1))
        self.scored, self.allowed = np.zeros((2, *timed, shot, position, 2), int)  # the last is for an empty net

    def add_scores(self, games: Columns) -> None:
        self.seconds[:] = np.nan  # only the box scores say when an overtime ended
        for venue, (us, them) in enumerate(VENUES):
            _add(self.games, (games[us], venue), 1)
            _add(self.scored, (games[us], venue), goals_in_play(games, us))
            _add(self.allowed, (games[us], venue), goals_in_play(games, them))

    def add(self, games: Columns, goals: Columns, power_plays: Columns) -> None:
        when, lengths = _elapsed(goals), self._lengths(games, goals)
        kind = goals["strength"], goals["shot"], self.position_of[goals["scorer_id"]], goals["goalie_id"] == NULL
        changes = _changes(games, goals if "score_state" in self.keys else where(goals, slice(0)), power_plays, lengths)
        for venue, (us, them) in enumerate(VENUES):
            team, sign = games[us], 1 if us == "home" else -1
            _add(self.games, (team, venue), 1)
            who = team[goals["at"]]
            swing = np.where(goals["team"] == who, 1, -1)
            cell = (who, venue, _state(_running(goals["at"], swing) - swing), self._stretch_of(when), *kind)
            _add(self.scored, cell, swing > 0)
            _add(self.allowed, cell, swing < 0)
            # The time at a score and a strength is the clock when it ends less the clock when it begins.
            who, steps = team[changes["at"]], (sign * changes["lead"], sign * changes["men"])
            lead, men = (_running(changes["at"], step) for step in steps)
            self._add_clock((who, venue, _state(lead - steps[0])), _strength(men - steps[1]), changes["when"], 1)
            self._add_clock((who, venue, _state(lead)), _strength(men), changes["when"], -1)
            final = _state(goals_in_play(games, us) - goals_in_play(games, them))
            self._add_clock((team, venue, final), EVEN_STRENGTH, lengths, 1)
            for strength, side in ((POWER_PLAY, us), (SHORT_HANDED, them)):
                untimed = games[f"{side}_untimed"] * POWER_PLAY_SECONDS
                _add(self.seconds, (team, venue, 0, 0, strength), untimed)
                _add(self.seconds, (team, venue, 0, 0, EVEN_STRENGTH), -untimed)

    def _stretch_of(self, seconds: np.ndarray) -> np.ndarray:
        """A goal at the very end of a minute belongs to that minute."""
        return np.searchsorted(self.starts[1:], seconds)

    def _lengths(self, games: Columns, goals: Columns) -> np.ndarray:
        """Each game's seconds of play. An overtime lasts until its goal."""
        seconds = np.where(games["ending"] == REGULATION, REGULATION_SECONDS, self.longest)
        sudden_death = goals["period"] > 3
        seconds[goals["at"][sudden_death]] = _elapsed(goals)[sudden_death]
        return seconds

    def _add_clock(self, cell: Cell, strength: np.ndarray | int, seconds: np.ndarray, sign: int) -> None:
        """Adds or takes away the time from the opening face-off to these moments, stretch by stretch."""
        last = self._stretch_of(seconds)
        _add(self.seconds, (*cell, last, strength), sign * (seconds - self.starts[last]))
        ended = np.zeros_like(self.seconds)
        _add(ended, (*cell, last, strength), sign)
        ended_later = ended.sum(axis=3, keepdims=True) - ended.cumsum(axis=3)
        self.seconds += ended_later * np.diff(self.starts, append=self.longest).reshape(-1, 1, 1, 1, 1)

    def table(self) -> pd.DataFrame:
        keys = self.keys
        scored, allowed = (
            goals if "empty_net" in keys else goals.sum(axis=-1, keepdims=True) for goals in (self.scored, self.allowed)
        )
        team, venue, state, stretch, strength, shot, position, empty = np.indices(scored.shape).reshape(8, -1)
        axes = {  # for each key, its place in each row and the labels of those places
            "team": (team, self.teams.team.array),
            "venue": (venue, np.array(["home", "away"])),
            "score_state": (state, np.arange(-WIDEST_LEAD, WIDEST_LEAD + 1)),
            "period": (stretch, np.array(PERIODS)[self.starts // PERIOD_SECONDS]),
            "minute": (stretch, self.starts // 60 + 1),
            "strength": (strength, np.array(STRENGTHS)),
            "shot": (shot, np.array(SHOTS)),
            "position": (position, np.array(POSITIONS)),
            "empty_net": (empty, np.array([False, True])),
        }
        table = pd.DataFrame({key: axes[key][1][axes[key][0]] for key in keys})
        counted = 1 if ONE_TEAM.intersection(keys) else 2  # how many times each game has been
        rates = {"goals": ("", scored, TIME_FOR)}
        if "team" in keys:
            table.insert(keys.index("team") + 1, "name", self.teams.name.array[team])
            rates["against"] = ("against_", allowed, TIME_AGAINST)
        if "score_state" in keys and "empty_net" not in keys:
            rates["empty_net_goals"] = ("empty_net_", self.scored[..., 1:], TIME_FOR)
        for name, (prefix, goals, time) in rates.items():
            seconds = self.seconds.take(time, axis=4) if "strength" in keys else self.seconds / counted
            table[name] = goals.ravel()
            table[f"{prefix}per_game"] = ratio(goals, self.games / counted).ravel()
            table[f"{prefix}per_60"] = ratio(goals * 3600, seconds).ravel()
        order = np.lexsort([stretch, *(axes[key][0] for key in reversed(keys))])
        return table.iloc[order].reset_index(drop=True)


def _changes(games: Columns, goals: Columns, power_plays: Columns, lengths: np.ndarray) -> Columns:
    """In order, the moments at which the home team's lead or its edge in men changes, and by how much."""
    at, start, men = power_plays["at"], power_plays["start"], np.where(power_plays["home"], 1, -1)
    swing = np.where(goals["team"] == games["home"][goals["at"]], 1, -1)
    changes = {
        "at": np.concatenate([goals["at"], at, at]),
        "when": np.concatenate([_elapsed(goals), start, start + POWER_PLAY_SECONDS]),
        "lead": np.concatenate([swing, 0 * men, 0 * men]),
        "men": np.concatenate([0 * swing, men, -men]),
    }
    changes["when"] = np.minimum(changes["when"], lengths[changes["at"]])
    return where(changes, np.argsort(changes["at"] << 16 | changes["when"], kind="stable"))


def _add(totals: np.ndarray, cell: Cell, amounts: np.ndarray | int) -> None:
    """Axes that `cell` leaves out, or that have one place only, take their first place."""
    flat = np.zeros(len(np.asarray(cell[0])), np.intp)
    for place, size, stride in zip(cell, totals.shape, totals.strides, strict=False):
        if size > 1:
            flat += place * (stride // totals.itemsize)
    sums = np.bincount(flat, np.broadcast_to(amounts, flat.shape), totals.size)
    totals += sums.reshape(totals.shape).astype(totals.dtype)


def _elapsed(goals: Columns) -> np.ndarray:
    return (goals["period"] - 1) * PERIOD_SECONDS + goals["time_s"]


def _running(game: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The total of a game's steps so far, at each of them. The rows are in the order of their games."""
    total = steps.cumsum()
    return total - (total - steps)[np.searchsorted(game, game)]


def _strength(men: np.ndarray) -> np.ndarray:
    return np.select([men > 0, men < 0], [POWER_PLAY, SHORT_HANDED], EVEN_STRENGTH)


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
