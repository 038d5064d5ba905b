"""Makes a league from a real season: writes cards, plays them, adjusts them, and again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.accuracy import SKATER_FIGURES
from sim.cardmaker.adjustments import Gaps, Trial, adjust, likely_worth
from sim.cardmaker.decks import made_charts, pull_chart
from sim.cardmaker.levers import CardWriter, Levers, first_guess
from sim.cardmaker.rates import Rates, real_rates
from sim.cardmaker.ratings import goalie_cards, roles, skater_cards
from sim.files.charts import full_charts
from sim.files.config import merged, setup_for
from sim.importers.real import RealSeason
from sim.kernel.simulator import Tables
from sim.model import codes
from sim.model.charts import merge_charts
from sim.model.house import House
from sim.model.league import Charts, League
from sim.model.settings import Rules
from sim.model.setup import Setup
from sim.runs.jobs import jobs_for
from sim.runs.pool import Pool, tell_so_far

# Each round: the seasons to play, the share of each gap to close, and whether ratings may move as well as columns.
# The last rounds are long and move little, which averages out their dice.
ROUNDS = (
    *[(8, 0.8, True)] * 7,
    *[(16, 0.7, True)] * 4,
    *[(48, 0.5, True)] * 2,
    *[(32, 0.7, False)] * 4,
    (96, 0.7, False),
    (128, 0.5, False),
    (176, 0.4, False),
)
_SIT_OUT_BEFORE = (6, 9)  # by these rounds the cards have nearly settled, and ratings may still move
# Sitting cards out shows the worth that their valuation missed.
_FORWARDS, _DEFENSEMEN = 7, 3  # of each team
_TURNS = _FORWARDS + _DEFENSEMEN
_SEASONS_WITHOUT, _SEASONS_WITH_ALL = 16, 48
_SIT_OUT_SEASONS = _TURNS * _SEASONS_WITHOUT + _SEASONS_WITH_ALL
_NOT_LUCK = 0.9  # the share of a surprise that is taken to be real

_BLOCK = 8  # seasons to a call of the kernel
_TABLES = ("games", "attempts", "skater_seasons", "goalie_seasons")
# The seed is one that nobody is likely to run with, so a replay never meets the dice that the cards were fitted on.
_SETTINGS = {"seed": 7_046_029_254_386_353_131, "season": {"playoffs": "none", "best_of": 1, "keep_results": False}}
_SKATER_FIGURES = (*SKATER_FIGURES, "expected_goals", "toi_s")
_GOALIE_FIGURES = ("games", "starts", "toi_s", "shots_against", "expected_goals_against", "shutouts")


class CardMaker:
    """Building one checks the rules against the league, so that bad ones are refused before any fitting."""

    def __init__(
        self,
        real: RealSeason,
        rules: Mapping[str, Any] | None = None,
        charts: Charts | None = None,
        house: House = (),
        *,
        again: League | None = None,
    ) -> None:
        """`again` is a league of these players. It keeps its rules, its charts and the ratings that are not fitted."""
        self.rates, given = real_rates(real), charts or {}
        league = again or _without_cards(real, self.rates, rules or {}, given, house)
        setup = setup_for(league)
        in_force, places = setup.settings.rules, roles(self.rates, setup.settings.rules, setup.charts)
        if again:
            blank = again if real.measured else _in_their_roles(again, places, in_force)
        else:
            skaters, goalies = skater_cards(real, self.rates, places, setup.charts), goalie_cards(real, self.rates)
            blank = replace(league, skaters=tuple(skaters), goalies=tuple(goalies))
        self._rules, self._writer = in_force, CardWriter(blank, self.rates, places, setup.charts)
        # Some numbers of the rules are fitted too, unless the user gave them.
        yours = {*given, *given.get("odds", {}), *in_force.model_fields_set - {"pull_goalie"}}
        yours |= {"pull_goalie_cards"} if "empty_net" in yours else set()
        self._numbers = [] if again else [key for key in _numbers_to_fit(self.rates, in_force) if key not in yours]
        self.seasons = (
            sum(seasons for seasons, _, _ in ROUNDS) + len(_SIT_OUT_BEFORE) * _SIT_OUT_SEASONS * in_force.shift_chart
        )

    def fit(self, played: Callable[[int], None] = lambda seasons: None, pool: Pool | None = None) -> League:
        """`played` hears of each few trial seasons, `self.seasons` in all."""
        levers = first_guess(self.rates, self._rules.shift_chart)
        if "pull_goalie_cards" in self._numbers:
            levers.pull_cards = self._rules.pull_goalie_cards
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
            gaps = Gaps(self.rates, self._rules, league, play(league, seasons))
            tell_so_far(gaps.view)
            adjust(levers, gaps, gain, ratings_too)
        return self.league(levers)

    def league(self, levers: Levers) -> League:
        """The cards and rules that these levers give."""
        league, numbers = self._writer.league(levers), levers.numbers()
        rules = {key: numbers[key] for key in numbers if key in self._numbers and key in Rules.model_fields}
        charts: Charts = {"odds": {key: numbers[key] for key in self._numbers if key in full_charts()["odds"]}}
        if "pull_goalie" in self._numbers:
            charts["pull_goalie"] = pull_chart(round(levers.early_pull))
        settings = merged([league.settings, {"rules": rules}]) if rules else league.settings
        return replace(league, settings=settings, charts=merge_charts(league.charts, charts))


def _without_cards(real: RealSeason, rates: Rates, rules: Mapping[str, Any], charts: Charts, house: House) -> League:
    teams = zip(real.teams, rates.teams.games, strict=True)
    league = League(
        name=real.name,
        season_games=real.season_games,
        forwards=real.forwards,
        defensemen=real.defensemen,
        teams=tuple(replace(team, real={**team.real, "games": games}) for team, games in teams),
        skaters=(),
        goalies=(),
        schedule=real.schedule,
        settings=merged([real.settings, rules]),
        house=house,
        notice=real.notice,
    )
    return replace(league, charts=merge_charts(made_charts(setup_for(league).settings.rules.two_units), charts))


def _in_their_roles(league: League, places: pd.DataFrame, rules: Rules) -> League:
    """Depth goes by other things under the shift chart or two units. Otherwise it stays, as it may be the user's."""
    was = Rules(**league.fitted_under or {})
    if (was.shift_chart, was.two_units) == (rules.shift_chart, rules.two_units):
        return league
    ranks = places[["depth", "pp_depth"]].to_dict("records")
    return replace(
        league, skaters=tuple(replace(card, **rank) for card, rank in zip(league.skaters, ranks, strict=True))
    )


