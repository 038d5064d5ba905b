"""The one builder of standings and of playoff series, and the exact means and ranges that they are made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from sim.display.blocks import UNKNOWN, Column, Table, columns_of, figures, words
from sim.model.schedule import games_by_team, groupings
from sim.model.setup import Setup
from sim.model.tables import Columns
from sim.model.words import simulated_odds

RECORD = ("wins", "losses", "ot_losses", "ties")
RANGE = (0.05, 0.95)  # `low` and `high` enclose nine seasons in ten

MARGINS = "± is the 95% margin of the odds to its left, in percentage points. Only what is certain has none."

SHORT_NAMES = {"games": "GP", "wins": "W", "losses": "L", "ot_losses": "OTL", "ties": "T", "shutouts": "SO"}
SHORT_NAMES |= {"points": "Pts", "goals_for": "GF", "goals_against": "GA"}
SHORT_NAMES |= {"goals": "G", "assists": "A", "plus_minus": "+/−", "shots": "S", "pim": "PIM"}
STAT_NAMES = {
    "points": "Points",
    "goals": "Goals",
    "assists": "Assists",
    "plus_minus": "Plus/minus",
    "shots": "Shots",
    "pim": "Penalty minutes",
    "pp_goals": "Power-play goals",
    "sh_goals": "Short-handed goals",
    "winning_goals": "Winning goals",
    "wins": "Wins",
    "shutouts": "Shutouts",
    "games_lost": "Games lost",
    "games": "Games played",
    "losses": "Losses in regulation",
    "ot_losses": "Losses in overtime or a shootout",
    "ties": "Ties",
    "save_pct": "Save percentage",
    "toi_s": "Seconds on the ice",
    "minutes_per_game": "Minutes a game",
    **{f"{stat}_per_60": f"{stat.capitalize()} per 60" for stat in ("points", "goals", "assists", "shots")},
    "pim_per_60": "Penalty minutes per 60",
    "goals_against_per_60": "Goals against per 60",
    "shots_against": "Shots against",
    "pp_chances": "Power plays",
    "goals_for": "Goals for",
    "goals_against": "Goals against",
}


class Histogram:
    """How often each of `size` teams or players had each whole number."""

    def __init__(self, size: int) -> None:
        self.counts = np.zeros((size, 1), np.int64)
        self._least = 0

    @property
    def values(self) -> np.ndarray:
        """What each column of `counts` stands for."""
        return self._least + np.arange(self.counts.shape[1])

    def add(self, who: np.ndarray, values: np.ndarray) -> None:
        below = self._least - values.min(initial=self._least)
        above = max(0, values.max(initial=0) - self.values[-1])
        if below or above:
            self.counts = np.pad(self.counts, ((0, 0), (below, above)))
            self._least -= below
        np.add.at(self.counts.reshape(-1), who * self.counts.shape[1] + (values - self._least), 1)

    def add_seasons(self, season: np.ndarray, who: np.ndarray, values: np.ndarray) -> None:
        """Adds up each one's rows within a season first. The rows are of whole seasons, in order."""
        if not len(season):
            return
        size = len(self.counts)
        nth = np.cumsum(np.diff(season, prepend=season[0]) != 0)
        totals = np.bincount(nth * size + who, values, (nth[-1] + 1) * size).astype(np.int64)
        self.add(np.tile(np.arange(size), nth[-1] + 1), totals)

    def fill_with_zeros(self, seasons: int) -> None:
        """For seasons that had no rows at all."""
        self.counts[:, -self._least] += seasons - self.counts.sum(axis=1)

    def mean(self) -> np.ndarray:
        return self.counts @ self.values / self.counts.sum(axis=1)

    def spread(self) -> dict[str, np.ndarray]:
        """Each figure is one that some season had: the least with that share of the seasons at or below it."""
        at_or_below = self.counts.cumsum(axis=1)
        shares = {"least": 0, "low": RANGE[0], "median": 0.5, "high": RANGE[1], "most": 1}
        needed = {name: np.maximum(1, share * at_or_below[:, -1:]) for name, share in shares.items()}
        return {name: self.values[(at_or_below >= seasons).argmax(axis=1)] for name, seasons in needed.items()}


def playoff_finish(team: pd.Series, over: bool = True) -> str:
    """How far a team went, from one season's row of `mean_standings`. Until it is `over`, no round is the last."""
    rounds = team["playoffs":"title"].drop("title")
    reached = int(rounds.sum())
    if team["title"]:
        return "Champion"
    return "" if not reached else "Final" if reached == len(rounds) and over else f"Round {reached}"


