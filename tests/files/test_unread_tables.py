import os
import shutil

import pytest

from sim.files.league import read_league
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