def _numbers_to_fit(rates: Rates, rules: Rules) -> list[str]:
    """Those that the season shows, and that go with a rule that is in force. `pull_goalie` is its chart."""
    plays_safe = rules.play_for_the_point and rules.dump_in and rates.past_regulation
    wanted = {
        "empty_net": rules.pull_goalie and rates.empty_net,
        "pull_goalie": rules.pull_goalie and rules.pull_goalie_chart and rates.empty_net and rates.won_by_three,
        "pull_goalie_cards": rules.pull_goalie and not rules.pull_goalie_chart and rates.empty_net,
        "big_save": rules.goalie_form and rates.shutouts,
        "score_effect": rules.goalie_form and rates.shutouts,
        "play_for_the_point_cards": plays_safe,
        "overtime_push": plays_safe and rules.overtime_cards and rates.undecided not in (None, rates.past_regulation),
        "home_push": (rules.score_effect or rules.matchups) and rates.home_edge is not None,
    }
    return [key for key, is_wanted in wanted.items() if is_wanted]


def play_trial(league: League, first: int, seasons: int, pool: Pool, played: Callable[[int], None]) -> Trial:
    """Only whole numbers are added up, so the result is the same on any number of threads."""
    jobs = jobs_for(setup_for(league, _SETTINGS), range(first, first + seasons), _TABLES, size=_BLOCK)
    blocks = []
    for job, sums in pool.play(jobs, _sums):
        blocks.append(sums)
        played(len(job.part.seasons))
    return Trial(seasons, *(_means(table, seasons) for table in zip(*blocks, strict=True)))


def _means(blocks: Sequence[dict[str, np.ndarray]], seasons: int) -> dict[str, np.ndarray]:
    means = {name: np.sum([sums[name] for sums in blocks], axis=0) / seasons for name in blocks[0]}
    return {name: mean / codes.SURE_THING if "expected" in name else mean for name, mean in means.items()}


def _sums(setup: Setup, tables: Tables) -> list[dict[str, np.ndarray]]:
    teams, seasons = len(setup.league.teams), len(tables["goalie_seasons"]["season"]) // len(setup.league.goalies)

    def by_card(table: str, names: tuple[str, ...]) -> dict[str, np.ndarray]:
        return {name: tables[table][name].reshape(seasons, -1).sum(axis=0, dtype=np.int64) for name in names}

    games = tables["games"]

    def by_team(home: np.ndarray | None, visitor: np.ndarray | None) -> np.ndarray:
        return np.bincount(games["home"], home, teams) + np.bincount(games["visitor"], visitor, teams)

    home, visitor = games["home_expected_goals"], games["visitor_expected_goals"]
    margin, ending = games["home_goals"] - games["visitor_goals"], games["ending"]
    of_games = {
        "past_regulation": ending != codes.REGULATION,
        "undecided": (ending == codes.TIE) | (ending == codes.SHOOTOUT),
        "home_edge": np.sign(margin),
        "won_by_three": abs(margin) == 3,
    }
    scored = tables["attempts"]["goal"][tables["attempts"]["kind"] == codes.IN_SHOOTOUT]
    return [
        by_card("skater_seasons", _SKATER_FIGURES),
        by_card("goalie_seasons", _GOALIE_FIGURES),
        {
            "games": by_team(None, None),
            "expected_goals_against": by_team(visitor, home),
            "expected_difference": by_team(home - visitor, visitor - home),
            **{name: by_team(figure, figure) for name, figure in of_games.items()},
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
        fall = with_all.teams["expected_difference"] - without.teams["expected_difference"]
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
