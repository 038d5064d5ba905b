"""Cards made for the optional rules, from a small season with ice time and results."""

import datetime
from dataclasses import replace

import numpy as np
import pytest

from sim.cardmaker.fit import CardMaker
from sim.files.config import Config, setup_for
from sim.files.league import league_settings
from sim.kernel.simulator import Simulator
from sim.model import codes
from sim.model.league import Fixture
from tests.cardmaker.seasons import two_teams
from tests.cardmaker.test_fit import unfitted
from tests.places import PROJECT

MODERN = league_settings(Config(PROJECT / "configs" / "modern.toml").given)
SEASONS, GAMES, PAST_REGULATION, EMPTY_NET, HOME_WINS = 500, 82, 21, 0.05, 48


@pytest.fixture(scope="module")
def season():
    """Ice time falls with scoring, but a checker leads each team's forwards in it."""
    season = two_teams()

    def timed(skater, rank):
        minutes = 28 - 2 * (rank - 14) if skater.positions == ("D",) else 21 if rank == 8 else 20 - 0.7 * rank
        return replace(skater, minutes=minutes * skater.games)

    one, other = (team.team for team in season.teams)
    schedule = [
        Fixture(
            visitor=(one, other)[game % 2],
            home=(other, one)[game % 2],
            date=datetime.date(2026, 1, 1) + datetime.timedelta(2 * game),
            visitor_goals=3 - (game < HOME_WINS),
            home_goals=2 + (game < HOME_WINS),
            ending="OT" * (game < PAST_REGULATION),
        )
        for game in range(GAMES)
    ]
    charged = (1 - EMPTY_NET) * sum(s.goals for s in season.skaters) / sum(g.goals_against for g in season.goalies)
    return replace(
        season,
        skaters=tuple(timed(skater, number % 21) for number, skater in enumerate(season.skaters)),
        goalies=tuple(replace(goalie, goals_against=goalie.goals_against * charged) for goalie in season.goalies),
        schedule=tuple(schedule),
    )


@pytest.fixture(scope="module")
def league(season):
    return CardMaker(season, MODERN).fit()


@pytest.fixture(scope="module")
def rows(league):
    return Simulator(setup_for(league, {"season.playoffs": "none"})).play(1, SEASONS)


def mean_and_real(season, rows, figure, real_figure=None):
    played = rows["skater_seasons"][figure].reshape(SEASONS, -1).mean(axis=0)
    return played, np.array([getattr(skater, real_figure or figure) for skater in season.skaters])


def test_games_end_as_the_seasons_did(rows):
    assert (rows["games"]["ending"] != codes.REGULATION).mean() == pytest.approx(PAST_REGULATION / GAMES, abs=0.015)
    home_wins = (rows["games"]["home_goals"] > rows["games"]["visitor_goals"]).mean()
    assert home_wins == pytest.approx((HOME_WINS + 54) / (GAMES + 100), abs=0.015)  # steadied by 100 usual games
    assert (rows["goals"]["goalie_id"] == codes.NULL).mean() == pytest.approx(EMPTY_NET, abs=0.008)
    assert 25 <= (rows["attempts"]["kind"] == codes.IN_PLAY).sum() / len(rows["games"]) * 1312 <= 60


def test_ice_time_and_special_teams_follow_each_skaters_own(season, league, rows):
    games, real_games = mean_and_real(season, rows, "games")
    seconds, minutes = mean_and_real(season, rows, "toi_s", "minutes")
    assert np.corrcoef(seconds / games, minutes / real_games)[0, 1] > 0.9
    assert league.skaters[8].depth < league.skaters[6].depth  # the checker plays ahead of a better scorer
    for figure in ("pp_goals", "sh_goals"):
        played, real = mean_and_real(season, rows, figure)
        assert np.sqrt(((played - real) ** 2).mean()) < 1, figure


def test_the_best_scorer_is_worth_what_his_statistics_say(league, rows):
    def goal_difference(standings):
        return (standings["goals_for"] - standings["goals_against"])[standings["team"] == 0].mean()

    star = max(league.skaters[:21], key=lambda card: card.real["goals"] + card.real["assists"])
    without = setup_for(league, {"season.playoffs": "none", "moves": [{"player": star.name, "to": "out"}]})
    fall = goal_difference(rows["standings"]) - goal_difference(Simulator(without).play(1, SEASONS)["standings"])
    # docs/making-cards.md: a point is to be worth a quarter of a goal, and a plus beyond 0.3 of his team's a third.
    teams_plus = np.mean([card.real["plus_minus"] for card in league.skaters[:21]])
    deserved = (star.real["goals"] + star.real["assists"]) / 4 + (star.real["plus_minus"] - 0.3 * teams_plus) / 3
    assert 0.8 < fall / deserved < 1.3


def test_numbers_that_the_user_gave_are_not_fitted(season):
    rules = {"rules": MODERN["rules"] | {"play_for_the_point_cards": 1}}
    league = unfitted(CardMaker(season, rules, {"odds": {"empty_net": 3}}))
    assert (league.settings["rules"]["play_for_the_point_cards"], league.charts["odds"]["empty_net"]) == (1, 3)
