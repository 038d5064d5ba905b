"""Makes a league from a real season: writes cards, plays them, adjusts them, and again."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from sim.batch.pool import Pool
from sim.cardmaker.adjusting import adjust
from sim.cardmaker.decks import made_charts
from sim.cardmaker.levers import first_guess
from sim.cardmaker.rates import real_rates
from sim.cardmaker.ratings import goalie_cards, skater_cards
from sim.cardmaker.trials import play_trial
from sim.cardmaker.writer import CardWriter
from sim.files.layers import merged
from sim.files.setups import setup_for
from sim.model.charts import merge_charts
from sim.model.house import House
from sim.model.league import Charts, League
from sim.realstats.real import RealSeason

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
            charts=merge_charts(made_charts(), charts or {}),
            house=house,
            notice=real.notice,
        )
        all_charts = setup_for(league).charts
        skaters, goalies = skater_cards(real, self.rates, all_charts), goalie_cards(real, self.rates)
        blank = replace(league, skaters=tuple(skaters), goalies=tuple(goalies))
        self._writer = CardWriter(blank, self.rates, all_charts)
        self.seasons = sum(seasons for seasons, _, _ in ROUNDS)

    def fit(self, played: Callable[[int], None] = lambda seasons: None, pool: Pool | None = None) -> League:
        """`played` hears of each few trial seasons, `self.seasons` in all."""
        levers = first_guess(self.rates)
        first = 1
        for seasons, gain, ratings_too in ROUNDS:
            trial = play_trial(self._writer.league(levers), first, seasons, pool or Pool(1), played)
            adjust(levers, self.rates, trial, gain, ratings_too)
            first += seasons
        return self._writer.league(levers)
