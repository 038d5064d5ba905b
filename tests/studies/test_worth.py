"""`sim.worth`, on leagues whose answers are known."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from typer.testing import CliRunner

import sim
from sim.cli.app import app
from sim.files.config import setup_for
from sim.files.league import read_league, write_league
from sim.kernel.simulator import Simulator
from tests.places import SAMPLE

QUICK = {"workers": 1, "quiet": True}


@pytest.fixture(scope="module")
def clones():
    """Two teams of copies of one forward, one defenseman and one goalie, but for a first forward who is a sniper."""
    league = read_league(SAMPLE)
    teams = league.teams[:2]
    forward, back = (next(card for card in league.skaters if card.is_defenseman == d) for d in (False, True))
    roster = [forward] * (league.forwards + 2) + [back] * (league.defensemen + 1)

    def copy(card, team, number, **ratings):
        return replace(card, team=team.team, name=f"{team.team} {number}", person=f"{team.team} {number}", **ratings)

    skaters = [
        copy(card, team, rank, depth=rank, pp_depth=rank, games=league.season_games)
        for team in teams
        for rank, card in enumerate(roster, 1)
    ]
    skaters[0] = replace(skaters[0], name="=Sniper", inside=("GOAL 1-8",) * 11)
    goalies = [copy(league.goalies[0], team, f"G{number}", start_pct=50.0) for team in teams for number in range(2)]
    return replace(league, teams=teams, skaters=tuple(skaters), goalies=tuple(goalies), schedule=(), settings={})


@pytest.fixture(scope="module")
def folder(clones, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clones")
    write_league(clones, folder)
    return folder


@pytest.fixture(scope="module")
def found(folder):
    return sim.worth(folder, seasons=800, **QUICK)


def test_copies_of_the_replacement_are_worth_nothing_within_their_intervals(clones, found):
    copies = found.table[found.table.player_id > 0]
    assert sorted(found.table.player_id) == list(range(len(clones.players)))
    assert ((copies.goals_low < 0) & (copies.goals_high > 0)).mean() > 0.85
    # A season's goal difference varies by about 23, so two means of 800 seasons differ by 23 × √(2/800) = 1.15.
    assert (copies.goals_high - copies.goals).max() < 3 * 1.15


def test_the_sniper_is_worth_what_he_adds_when_the_two_teams_meet(clones, found):
    rules = {"rules.injuries": False, "rules.fatigue": False, "rules.skater_usage": False, "season.playoffs": "none"}
    standings = Simulator(setup_for(clones, rules)).play(1, 2000, ["standings"])["standings"]
    his, other = standings[standings["team"] == 0], standings[standings["team"] == 1]
    sniper = found.table.iloc[0]
    assert sniper["name"] == "=Sniper" and sniper.goals_low > 3
    assert sniper.goals == pytest.approx((his["goals_for"] - his["goals_against"]).mean(), rel=0.15)
    assert sniper.points == pytest.approx((his["points"] - other["points"]).mean() / 2, rel=0.2)


def test_the_command_writes_a_workbook_and_a_plot_and_workers_change_nothing(folder, tmp_path):
    words = ["worth", str(folder), "--seasons", "40", "--out", str(tmp_path), "--workers", "3", "--json"]
    cards = json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)["cards"]
    again = sim.worth(folder, seasons=40, out=tmp_path, **QUICK)
    assert cards == again.table.to_dict("records") and "=Sniper" in repr(again)
    sheet = pd.read_excel(tmp_path / "worth.xlsx")
    assert sheet.Player.tolist() == again.table.name.tolist()
    assert sheet["Goals added"].tolist() == pytest.approx(again.table.goals.tolist(), abs=0.001)
    assert (tmp_path / "worth.png").read_bytes().startswith(b"\x89PNG")


def test_bad_input_is_refused_and_loses_nothing(folder, tmp_path):
    (tmp_path / "worth.png").write_text("mine")
    for arguments, message in (
        ({"out": tmp_path}, "overwrite=True"),
        ({"out": tmp_path / "worth.csv"}, "neither a folder nor a workbook"),
        ({"seasons": 0}, "seasons = 0"),
    ):
        with pytest.raises(sim.InputError, match=message):
            sim.worth(folder, **arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
