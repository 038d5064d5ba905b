"""All that commit 6b2dfbf stored opens whole, replays and goes on. Its README says how each folder was made."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

import sim
from tests.released.pinned import PINNED, STORED, assert_as_released, assert_has_figures, digests

pytestmark = pytest.mark.usefixtures("without_pictures")

VARY = {"rules.overtime_cards": [0, 8], "rules.shootout": ["base", "chart"]}
SWEEP = {"vary": VARY, "league": "league", "seed": 23, "quiet": True}
TRUST = {"trust_rules": True}
BLANK, FILLED_IN = "sheet/game-0005.xlsx", "sheet/game-0005-filled-in.xlsx"


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "moved"))


def assert_replays(folder, games):
    for game in games.itertuples():
        sheet = sim.replay(folder, season=game.season, game=game.game, rolls=True, **TRUST).to_dict()
        assert (sheet["visitor"]["goals"], sheet["home"]["goals"]) == (game.visitor_goals, game.home_goals)
        assert (sheet["ending"], sheet["by_hand"]) == (game.ending, game.by_hand)


@pytest.mark.parametrize("folder", ["run", "comparison/base", "comparison/mine", "season"])
def test_every_table_opens_whole(folder):
    run = sim.load(folder)
    assert run.seasons == ([1] if folder == "season" else [1, 2])
    assert_as_released(folder, run)


@pytest.mark.parametrize("folder", ["comparison/base", "comparison", "season"])
def test_a_report_is_written_again_over_the_stored_one(folder):
    """A stored page is known as ours wherever it lies, so it needs no `overwrite`."""
    for page, out in ((Path(folder, "report.html"), None), (Path("mailed.html"), "mailed.html")):
        shutil.copy(STORED / folder / "report.html", page)
        before = page.stat()
        sim.report(folder, out=out)
        assert page.stat().st_mtime_ns != before.st_mtime_ns
        assert "Four Teams" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", ["run", "comparison", "season"])
def test_it_can_be_exported(folder):
    sim.export(folder, "sheets.xlsx")
    assert {"Standings", "Skaters", "Goalies"} <= set(load_workbook("sheets.xlsx").sheetnames)


def test_the_run_is_reported_without_running_its_rules():
    sim.report("run")
    assert "grit.py" in Path("run/report.html").read_text(encoding="utf-8")


def test_the_run_replays_with_its_own_copy_of_the_rules_once_they_are_trusted():
    shutil.rmtree("rules")
    shutil.rmtree("league")
    with pytest.raises(sim.InputError, match=r"trust.rules"):
        sim.replay("run")
    assert_replays("run", sim.load("run").games.iloc[[2, -1]])


def test_the_run_extends_to_what_a_fresh_one_gives():
    longer = sim.run("run.toml", seasons=3, resume=True, workers=1, quiet=True)
    fresh = sim.run("run.toml", seasons=3, out="fresh", workers=1, quiet=True)
    assert longer.complete and digests(longer) == digests(fresh)
    assert_as_released("run, 3 seasons", longer)


def test_the_comparison_opens_whole_and_replays():
    comparison = sim.load("comparison")
    assert comparison.complete and comparison.baseline == "base" and list(comparison.runs) == ["base", "mine"]
    assert comparison.findings["mine"] and "Kai Viburnum" in str(comparison.differences["mine"])
    assert_has_figures(comparison.table, STORED / "comparison/comparison.parquet", ["variant", "metric"])
    for run in comparison.runs.values():
        assert_replays(run.folder, run.games.iloc[[2, -1]])


def test_the_comparison_gives_the_same_figures_when_it_is_played_again():
    again = sim.compare("comparison.toml", overwrite=True, quiet=True)
    assert_has_figures(again.table, STORED / "comparison/comparison.parquet", ["variant", "metric"])


def test_the_comparison_extends_to_what_a_fresh_one_gives():
    longer = sim.compare("comparison.toml", seasons=3, resume=True, quiet=True)
    fresh = sim.compare("comparison.toml", seasons=3, out="fresh", quiet=True)
    pd.testing.assert_frame_equal(longer.table, fresh.table)
    for name, run in longer.runs.items():
        assert_as_released(f"comparison/{name}, 3 seasons", run)


def test_the_sweep_opens_whole():
    swept = sim.load("sweep")
    assert swept.vary == VARY and swept.seasons == 2 and list(swept.findings) == list(VARY)
    assert_has_figures(swept.table, STORED / "sweep/sweep.parquet", [*VARY, "metric"])
    assert swept.plot("shootout_share").has_data()


@pytest.mark.parametrize("folder", ["sweep", "stopped-sweep"])
def test_a_sweep_resumes_to_the_stored_figures(folder):
    swept = sim.sweep(out=folder, seasons=2, resume=True, **SWEEP)
    assert_has_figures(swept.table, STORED / "sweep/sweep.parquet", [*VARY, "metric"])
    assert "Four Teams" in Path(folder, "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", ["sweep", "stopped-sweep"])
def test_a_sweep_extends_to_what_a_fresh_one_gives(folder):
    longer = sim.sweep(out=folder, seasons=3, resume=True, **SWEEP)
    pd.testing.assert_frame_equal(longer.table, sim.sweep(out="fresh", seasons=3, **SWEEP).table)


def test_the_tuned_config_plays_and_gives_the_figure_that_was_reported():
    config = Path("tuning/tuned.toml")
    config.write_text(config.read_text().replace("../league", Path("league").resolve().as_posix()))  # as it was written
    run = sim.run(config, out="tuned", quiet=True)
    assert_as_released("tuned", run)
    (target,) = json.loads(Path("tuning/tuning.json").read_text())["targets"]
    assert sim.analysis.league_rates(run).set_index("rate").value[target["target"]] == pytest.approx(target["mean"])


def test_the_tuning_is_known_as_one_and_replaced_only_when_asked():
    search = {"targets": {"goals_per_game": "..5.2"}, "free": ["rules.goal_split_bonus"], "league": "league"}
    search |= {"seasons": 40, "seed": 24, "out": "tuning", "quiet": True}
    with pytest.raises(sim.InputError, match="overwrite"):
        sim.tune(**search)
    tuned = sim.tune(overwrite=True, **search)
    assert tuned.met and json.loads(Path("tuning/tuning.json").read_text()).keys() >= {"met", "changes", "targets"}


class TestTheSeason:
    def test_it_replays(self):
        games = sim.load("season").games
        assert games.by_hand.tolist() == [False, False, True, False]
        assert_replays("season", games.tail(2))

    def test_it_plays_on_to_the_end(self):
        assert sim.season.play("season", to_end=True, **TRUST).next_game is None
        assert_as_released("season, to the end", sim.load("season"))

    def test_it_gives_the_stored_odds(self):
        odds = sim.season.odds("season", times=4, workers=1, **TRUST).table
        stored = pd.DataFrame(json.loads((STORED / "season/odds.json").read_text())["teams"])
        pd.testing.assert_frame_equal(odds[list(stored)], stored, check_dtype=False, check_categorical=False)

    def test_each_step_can_be_undone(self):
        for step in ("second play", "move", "game by hand", "first play"):
            sim.season.undo("season", **TRUST)
            assert_as_released(f"season, without the {step}", sim.load("season"))
        undone = "season/undone/0001-enter.json"
        assert len(list(Path("season/undone").iterdir())) == 5
        assert Path(undone).read_bytes() == (STORED / undone).read_bytes()

    def test_it_takes_the_scoresheet_that_was_undone(self):
        sim.season.enter("season", "season/undone/0001-enter.json", **TRUST)
        assert_as_released("season, with the undone game", sim.load("season"))

    def test_it_takes_the_filled_in_workbook_and_plays_on(self):
        (game,) = sim.season.enter("season", FILLED_IN, **TRUST).games.itertuples()
        assert (game.game, game.visitor_goals, game.home_goals, game.ending, game.by_hand) == (5, 3, 2, "OT", True)
        sim.season.play("season", to_end=True, **TRUST)
        assert_as_released("season, with the workbook and to the end", sim.load("season"))

    def test_it_takes_the_workbook_that_was_handed_out_with_only_a_score(self):
        book = load_workbook(BLANK)
        book["Game"]["C4"], book["Game"]["C5"] = 7, 1
        book.save(BLANK)
        sim.season.enter("season", BLANK, **TRUST)
        assert_as_released("season, with the undone game", sim.load("season"))

    def test_a_new_sheet_has_the_same_lineups_and_replaces_only_a_blank_workbook(self):
        def lineups(file):
            return [pd.read_excel(file, name, header=2).iloc[:, :3].to_dict() for name in ("Skaters", "Goalies")]

        sim.season.sheet("season", out="sheet", **TRUST)
        assert lineups(BLANK) == lineups(STORED / BLANK)
        shutil.copy(FILLED_IN, BLANK)
        with pytest.raises(sim.InputError, match="overwrite"):
            sim.season.sheet("season", out="sheet", **TRUST)


def test_pandas_alone_reads_a_run_that_was_extended():
    sim.compare("comparison.toml", seasons=3, resume=True, quiet=True)
    for name, columns in PINNED["columns"].items():
        assert set(columns.split()) <= set(pd.read_parquet(Path("comparison/mine", name)))
