"""The one writer: whole or not at all, on the disk, and never through a link."""

import errno
import os
from pathlib import Path

import pytest

from sim.files.writer import check_free, write_files, write_whole
from sim.model.errors import InputError

OLD = {"a.csv": b"old a", "gone.csv": b"old", "inner/b.csv": b"old b", "seal.toml": b"old seal"}
NEW = {"a.csv": b"new a", "gone.csv": None, "inner/b.csv": b"new b", "c.csv": b"new c", "seal.toml": b"new seal"}


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "out", OLD)
    return tmp_path / "out"


def test_files_are_written_replaced_and_removed(folder):
    write_files(folder, NEW)
    assert contents(folder) == {name: content for name, content in NEW.items() if content}
    assert sorted(path.name for path in folder.iterdir()) == ["a.csv", "c.csv", "inner", "seal.toml"]


def test_a_full_disk_names_the_file_and_changes_nothing(folder, monkeypatch):
    def force(handle):
        if os.fstat(handle).st_size == len(b"too large"):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", force)
    with pytest.raises(OSError, match="No space") as caught:
        write_files(folder, NEW | {"c.csv": b"too large"})
    assert caught.value.filename == str(folder / "c.csv") and contents(folder) == OLD


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("stopped_at", range(8))  # four files leave and four arrive
def test_ctrl_c_at_any_move_puts_everything_back(folder, monkeypatch, stopped_at, after):
    moves, move = iter(range(100)), Path.replace

    def interrupted(source, target):
        if next(moves) != stopped_at:
            return move(source, target)
        if after:
            move(source, target)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files(folder, NEW)
    assert contents(folder) == OLD


def test_the_last_file_is_never_there_beside_a_mixture(folder, monkeypatch):
    sealed, move = [], Path.replace

    def watched(source, target):
        move(source, target)
        sealed.append((folder / "seal.toml").exists())

    monkeypatch.setattr(Path, "replace", watched)
    write_files(folder, NEW)
    assert sealed == [False] * 7 + [True]


def test_a_file_is_on_the_disk_before_it_gets_its_name(tmp_path, monkeypatch):
    forced = []
    monkeypatch.setattr(os, "fsync", lambda handle: forced.append((os.fstat(handle).st_ino, (tmp_path / "a").exists())))
    write_whole(tmp_path / "a", b"a")
    assert forced[0] == ((tmp_path / "a").stat().st_ino, False)
    assert os.name == "nt" or forced[1] == (tmp_path.stat().st_ino, True)


def test_links_are_not_followed(folder, tmp_path):
    links = tmp_path / "links"
    links.mkdir()
    for name in ("a.csv", "gone.csv", "inner"):
        (links / name).symlink_to(folder / name)
    with pytest.raises(InputError, match="inner is a link"):
        write_files(links, NEW)
    with pytest.raises(InputError, match=r"a\.csv is already there, and is a link"):
        check_free(links / "a.csv", lambda path: True, overwrite=False)
    write_files(links, {"a.csv": b"new", "gone.csv": None})
    assert (links / "a.csv").read_bytes() == b"new" and contents(folder) == OLD


def test_the_folder_that_the_user_names_may_be_a_link(folder, tmp_path):
    (tmp_path / "big-disk").symlink_to(folder)
    write_files(tmp_path / "big-disk", {"inner/b.csv": b"new"})
    assert (folder / "inner/b.csv").read_bytes() == b"new"


@pytest.mark.parametrize("name", ["inner", "a.csv/below.csv"])
def test_a_wrong_place_is_bad_input(folder, name):
    with pytest.raises(InputError, match=Path(name).name):
        write_whole(folder / name, b"new")
    assert contents(folder) == OLD
