"""Nothing that is made to be shared tells where its files were, since a whole path holds the user's name."""

import base64
import re
import shutil
import zipfile

import pytest

import sim
from sim.files.config import read_setup
from sim.files.grid import as_csv
from sim.files.league import read_league
from sim.studies.choices import labels
from tests.places import PROJECT, SAMPLE

USER = "pat-private"


@pytest.fixture
def home(tmp_path):
    for name in ("old", "new"):
        shutil.copytree(SAMPLE, tmp_path / USER / name)
        (tmp_path / USER / f"{name}.toml").write_text(f"odds.penalty_shot = {ord(name[0]) - 105}")
    shutil.copy(PROJECT / "configs/rules/home-ice.py", tmp_path / USER)
    return tmp_path / USER


def text_of(file):
    """With that of a workbook's parts, and of a page's plots."""
    if file.suffix == ".xlsx":
        with zipfile.ZipFile(file) as book:
            return b"".join(map(book.read, book.namelist())).decode()
    text = file.read_text(encoding="utf-8")
    return text + "".join(base64.b64decode(plot).decode() for plot in re.findall(r"svg\+xml;base64,([^\"]+)", text))


def assert_private(*files):
    assert files and [file.name for file in files if USER in text_of(file)] == []


def test_a_sweeps_page(home):
    vary = {"league": [home / "old", home / "new"], "rules.charts": [home / "old.toml", home / "new.toml"]}
    swept = sim.sweep(vary=vary, seasons=2, out=home / "out", quiet=True)
    assert_private(swept.folder / "report.html")
    assert "new.toml" in text_of(swept.folder / "report.html")
    assert [label.get_text() for label in swept.plot(by="league").get_xticklabels()] == ["old", "new"]


def test_paths_keep_as_many_parts_as_tell_them_apart():
    assert labels("league", ["/home/pat/a/nhl", r"C:\Users\pat\b\nhl", "builtin"]) == ["a/nhl", "b/nhl", "builtin"]
    assert labels("rules.house", [[], ["/home/pat/a.py", "/home/pat/b.py"]]) == ["none", "a.py, b.py"]


def test_a_comparisons_page_and_workbook(home):
    variants = {
        "old": {"league": home / "old"},
        "new": {"league": home / "new", "rules": {"charts": home / "new.toml"}},
    }
    compared = sim.compare(settings={"variants": variants}, seasons=2, out=home / "out", quiet=True)
    workbooks = (sim.export(it, home / f"{n}.xlsx").path for n, it in enumerate((compared, compared.runs["new"])))
    assert_private(compared.folder / "report.html", *workbooks)


def test_a_tuning_can_be_moved_with_its_league_and_rules(home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOCKEYSIM_INTERPRET", "1")
    settings = {"rules.house": [home / "home-ice.py"], "season.games": 2, "season.playoffs": "none"}
    question = {"targets": {"shootout_odds": "0.1..0.9"}, "free": ["rules.goal_split_bonus=0..1"]}
    (home / "old/schedule.csv").unlink(missing_ok=True)
    tuned = sim.tune(**question, league=home / "old", settings=settings, seasons=2, out=home / "out", quiet=True)
    assert_private(*(tuned.folder / name for name in ("tuned.toml", "report.html", "tuning.json")))
    moved = read_setup(home.rename(tmp_path / "elsewhere") / "out/tuned.toml")
    assert [file.file_name for file in moved.house] == ["home-ice.py"] and len(moved.league.teams) == 8


def test_a_drafts_cards(home):
    cards = [card for card in read_league(SAMPLE).players if card.team == "ASH"]
    rows = [(team, f"{card.name} ({team})") for team in ("old", "new") for card in cards]
    (home / "rosters.csv").write_bytes(as_csv(("Team", "Player"), rows))
    made = sim.make_league(home / "out", from_leagues=[home / "old", home / "new"], rosters=home / "rosters.csv")
    assert_private(*made.folder.iterdir(), sim.print_cards(made, home / "cards.html").path)
    assert len({card.person for card in read_league(made.folder).players}) == 2 * len(cards)


def test_a_seasons_sheet_and_printed_rules(home, monkeypatch):
    monkeypatch.setenv("HOCKEYSIM_INTERPRET", "1")
    settings = {"rules.house": [home / "home-ice.py"], "rules.charts": home / "new.toml"}
    sim.season.start(home / "season", league=home / "old", settings=settings)
    cards = sim.print_cards(home / "old", home / "cards.html", settings=settings)
    assert_private(*sim.season.sheet(home / "season", out=home, trust_rules=True).files, cards.path)
