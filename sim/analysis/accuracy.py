"""A run beside the real season that its league was made from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sim.display.blocks import UNKNOWN, Column, columns_of
from sim.model import codes
from sim.model.errors import InputError
from sim.model.league import League, Player, Team
from sim.runs.results import Results, Scan, Seasons, goals_in_play, ratio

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

NOT_A_FORECAST = "These figures measure a fit to a known season, not a forecast."
SKATER_FIGURES = ("games", "goals", "assists", "shots", "pim", "plus_minus", "pp_goals", "sh_goals")
GOALIE_FIGURES = ("games", "shots_against", "goals_against")
TEAM_FIGURES = ("points", "goals_for", "goals_against", "pp_chances")
REGULAR_GAMES, REGULAR_GOALIE_GAMES, FULL_SEASON = 40, 20, 80  # a regular plays so many games of a full season
_COLUMNS = ["key", "figure", "real", "simulated", "measure", "value", "low", "high", "within"]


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


@dataclass(frozen=True)
class Figure:
    """A row of the table. Its limits are for a league with shootouts, and for an older one."""

    name: str
    measure: str  # "ratio": simulated over real, less 1; "rmse"; "r"; "level": the simulated figure itself
    modern: Any
    older: Any


FIGURES = {
    "goals": Figure("League goals per game", "ratio", 0.01, 0.02),
    "shots": Figure("League shots per game", "ratio", 0.02, 0.05),
    "pim": Figure("League penalty minutes per game", "ratio", 0.02, 0.05),
    "assists_per_goal": Figure("League assists per goal", "ratio", 0.02, 0.05),
    "pp_goals": Figure("Power-play goals per game", "ratio", 0.04, 0.08),
    "sh_goals": Figure("Short-handed goals per game", "ratio", 0.15, 0.2),
    "power_plays": Figure("Power plays per team and game", "ratio", 0.12, 0.12),
    "skater_goals": Figure("Skater goals", "rmse", 1.0, 1.5),
    "skater_assists": Figure("Skater assists", "rmse", 2.0, 3.0),
    "top_ten_assists": Figure("Top ten's assists", "ratio", 0.05, 0.1),
    "skater_shots": Figure("Skater shots", "rmse", 8.0, 14.0),
    "skater_pim": Figure("Skater penalty minutes", "rmse", 3.0, None),
    "skater_plus_minus": Figure("Skater plus/minus", "r", 0.85, 0.85),
    "goalie_save_pct": Figure("Save percentage", "rmse", 0.003, 0.006),
    "team_goals_for": Figure("Team goals for", "rmse", 4.0, 10.0),
    "team_goals_against": Figure("Team goals against", "rmse", 4.0, 10.0),
    "team_points": Figure("Team points", "r", 0.92, 0.94),
    "shootout_conversion": Figure("Shootout conversion (base)", "level", (0.3, 0.35), None),
    "empty_net_goals": Figure("Empty-net goals", "ratio", None, 0.2),
    "top_ten_plus_minus": Figure("Top ten's plus/minus", "ratio", None, 0.25),
    "left_out": Figure("Regulars who play under half their games", "level", None, (0, 0)),
}
# Counts for a season, which are held to two standard errors of the real one.
_COUNTS = {"ties": "Ties", "overtimes": "Overtimes, shootouts included", "goalie_shutouts": "Goalies' shutouts"}
_WHOLE = (*_COUNTS, "empty_net_goals", "top_ten_assists", "top_ten_plus_minus")
_PIM_IN_OLDER_LEAGUES = Figure(FIGURES["skater_pim"].name, "r", None, 0.95)
# Cards that are made for the shift chart give up some plus/minus, so that each is worth what his player was.
_PLUS_MINUS_BESIDE_WORTH = Figure(FIGURES["skater_plus_minus"].name, "r", 0.8, 0.8)
_POWER_PLAYS_UNKNOWN = Figure(FIGURES["power_plays"].name, "level", (2.8, 3.2), None)


def has_real_statistics(results: Results) -> bool:
    return any("goals" in skater.real for skater in results.setup.league.skaters)


def accuracy(results: Results, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row for each figure that the real statistics have: `key`, `figure`, the `real` and `simulated` means, the
    `measure` of the gap and its `value`, the card maker's limits `low` and `high`, and whether it is `within` them."""
    return Replayed(results, seasons).table()


