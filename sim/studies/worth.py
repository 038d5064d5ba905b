"""`sim.worth`: the goals and standings points that each card adds to an average team, over a replacement.

Thousands of teams are dealt at random from the league's cards, and play one another. Each card is on many of them, with
other teammates every time, so least squares can tell its part in their results from everyone else's.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import sparse, stats

from sim.analysis.counts import in_luck_units, luck_in
from sim.display.blocks import Block, Heading, Paragraph, Plot, Table
from sim.display.plots import as_png
from sim.display.results import Shown
from sim.display.workbook import NOT_FOLDERS, WORKBOOK_MAKER, about_frame, sheet_of, workbook_file
from sim.files.config import Config
from sim.files.writer import write_files
from sim.kernel.builds import check_house_rules
from sim.kernel.simulator import Tables
from sim.model.errors import InputError, a_path, whole_number
from sim.model.league import Fixture, Goalie, League, Skater, Team
from sim.model.setup import Setup
from sim.model.words import option
from sim.options import OutputOptions, takes_options
from sim.runs.claims import check_place
from sim.runs.jobs import Job, jobs_for
from sim.runs.pool import Pool, progress_bar

USUAL_SEASONS = 400
TEAMS = 42  # to a trial league. Each meets every other at home and away, which makes 82 games
GAMES = 2 * (TEAMS - 1)
_FEWEST_DEALS = 40  # teams that even the rarest card is dealt to, on average
# Cards are dealt as often as they play, which makes the teams average. But none counts as playing less than this share
# of a season, or too little would be known of it.
_LEAST_SHARE = 0.35
# Everyone dealt plays every game, fit and fresh.
_RULES = dict.fromkeys(["injuries", "fatigue", "skater_usage", "goalie_usage"], False)
_CODES = [f"T{number}" for number in range(TEAMS)]
_SCHEDULE = tuple(Fixture(visitor=visitor, home=home) for visitor, home in permutations(_CODES, 2))
_SEASONS_A_JOB = 10

MEANING = (
    "Goals are those that a card adds to an average team's goal difference, over a replacement, in the games that he "
    "plays in a season. Points are standings points. A replacement is the average spare at his position. "
    "The luck of the shots is taken out. Intervals are 95%, and cover only the trial's dice."
)
_HEADINGS = {
    "name": "Player",
    "team": "Team",
    "position": "Position",
    "games": "Games",
    "goals": "Goals added",
    "goals_low": "Goals, low (95%)",
    "goals_high": "Goals, high (95%)",
    "points": "Standings points added",
    "points_low": "Points, low (95%)",
    "points_high": "Points, high (95%)",
    "goals_a_game": "Goals added a game",
}
_SHOWN, _SIGNATURE = 25, "hockeysim worth"

MOST_SEASONS = 1_000_000


class WorthStudy:
    """Every card plays about `seasons` seasons or more. `leagues` × `seasons_each` are played in all."""

    def __init__(self, setup: Setup, seasons: int = USUAL_SEASONS) -> None:
        league = setup.league
        self._setup, self._cards = setup, _depth_charts(league)
        self._places = {"F": league.forwards, "D": league.defensemen, "G": 1}
        cards = self._cards
        self._weights = (cards.games / league.season_games).clip(_LEAST_SHARE, 1)
        chance = cards.group.map(self._places) * self._weights / self._weights.groupby(cards.group).transform("sum")
        self.leagues = math.ceil(_FEWEST_DEALS / chance.min() / TEAMS)
        self.seasons_each = math.ceil(seasons / _FEWEST_DEALS)

    def play(self, pool: Pool, played: Callable[[int], None] = lambda seasons: None) -> pd.DataFrame:
        """A row for each card, the best first. `played` hears of each few seasons."""
        rosters = self._deal()
        results = np.zeros((self.leagues, TEAMS, 3))
        for job, totals in pool.play(self._jobs(rosters), _goal_difference_points_and_luck):
            results[job.key] += totals
            played(len(job.part.seasons))
        # A team's own strength is no part of its opponents', which stretches every result by this much.
        a_game = results / (self.seasons_each * GAMES) * (TEAMS - 1) / TEAMS
        worth, margin = _over_replacement(rosters, a_game, self._replacements())

        table = self._cards[["player_id", "name", "team", "position", "games"]].copy()
        for column, figure in enumerate(("goals", "points")):
            for suffix, sign in (("", 0), ("_low", -1), ("_high", 1)):
                table[figure + suffix] = (worth[:, column] + sign * margin[:, column]) * table.games
        table["goals_a_game"] = worth[:, 0]
        return table.sort_values("goals", ascending=False, kind="stable", ignore_index=True)

    def _deal(self) -> np.ndarray:
        """The `player_id`s on each team of each league, in a random order that breaks ties in Depth."""
        dice, groups = np.random.default_rng(self._setup.settings.seed), []
        for group, places in self._places.items():
            weights = self._weights[self._cards.group == group]
            odds = (weights / weights.sum()).to_numpy()
            teams = [dice.choice(weights.index, places, replace=False, p=odds) for _ in range(self.leagues * TEAMS)]
            groups.append(dice.permuted(teams, axis=1))
        return np.hstack(groups).reshape(self.leagues, TEAMS, -1)

    def _jobs(self, rosters: np.ndarray) -> Iterator[Job]:
        setup, settings = self._setup, self._setup.settings
        season = settings.season.model_copy(update={"games": GAMES, "playoffs": "none", "playoff_teams": 0})
        settings = settings.model_copy(update={"season": season, "rules": settings.rules.model_copy(update=_RULES)})
        ranks = zip(self._cards.depth, self._cards.pp_depth, strict=True)
        free = [_free_agent(card, *rank) for card, rank in zip(setup.league.players, ranks, strict=True)]
        teams = tuple(Team(team=code, name=code) for code in _CODES)
        for number, dealt in enumerate(rosters):
            cards = [replace(free[card], team=code) for code, ids in zip(_CODES, dealt, strict=True) for card in ids]
            league = replace(
                setup.league,
                season_games=GAMES,
                teams=teams,
                skaters=tuple(card for card in cards if isinstance(card, Skater)),
                goalies=tuple(card for card in cards if isinstance(card, Goalie)),
                schedule=_SCHEDULE,
            )
            trial = replace(setup, settings=settings, source=league, league=league, kept=(), to_play=_SCHEDULE)
            first = 1 + number * self.seasons_each  # so that every league has dice of its own
            seasons = range(first, first + self.seasons_each)
            yield from jobs_for(trial, seasons, ["standings", "games"], key=number, size=_SEASONS_A_JOB)

    def _replacements(self) -> np.ndarray:
        """For each card, a row of weights that average the replacements in his group: each team's spare skaters, or
        its last by Depth if it has none, and its last goalie."""
        cards = self._cards
        last = cards.groupby(["team", "group"]).depth.transform("max")
        spare = (cards.depth == last) | ((cards.group != "G") & (cards.depth > cards.group.map(self._places)))
        group = cards.group.to_numpy(str)
        among = (group[:, None] == group) & spare.to_numpy()
        return among / among.sum(axis=1, keepdims=True)


def _depth_charts(league: League) -> pd.DataFrame:
    """A row for each card by `player_id`, with his ranks among his team's forwards, defensemen or goalies."""
    rows: list[tuple] = [
        (
            card.name,
            card.team,
            card.positions[0],
            "D" if card.is_defenseman else "F",
            card.games,
            card.depth,
            card.pp_depth,
        )
        for card in league.skaters
    ]
    rows += [
        (card.name, card.team, "G", "G", card.start_pct / 100 * league.season_games, -card.start_pct, 0)
        for card in league.goalies
    ]
    cards = pd.DataFrame(rows, columns=["name", "team", "position", "group", "games", "depth", "pp_depth"])
    ranks = cards.groupby(["team", "group"])[["depth", "pp_depth"]].rank(method="first").astype(int)
    return cards.assign(player_id=cards.index, depth=ranks.depth, pp_depth=ranks.pp_depth)


