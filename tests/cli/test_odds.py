import json
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
from typer.testing import CliRunner

import sim
from sim import InputError
from sim.cli.app import app
from sim.files.league import write_league
from sim.model.words import in_terminal
from tests.files.leagues import small_league
from tests.places import PROJECT, SAMPLE


def odds(*args):
    return CliRunner().invoke(app, ["odds", *map(str, args)], catch_exceptions=False).stdout


def test_the_whole_chart():
    rows = [line.split() for line in odds().splitlines()]
    assert ["★★★", "1/6", "1/6", "5/18", "5/18", "7/18", "7/18", "1/2", "1/2", "11/18"] in rows
    assert sum(cell.endswith("%") for row in rows for cell in row) == 63
    cells = json.loads(odds("--json"))
    assert len(cells) == 63 and {"shot": 3, "save": 0, "goal": 5 / 6} in cells


@pytest.mark.parametrize(("shot", "save"), [("★", "☆☆"), ("1", "1.5"), ("★", "★☆"), ("blank", "★"), ("-1", "")])
def test_one_cell(shot, save):
    assert json.loads(odds("--shot", shot, "--save", save, "--json")) == {"goal": 0.5}


def test_one_row_or_column():
    assert [cell["save"] for cell in json.loads(odds("--shot", "2", "--json"))] == [0, 0.5, 1, 1.5, 2, 2.5, 3]


def test_a_league_s_own_chart_and_a_chart_file(tmp_path):
    write_league(small_league(charts={"net_approach": {"rolls": ["SHOT"] * 11}}), tmp_path)
    assert "odds of 0 (0.0%)" in odds("--league", tmp_path, "--shot", "-1", "--save", "3")
    harder = PROJECT / "configs" / "charts" / "harder-shootout.toml"
    # One roll in 36 scores outright, and 23 more go to a third die that scores half the time.
    assert "odds of 25/72" in odds("--set", f"rules.charts={harder}", "--shot", "1", "--save", "1.5")


def test_a_league_is_told_what_its_shootouts_would_convert(tmp_path):
    league = small_league()  # every goalie is ☆☆, so with every shooter ★ each attempt is even odds
    write_league(replace(league, skaters=tuple(replace(skater, shot_stars=1) for skater in league.skaters)), tmp_path)
    assert "Expect about 50.0% of attempts to score by this chart" in odds("--league", tmp_path)
    assert len(json.loads(odds("--league", tmp_path, "--json"))) == 63


def test_a_pair_gets_both_methods(tmp_path):
    league = small_league()
    shooter = replace(league.skaters[0], name="[bold]Al", shot_stars=1, rebound=("X-REB", *["X"] * 10))
    write_league(replace(league, skaters=(shooter, *league.skaters[1:])), tmp_path)
    pair = ("--league", tmp_path, "--shooter", "[bold]al", "--goalie", "T1 Starter")
    found = json.loads(odds(*pair, "--json"))
    assert (found["base"], found["chart"]) == (1 / 36, 0.5)
    assert "[bold]Al (T0)" in odds(*pair) and "1/36" in odds(*pair)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--shot", "4"], "--shot '4' is not ✂✂"),
        (["--save", "✂"], "--save '✂' is not blank"),
        (["--shooter", "Kai Yew"], "give --shooter and --goalie together"),
        (["--shooter", "Kai Yev", "--goalie", "Sami Oak"], "nearest are Kai Yew"),
        (["--shooter", "Sami Oak", "--goalie", "Sami Oak"], "is a goalie; name a skater"),
        (["--shooter", "Kai Viburnum", "--goalie", "Kai Viburnum"], "is a skater; name a goalie"),
    ],
)
def test_bad_input_is_explained(args, message):
    with pytest.raises(InputError) as refusal:
        odds("--league", SAMPLE, *args)
    assert re.search(message, in_terminal(refusal.value.text))


def test_python_gets_tables_of_fractions():
    cells = sim.odds(save="★★★")
    assert list(cells.table.shot) == [-1, -0.5, 0, 0.5, 1, 1.5, 2, 2.5, 3]
    assert (cells.table.exactly[0], cells.table.goal[8]) == (Fraction(1, 6), 11 / 18)
    assert "<td>11/18</td>" in cells._repr_html_() and "61.1%" in repr(cells)
    pair = sim.odds(league=SAMPLE, shooter="Kai Viburnum", goalie="Sami Oak")
    assert list(pair.table.method) == ["base", "base_fatigued", "chart"]


def test_it_needs_no_kernel():
    script = (
        "import sys; from sim.cli.app import app; "
        "app(['odds', '--json', '--league', 'builtin'], standalone_mode=False); "
        "sys.exit(bool({'numba', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0


def test_python_takes_ratings_as_numbers():
    assert sim.odds(shot=3, save=1.5).json() == sim.odds(shot="★★★", save="☆☆").json() != sim.odds(0, 1.5).json()
    with pytest.raises(InputError, match="`shot` 4 is not"):
        sim.odds(shot=4)
