"""What a release stored must open whole, and what it named must be there, in every later one.

Never edit or remake a folder here. A new format gets a folder of its own.
"""

import inspect
from pathlib import Path

import pandas as pd
import typer

import sim
from sim.cli.app import app
from sim.model.setup import differences
from tests.places import hockeysim, read_variants

FORMAT_1 = Path(__file__).parent / "format-1"
TABLES = (
    "teams players games skater_games goalie_games goals penalties injuries attempts standings skater_seasons "
    "goalie_seasons"
)
PLAYING = "seasons seed league out workers scheduler resume overwrite quiet"
OPTIONS = {
    "run": f"{PLAYING} set",
    "compare": f"{PLAYING} set",
    "odds": "shot save json league shooter goalie set",
    "make-league": "skaters goalies schedule teams season databank league invented config set out workers overwrite "
    "quiet",
    "validate": "json",
    "replay": "season game rolls json",
    "report": "season",
    "export": "season out overwrite",
    "series": "best-of times json seed set workers",
    "print-cards": "team out overwrite set",
    "init": "",
}
SUMMARIES = (
    "league_rates goal_rates fatigue_rates score_distribution final_scores points_ranges playoff_odds leaders "
    "plus_minus games_lost real_against_simulated by_variant"
)


def test_a_format_1_comparison_and_its_runs_open_whole():
    comparison = sim.load(FORMAT_1 / "stored")
    table = pd.read_parquet(FORMAT_1 / "stored/comparison.parquet")
    assert comparison.table[list(table)].equals(table) and comparison.table.estimate.equals(table.difference)
    assert list(comparison.runs) == ["base", "mine"]
    for run in comparison.runs.values():
        assert run.complete and run.seasons == [1, 2]
        for name in TABLES.split():
            stored = pd.read_parquet(run.folder / name)
            assert getattr(run, name)[list(stored)].equals(stored), name


def test_a_format_1_config_and_league_mean_what_they_did():
    for name, setup in read_variants(FORMAT_1 / "config.toml").items():
        assert differences(sim.load(FORMAT_1 / "stored" / name).setup, setup) == []


def test_a_format_1_run_can_be_exported(tmp_path):
    assert hockeysim("export", FORMAT_1 / "stored/mine", "--season", 2, "--out", tmp_path / "sheets").returncode == 0
    assert len(list((tmp_path / "sheets").glob("*.csv"))) == 5


def test_released_commands_keep_their_options():
    commands = typer.main.get_command(app).commands
    for name, options in OPTIONS.items():
        present = {flag for parameter in commands[name].params for flag in parameter.opts}
        assert {f"--{option}" for option in options.split()} <= present, name


def test_released_functions_keep_their_names_and_arguments():
    for function in (sim.run, sim.compare):
        assert {"config", "settings", *PLAYING.split()} <= set(inspect.signature(function).parameters)
    assert {prefix + name for name in SUMMARIES.split() for prefix in ("", "plot_")} <= set(sim.analysis.__all__)
