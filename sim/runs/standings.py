"""The one builder of standings and of playoff series, and the exact means and ranges that they are made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from sim.display.blocks import UNKNOWN, Column, Table, columns_of, figures, words
from sim.model.schedule import TIEBREAKS, groupings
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


def with_margins(
    teams: pd.DataFrame, seasons: int, setup: Setup, so_far: pd.DataFrame | None = None, sure_of: Mapping[str, int] = {}
) -> pd.DataFrame:
    """`mean_standings`, with a `_low` and a `_high` for each of its odds. They are equal only for what is certain.

    `so_far` has the games that stand in every season. By default they are the setup's kept ones. `sure_of` has the
    playoff round that a team is known to reach, as one with a bye is.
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
    reached = np.maximum(reached, [sure_of.get(team, 0) for team in teams.team])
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
    season, race = setup.settings.season, Race(setup, games, teams)
    least, most = race.points_a_game()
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

    clinched = qualifies(most >= least[:, None])
    for team in np.flatnonzero(~clinched & (teams.playoffs == 1)).tolist() if race.is_near_its_end else ():
        in_the_way = rivals[team, :, None] & in_division
        clinched[team] = not race.can_miss(team, in_the_way, in_division[team], own_places, open_places[team])
    return clinched, ~qualifies(least > most[:, None])


class Race:
    """The regular season after some games. `teams` may have `points_now`, where points have been docked."""

    MOST_GAMES_TO_SEARCH = 250

    def __init__(self, setup: Setup, games: pd.DataFrame, teams: pd.DataFrame) -> None:
        season, number = setup.settings.season, {team: at for at, team in enumerate(teams.team)}
        worth, first = season.points, TIEBREAKS[season.tiebreak][0]
        # By ending: the winner's points, the loser's, and whether that win counts in the first tiebreak.
        self.awards = {
            "REG": (worth.win, 0, "wins" in first),
            "OT": (worth.overtime_win, worth.overtime_loss, first.startswith("wins")),
            "SO": (worth.shootout_win, worth.shootout_loss, first == "wins"),
            "TIE": (worth.tie, worth.tie, False),
        }
        self.size = len(teams)
        self.left = Counter((number[game.visitor], number[game.home]) for game in (*setup.kept, *setup.to_play))
        self.whole, (self.points, self.wins) = self._games_of(self.left), np.zeros((2, len(teams)), int)
        for game in games.itertuples():
            sides = number[game.visitor], number[game.home]
            winner, loser = sides[::-1] if game.home_goals > game.visitor_goals else sides
            won, lost, counts = self.awards["TIE" if game.home_goals == game.visitor_goals else game.ending or "REG"]
            self.points[[winner, loser]] += won, lost
            self.wins[winner] += counts
            self.left[sides] -= 1
        self.points = np.array(teams.get("points_now", self.points))
        del self.awards["SO" if setup.settings.rules.shootout == "none" else "TIE"]
        few_left = self.left.total() <= min(len(games), self.MOST_GAMES_TO_SEARCH)
        self.is_near_its_end = few_left and len(set(self.whole)) == 1

    def _games_of(self, pairs: Counter[tuple[int, int]]) -> np.ndarray:
        return np.bincount(np.ravel(list(pairs)), np.repeat(list(pairs.values()), 2), self.size).astype(int)

    def points_a_game(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that each team can finish with. Rule 14.3 ranks by them."""
        at_best = self.points + self._games_of(self.left) * max(max(award[:2]) for award in self.awards.values())
        return self.points / self.whole.clip(min=1), at_best / self.whole.clip(min=1)

    def can_miss(self, team: int, rivals: np.ndarray, own: np.ndarray, own_places: int, open_places: int) -> bool:
        """Whether any results at all put a team out, if it loses every tie that the first tiebreak leaves.

        `rivals` has a row for each team and a column for each division, and `own` marks its own. The unknowns are how
        often each pair's games end each way, which rivals finish ahead, and which divisions fill their own places.
        """
        from scipy.optimize import Bounds, LinearConstraint, milp

        pairs, scale, (size, divisions) = list(+self.left), self.whole[0] + 1, rivals.shape
        results = list(product(range(len(pairs)), (1, -1), self.awards.values()))
        gains, of_pair = np.zeros((size, len(results))), np.zeros((len(pairs), len(results)))
        for at, (pair, way, (won, lost, counts)) in enumerate(results):
            gains[list(pairs[pair][::way]), at], of_pair[pair, at] = (won * scale + counts, lost * scale), 1
        lead = (self.points[team] - self.points) * scale + self.wins[team] - self.wins
        never = np.abs(lead).max() + gains.max() * self.whole[0]
        games = [self.left[pair] for pair in pairs]

        def rows(ways: Any = 0, ahead: Any = 0, full: Any = 0, over: Any = 0) -> np.ndarray:
            parts = zip((ways, ahead, full, over), (len(results), size, divisions, divisions), strict=True)
            height = max(len(np.atleast_2d(part)) for part in (ways, ahead, full, over))
            return np.hstack([np.broadcast_to(part, (height, width)) for part, width in parts])

        each = np.eye(divisions)
        limits = [
            LinearConstraint(rows(of_pair), games, games),
            LinearConstraint(rows(gains - gains[team], -never * np.eye(size)), lead - never),
            LinearConstraint(rows(0, rivals.T, -own_places * each, -each), 0),  # those over a division's own places
            LinearConstraint(rows(0, 0, size * each, -each), 0),
            LinearConstraint(rows(full=own), 1),
            LinearConstraint(rows(over=1), open_places),
        ]
        most = rows(self.whole[0], 1, 1, size)[0]
        found = milp(0 * most, constraints=limits, integrality=1, bounds=Bounds(0, most), options={"node_limit": 2000})
        return found.status != 2  # it is certain only if that is proved impossible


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
