"""No command harms a league, a run, an edited export or what a link points to, and a full disk leaves no half."""

import errno
import os
import shutil
import stat

import openpyxl
import pandas as pd
import pytest

import sim
from sim.model.errors import RunError
from tests.places import PROJECT
from tests.released.pinned import STORED

pytestmark = pytest.mark.usefixtures("without_pictures")

FORMAT_1 = PROJECT / "tests/released/format-1"
OPTIONS = {"league": FORMAT_1 / "league", "seasons": 2, "quiet": True}
VARIANTS = {"variants": {"base": {}, "mine": {"rules": {"shootout": "chart"}}}}


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and "-lock" not in file.name}


def assert_refused(folder, message, attempt):
    before = contents(folder)
    with pytest.raises(sim.InputError, match=message):
        attempt()
    assert contents(folder) == before


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FORMAT_1 / "stored", tmp_path / "stored")


@pytest.fixture
def run(stored):
    return stored / "base"


@pytest.fixture
def league(tmp_path):
    return shutil.copytree(FORMAT_1 / "league", tmp_path / "league")


@pytest.mark.parametrize("out", ["league", "link", "league/skaters.xlsx", "league/Teams.xlsx"])
def test_export_never_writes_over_a_league(run, league, tmp_path, out):
    (tmp_path / "link").symlink_to(league)
    assert_refused(tmp_path, "is a league folder", lambda: sim.export(run, tmp_path / out, overwrite=True))


def test_a_workbook_of_another_name_may_go_beside_a_league(run, league):
    assert sim.export(run, league / "results.xlsx").path.exists()


WRITERS = {
    "export": lambda run, out: sim.export(run, out, overwrite=True),
    "workbook": lambda run, out: sim.export(run, out / "a.xlsx", overwrite=True),
    "print-cards": lambda run, out: sim.print_cards(run / "league", out / "a.html", overwrite=True),
    "make-league": lambda run, out: sim.make_league(out, invented=True, overwrite=True),
    "run": lambda run, out: sim.run(out=out / "another", overwrite=True, **OPTIONS),
}


@pytest.mark.parametrize(("writer", "part"), [*((writer, "games") for writer in WRITERS), ("make-league", "league")])
def test_nothing_is_written_into_a_runs_league_or_tables(run, writer, part):
    assert_refused(run, "is part of the run", lambda: WRITERS[writer](run, run / part))


@pytest.mark.parametrize("flag", ["overwrite", "resume"])
@pytest.mark.parametrize(
    "link", ["base/league", "base/rules", "base/games", "base/players", "base", "base/.hockeysim-starting"]
)
def test_a_linked_folder_is_never_written_to_or_emptied(stored, tmp_path, link, flag):
    (stored / "base/.hockeysim-starting").touch()
    (stored / "base/rules").mkdir()
    (stored / link).rename(tmp_path / "mine")
    (stored / link).symlink_to(tmp_path / "mine")
    assert_refused(tmp_path, "is a link", lambda: sim.compare(out=stored, settings=VARIANTS, **OPTIONS, **{flag: True}))
    if link != "base":
        assert_refused(tmp_path, "is a link", lambda: sim.run(out=stored / "base", **OPTIONS, **{flag: True}))


def test_a_linked_file_is_replaced_and_its_target_is_kept(run, league):
    before = contents(league)
    for name in ("league/skaters.csv", "charts.toml", "report.html"):
        (run / name).unlink(missing_ok=True)
        (run / name).symlink_to(league / "skaters.csv")
    sim.print_cards(league, run / "report.html", overwrite=True)
    assert sim.run(out=run, overwrite=True, **OPTIONS).complete
    assert contents(league) == before


def test_init_does_not_fill_a_linked_folder(tmp_path):
    for name in ("new", "mine"):
        (tmp_path / name).mkdir()
    (tmp_path / "new/league").symlink_to(tmp_path / "mine")
    assert_refused(tmp_path, "is a link", lambda: sim.init(tmp_path / "new"))


def add_a_sheet(path):
    with pd.ExcelWriter(path, mode="a") as book:
        pd.DataFrame({"mine": [1]}).to_excel(book, sheet_name="Mine")


def change_a_cell(path):
    book = openpyxl.load_workbook(path)
    book["Standings"]["A2"] = "Mine"
    book.save(path)


def add_a_line(path):
    path.write_bytes(path.read_bytes() + b"mine\r\n")


