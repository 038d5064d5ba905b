"""A comparison loses no work, and touches nothing that is not its own."""

import errno
import json
import os
import shutil
import signal
import subprocess
import time
from types import SimpleNamespace

import pandas as pd
import pytest

import sim
from sim.files.config import read_setup
from sim.model.errors import RunError
from sim.runs.claims import LOCK, locked
from sim.runs.folder import RunFolder
from sim.runs.runner import bytes_needed
from tests.places import COMMAND, SAMPLE

pytestmark = pytest.mark.usefixtures("without_pictures")

BASE, CHART, TIRED = {}, {"rules": {"shootout": "chart"}}, {"rules": {"fatigue_game_goals": 3}}
TWO = {"base": BASE, "chart": CHART}


def compare(out, variants=TWO, **options):
    options = {"league": SAMPLE, "seasons": 3, "quiet": True} | options
    return sim.compare(out=out, settings={"variants": variants}, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != LOCK}


def assert_refused(out, message, *args, **options):
    before = contents(out)
    with pytest.raises(sim.InputError, match=message):
        compare(out, *args, **options)
    assert contents(out) == before


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return compare(tmp_path_factory.mktemp("finished"))


@pytest.fixture
def out(finished, tmp_path):
    return shutil.copytree(finished.folder, tmp_path / "out")


def test_the_folder_says_what_it_is(finished):
    manifest = json.loads((finished.folder / "comparison.json").read_text())
    assert (manifest["format"], manifest["complete"], manifest["variants"]) == (1, True, ["base", "chart"])
    assert sim.load(finished.folder / "chart").settings["rules"]["shootout"] == "chart"


def test_a_variant_is_an_ordinary_run(finished, tmp_path):
    run = sim.run(league=SAMPLE, seasons=3, out=tmp_path, settings=CHART, quiet=True)
    pd.testing.assert_frame_equal(finished.runs["chart"].attempts, run.attempts)


@pytest.mark.parametrize(
    ("message", "variants", "options"),
    [
        ("already holds a comparison", TWO, {}),
        ("only one of them", TWO, {"resume": True, "overwrite": True}),
        ("seed was 1 and is now 2", TWO, {"resume": True, "seed": 2}),
        ("a run of 3 seasons, not 2", TWO, {"resume": True, "seasons": 2}),
        ("rules.shootout was 'chart'", {"base": BASE, "chart": TIRED}, {"resume": True, "seasons": 9}),
        ("it has a variant 'chart'", {"base": BASE, "tired": TIRED}, {"resume": True}),
        ("is not a setting", {"base": BASE, "chart": {"rules": {"shootuot": "chart"}}}, {"overwrite": True}),
        ("workers = 0", TWO, {"overwrite": True, "workers": 0}),
    ],
)
def test_a_refusal_changes_nothing(out, message, variants, options):
    assert_refused(out, message, variants, **options)


@pytest.mark.parametrize("options", [{}, {"overwrite": True}, {"resume": True}])
def test_it_keeps_out_of_other_folders(out, tmp_path, options):
    assert_refused(tmp_path, "holds something that is not a comparison", **options)
    assert_refused(out / "base", "holds something that is not a comparison", **options)
    with pytest.raises(sim.InputError, match="not a run"):
        sim.run(league=SAMPLE, out=out, **options)


def test_a_run_that_someone_put_beside_the_variants_is_not_ours(out):
    shutil.copytree(out / "base", out / "tired")
    assert_refused(out, "rename the variant", TWO | {"tired": TIRED}, overwrite=True)


@pytest.mark.parametrize("busy", [".", "chart"])
def test_a_folder_in_use_is_refused(out, busy):
    with locked(out / busy):
        assert_refused(out, "another run is writing", overwrite=True)


def test_the_disk_must_have_room_for_all_the_variants(tmp_path, monkeypatch):
    one = bytes_needed(read_setup(None, {"league": SAMPLE, "seasons": 3}))
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1.5 * one))
    assert_refused(tmp_path / "new", "detail.: .seasons")
    assert not (tmp_path / "new").exists()


def test_overwrite_removes_old_variants_and_leaves_what_a_user_added(out):
    mine = [out / "notes.txt", out / "base" / "notes.txt"]
    for file in mine:
        file.write_text("mine")
    again = compare(out, {"base": BASE, "tired": TIRED}, overwrite=True, seasons=2)
    assert again.complete and again.runs["base"].seasons == [1, 2]
    assert not (out / "chart").exists()
    mine.append(out / "tired" / "notes.txt")
    mine[-1].write_text("mine")
    compare(out, overwrite=True)
    assert list(contents(out / "tired")) == mine[-1:]
    assert all(file.read_text() == "mine" for file in mine)


