"""Makes a league from a real season: writes cards, plays them, adjusts them, and again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.cardmaker.adjustments import Gaps, Trial, adjust, likely_worth
from sim.cardmaker.decks import made_charts
from sim.cardmaker.levers import CardWriter, Levers, first_guess
from sim.cardmaker.rates import Rates, real_rates
from sim.cardmaker.ratings import goalie_cards, roles, skater_cards
from sim.files.config import merged, setup_for
from sim.importers.real import RealSeason
from sim.kernel.simulator import Tables
from sim.model import codes
from sim.model.charts import merge_charts
from sim.model.house import House
from sim.model.league import Charts, League
from sim.model.setup import Setup
from sim.runs.jobs import jobs_for
from sim.runs.pool import Pool

# Each round: the seasons to play, the share of each gap to close, and whether ratings may move as well as columns.
# The last rounds are long and move little, which averages out their dice.
ROUNDS = (
    *[(16, 0.8, True)] * 9,
    *[(32, 0.6, True)] * 5,
    *[(64, 0.5, True)] * 3,
    *[(48, 0.7, False)] * 6,
    (128, 0.7, False),
    (160, 0.5, False),
    (200, 0.4, False),
    (240, 0.3, False),
)
_SIT_OUT_BEFORE = (9, 13)  # by these rounds the cards have nearly settled, and ratings may still move
# Sitting cards out shows the worth that their valuation missed.
_FORWARDS, _DEFENSEMEN = 7, 3  # of each team
_TURNS = _FORWARDS + _DEFENSEMEN
_SEASONS_WITHOUT, _SEASONS_WITH_ALL = 160, 320
_SIT_OUT_SEASONS = _TURNS * _SEASONS_WITHOUT + _SEASONS_WITH_ALL
_NOT_LUCK = 0.9  # the share of a surprise that is taken to be real

_BLOCK = 8  # seasons to a call of the kernel
_TABLES = ("games", "attempts", "skater_seasons", "goalie_seasons")
# The seed is one that nobody is likely to run with, so a replay never meets the dice that the cards were fitted on.
_SETTINGS = {"seed": 7_046_029_254_386_353_131, "season": {"playoffs": "none", "best_of": 1, "keep_results": False}}
_SKATER_FIGURES = ("games", "goals", "assists", "plus_minus", "shots", "pim", "pp_goals", "sh_goals", "toi_s")


class CardMaker:
    """Building one checks the rules against the league, so that bad ones are refused before any fitting."""

    def __init__(
        self, real: RealSeason, rules: Mapping[str, Any] | None = None, charts: Charts | None = None, house: House = ()
    ) -> None:
        self.rates = real_rates(real)
        league = League(
            name=real.name,
            season_games=real.season_games,
            forwards=real.forwards,
            defensemen=real.defensemen,
            teams=tuple(
                replace(team, real={**team.real, "games": games})
                for team, games in zip(real.teams, self.rates.teams.games, strict=True)
            ),
            skaters=(),
            goalies=(),
            schedule=real.schedule,
            settings=merged([real.settings, rules or {}]),
            house=house,
            notice=real.notice,
        )
        in_force, given = setup_for(league).settings.rules, charts or {}
        league = replace(league, charts=merge_charts(made_charts(in_force.two_units), given))
        all_charts = setup_for(league).charts
        places = roles(self.rates, in_force, all_charts)
        skaters, goalies = skater_cards(real, self.rates, places, all_charts), goalie_cards(real, self.rates)
        blank = replace(league, skaters=tuple(skaters), goalies=tuple(goalies))
        self._rules, self._writer = in_force, CardWriter(blank, self.rates, places, all_charts)
        # Two numbers of the rules are fitted too, where the season shows what they should be and the user gave none.
        self._fits_empty_net = bool(in_force.pull_goalie and self.rates.empty_net)
        self._fits_empty_net &= "empty_net" not in given.get("odds", {})
        self._fits_point_cards = bool(in_force.play_for_the_point and in_force.dump_in and self.rates.past_regulation)
        self._fits_point_cards &= "play_for_the_point_cards" not in in_force.model_fields_set
        self.seasons = (
            sum(seasons for seasons, _, _ in ROUNDS) + len(_SIT_OUT_BEFORE) * _SIT_OUT_SEASONS * in_force.shift_chart
        )

    def fit(self, played: Callable[[int], None] = lambda seasons: None, pool: Pool | None = None) -> League:
        """`played` hears of each few trial seasons, `self.seasons` in all."""
        levers = first_guess(self.rates, self._rules.shift_chart)
        first, surprises = 1, []

        def play(league: League, seasons: int) -> Trial:
            nonlocal first
            first += seasons
            return play_trial(league, first - seasons, seasons, pool or Pool(1), played)

        for number, (seasons, gain, ratings_too) in enumerate(ROUNDS):
            league = self.league(levers)
            if number in _SIT_OUT_BEFORE and self._rules.shift_chart:
                surprises.append(hidden_worth(self.rates, league, play))
                levers.hidden_worth = np.mean(surprises, axis=0)
            adjust(levers, Gaps(self.rates, self._rules, league, play(league, seasons)), gain, ratings_too)
        return self.league(levers)

    def league(self, levers: Levers) -> League:
        """The cards and rules that these levers give."""
        league = self._writer.league(levers)
        if self._fits_empty_net:
            odds = {"odds": {"empty_net": round(levers.empty_net)}}
            league = replace(league, charts=merge_charts(league.charts, odds))
        if self._fits_point_cards:
            fitted = {"rules": {"play_for_the_point_cards": round(levers.point_cards)}}
            league = replace(league, settings=merged([league.settings, fitted]))
        return league.as_fitted()


def play_trial(league: League, first: int, seasons: int, pool: Pool, played: Callable[[int], None]) -> Trial:
    """Only whole numbers are added up, so the result is the same on any number of threads."""
    jobs = jobs_for(setup_for(league, _SETTINGS), range(first, first + seasons), _TABLES, size=_BLOCK)
    blocks = []
    for job, sums in pool.play(jobs, _sums):
        blocks.append(sums)
        played(len(job.part.seasons))
    return Trial(seasons, *(_means(table, seasons) for table in zip(*blocks, strict=True)))


def _means(blocks: Sequence[dict[str, np.ndarray]], seasons: int) -> dict[str, np.ndarray]:
    return {name: np.sum([sums[name] for sums in blocks], axis=0) / seasons for name in blocks[0]}


def _sums(setup: Setup, tables: Tables) -> list[dict[str, np.ndarray]]:
    teams, seasons = len(setup.league.teams), len(tables["goalie_seasons"]["season"]) // len(setup.league.goalies)

    def by_card(table: str, names: tuple[str, ...]) -> dict[str, np.ndarray]:
        return {name: tables[table][name].reshape(seasons, -1).sum(axis=0) for name in names}

    games = tables["games"]

    def by_team(home: np.ndarray | None, visitor: np.ndarray | None) -> np.ndarray:
        return np.bincount(games["home"], home, teams) + np.bincount(games["visitor"], visitor, teams)

    home, visitor, shootout = games["home_goals"], games["visitor_goals"], games["ending"] == codes.SHOOTOUT
    scored = tables["attempts"]["goal"][tables["attempts"]["kind"] == codes.IN_SHOOTOUT]
    return [
        by_card("skater_seasons", _SKATER_FIGURES),
        by_card("goalie_seasons", ("shots_against", "goals_against")),
        {
            "games": by_team(None, None),
            "goals_against": by_team(visitor - (shootout & (visitor > home)), home - (shootout & (home > visitor))),
            "goal_difference": by_team(home - visitor, visitor - home),
            "past_regulation": by_team(*[games["ending"] != codes.REGULATION] * 2),
            "power_plays": by_team(games["home_pp_chances"], games["visitor_pp_chances"]),
        },
        {"attempts": np.array(len(scored)), "goals": scored.sum()},
    ]


def hidden_worth(rates: Rates, league: League, play: Callable[[League, int], Trial]) -> np.ndarray:
    """Goals a game for each skater, and 0 for those who are not tried."""
    skaters, turns = rates.skaters, _turns(rates, league)
    with_all = play(league, _SEASONS_WITH_ALL)
    games = np.maximum(with_all.skaters["games"], 1)
    surprise = -games * likely_worth(rates, league, with_all.minutes).where(turns.notna())
    for turn in range(_TURNS):
        sits = turns == turn
        cards = (replace(card, sits_out=True) if out else card for card, out in zip(league.skaters, sits, strict=True))
        without = play(replace(league, skaters=tuple(cards)), _SEASONS_WITHOUT)
        fall = with_all.teams["goal_difference"] - without.teams["goal_difference"]
        surprise[sits] += fall[skaters.team_row[sits]] * (1 - 1 / len(fall))  # his team does not meet itself
    # The other teams lack a man too, so only differences show.
    return (_NOT_LUCK * (surprise - surprise.groupby(turns).transform("mean")) / games).fillna(0).to_numpy()


def _turns(rates: Rates, league: League) -> pd.Series:
    """When each sits, or NaN. Teams go in different orders, so that every turn has both stars and lesser men."""
    skaters = rates.skaters
    group = [skaters.team_row, skaters.defenseman]
    spared = skaters.groupby(group).games.transform("size") > np.where(
        skaters.defenseman, league.defensemen, league.forwards
    )
    all_season = pd.Series([card.first_game is None and card.last_game is None for card in league.skaters])
    merit = ((skaters.goals + skaters.assists) * skaters.games).where(all_season & spared)
    place = merit.groupby(group).rank(method="first", ascending=False) - 1
    place = place.where(place < np.where(skaters.defenseman, _DEFENSEMEN, _FORWARDS))
    return (place + _FORWARDS * skaters.defenseman + skaters.team_row) % _TURNS
