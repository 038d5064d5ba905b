"""The built-in league."""

import csv
import json

import pytest

import sim
from sim.analysis.accuracy import accuracy
from sim.cardmaker.decks import made_charts
from sim.cardmaker.invented import invented_season
from sim.files.config import Config
from sim.files.league import read_league
from tests.places import PROJECT, SAMPLE, SHARED, needs_shared

MODERN = PROJECT / "configs/modern.toml"


@pytest.fixture(scope="module")
def league():
    return read_league("builtin")


def test_it_is_made_from_the_invented_season(league):
    season = invented_season()
    assert (len(league.teams), league.forwards, league.defensemen) == (32, 11, 5)
    assert league.settings["season"]["playoffs"] == "wildcard" and league.charts == made_charts()
    assert len({player.name for player in league.players}) == len(league.players)
    for card, player in zip(league.players, season.skaters + season.goalies, strict=True):
        assert card.name == player.name and card.real == {name: getattr(player, name) for name in card.real} != {}


def test_it_has_the_full_range_of_every_rating(league):
    ranges = {  # rule 1.2
        **dict.fromkeys(["offense", "penetration", "tendency"], range(1, 5)),
        "defense": range(1, 6),
        "faceoff": range(3),
        "assist": range(10),
        "assist_star": [False, True],
        "penalty": ["AA", "A", "B", "C", "D"],
        "sh_breakaway": range(7),
        "point": ["", "POINT", "POINT*", "POINT**"],
        "injury": ["AAA", "AA", "A", "B", "C", "D", "F"],
        "shot_stars": [half / 2 for half in range(-2, 7)],
    }
    for rating, values in ranges.items():
        assert {getattr(skater, rating) for skater in league.skaters} == set(values), rating
    assert {skater.pk_defense or skater.defense for skater in league.skaters} == set(range(1, 6))
    assert {goalie.save_stars for goalie in league.goalies} == {half / 2 for half in range(7)}
    assert max(goalie.start_pct for goalie in league.goalies) > 75


def test_it_plays_like_todays_nhl(tmp_path):
    run = sim.run(seasons=150, out=tmp_path, settings={"detail": "seasons"}, quiet=True)
    table = accuracy(run).set_index("key")
    assert table.within.all()
    nhl = {  # a game, from the least to the most of 2021-22 to 2025-26
        "goals": (6.02, 6.29),
        "shots": (55.6, 63.3),
        "pim": (15.9, 18.3),
        "pp_goals": (1.17, 1.31),
        "sh_goals": (0.15, 0.19),
        "assists_per_goal": (1.68, 1.7),
    }
    for key, (least, most) in nhl.items():
        assert least <= table.simulated[key] <= most, key
    games = run.games[run.games.playoff_round == 0]
    assert 0.522 <= (games.home_goals > games.visitor_goals).mean() <= 0.563


@needs_shared
def test_no_name_is_a_real_players(league):
    data = SHARED / "data"
    with (data / "databank" / "Master.csv").open(encoding="latin-1") as file:
        real = "\n".join(f"{row['firstName']} {row['lastName']}" for row in csv.DictReader(file))
    real += "".join(path.read_text(encoding="utf-8") for path in data.glob("nhl-*/*.csv"))
    assert "Wayne Gretzky" in real and "Macklin Celebrini" in real
    assert not [player.name for player in league.players if player.name in real]


def test_modern_toml_plays_the_same_men_on_cards_of_its_own(league, tmp_path):
    run = sim.run(MODERN, seasons=40, out=tmp_path, settings={"detail": "seasons"}, quiet=True)
    assert run.settings["league"] == "builtin-modern"
    assert [(card.name, card.real) for card in run.setup.league.players] == [(c.name, c.real) for c in league.players]
    assert 6.02 <= accuracy(run).set_index("key").simulated["goals"] <= 6.29


def test_another_league_wins_over_that_of_modern_toml(league, tmp_path):
    assert Config(MODERN, {"league": "builtin"}).setup().source == league
    (tmp_path / "config.toml").write_text('league = "nowhere"')
    sim.make_league(tmp_path / "made", from_leagues=SAMPLE, draft=2, config=tmp_path / "config.toml", quiet=True)
    assert "nowhere" not in (tmp_path / "made/league.toml").read_text()


def test_a_run_of_modern_toml_from_before_it_named_a_league_goes_on_with_its_cards(league, tmp_path):
    options = {"out": tmp_path, "settings": {"detail": "seasons"}, "quiet": True}
    sim.run(MODERN, league="builtin", seasons=1, **options)
    with pytest.raises(sim.InputError, match="cannot resume"):
        sim.run(MODERN, seasons=2, resume=True, **options)
    manifest = json.loads((tmp_path / "run.json").read_text())
    (tmp_path / "run.json").write_text(json.dumps(manifest | {"version": "0.1.0"}))
    for seasons in (2, 3):
        assert sim.run(MODERN, seasons=seasons, resume=True, **options).setup.league.skaters == league.skaters
