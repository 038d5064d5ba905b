"""What one run comes to in each season, read part by part."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sim.analysis.comparison.metrics import approach_share, by_rating
from sim.analysis.odds import SAVE_RATINGS, SHOT_RATINGS
from sim.analysis.scan import Columns, Scan
from sim.model import codes
from sim.model.setup import Setup
from sim.store.run import Run

Ratios = dict[str, tuple[Any, Any]]  # by metric: each season's numerator and denominator
SIDES = ("home", "visitor")
TEAM_LINE = ("goals", "shots", "pp_chances", "pp_goals", "sh_goals", "pim")
COLUMNS = {
    "games": ["playoff_round", "ending", *SIDES, *(f"{side}_{name}" for side in SIDES for name in TEAM_LINE)],
    "standings": ["season", "team", "points", "playoff_round", "champion"],
    "attempts": ["season", "game", "kind", "number", "shooter_id", "goalie_id", "approach", "goal"],
}
BOX_COLUMNS = {
    "injuries": ["season", "game", "games_out"],
    "goalie_games": ["season", "game", "started", "fatigued", "began_fatigued"],
}


class Tally(NamedTuple):
    """One season, or several along a first axis."""

    ratios: np.ndarray  # a numerator and a denominator for each metric; 0 over 0 where it cannot be measured
    shootouts: np.ndarray  # for each game: 0, or twice a number for who met, plus 1 if the home team won
    in_playoffs: np.ndarray  # for each team of the comparison
    champion: np.ndarray


def tallies(run: Run, setup: Setup, seasons: list[int], metrics: list[str], teams: list[str]) -> Iterator[Tally]:
    columns = COLUMNS | (BOX_COLUMNS if setup.settings.detail == "box" else {})
    scan = Scan(run, None if seasons == run.seasons else seasons)
    parts = {table: scan.parts(table, " ".join(names)) for table, names in columns.items()}
    scorer = _Scorer(setup, metrics, teams)
    for games in parts.pop("games"):
        tally = scorer.tally(games, {table: next(rows) for table, rows in parts.items()})
        yield from map(Tally._make, zip(*tally, strict=True))


class _Rows:
    """The regular-season rows of a table, to be counted by season."""

    def __init__(self, columns: Columns, seasons: np.ndarray, last_game: int) -> None:
        self._columns, self._seasons = columns, len(seasons)
        self._season = np.searchsorted(seasons, columns["season"])
        self._regular = columns["game"] <= last_game

    def __getitem__(self, column: str) -> np.ndarray:
        return self._columns[column]

    def count(self, weights: np.ndarray | bool = True) -> np.ndarray:
        return np.bincount(self._season, self._regular * weights, self._seasons)

    def count_by(self, kind: np.ndarray, kinds: int, weights: np.ndarray) -> np.ndarray:
        """A row of seasons for each kind."""
        counts = np.bincount(kind * self._seasons + self._season, self._regular * weights, kinds * self._seasons)
        return counts.reshape(kinds, self._seasons)


class _Scorer:
    def __init__(self, setup: Setup, metrics: list[str], teams: list[str]) -> None:
        self.rules, league = setup.settings.rules, setup.league
        self.games = len(setup.kept) + len(setup.to_play)
        self.has_playoffs = setup.settings.season.playoffs != "none"
        self.own_teams, self.teams = [team.team for team in league.teams], teams
        self.team_places = np.array([teams.index(team) for team in self.own_teams])
        self.places = {name: place for place, name in enumerate(metrics)}
        self.defenseman = np.array([skater.is_defenseman for skater in league.skaters])
        self.rating = np.array(
            [SHOT_RATINGS.index(skater.shot_stars) for skater in league.skaters]
            + [SAVE_RATINGS.index(goalie.save_stars) for goalie in league.goalies]
        )

    def tally(self, games: Columns, tables: dict[str, Columns]) -> Tally:
        seasons = np.unique(tables["standings"]["season"])
        ratios, shootouts = self._games(games)
        played = ratios["goals_per_game"][1]
        ratios |= self._attempts(tables["attempts"], seasons, played)
        if "injuries" in tables:
            injuries, goalies = (_Rows(tables[table], seasons, self.games) for table in BOX_COLUMNS)
            ratios |= self._wear(injuries, goalies, played)
        by_team, in_playoffs, champion = self._standings(tables["standings"], seasons)
        totals = np.zeros((len(seasons), len(self.places), 2))
        for name, (above, below) in (ratios | by_team).items():
            totals[:, self.places[name], 0], totals[:, self.places[name], 1] = above, below
        return Tally(totals, shootouts, in_playoffs, champion)

    def _games(self, games: Columns) -> tuple[Ratios, np.ndarray]:
        regular = games["playoff_round"] == 0

        def grid(values: np.ndarray) -> np.ndarray:
            return values[regular].reshape(-1, self.games)

        played = grid(games["home_shots"] != codes.NULL)  # a kept result has only its score
        count = played.sum(axis=1)

        def total(values: np.ndarray) -> np.ndarray:
            return values.sum(axis=1, where=played, dtype=float)

        goals, shots, chances, pp_goals, sh_goals, pim = (
            total(grid(games[f"home_{name}"] + games[f"visitor_{name}"])) for name in TEAM_LINE
        )
        ending = grid(games["ending"])
        past_regulation, shootout, tie = ending != codes.REGULATION, ending == codes.SHOOTOUT, ending == codes.TIE
        home_won = grid(games["home_goals"] > games["visitor_goals"])
        a_game = {
            "goals_per_game": goals - total(shootout),
            "shots_per_game": shots,
            "power_plays_per_game": chances,
            "short_handed_goals_per_game": sh_goals,
            "penalty_minutes_per_game": pim,
            "home_win_share": total(home_won),
            "overtime_share": total(past_regulation) * (self.rules.overtime_cards > 0),
            "shootout_share": total(shootout),
            "tie_share": total(tie),
        }
        ratios: Ratios = {name: (above, count) for name, above in a_game.items()}
        ratios["power_play_conversion"] = pp_goals, chances
        who_met = grid(self.team_places[games["home"]] * len(self.teams) + self.team_places[games["visitor"]])
        return ratios, ((2 * (who_met + 1) + home_won) * (shootout & played)).astype(np.int32)

    def _wear(self, injuries: _Rows, goalies: _Rows, played: np.ndarray) -> Ratios:
        return {
            "injuries_per_game": (injuries.count(), played),
            "games_lost_per_team": (injuries.count(injuries["games_out"]), len(self.own_teams) * (played > 0)),
            "fatigued_start_share": (goalies.count(goalies["started"] & goalies["began_fatigued"]), 2 * played),
            "fatigued_goalie_share": (goalies.count(goalies["fatigued"]), goalies.count()),
        }

    def _attempts(self, attempts: Columns, seasons: np.ndarray, played: np.ndarray) -> Ratios:
        rows = _Rows(attempts, seasons, self.games)
        number, goal, shooter = rows["number"].clip(min=0), rows["goal"] == 1, rows["shooter_id"]
        approach, in_shootout = rows["approach"], rows["kind"] == codes.IN_SHOOTOUT
        shootouts = rows.count(number == 1)
        ratios: Ratios = {
            "shootout_rounds": (rows.count(number % 2 == 1), shootouts),
            "shootout_extra_rounds_share": (rows.count(number == 2 * self.rules.shootout_rounds + 1), shootouts),
            "penalty_shots_per_game": (rows.count(~in_shootout), played),
        }
        cards = [("shot", SHOT_RATINGS, self.rating[shooter]), ("save", SAVE_RATINGS, self.rating[rows["goalie_id"]])]
        for kind, taken in (("shootout", in_shootout), ("penalty_shot", ~in_shootout)):
            for who, these in (("", taken), ("_defensemen", taken & self.defenseman[shooter])):
                ratios[f"{kind}_conversion{who}"] = rows.count(these & goal), rows.count(these)
            for card, ratings, rated in cards:
                goals, tries = (rows.count_by(rated, len(ratings), these) for these in (taken & goal, taken))
                for place, rating in enumerate(ratings):
                    ratios[by_rating(f"{kind}_conversion_{card}", rating)] = goals[place], tries[place]
            split = rows.count_by(approach.clip(min=0), len(codes.APPROACHES), taken & (approach != codes.NULL))
            for place, name in enumerate(codes.APPROACHES):
                ratios[approach_share(kind, name)] = split[place], split.sum(axis=0)
        return ratios

    def _standings(self, standings: Columns, seasons: np.ndarray) -> tuple[Ratios, np.ndarray, np.ndarray]:
        cells = np.searchsorted(seasons, standings["season"]), self.team_places[standings["team"]]
        points, rounds, titles = grids = np.zeros((3, len(seasons), len(self.teams)))
        for grid, column in zip(grids, ("points", "playoff_round", "champion"), strict=True):
            grid[cells] = standings[column]
        in_playoffs = rounds > 0
        ratios: Ratios = {}
        for team, place in zip(self.own_teams, self.team_places, strict=True):
            ratios[f"points:{team}"] = points[:, place], 1
            ratios[f"playoff_odds:{team}"] = in_playoffs[:, place], self.has_playoffs
            ratios[f"title_odds:{team}"] = titles[:, place], self.has_playoffs
        return ratios, in_playoffs, titles.argmax(axis=1)