def _free_agent(card: Skater | Goalie, depth: int, pp_depth: int) -> Skater | Goalie:
    """As in a trade (15.5), he keeps his rank, and loses his span and the places that his coach gave him."""
    card = replace(card, first_game=None, last_game=None, sits_out=False)
    if isinstance(card, Goalie):
        return card
    return replace(card, depth=depth, pp_depth=pp_depth, line="", pk_depth=None, shootout_order=None)


def _goal_difference_points_and_luck(setup: Setup, tables: Tables) -> np.ndarray:
    standings, games = tables["standings"], tables["games"]
    figures = standings["goals_for"] - standings["goals_against"], standings["points"]
    edge = luck_in(games, "home") - luck_in(games, "visitor")
    luck = in_luck_units(np.bincount(games["home"], edge, TEAMS) - np.bincount(games["visitor"], edge, TEAMS))
    return np.column_stack([*(np.bincount(standings["team"], figure, TEAMS) for figure in figures), luck])


def _over_replacement(rosters: np.ndarray, results: np.ndarray, replacements: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each card's part in the results, less that of his replacements, and half the width of its 95% interval.

    The last of the results is each team's luck, which is fitted along with the cards.
    """
    leagues, teams, places = rosters.shape
    cards, dealt = len(replacements), np.ones(rosters.size)
    on_team = sparse.csr_array((dealt, (np.arange(rosters.size) // places, rosters.ravel())), (leagues * teams, cards))
    in_league = np.array([np.bincount(league.ravel(), minlength=cards) for league in rosters], float)
    # Only a team's results against the mean of its own league say anything.
    beyond_mean = (results - results.mean(axis=1, keepdims=True)).reshape(leagues * teams, -1)
    # Adding the same to every card of a group changes no result, so the inverse is taken of the rest.
    inverse = np.linalg.pinv((on_team.T @ on_team).toarray() - in_league.T @ in_league / teams, 1e-9, hermitian=True)
    explained = on_team.T @ beyond_mean
    parts = inverse @ explained
    left = beyond_mean.T @ beyond_mean - parts.T @ explained  # sums of products of what the cards do not explain
    by_luck = 1 / left[-1, -1] if left[-1, -1] > 0 else 0  # where no shot can score, there is none
    slopes, freedom = left[-1, :-1] * by_luck, leagues * (teams - 1) - cards - 1
    variance = np.maximum(left.diagonal()[:-1] - slopes * left[-1, :-1], 0) / freedom
    contrast = np.eye(cards) - replacements
    worth, luck = np.hsplit(contrast @ parts, [-1])
    spread = np.maximum((contrast @ inverse * contrast).sum(axis=1), 0) + luck[:, 0] ** 2 * by_luck
    return worth - luck * slopes, stats.t.ppf(0.975, freedom) * np.sqrt(np.outer(spread, variance))


class Worth(Shown):
    """`table` has a row for each card, the best first. `files` are those that were written."""

    def __init__(self, setup: Setup, table: pd.DataFrame) -> None:
        self.table, self._league, self._seed = table, setup.league, setup.settings.seed
        self._notes = setup.notes
        self.files: list[Path] = []

    def plot(self, top: int = _SHOWN, ax: Axes | None = None) -> Axes:
        """The best cards' goals, with their intervals."""
        from sim.studies.plots import plot_worth

        return plot_worth(self.table.head(top), ax=ax)

    def to_dict(self) -> dict[str, Any]:
        """What `hockeysim worth --json` prints."""
        about = {"format": 1, "league": self._league.name, "seed": self._seed, "notice": self._league.notice}
        return about | {"cards": self.table.to_dict("records")}

    def view(self) -> list[Block]:
        best = self.table.head(_SHOWN)
        rows = [
            (card.name, card.team, card.position, f"{card.games:.0f}", *_shown(card, "goals"), *_shown(card, "points"))
            for card in best.itertuples()
        ]
        wrote = f"Wrote {' and '.join(map(str, self.files))}." if self.files else ""
        return [
            Heading(f"{self._league.name}: the best {len(best)} of {len(self.table):,} cards"),
            Table.of(
                ("Player", "Team", "Pos", "Games", "Goals", "Interval", "Points", "Interval"), rows, text_columns=3
            ),
            *(Paragraph(text) for text in (MEANING, *self._notes, wrote, self._league.notice) if text),
        ]


def _shown(card: Any, figure: str) -> tuple[str, str]:
    mean, low, high = (f"{getattr(card, figure + suffix):z.1f}" for suffix in ("", "_low", "_high"))
    return mean, f"{low} to {high}"


def _files_at(out: Path, overwrite: bool) -> list[Path]:
    """The workbook and the plot that `out` stands for, if nothing would be lost by writing them."""
    workbook = out if out.suffix.lower() == ".xlsx" else out / "worth.xlsx"
    in_the_way = any(folder.is_file() for folder in workbook.parents)
    if in_the_way or (out.suffix.lower() in (*NOT_FOLDERS, ".png", ".html") and not out.is_dir()):
        raise InputError(f"{option('out', out)} is neither a folder nor a workbook such as worth.xlsx")
    check_place(workbook, WORKBOOK_MAKER, overwrite)
    check_place(workbook.with_suffix(".png"), _SIGNATURE, overwrite)
    return [workbook, workbook.with_suffix(".png")]


def _write(worth: Worth, setup: Setup, workbook: Path, plot: Path) -> None:
    cards = sheet_of("Worth", worth.table[list(_HEADINGS)].round(3).rename(columns=_HEADINGS))
    about = [("League", setup.league.name), ("Seed", str(setup.settings.seed)), ("Note", MEANING)]
    files = {
        workbook.name: workbook_file([cards, sheet_of("About", about_frame(about, setup.league.notice))]),
        plot.name: as_png(Plot(worth.plot, size=(6.5, 6)), _SIGNATURE),
    }
    write_files(workbook.parent, files)


@takes_options
def worth(league: Path | str = "builtin", **options: Unpack[OutputOptions]) -> Worth:
    """The goals and standings points that each card adds to an average team, over a replacement.

    Every card plays about `seasons` seasons or more (400); four times as many halve the intervals. With `out`, a
    folder or an .xlsx file, it also writes a workbook and a plot.
    """
    seasons = USUAL_SEASONS if options["seasons"] is None else whole_number("seasons", options["seasons"])
    if not 1 <= seasons <= MOST_SEASONS:
        raise InputError(f"seasons = {seasons} is not from 1 to {MOST_SEASONS:,}")
    out = None if options["out"] is None else a_path("out", options["out"])
    setup, pool = Config(options={**options, "league": league}).setup(), Pool(options["workers"])
    check_house_rules(setup.house)
    if out:
        _files_at(out, options["overwrite"])  # so that a bad `out` is refused before the wait
    study = WorthStudy(setup, seasons)
    with progress_bar("Trial seasons", study.leagues * study.seasons_each, quiet=options["quiet"]) as advance:
        found = Worth(setup, study.play(pool, advance))
    if out:
        found.files = _files_at(out, options["overwrite"])
        _write(found, setup, *found.files)
    return found