def real_against_simulated(results: Results, who: str = "skaters", *, seasons: Seasons = None) -> pd.DataFrame:
    """A row for each card of the "skaters" or "goalies", or for the "teams": mean figures beside `real_` ones."""
    if who not in ("skaters", "goalies", "teams"):
        raise InputError(f'who = {who!r} is not "skaters", "goalies" or "teams"')
    return getattr(Replayed(results, seasons), who)


class Replayed:
    """Mean seasons, scaled to the number of games that each team's real statistics cover."""

    def __init__(self, results: Results, seasons: Seasons = None) -> None:
        self._scan = scan = Scan(results, seasons)
        if not has_real_statistics(results):
            raise InputError(
                f"{results.folder} was played with a league that has no real statistics (no real_goals in "
                "skaters.csv); make one with hockeysim make-league"
            )
        league, self._rules = results.setup.league, results.setup.settings.rules
        self._modern = league.settings.get("rules", {}).get("shootout") != "none"
        self._made_for_shifts = league.settings.get("rules", {}).get("shift_chart")
        self._games = np.array([team.real.get("games") or league.season_games for team in league.teams], float)
        self.teams, played = self._teams(league.teams)
        stretch = dict(zip(scan.teams.team, ratio(self._games, played), strict=True))
        # In a short season, a regular is one who played the same share of it.
        short = min(league.season_games / FULL_SEASON, 1)
        self.skaters = self._cards("skater_seasons", league.skaters, 0, (*SKATER_FIGURES, "toi_s"), stretch)
        self.skaters["minutes"] = self.skaters.pop("toi_s") / 60
        self.skaters["real_minutes"] = np.array([card.real.get("minutes", np.nan) for card in league.skaters], float)
        del self.skaters["real_toi_s"]
        self.skaters["regular"] = self.skaters.real_games >= REGULAR_GAMES * short
        self.goalies = self._cards("goalie_seasons", league.goalies, len(league.skaters), GOALIE_FIGURES, stretch)
        for side in ("", "real_"):
            allowed = ratio(self.goalies[f"{side}goals_against"], self.goalies[f"{side}shots_against"])
            self.goalies[f"{side}save_pct"] = 1 - allowed
        self.goalies["regular"] = self.goalies.real_games >= REGULAR_GOALIE_GAMES * short

    def table(self) -> pd.DataFrame:
        rows = []
        for key, figure, real, simulated in self._figures():
            if key == "skater_plus_minus" and self._made_for_shifts:
                figure = _PLUS_MINUS_BESIDE_WORTH
            limit = figure.modern if self._modern else figure.older
            value = _measured(figure.measure, real, simulated)
            if limit is not None and np.isfinite(value):
                low, high = _bounds(figure.measure, limit)
                means = (float(np.mean(real)), float(np.mean(simulated)))
                rows.append((key, figure.name, *means, figure.measure, value, low, high, low <= value <= high))
        return pd.DataFrame(rows, columns=_COLUMNS)

    def shape(self) -> pd.DataFrame:
        """Like `table`, for the shape of the games. It is empty unless the league's schedule has results."""
        return pd.DataFrame(shape_rows(self._scan, self.skaters[self.skaters.regular]), columns=_COLUMNS)

    def notes(self) -> list[str]:
        """What widens the gaps without being a fault of the cards."""
        notes = []
        if self._scan.seasons < 1000:
            notes.append("The limits are for 1,000 seasons; chance widens the gaps of a shorter run.")
        if self._scan.results.setup.kept:
            notes.append("The games played are scaled to a whole season, which misstates those who were traded.")
        if not self._rules.pull_goalie and self.goalies.real_save_pct.notna().any():
            notes.append("Without rules.pull_goalie, the goals really scored into empty nets lower save percentages.")
        if self.skaters.real_games.sum() < 0.96 * self.skaters.games.sum():
            notes.append("The statistics lack some skaters. Others play in their place, so league totals run high.")
        return notes

    def misses(self, top: int = 5) -> pd.DataFrame:
        """For each figure of players or teams, the `top` who are furthest from their real one."""
        frames = []
        for key, rows, name in self._individual():
            gaps = pd.DataFrame({"real": rows[f"real_{name}"], "simulated": rows[name]})
            furthest = (gaps.simulated - gaps.real).abs().nlargest(top).index
            labels = rows[["name", "team"]].astype(str).assign(key=key, figure=FIGURES[key].name)
            frames.append(labels[["key", "figure", "name", "team"]].join(gaps).loc[furthest])
        return pd.concat(frames, ignore_index=True)

    def _individual(self) -> Iterator[tuple[str, pd.DataFrame, str]]:
        skaters, goalies = self.skaters[self.skaters.regular], self.goalies[self.goalies.regular]
        for who, rows, names in (
            ("skater", skaters, ("goals", "assists", "shots", "pim", "plus_minus")),
            ("goalie", goalies, ("save_pct",)),
            ("team", self.teams, ("goals_for", "goals_against", "points")),
        ):
            for name in names:
                yield f"{who}_{name}", rows.dropna(subset=[name, f"real_{name}"]), name

    def _figures(self) -> Iterator[tuple[str, Figure, Any, Any]]:
        pairs: dict[str, tuple[Any, Any]] = {
            key: (rows[f"real_{name}"], rows[name]) for key, rows, name in self._individual()
        }
        for name in ("goals", "assists", "shots", "pim", "pp_goals", "sh_goals"):
            pairs[name] = _totals(self.skaters, name, self._games.sum() / 2)
        real, simulated = map(ratio, pairs["assists"], pairs["goals"])
        pairs["assists_per_goal"] = real, simulated
        pairs["top_ten_assists"] = _totals(self.skaters.nlargest(10, "real_assists"), "assists", 1)
        figures = FIGURES | ({} if self._modern else {"skater_pim": _PIM_IN_OLDER_LEAGUES})
        if (known := self.teams.real_pp_chances.notna().to_numpy()).any():
            pairs["power_plays"] = _totals(self.teams, "pp_chances", self._games[known].sum())
        else:
            pairs["power_plays"] = np.nan, self.teams.pp_chances.sum() / self._games.sum()
            figures["power_plays"] = _POWER_PLAYS_UNKNOWN
        pairs["shootout_conversion"] = np.nan, self._conversion() if self._rules.shootout == "base" else np.nan
        pairs["top_ten_plus_minus"] = _totals(self.skaters.nlargest(10, "real_plus_minus"), "plus_minus", 1)
        regulars = self.skaters[self.skaters.regular]
        pairs["left_out"] = np.nan, (regulars.games < regulars.real_games / 2).sum()
        pairs |= self._counts()
        for key, name in _COUNTS.items():
            if real := pairs[key][0]:
                chances = self._games.sum() / (1 if key == "goalie_shutouts" else 2)
                limit = 2 * np.sqrt(max(1 / real - 1 / chances, 0))
                figures[key] = Figure(name, "ratio", limit, limit)
        return ((key, figure, *pairs[key]) for key, figure in figures.items())

    def _counts(self) -> dict[str, tuple[float, float]]:
        """Real and simulated, for a season. The real one is 0 where the standings do not give it."""
        endings = np.zeros(len(codes.ENDINGS))
        for games in self._scan.played_games("ending"):
            endings += np.bincount(games["ending"], minlength=len(endings))
        shutouts = sum(int(part["shutouts"].sum()) for part in self._scan.parts("goalie_seasons", "shutouts"))
        a_season, teams = self._games.sum() / 2 / endings.sum(), self._scan.results.setup.league.teams

        def real(figure: str) -> float:
            return sum(team.real.get(figure, 0) for team in teams)

        past_regulation = endings.sum() - endings[codes.REGULATION]
        return {
            "ties": (real("ties") / 2, endings[codes.TIE] * a_season),
            "overtimes": (real("overtime_losses") * self._modern, past_regulation * a_season),
            "goalie_shutouts": (real("shutouts"), shutouts * a_season),
            "empty_net_goals": (real("empty_net_against"), self.skaters.goals.sum() - self.goalies.goals_against.sum()),
        }

    def _teams(self, teams: Sequence[Team]) -> tuple[pd.DataFrame, np.ndarray]:
        """The teams, and how many games each has played in all."""
        sums = np.zeros((6, len(teams)))
        played, scored, allowed, power_plays, points, counted = sums
        columns = "home visitor ending home_goals visitor_goals home_pp_chances visitor_pp_chances"
        for games in self._scan.played_games(columns):
            for side, other in (("home", "visitor"), ("visitor", "home")):
                goals = goals_in_play(games, side)
                played += np.bincount(games[side], None, len(teams))
                scored += np.bincount(games[side], goals, len(teams))
                allowed += np.bincount(games[other], goals, len(teams))
                power_plays += np.bincount(games[side], games[f"{side}_pp_chances"], len(teams))
        if not played.any():
            raise InputError(
                f"{self._scan.results.folder} kept every real score, so no game was played; "
                "run it without season.keep_results"
            )
        for part in self._scan.parts("standings", "team points games"):
            points += np.bincount(part["team"], part["points"], len(teams))
            counted += np.bincount(part["team"], part["games"], len(teams))
        a_game = [ratio(points, counted), *(ratio(total, played) for total in (scored, allowed, power_plays))]
        means = {name: rate * self._games for name, rate in zip(TEAM_FIGURES, a_game, strict=True)}
        return _beside(self._scan.teams[["team", "name"]], means, teams), played

    def _cards(
        self, table: str, cards: Sequence[Player], first: int, names: Sequence[str], stretch: dict[str, float]
    ) -> pd.DataFrame:
        totals = {name: np.zeros(len(cards)) for name in names}
        for part in self._scan.parts(table, f"player_id {' '.join(names)}"):
            for name, total in totals.items():
                total += np.bincount(part["player_id"] - first, part[name], len(cards))
        scale = np.array([stretch[card.team] for card in cards])
        players = self._scan.players.iloc[first : first + len(cards)].reset_index(drop=True)
        return _beside(players, {name: total * scale for name, total in totals.items()}, cards)

    def _conversion(self) -> float:
        attempts = goals = 0
        for part in self._scan.parts("attempts", "kind goal"):
            scored = part["goal"][part["kind"] == codes.IN_SHOOTOUT]
            attempts, goals = attempts + len(scored), goals + int(scored.sum())
        return goals / attempts if attempts else np.nan


