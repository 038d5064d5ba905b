"""The one builder of standings and of playoff series, and the exact means and ranges that they are made from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from sim.display.blocks import UNKNOWN, Column, Table, columns_of, figures, shares, words
from sim.model.tables import Columns

RECORD = ("wins", "losses", "ot_losses", "ties")
RANGE = (0.05, 0.95)  # `low` and `high` enclose nine seasons in ten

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
    rounds = team["playoffs":].drop("title")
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


def means(table: pd.DataFrame, one_season: bool, *stats: str) -> list[Column]:
    form = "z.0f" if one_season else "z.1f"
    return [figures(SHORT_NAMES[stat], table[stat], form, STAT_NAMES[stat]) for stat in stats]


def ranges(table: pd.DataFrame, one_season: bool) -> list[Column]:
    texts = [f"{low}–{high}" for low, high in zip(table.low, table.high, strict=True)]
    return [] if one_season else [Column("Range", texts, list(table.high), "In nine seasons of ten")]


def standings_columns(teams: pd.DataFrame, one_season: bool, *names: str) -> list[Column]:
    """From `mean_standings`: those of the named columns that the league has."""
    columns = {name: means(teams, one_season, name) for name in ("points", *RECORD, "goals_for", "goals_against")}
    columns |= {"name": [words("Team", teams.name)], "games": means(teams, True, "games")}
    columns["range"] = ranges(teams, one_season)
    if "title" in teams and one_season:
        finishes = [playoff_finish(team) or UNKNOWN for _, team in teams.iterrows()]
        columns["playoffs"] = [Column("Playoffs", finishes, list(teams.loc[:, "playoffs":].sum(axis=1)))]
    elif "title" in teams:
        columns |= {name: [shares(name.capitalize(), teams[name])] for name in ("playoffs", "title")}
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


def playoff_series(games: pd.DataFrame, names: Mapping[str, str], over: bool) -> Table:
    """From one season's games, the latest round first. Until it is `over`, a series may have no winner yet."""
    wins: dict[tuple[int, frozenset[str]], dict[str, int]] = {}
    for game in games[games.playoff_round > 0].itertuples():
        teams = game.home, game.visitor
        series = wins.setdefault((game.playoff_round, frozenset(teams)), dict.fromkeys(teams, 0))
        series[game.home if game.home_goals > game.visitor_goals else game.visitor] += 1
    rows: list[tuple[str, ...]] = []
    for (number, _), series in sorted(wins.items(), key=lambda item: -item[0][0]):
        ahead, behind = sorted(series, key=series.__getitem__, reverse=True)
        title = "Final" if over and not rows else f"Round {number}"
        rows.append((title, names[ahead], f"{series[ahead]}–{series[behind]}", names[behind]))
    headings = ("Round", "Winner", "Games", "Loser") if over else ("Round", "Team", "Games", "Against")
    return Table(columns_of(headings, rows, len(headings)), "Playoff series", "series", "fixtures")