@pytest.mark.parametrize(
    ("out", "file", "edit"),
    [
        ("a.xlsx", "a.xlsx", add_a_sheet),
        ("a.xlsx", "a.xlsx", change_a_cell),
        ("sheets", "sheets/skaters.csv", add_a_line),
        ("sheets", "sheets/about.csv", add_a_line),
        ("cards.html", "cards.html", add_a_line),
    ],
)
def test_what_we_wrote_is_replaced_only_until_it_is_edited(run, tmp_path, out, file, edit):
    def write(**options):
        if out == "cards.html":
            return sim.print_cards(run / "league", tmp_path / out, **options)
        return sim.export(run, tmp_path / out, **options)

    write(), write()
    edit(tmp_path / file)
    assert_refused(tmp_path, f"{file.rpartition('/')[2]} is already there.*overwrite=True", write)
    write(overwrite=True), write()


def test_a_workbook_with_no_checksum_may_have_been_edited_and_is_kept(run, tmp_path):
    book = openpyxl.load_workbook(sim.export(run, tmp_path / "a.xlsx").path)
    book.properties.identifier = None
    book.save(tmp_path / "a.xlsx")
    assert_refused(tmp_path, "overwrite=True", lambda: sim.export(run, tmp_path / "a.xlsx"))


@pytest.mark.parametrize("folder", ["comparison/base", "comparison", "season"])
def test_an_edited_report_is_not_written_over(tmp_path, folder):
    stored = shutil.copytree(STORED / folder, tmp_path / "stored")
    add_a_line(stored / "report.html")
    edited = (stored / "report.html").read_bytes()
    with pytest.raises(sim.InputError, match=r"report\.html is already there.*edited.*overwrite=True"):
        sim.report(stored)
    assert (stored / "report.html").read_bytes() == edited
    assert sim.report(stored, overwrite=True).path.read_bytes() != edited


TUNING = {"targets": {"shootout_odds": "0.1..0.9"}, "free": ["rules.goal_split_bonus=0..1"]}


@pytest.mark.parametrize(
    ("command", "own", "again"),
    [
        ("run", {}, {"resume": True, "seasons": 3}),
        ("run", {}, {"overwrite": True}),
        ("compare", {"settings": VARIANTS}, {"resume": True}),
        ("sweep", {"vary": {"rules.fatigue": [True]}}, {"resume": True}),
        ("tune", TUNING, {"overwrite": True}),
    ],
)
def test_playing_again_moves_an_edited_report_aside(tmp_path, command, own, again):
    options = OPTIONS | own | {"out": tmp_path}
    getattr(sim, command)(**options)
    (tmp_path / "report.html").write_text("my own words")
    (tmp_path / "report-edited-1.html").write_text("my earlier words")
    with pytest.warns(UserWarning, match="kept as report-edited-2.html"):
        getattr(sim, command)(**options | again)
    assert [page.read_text() for page in sorted(tmp_path.glob("report-*"))] == ["my earlier words", "my own words"]


@pytest.fixture
def fill_the_disk(monkeypatch):
    """After this is called, there is room for two more files."""

    def fill():
        room = iter([True, True])

        def force(handle):
            if not next(room, False):
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", force)

    return fill


def test_a_csv_export_on_a_full_disk_leaves_the_earlier_one_whole(run, tmp_path, fill_the_disk):
    sim.export(run, tmp_path / "sheets", season=1)
    before = contents(tmp_path)
    fill_the_disk()
    with pytest.raises(OSError, match=r"No space.*sheets.\w+\.csv"):
        sim.export(run, tmp_path / "sheets", season=2)
    assert contents(tmp_path) == before


def test_init_on_a_full_disk_leaves_nothing(tmp_path, fill_the_disk):
    fill_the_disk()
    with pytest.raises(OSError, match=r"No space.*folder.*\.(toml|csv|py)"):
        sim.init(tmp_path / "new/folder")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["run", "compare"])
def test_an_overwrite_that_fails_keeps_the_league_that_it_was_to_play(stored, run, monkeypatch, command):
    before, force = contents(run / "league"), os.fsync

    def no_room_for_cards(handle):
        if stat.S_ISREG((about := os.fstat(handle)).st_mode) and about.st_size > 5000:
            raise OSError(errno.ENOSPC, "No space left on device")
        force(handle)

    options = OPTIONS | {"league": run / "league", "out": run if command == "run" else stored}
    options |= {"settings": VARIANTS} if command == "compare" else {}
    with monkeypatch.context() as patch, pytest.raises(RunError, match=r"skaters\.csv: No space"):
        patch.setattr(os, "fsync", no_room_for_cards)
        getattr(sim, command)(overwrite=True, **options)
    assert contents(run / "league") == before
    assert sim.run(resume=True, **OPTIONS | {"league": run / "league", "out": run}).complete