def _beside(labels: pd.DataFrame, means: dict[str, np.ndarray], real: Sequence[Player | Team]) -> pd.DataFrame:
    columns = {}
    for name, mean in means.items():
        columns[name] = mean
        columns[f"real_{name}"] = np.array([one.real.get(name, np.nan) for one in real], float)
    return labels.assign(**columns)


def _totals(rows: pd.DataFrame, name: str, games: float) -> tuple[float, float]:
    """Real and simulated, over those whose real figure is known."""
    known = rows.dropna(subset=[name, f"real_{name}"])
    return known[f"real_{name}"].sum() / games, known[name].sum() / games


def _measured(measure: str, real: Any, simulated: Any) -> float:
    if measure == "level":
        return float(simulated)
    if measure == "ratio":
        return float(ratio(simulated, real) - 1)
    if measure == "rmse":
        return float(np.sqrt(((simulated - real) ** 2).mean()))
    return float(real.corr(simulated)) if min(real.nunique(), simulated.nunique()) > 1 else np.nan


def _bounds(measure: str, limit: Any) -> tuple[float, float]:
    if measure == "level":
        return limit
    return {"ratio": (-limit, limit), "rmse": (0.0, limit), "r": (limit, 1.0)}[measure]


def in_words(row: Any) -> tuple[str, str, str, str]:
    """A row of the table, as text: the real mean, the simulated mean, the gap and its limit."""
    if row.key == "shootout_conversion":
        return "", f"{row.simulated:.1%}", "", f"{row.low:.0%} to {row.high:.0%}"
    if row.key == "left_out":
        return "", f"{row.simulated:.0f}", "", "none"
    if row.measure == "gap":
        form = ".2f" if row.key.endswith("spread") else ".1%"
        return f"{row.real:{form}}", f"{row.simulated:{form}}", f"{row.value:+z{form}}", f"within {row.high:{form}}"
    places = 4 if row.key == "goalie_save_pct" else 0 if row.key in _WHOLE else 2
    real, simulated = ("" if np.isnan(mean) else f"{mean:.{places}f}" for mean in (row.real, row.simulated))
    gap, limit = {
        "ratio": (f"{row.value:+.1%}", f"within {row.high:.0%}"),
        "rmse": (f"RMSE {row.value:.{places}f}", f"at most {row.high:g}"),
        "r": (f"r {row.value:.3f}", f"at least {row.low:g}"),
        "level": ("", f"{row.low:g} to {row.high:g}"),
    }[row.measure]
    return real, simulated, gap, limit


def against_limits(table: pd.DataFrame, judged: bool = True) -> list[Column]:
    """From `Replayed.table` or `Replayed.shape`. The limits are left out unless it is `judged`."""
    rows = [
        (row.figure, *(text or UNKNOWN for text in in_words(row)), "yes" if row.within else "NO")
        for row in table.itertuples()
    ]
    return columns_of(("Figure", "Real", "Simulated", "Gap", "Limit", "Met"), rows)[: None if judged else -2]
