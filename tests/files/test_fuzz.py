"""Whatever is in a file, it is either refused with an InputError or read as something that can be stored and reread."""

import copy
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.files.charts import full_charts
from sim.files.config import setup_for
from sim.files.league import read_league, write_league
from sim.model.charts import check_charts
from sim.model.errors import InputError
from sim.model.settings import Settings, checked, setting_names
from sim.model.values import read_dates
from tests.files.leagues import CHECKS, PASSES, SAVES, SHOTS, rows_of, save_rows, small_league, teams_of
from tests.files.test_setup import PART_PLAYED

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # damaged files are often read with one
fuzz = settings(derandomize=True, deadline=None, database=None, max_examples=200)
AWKWARD = ["", "T1", "nan", "inf", "1e999", "-0", "²", "٣", "1_0", "★", "?", "=1", "'=1", '"', "1C", "SO", "d6", "out"]
cells = (
    st.sampled_from([*AWKWARD, *SHOTS, *PASSES, *CHECKS, *SAVES]) | st.integers(-2, 21).map(str) | st.text(max_size=8)
)
scalars = cells | st.integers(-2, 31) | st.integers() | st.floats() | st.booleans() | st.dates()
anything = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(cells, inner), max_leaves=4)
places = st.integers(0, 100_000)
LEAGUE = small_league(teams_of([2]), schedule=PART_PLAYED[:1], charts={"odds": {"empty_net": 3}})
TABLES = ["teams.csv", "skaters.csv", "goalies.csv", "schedule.csv"]


def assert_readable(error, naming=""):
    lines = str(error).split("\n")
    assert len(lines) <= 21
    assert naming in lines[0]
    assert not any(char < " " for line in lines for char in line)


def check_damaged_league(damage):
    with tempfile.TemporaryDirectory() as name:
        write_league(LEAGUE, folder := Path(name))
        damage(folder)
        try:
            league = read_league(folder)
        except InputError as error:
            assert_readable(error, name)
        else:
            write_league(league, folder / "again")
            assert read_league(folder / "again") == league


@pytest.mark.slow
@fuzz
@given(st.sampled_from(TABLES), places, places, cells)
def test_any_cell_of_a_league(file, row, column, value):
    def damage(folder):
        rows = rows_of(folder / file)
        rows[-1 - row % len(rows)][column % len(rows[0])] = value.replace("\0", "")
        save_rows(folder / file, rows)

    check_damaged_league(damage)


@pytest.mark.slow
@fuzz
@given(st.sampled_from([*TABLES, "league.toml", "charts.toml"]), places, st.integers(0, 50), st.binary(max_size=8))
def test_any_bytes_in_a_league(file, place, cut, noise):
    def damage(folder):
        data = (folder / file).read_bytes()
        at = place % len(data)
        (folder / file).write_bytes(data[:at] + noise + data[at + cut :])

    check_damaged_league(damage)


@pytest.mark.slow
@fuzz
@given(st.lists(places, min_size=1, max_size=4), anything)
def test_any_part_of_the_charts(path, value):
    charts = inner = full_charts()
    for step in path:
        if isinstance(inner, dict | list) and inner:
            outer, key = inner, list(inner)[step % len(inner)] if isinstance(inner, dict) else step % len(inner)
            inner = outer[key]
    outer[key] = copy.deepcopy(value)
    try:
        read = full_charts(check_charts(charts, "mine"), where="mine")
    except InputError as error:
        assert_readable(error, "mine")
    else:
        assert check_charts(read, "mine") == read


@fuzz
@given(st.sampled_from([*setting_names(Settings), "variants", "variants.a"]) | cells, anything)
def test_any_setting(name, value):
    try:
        resolved = setup_for(LEAGUE, {name: value}).settings
    except InputError as error:
        assert_readable(error)
    else:
        assert checked(Settings, json.loads(resolved.model_dump_json()), "run.json") == resolved


@fuzz
@given(st.lists(st.sampled_from([*"0123/-.,: T", "12", "31", "2026", "Jan", "may", "9" * 20, "pm"])).map("".join))
def test_any_date(text):
    try:
        (date,) = read_dates([text], "dates")
    except InputError as error:
        assert_readable(error, "dates")
    else:
        assert read_dates([date.isoformat() if date else ""], "dates") == [date]
