"""What macOS, Windows, network disks and Jupyter do otherwise."""

import errno
import fcntl
import os
import shutil
import subprocess
import sys
import unicodedata

import nbformat
import pytest
from nbclient import NotebookClient

import sim
from sim.files import writer
from sim.files.config import read_setup
from tests.places import COMMAND, SAMPLE

OPTIONS = {"league": SAMPLE, "seasons": 1, "quiet": True}


def test_a_folder_with_only_a_macs_litter_is_empty(tmp_path):
    for name in (".DS_Store", "._.DS_Store", "._notes.txt"):
        (tmp_path / name).write_bytes(b"\0\5\26\7")
    run = sim.run(out=tmp_path, **OPTIONS)
    for part in list(tmp_path.glob("*/*.*")):
        part.with_name(f"._{part.name}").write_bytes(b"\0\5\26\7")
    assert len(sim.run(out=tmp_path, resume=True, **OPTIONS | {"seasons": 2}).standings) == 2 * len(run.teams)


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
@pytest.mark.parametrize("in_config", ["NFC", "NFD"])
def test_an_accent_in_a_configs_paths_is_found_however_it_is_spelled(tmp_path, on_disk, in_config):
    folder = shutil.copytree(SAMPLE, tmp_path / unicodedata.normalize(on_disk, "Québec"))
    (folder / unicodedata.normalize(on_disk, "défi.toml")).write_text("odds.penalty_shot = 5")
    (folder / unicodedata.normalize(on_disk, "regle.py")).write_text('"""Nothing."""')
    config = 'league = "Québec"\nout = "Québec"\nrules.charts = "Québec/défi.toml"\nrules.house = ["Québec/regle.py"]'
    (tmp_path / "config.toml").write_text(unicodedata.normalize(in_config, config), encoding="utf-8")
    setup = read_setup(tmp_path / "config.toml")
    assert (setup.charts["odds"]["penalty_shot"], len(setup.house), setup.settings.out) == (5, 1, folder)


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP], ids=errno.errorcode.get)
def test_on_a_disk_without_locks_a_run_works_or_names_the_cause(tmp_path, monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", flock)
    if code == errno.ENOSYS:
        assert sim.run(out=tmp_path, **OPTIONS).complete
    else:
        with pytest.raises(sim.InputError, match="cannot lock files"):
            sim.run(out=tmp_path, **OPTIONS)


@pytest.mark.parametrize("disk_has_it", [True, False])
def test_a_mac_is_told_to_empty_the_disks_own_cache(tmp_path, monkeypatch, disk_has_it):
    calls = []

    def control(_, command):
        calls.append(command)
        if not disk_has_it:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("plain"))
    writer.write_whole(tmp_path / "file", b"kept")
    assert calls == (["full"] if disk_has_it else ["full", "plain"]) * 2  # the file, and then its folder


def test_output_that_is_piped_is_utf_8_whatever_the_system_would_write():
    done = subprocess.run([*COMMAND, "odds"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "★★★" in done.stdout.decode("utf-8") and b"?" not in done.stdout


def test_a_notebook_has_a_progress_bar_and_no_warning(tmp_path):
    cell = nbformat.v4.new_code_cell(f"import sim; sim.run(league={str(SAMPLE)!r}, seasons=3, out='run');")
    (cell,) = NotebookClient(nbformat.v4.new_notebook(cells=[cell])).execute(cwd=tmp_path).cells
    (bar,) = (output for output in cell.outputs if "Compiling" not in output.get("text", ""))
    assert "Seasons" in bar.data["text/html"] and "3/3" in bar.data["text/html"]
