"""Makes a league from a real season: writes cards, plays them, adjusts them, and again."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sim.cardmaker import value
from sim.cardmaker.adjustments import Gaps, adjust
from sim.cardmaker.decks import made_charts
from sim.cardmaker.levers import Levers, first_guess
from sim.cardmaker.rates import real_rates
from sim.cardmaker.ratings import goalie_cards, roles, skater_cards
from sim.cardmaker.trials import Trial, play_trial
from sim.cardmaker.writer import CardWriter
from sim.files.config import merged
from sim.files.setups import setup_for
from sim.importers.real import RealSeason
from sim.model.charts import merge_charts
from sim.model.house import House
from sim.model.league import Charts, League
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
            sum(seasons for seasons, _, _ in ROUNDS) + len(_SIT_OUT_BEFORE) * value.SEASONS * in_force.shift_chart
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
            league = self._league(levers)
            if number in _SIT_OUT_BEFORE and self._rules.shift_chart:
                surprises.append(value.hidden_worth(self.rates, league, play))
                levers.hidden_worth = np.mean(surprises, axis=0)
            adjust(levers, Gaps(self.rates, self._rules, league, play(league, seasons)), gain, ratings_too)
        return self._league(levers)

    def _league(self, levers: Levers) -> League:
        league = self._writer.league(levers)
        if self._fits_empty_net:
            odds = {"odds": {"empty_net": round(levers.empty_net)}}
            league = replace(league, charts=merge_charts(league.charts, odds))
        if self._fits_point_cards:
            fitted = {"rules": {"play_for_the_point_cards": round(levers.point_cards)}}
            league = replace(league, settings=merged([league.settings, fitted]))
        return league