def test_resume_adds_seasons_and_variants(out, tmp_path):
    three, first = TWO | {"tired": TIRED}, next((out / "base" / "games").iterdir())
    written = first.stat().st_mtime_ns
    longer = compare(out, three, resume=True, seasons=5)
    pd.testing.assert_frame_equal(longer.table, compare(tmp_path / "fresh", three, seasons=5).table, check_exact=True)
    assert first.stat().st_mtime_ns == written


def test_an_overwrite_that_was_stopped_does_not_mix_old_runs_with_new(out, monkeypatch):
    def stop(*args, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunFolder, "remove", stop)
        compare(out, overwrite=True, seed=2)
    with pytest.warns(UserWarning, match="0 of 3 seasons for 0 of 2 variants"):
        stopped = sim.load(out)
    assert stopped.table["mean"].isna().all() and not stopped.findings and not stopped.notes
    assert [run.settings["seed"] for run in compare(out, resume=True, seed=2).runs.values()] == [2, 2]


def test_a_full_disk_leaves_a_partial_comparison(finished, tmp_path, monkeypatch):
    add_part, three = RunFolder.add_part, TWO | {"tired": TIRED}

    def fill_up(folder, part, files):
        if folder.path.name == "tired":
            raise OSError(errno.ENOSPC, "No space left on device")
        add_part(folder, part, files)

    with monkeypatch.context() as patch, pytest.raises(RunError, match="No space left"):
        patch.setattr(RunFolder, "add_part", fill_up)
        compare(tmp_path, three)
    with pytest.warns(UserWarning, match="3 of 3 seasons for 2 of 3 variants") as caught:
        partial = sim.load(tmp_path)
    assert len(caught) == 1 and not partial.complete
    pd.testing.assert_frame_equal(partial.table.query("variant != 'tired'"), finished.table)
    assert partial.findings["tired"] == ["It has no seasons to compare yet."]
    assert compare(tmp_path, three, resume=True).complete


@pytest.mark.parametrize("variants", [["base", "../elsewhere"], ["base", ".."], ["base", 7], []])
def test_a_damaged_manifest_is_not_acted_on(out, variants):
    manifest = json.loads((out / "comparison.json").read_text())
    (out / "comparison.json").write_text(json.dumps(manifest | {"variants": variants}))
    assert_refused(out, "comparison.json is damaged.*resume=True")
    before = contents(shutil.copytree(out / "base", out.parent / "elsewhere"))
    assert compare(out, overwrite=True).complete and contents(out.parent / "elsewhere") == before


def test_a_lost_table_is_explained_and_made_again(out, finished):
    (out / "comparison.parquet").write_text("?")
    with pytest.raises(sim.InputError, match=r"comparison\.parquet.*use resume=True"):
        _ = sim.load(out).table
    pd.testing.assert_frame_equal(compare(out, resume=True).table, finished.table)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")
def test_stopped_and_killed_at_several_moments_it_resumes_to_the_same_table(tmp_path):
    options = {"league": SAMPLE, "seasons": 160, "workers": 1}
    command = [*COMMAND, "compare", "--out", "out", *(f"--{name}={value}" for name, value in options.items())]
    moments = [
        ("base/standings/*.parquet", signal.SIGKILL),
        ("chart/standings/*.parquet", signal.SIGINT),
        ("chart-and-penalty-shots/standings/*.parquet", signal.SIGKILL),
    ]
    for again, (sign, stop) in enumerate(moments):
        with subprocess.Popen([*command, *["--resume"] * bool(again)], cwd=tmp_path, stderr=subprocess.PIPE) as process:
            while process.poll() is None and not any((tmp_path / "out").glob(sign)):
                time.sleep(0.02)
            process.send_signal(stop)
            said = process.communicate(timeout=60)[1].decode()
        if stop == signal.SIGINT:
            assert process.returncode == 130
            assert "hockeysim compare --out out" in said and said.rstrip().endswith("--resume")
        with pytest.warns(UserWarning, match="partial comparison"):
            partial = sim.load(tmp_path / "out")
        assert partial.seasons
        assert partial.table.query("variant == 'chart' and metric == 'goals_per_game'").difference.fillna(0).item() == 0
    resumed = sim.compare(out=tmp_path / "out", resume=True, quiet=True, **options)
    unbroken = sim.compare(out=tmp_path / "unbroken", quiet=True, **options)
    pd.testing.assert_frame_equal(resumed.table, unbroken.table, check_exact=True)
