"""League folders that have been on a Mac."""

import unicodedata

import pytest

from sim.files.league import read_league, warn_of_unused_charts, write_league
from sim.files.text import on_disk
from tests.files.leagues import small_league

pytestmark = pytest.mark.filterwarnings("error")
FORMS = pytest.mark.parametrize(("stored", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])


def test_the_finders_own_files_are_passed_over(folder):
    for name in [".DS_Store", "._schedule.csv", "._charts.toml", *(f"._{path.name}" for path in folder.iterdir())]:
        (folder / name).write_bytes(b"\x00\x05\x16\x07Mac OS X")
    assert read_league(folder) == small_league()


@FORMS
def test_a_path_is_found_however_its_accents_are_stored(tmp_path, stored, typed):
    (real := tmp_path / unicodedata.normalize(stored, "Québec/été")).mkdir(parents=True)
    asked = tmp_path / unicodedata.normalize(typed, "Québec/été")
    assert on_disk(asked).samefile(real)
    assert on_disk(asked / "new" / "é").parent.parent.samefile(real)
    assert on_disk(tmp_path / "Quèbec") == tmp_path / "Quèbec"


@FORMS
def test_a_league_and_its_charts_are_found(tmp_path, stored, typed):
    league = small_league(charts={"odds": {"empty_net": 3}})
    write_league(league, folder := tmp_path / unicodedata.normalize(stored, "Québec"))
    warn_of_unused_charts(asked := tmp_path / unicodedata.normalize(typed, "Québec"), [])
    (folder / "charts.toml").rename(folder / unicodedata.normalize(stored, "dés.toml"))
    about = (folder / "league.toml").read_text().replace("charts.toml", unicodedata.normalize(typed, "dés.toml"))
    (folder / "league.toml").write_text(about, encoding="utf-8")
    assert read_league(asked) == league
