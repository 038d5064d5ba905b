"""A run never harms what is already in its folder."""

import json
import shutil
from collections import namedtuple

import pytest

import sim
from sim.runs.claims import STARTING
from tests.places import SAMPLE
from tests.runs.runs import assert_same_tables, is_complete, parts_in, start, wait_until


def run(out, **options):
    return sim.run(**{"league": SAMPLE, "seasons": 3, "out": out, "quiet": True} | options)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and "lock" not in file.name}


@pytest.mark.parametrize("flag", [{}, {"overwrite": True}, {"resume": True}])
@pytest.mark.parametrize("name", ["thesis.txt", "run.json", "charts.toml"])
def test_a_folder_that_holds_something_else_is_refused(tmp_path, flag, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(sim.InputError, match=name):
        run(tmp_path, **flag)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, '{"mine": 1}')]


def test_a_second_run_needs_a_flag(tmp_path):
    before = contents(run(tmp_path).folder)
    with pytest.raises(sim.InputError, match=r"overwrite=True.*resume=True"):
        run(tmp_path, seed=2)
    assert contents(tmp_path) == before


def test_overwrite_removes_only_what_a_run_wrote(tmp_path):
    run(tmp_path, seasons=5)
    mine = [tmp_path / name for name in ("notes.txt", "goals/mine.parquet", "league/trades.csv")]
    for file in mine:
        file.write_text("mine")
    assert run(tmp_path, overwrite=True, settings={"detail": "seasons"}).seasons == [1, 2, 3]
    assert [file.read_text() for file in mine] == ["mine"] * 3
    assert parts_in(tmp_path) == 1 and not (tmp_path / "skater_games").exists()


def test_bad_input_leaves_the_old_run_alone(tmp_path):
    before = contents(run(tmp_path).folder)
    for bad in ({"settings": {"rules.shotout": "chart"}}, {"workers": 0}, {"resume": True}):
        with pytest.raises(sim.InputError):
            run(tmp_path, overwrite=True, **bad)
    assert contents(tmp_path) == before


def test_a_run_killed_before_its_run_json_starts_again(tmp_path):
    run(tmp_path)
    (tmp_path / "run.json").rename(tmp_path / STARTING)
    with pytest.raises(sim.InputError, match="stopped before it began"):
        sim.load(tmp_path)
    assert run(tmp_path, resume=True).complete


def test_resume_extends_a_finished_run(tmp_path):
    run(tmp_path / "extended", seasons=30)
    run(tmp_path / "extended", seasons=70, resume=True)
    assert_same_tables(tmp_path / "extended", run(tmp_path / "whole", seasons=70).folder)


def test_resume_names_what_has_changed(tmp_path):
    out, league = tmp_path / "run", shutil.copytree(SAMPLE, tmp_path / "league")
    before = contents(run(out).folder)
    (tmp_path / "odds.toml").write_text("[odds]\nempty_net = 3")
    cards = (league / "goalies.csv").read_text(encoding="utf-8")
    (league / "goalies.csv").write_text(cards.replace("Nico Upas,78", "Nico Upas,70"), encoding="utf-8")
    changes = {
        "seed was 1 and is now 2": {"seed": 2},
        "rules.injuries": {"settings": {"rules.injuries": False}},
        "charts.odds.empty_net was 10 and is now 3": {"settings": {"rules.charts": tmp_path / "odds.toml"}},
        "Nico Upas.*start_pct": {"league": league},
        "seasons=3 or more": {"seasons": 2},
    }
    for message, change in changes.items():
        with pytest.raises(sim.InputError, match=message):
            run(out, resume=True, **change)
    assert contents(out) == before
    manifest = json.loads((out / "run.json").read_text())
    (out / "run.json").write_text(json.dumps(manifest | {"engine": "0123"}))
    with pytest.raises(sim.InputError, match=r"another engine \(0123"):
        run(out, resume=True)


def test_a_later_format_is_refused_by_name(tmp_path):
    (tmp_path / "run.json").write_text('{"format": 2}')
    with pytest.raises(sim.InputError, match="later hockeysim"):
        sim.load(tmp_path)


def test_a_second_run_at_the_same_time_is_refused(tmp_path):
    with start(tmp_path, 100_000, "--workers", 1) as first:
        try:
            wait_until(lambda: parts_in(tmp_path), first)
            for flag in ({}, {"overwrite": True}, {"resume": True}):
                with pytest.raises(sim.InputError, match="another run is writing"):
                    run(tmp_path, **flag)
            assert first.poll() is None and not is_complete(tmp_path)
        finally:
            first.kill()


def test_a_run_that_cannot_fit_is_refused_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(50_000_000))
    with pytest.raises(sim.InputError, match=r"GB.*50\.0 MB free.*detail.: .seasons"):
        run(tmp_path / "run", seasons=1_000_000)
    assert not (tmp_path / "run").exists()
