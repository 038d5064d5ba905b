import os
import shutil

import pytest

from sim.files.config import read_setup
from sim.files.league import read_league
from tests.files.leagues import edit, rows_of, save_rows
from tests.places import SAMPLE


def test_a_schedule_under_another_name_is_pointed_out(tmp_path):
    league = shutil.copytree(SAMPLE, tmp_path / "league")
    (league / "schedule.csv").rename(league / "schedule.csv.txt")
    with pytest.warns(UserWarning, match=r"schedule\.csv\.txt is not read"):
        assert read_league(league).schedule == ()


def test_a_workbook_beside_a_csv_file_is_pointed_out_if_it_is_newer(tmp_path, recwarn):
    league = shutil.copytree(SAMPLE, tmp_path / "league")
    (league / "skaters.xlsx").touch()
    os.utime(league / "skaters.xlsx", (1e9, 1e9))
    os.utime(league / "skaters.csv", (1.1e9, 1.1e9))
    read_league(league)
    assert not recwarn.list
    os.utime(league / "skaters.xlsx", (1.2e9, 1.2e9))
    with pytest.warns(UserWarning, match=r"skaters\.xlsx is newer than skaters\.csv"):
        read_league(league)


def test_a_card_that_comes_twice_is_pointed_out(folder):
    rows = rows_of(folder / "skaters.csv")
    save_rows(folder / "skaters.csv", [*rows, rows[1]])
    with pytest.warns(UserWarning, match=r"same card twice for Rémi T0 F1 of T0 \(rows 2 and 62\)"):
        read_league(folder)


@pytest.mark.filterwarnings("error")
def test_namesakes_are_no_duplicates(folder):
    rows = rows_of(folder / "skaters.csv")
    save_rows(folder / "skaters.csv", [*rows, rows[1]])
    edit(folder / "skaters.csv", 62, person="the other one")
    assert len(read_league(folder).skaters) == 61


def test_a_schedule_with_no_games_is_pointed_out(folder):
    (folder / "schedule.csv").write_text("date,visitor,home\n")
    with pytest.warns(UserWarning, match="has no games"):
        assert read_league(folder).schedule == ()


def test_charts_that_nothing_uses_are_pointed_out(folder, recwarn):
    (folder / "charts.toml").write_text("[odds]\nempty_net = 3\n")
    assert read_setup(None, {"league": folder, "rules.charts": folder / "charts.toml"}).charts["odds"]["empty_net"] == 3
    assert not recwarn.list
    with pytest.warns(UserWarning, match=r"charts\.toml is not used"):
        read_setup(None, {"league": folder})