def mean_standings(teams: pd.DataFrame, parts: Iterable[Columns], seasons: int) -> pd.DataFrame:
    """The columns of `points_ranges` and then those of `playoff_odds`, in one pass."""
    size = len(teams)
    points, rounds = Histogram(size), Histogram(size)
    summed = ("games", *RECORD, "goals_for", "goals_against", "league_rank", "champion")
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(size))
    for part in parts:
        points.add(part["team"], part["points"])
        rounds.add(part["team"], part["playoff_round"])
        for name in summed:
            totals[name] += np.bincount(part["team"], part[name], size)
    means = {name: total / seasons for name, total in totals.items()}
    title = means.pop("champion")
    reached = rounds.counts[:, ::-1].cumsum(axis=1)[:, ::-1] / seasons
    odds = {"playoffs" if n == 1 else f"round_{n}": reached[:, n] for n in rounds.values[1:]}
    table = teams.assign(**means, points=points.mean(), **points.spread(), **odds)
    if odds:
        table["title"] = title
    # One season is in its own order, tiebreakers and all.
    order = ["league_rank"] if seasons == 1 else ["points", "league_rank"]
    return table.sort_values(order, ascending=[name != "points" for name in order], ignore_index=True)


def odds_interval(wins: np.ndarray, times: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval, with half a win either way for counts being whole. It keeps a width at 0 and at 1."""

    def end(count: np.ndarray, z: float) -> np.ndarray:
        return (count + z**2 / 2 + z * np.sqrt(count * (1 - count / times) + z**2 / 4)) / (times + z**2)

    low, high = end(np.maximum(wins - 0.5, 0), -1.96), end(np.minimum(wins + 0.5, times), 1.96)
    return np.where(wins > 0, low, 0), np.where(wins < times, high, 1)


def with_margins(teams: pd.DataFrame, seasons: int, setup: Setup, so_far: pd.DataFrame | None = None) -> pd.DataFrame:
    """`mean_standings`, with a `_low` and a `_high` for each of its odds. They are equal only for what is certain.

    `so_far` has the games that stand in every season. By default they are the setup's kept ones.
    """
    if "title" not in teams:
        return teams
    games = _kept_games(setup) if so_far is None else so_far
    clinched, out = _playoff_race(teams, setup, games[games.playoff_round == 0])
    reached = np.where(clinched, 1, 0)
    for (number, _), wins in _series(games).items():
        length = np.take(setup.settings.season.best_of, number - 1, mode="clip")
        is_over = max(wins.values()) > length // 2
        for team, won in wins.items():
            reached[teams.team == team] = number + (won > length // 2)
            out[teams.team == team] = is_over and won <= length // 2
    bounds: dict[str, np.ndarray] = {}
    for number, (name, odds) in enumerate(teams.loc[:, "playoffs":"title"].items(), 1):
        low, high = odds_interval(np.rint(odds.to_numpy() * seasons), seasons)
        certain = out | (reached >= number)
        bounds |= {f"{name}_low": np.where(certain, odds, low), f"{name}_high": np.where(certain, odds, high)}
    return teams.assign(**bounds)


def _kept_games(setup: Setup) -> pd.DataFrame:
    columns = ["home", "visitor", "home_goals", "visitor_goals", "ending"]
    return pd.DataFrame(map(vars, setup.kept), columns=columns).assign(playoff_round=0)


def _playoff_race(teams: pd.DataFrame, setup: Setup, games: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Who has clinched a place, and who is out, by the most and the fewest points that each can finish with."""
    if len(games) == len(setup.kept) + len(setup.to_play):
        return np.array(teams.playoffs == 1), np.array(teams.playoffs == 0)
    if any("points" in file.points for file in setup.house):  # a rule file may give any number
        return np.zeros(len(teams), bool), np.zeros(len(teams), bool)
    season, (least, most) = setup.settings.season, _points_a_game(setup, games, list(teams.team))
    order = [[team.team for team in setup.league.teams].index(team) for team in teams.team]
    division, conference, league = np.array(groupings(setup.league))[:, order]
    bracket = league if season.playoffs == "league" else division if season.playoffs == "division" else conference
    own_places = {"wildcard": 3, "division_winners": 1}.get(season.playoffs, 0)  # that each division is sure of
    in_division = division[:, None] == np.unique(division)
    rivals = (bracket[:, None] == bracket) & ~np.eye(len(teams), dtype=bool)
    divisions_in_bracket = ((bracket[:, None] == bracket) @ in_division).sum(axis=1)
    open_places = (season.playoff_teams or 0) // len(set(bracket)) - own_places * divisions_in_bracket

    def qualifies(ahead: np.ndarray) -> np.ndarray:
        """Rules 14.4 and 15.8. `ahead` has a row for each team, of those that finish above it."""
        by_division = (ahead & rivals).astype(int) @ in_division
        wanting_open_places = (by_division - own_places).clip(min=0).sum(axis=1)
        return (by_division[in_division] < own_places) | (wanting_open_places < open_places)

    return qualifies(most >= least[:, None]), ~qualifies(least > most[:, None])


def _points_a_game(setup: Setup, games: pd.DataFrame, teams: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that each team can finish with, after these games. Rule 14.3 ranks by them."""
    worth, points, played = setup.settings.season.points, Counter[str](), Counter[str]()
    awards = {"OT": (worth.overtime_win, worth.overtime_loss), "SO": (worth.shootout_win, worth.shootout_loss)}
    for game in games.itertuples():
        (win, loss), home_lead = awards.get(game.ending, (worth.win, 0)), game.home_goals - game.visitor_goals
        for team, lead in ((game.home, home_lead), (game.visitor, -home_lead)):
            points[team] += win if lead > 0 else loss if lead < 0 else worth.tie
            played[team] += 1
    scheduled = games_by_team((*setup.kept, *setup.to_play))
    now, done, whole = (np.array([each[team] for team in teams]) for each in (points, played, scheduled))
    at_best = now + (whole - done) * max(dict(worth).values())
    return now / whole.clip(min=1), at_best / whole.clip(min=1)


def show_odds(team: pd.Series, name: str) -> tuple[str, str]:
    """From a row of `with_margins`: such as "19.0%", and how far its interval reaches, which is "" if it is certain."""
    margin = max(team[f"{name}_high"] - team[name], team[name] - team[f"{name}_low"])
    return simulated_odds(team[name], certain=not margin), f"{100 * margin:#.2g}".rstrip(".") if margin else ""


def means(table: pd.DataFrame, one_season: bool, *stats: str) -> list[Column]:
    form = "z.0f" if one_season else "z.1f"
    return [figures(SHORT_NAMES[stat], table[stat], form, STAT_NAMES[stat]) for stat in stats]


def ranges(table: pd.DataFrame, one_season: bool) -> list[Column]:
    texts = [f"{low}–{high}" for low, high in zip(table.low, table.high, strict=True)]
    return [] if one_season else [Column("Range", texts, list(table.high), "In nine seasons of ten")]


def standings_columns(teams: pd.DataFrame, one_season: bool, *names: str) -> list[Column]:
    """From `with_margins`, or one season's `mean_standings`: those of the named columns that the league has."""
    columns = {name: means(teams, one_season, name) for name in ("points", *RECORD, "goals_for", "goals_against")}
    columns |= {"name": [words("Team", teams.name)], "games": means(teams, True, "games")}
    columns["range"] = ranges(teams, one_season)
    if "title" in teams and one_season:
        finishes = [playoff_finish(team) or UNKNOWN for _, team in teams.iterrows()]
        columns["playoffs"] = [Column("Playoffs", finishes, list(teams.loc[:, "playoffs":"title"].sum(axis=1)))]
    elif "title" in teams:
        for name in ("playoffs", "title"):
            odds, margins = zip(*(show_odds(team, name) for _, team in teams.iterrows()), strict=True)
            columns[name] = [
                Column(name.capitalize(), odds, list(teams[name]), bars=True),
                Column("±", margins, [float(margin or 0) for margin in margins], "The 95% margin"),
            ]
    if group := grouping(teams):
        columns["group"] = [words(group.capitalize(), teams[group])]
    return [column for name in names for column in columns.get(name, ())]


def record_of(teams: pd.DataFrame) -> list[str]:
    """The parts of a record. Overtime losses and ties show only in a league that has them."""
    return [name for name in RECORD if name in ("wins", "losses") or teams[name].any()]


def grouping(teams: pd.DataFrame) -> str | None:
    return next((name for name in ("division", "conference") if teams[name].nunique() > 1), None)


def divisions(teams: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The rows of each division, or else of each conference. A league with neither is one, with no name."""
    if not (level := grouping(teams)):
        return {"": teams}
    repeated = teams.groupby("division").conference.nunique().max() > 1  # two conferences each have a "North"
    names = teams.conference + " " + teams.division if level == "division" and repeated else teams[level]
    return {str(name) or "Others": members for (_, name), members in teams.groupby([teams.conference, names])}


def _series(games: pd.DataFrame) -> dict[tuple[int, frozenset[str]], dict[str, int]]:
    """By round and pair of teams, in the order of play: the wins of each."""
    wins: dict[tuple[int, frozenset[str]], dict[str, int]] = {}
    for game in games[games.playoff_round > 0].itertuples():
        teams = game.home, game.visitor
        series = wins.setdefault((game.playoff_round, frozenset(teams)), dict.fromkeys(teams, 0))
        series[game.home if game.home_goals > game.visitor_goals else game.visitor] += 1
    return wins


def playoff_series(games: pd.DataFrame, names: Mapping[str, str]) -> Table:
    """From one season's games, the latest round first."""
    rows: list[tuple[str, ...]] = []
    for (number, _), series in sorted(_series(games).items(), key=lambda item: -item[0][0]):
        ahead, behind = sorted(series, key=series.__getitem__, reverse=True)
        title = f"Round {number}" if rows else "Final"
        rows.append((title, names[ahead], f"{series[ahead]}–{series[behind]}", names[behind]))
    headings = ("Round", "Winner", "Games", "Loser")
    return Table(columns_of(headings, rows, len(headings)), "Playoff series", "series", "fixtures")
