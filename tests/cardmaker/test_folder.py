"""Saving a made league loses nothing."""

from dataclasses import replace
from pathlib import Path

import pytest

from sim.cardmaker.league import check_room, save_league
from sim.files.league import read_league
from sim.model.errors import InputError
from tests.places import SAMPLE

LEAGUE = read_league(SAMPLE)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_an_unedited_league_is_replaced_and_other_files_stay(tmp_path):
    save_league(replace(LEAGUE, notice="Old."), tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    check_room(tmp_path, False, [])
    save_league(LEAGUE, tmp_path)
    assert read_league(tmp_path) == LEAGUE
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["skaters.csv", "league.toml", "charts.toml"])
def test_edited_and_added_league_files_need_overwrite(tmp_path, name):
    save_league(LEAGUE, tmp_path)
    with (tmp_path / name).open("a") as file:
        file.write("# mine\n")
    with pytest.raises(InputError, match=f"{name} changed.*overwrite=True"):
        check_room(tmp_path, False, [])
    check_room(tmp_path, True, [])


@pytest.mark.parametrize("record", [None, "", "[]", '{"sha256": 3}'])
def test_a_folder_of_other_things_needs_overwrite(tmp_path, record):
    (tmp_path / "skaters.csv").write_text("mine")
    if record is not None:
        (tmp_path / "made.json").write_text(record)
    with pytest.raises(InputError, match=r"skaters\.csv.*overwrite=True"):
        check_room(tmp_path, False, [])


def test_statistics_runs_and_files_are_never_overwritten(tmp_path):
    statistics = tmp_path / "Skaters.csv"
    statistics.write_text("mine")
    with pytest.raises(InputError, match="made from"):
        check_room(tmp_path, True, [statistics])
    with pytest.raises(InputError, match="is a file"):
        check_room(statistics / "league", True, [])
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(InputError, match="holds a run"):
        check_room(tmp_path, True, [])


@pytest.mark.parametrize("failing_move", [1, 4, 8])
def test_an_interrupted_save_leaves_the_old_league(tmp_path, monkeypatch, failing_move):
    save_league(LEAGUE, tmp_path)
    before, moves, move = contents(tmp_path), [], Path.replace

    def interrupted(path, target):
        moves.append(path)
        if len(moves) == failing_move:
            raise KeyboardInterrupt
        return move(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save_league(replace(LEAGUE, name="New"), tmp_path)
    assert contents(tmp_path) == before
