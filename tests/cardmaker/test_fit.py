"""The fit, on leagues small enough to be made in a moment."""

from dataclasses import replace

import numpy as np
import pytest

from sim.cardmaker.fit import CardMaker
from sim.cardmaker.levers import first_guess
from sim.cardmaker.rates import real_rates
from sim.files.config import setup_for
from sim.files.league import read_league, write_league
from sim.kernel.packing.league import pack
from sim.kernel.simulator import Simulator
from sim.model.errors import InputError
from sim.runs.pool import Pool
from tests.cardmaker.seasons import two_teams
from tests.importers.small_league import read

SHORT = {"season": {"games": 20}}


def unfitted(maker):
    """The first set of cards, which has all that the fit leaves alone."""
    return maker.league(first_guess(maker.rates, False))


def with_newcomer(season, **figures):
    newcomer = replace(season.skaters[0], **{"name": "New", "person": "New", "pp_goals": 0, "sh_goals": 0} | figures)
    return replace(season, skaters=(*season.skaters, newcomer))


@pytest.fixture(scope="module")
def season():
    return with_newcomer(two_teams(), games=2, goals=3, assists=3, shots=5, pim=0, plus_minus=4)


@pytest.fixture(scope="module")
def league(season):
    return CardMaker(season, SHORT).fit()


def test_threads_change_no_card_and_progress_adds_up(season, league):
    maker, steps = CardMaker(season, SHORT), []
    assert maker.fit(steps.append, Pool(3)) == league
    assert sum(steps) == maker.seasons <= 2500


def test_the_league_reads_back_as_it_was_made(league, tmp_path):
    write_league(league, tmp_path)
    assert read_league(tmp_path) == league


def test_the_kernel_is_handed_nothing_real(league):
    teams, skaters, goalies = (
        tuple(replace(one, real={}) for one in group) for group in (league.teams, league.skaters, league.goalies)
    )
    bare = replace(league, teams=teams, skaters=skaters, goalies=goalies)
    assert pack(setup_for(bare)).tobytes() == pack(setup_for(league)).tobytes()


def test_two_great_games_do_not_make_a_superstar(season, league):
    rates = real_rates(season).skaters
    forwards = rates[~rates.defenseman & (rates.games >= 40)]
    assert rates.goals.iloc[-1] < forwards.goals.quantile(0.75)  # his own rate is 1.5 a game
    assert league.skaters[-1].depth > 6 and league.skaters[-1].shot_stars <= 2


def test_a_regular_keeps_his_real_rate(season):
    regular = season.skaters[0]
    assert real_rates(season).skaters.goals[0] == pytest.approx(regular.goals / regular.games)


def test_a_short_stay_leans_on_the_whole_season_and_is_no_injury():
    season = two_teams()
    star = replace(season.skaters[0], games=78, goals=39, last_game=78)
    season = replace(season, skaters=(star, *season.skaters[1:]))
    stay = {"team": season.teams[1].team, "first_game": 79, "last_game": None, "games": 4, "goals": 0}
    season = with_newcomer(season, person=star.person, **stay)
    assert 0.35 < real_rates(season).skaters.goals.iloc[-1] < 0.5
    card = unfitted(CardMaker(season, SHORT)).skaters[-1]
    assert (card.games, card.first_game, card.injury) == (4, 79, "AAA")


def test_given_rules_and_charts_come_over_the_seasons_own():
    season = replace(two_teams(), settings={"rules": {"overtime_cards": 0, "shootout": "none"}})
    league = unfitted(CardMaker(season, SHORT | {"rules": {"overtime_cards": 15}}, {"odds": {"empty_net": 3}}))
    assert league.settings["rules"] == {"overtime_cards": 15, "shootout": "none"}
    assert league.charts["odds"]["empty_net"] == 3 and "action_deck" in league.charts


def test_rules_that_do_not_suit_the_league_are_refused_before_fitting():
    with pytest.raises(InputError, match="wildcard"):
        CardMaker(two_teams(), {"season": {"playoffs": "wildcard"}})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("skaters", "goalies"),
    [
        ("A,OAK,C,10,0,0,0\nB,ELM,D,10,0,0,0", "G,OAK,10,0\nH,ELM,10,0"),
        ("A,OAK,C,10,90,80,400\nB,ELM,C,10,70,95,0", "G,OAK,10,70\nH,ELM,10,90"),
        ("A,OAK,C,1,1,0,2\nB,ELM,LW,1,0,0,0", "H,ELM,1,1"),
    ],
    ids=["nothing happens", "one man does everything", "one game and one goalie"],
)
def test_extreme_seasons_give_legal_cards(tmp_path, skaters, goalies):
    season = read(tmp_path, f"Player,Team,Pos,GP,G,A,PIM\n{skaters}\n", f"Player,Team,GP,GA\n{goalies}\n")
    maker = CardMaker(season)
    league = maker.fit()
    write_league(league, tmp_path / "league")
    assert read_league(tmp_path / "league") == league
    assert any("Shots are estimated from goals for 2 skaters" in sentence for sentence in maker.rates.estimates)


def test_the_cards_replay_their_season(season, league):
    """The expected figures are the season's own, scaled from its 82 games to the 20 that are played."""
    rows = Simulator(setup_for(league, {"season.playoffs": "none"})).play(1, 2000, ["skater_seasons"])["skater_seasons"]
    for figure, gap in (("goals", 0.03), ("assists", 0.03), ("shots", 0.03), ("pim", 0.05)):
        played = rows[figure].reshape(2000, -1).mean(axis=0) * 82 / 20
        real = np.array([getattr(skater, figure) for skater in season.skaters])
        assert played.sum() == pytest.approx(real.sum(), rel=gap), figure
        assert np.corrcoef(played, real)[0, 1] > 0.97, figure
