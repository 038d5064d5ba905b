"""`hockeysim make-league`."""

import pytest
from typer.testing import CliRunner

import sim
from sim.cli.app import app
from sim.files.league import read_league
from sim.model.errors import InputError
from sim.model.words import in_terminal
from tests.importers.small_league import GOALIES, SKATERS

TABLES = ["--skaters", "s.csv", "--goalies", "g.csv"]


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.csv").write_text(SKATERS)
    (tmp_path / "g.csv").write_text(GOALIES)


def make(*words):
    return CliRunner().invoke(app, ["make-league", "--out", "league", *words], catch_exceptions=False)


def test_it_reports_keeps_the_rules_and_can_be_repeated(tmp_path):
    said = make(*TABLES, "--set", "rules.shootout=chart").stdout
    assert "4 skaters with 23 goals" in said and "replacement players" in said and "Shots are estimated" in said
    assert said.lower().count("penalty minutes are") == said.count("Time in goal") == 1 and "Not given" not in said
    league = read_league(tmp_path / "league")
    assert league.settings["rules"] == {"shootout": "chart"}
    assert make(*TABLES, "--set", "rules.shootout=chart", "--workers", "1", "--quiet").stdout == ""
    assert read_league(tmp_path / "league") == league

    cards = tmp_path / "league" / "skaters.csv"
    cards.write_bytes(cards.read_bytes().replace(b"Ann Ash", b"Ann Elm"))
    with pytest.raises(InputError, match="overwrite"):
        make(*TABLES)
    assert b"Ann Elm" in cards.read_bytes()
    make(*TABLES, "--overwrite")
    assert b"Ann Elm" not in cards.read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "needs --skaters and --goalies"),
        (["--databank", "."], "--season"),
        ([*TABLES, "--league", "WHA"], "--league cannot be used with --skaters"),
        ([*TABLES, "--invented"], "cannot be used with --invented"),
        ([*TABLES, "--workers", "0"], "workers = 0"),
        ([*TABLES, "--column", "shots"], "write it as in --column"),
        ([*TABLES, "--where", "OAK"], "write it as in --where"),
        ([*TABLES, "--where", "Pos=C", "--where", "Pos=X=Y"], "--where Pos=X=Y picks no rows"),
        (["--invented", "--where", "Pos=C"], "--where cannot be used with --invented"),
        ([*TABLES, "--set", "rules.shootuot=chart"], "rules.shootout"),
        ([*TABLES, "--set", "season.playoffs=wildcard"], "wildcard"),
        (["--skaters", "g.csv", "--goalies", "s.csv"], "assists"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(tmp_path, words, message):
    with pytest.raises(InputError) as refusal:
        make(*words)
    assert message in in_terminal(refusal.value.text)
    assert not (tmp_path / "league").exists()


def test_a_league_made_from_python_stands_for_its_folder(tmp_path):
    made = sim.make_league("league", skaters="s.csv", goalies="g.csv", settings={"rules.shootout": "chart"}, quiet=True)
    assert "4 skaters with 23 goals" in repr(made) and "Wrote" in made._repr_html_()
    assert sim.run(league=made, seasons=1, out="run", quiet=True).setup.settings.rules.shootout == "chart"
    with pytest.raises(InputError, match="is not a path"):
        sim.make_league("other", skaters=[], goalies="g.csv")


def test_columns_can_be_named_and_real_points_follow_the_settings(tmp_path):
    (tmp_path / "s.csv").write_text(SKATERS.replace("GP,G,A", "GP,M=T,A"))
    (tmp_path / "games.csv").write_text("Away,Home,Score\n" + "OAK,ELM,2-1\n" * 3 + "OAK,ELM,1-1\n" * 7)
    make(*TABLES, "--schedule", "games.csv", "--column", "M=T = goals", "--set", "season.points.win=3")
    league = read_league(tmp_path / "league")
    assert sum(skater.real.get("goals", 0) for skater in league.skaters) == 23
    assert {team.team: team.real["points"] for team in league.teams} == {"OAK": 3 * 3 + 7, "ELM": 7}
