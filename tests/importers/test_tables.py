"""One set of figures, written in many ways."""

import json
from dataclasses import replace

import openpyxl
import pytest

from sim.files.numbers import number_reader, time_reader
from sim.importers.tables import read_season
from sim.model.errors import InputError
from tests.importers.small_league import GOALIES, SKATERS, named, read, said

HEADER, *ROWS = SKATERS.splitlines()


@pytest.mark.parametrize(
    "text",
    [
        SKATERS.replace(",", ";"),
        SKATERS.replace(",", "\t"),
        f"Scoring leaders\nPrinted,Monday\n\n{SKATERS}",
        f",,,,Scoring,\n{SKATERS}",
        "\n".join([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
        f"{SKATERS}League Average,,,9.75,5.75,6\nTotal,,,39,23,24\nProvided by the league office\n",
        SKATERS.replace(HEADER, "NAME,tm▲,position,Games Played,goals,total_assists"),
        SKATERS.replace("Pos", "P"),
        SKATERS.replace("Ann Ash", '"Ash, Ann"').replace("Cy Cedar", "Cy Cedar*"),
        SKATERS.replace(" ", ",").replace("Player", "First Name,Last Name"),
        SKATERS.replace(",10,", ",10.0,").replace("OAK,C", "oak,Centre").replace("LW", "Left Wing"),
        SKATERS + ROWS[0],
        SKATERS.replace("Ann Ash", "Ann\x1bAsh"),
        SKATERS.replace("OAK,C,10", "ＯＡＫ,C,１０"),
        "Player,Team,Pos,GP,G,P\nAnn Ash,OAK,C,10,12,17\nBea Birch,OAK,D,10,1,10\n"
        "Cy Cedar,ELM,L,10,8,15\nDi Dock,ELM,D,9,2,5",
    ],
)
def test_ordinary_layouts_read_alike(tmp_path, text):
    found = [
        (skater.name, skater.team, skater.positions, skater.games, skater.goals, skater.assists)
        for skater in read(tmp_path, text).skaters
        if not skater.replacement
    ]
    assert sorted(found) == [
        ("Ann Ash", "OAK", ("C",), 10, 12, 5),
        ("Bea Birch", "OAK", ("D",), 10, 1, 9),
        ("Cy Cedar", "ELM", ("LW",), 10, 8, 7),
        ("Di Dock", "ELM", ("D",), 9, 2, 3),
    ]


def test_json_and_xlsx_read_as_csv_does(tmp_path):
    expected = read(tmp_path)
    records = [dict(zip(HEADER.split(","), row.split(","), strict=True)) for row in ROWS]
    book = openpyxl.Workbook()
    for row in SKATERS.splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row.split(",")])
    book.save(tmp_path / "book.xlsx")
    (tmp_path / "list.json").write_text(json.dumps(records, indent=1))
    (tmp_path / "nested.json").write_text(json.dumps({"links": [{"to": "x"}] * 9, "data": {"players": records}}))
    (tmp_path / "lines.json").write_text("\n".join(map(json.dumps, records)))
    for name in ("book.xlsx", "list.json", "nested.json", "lines.json"):
        season = read_season(tmp_path / name, tmp_path / "goalies.csv")
        assert replace(season, summary=tuple(line.replace(name, "skaters.csv") for line in season.summary)) == expected


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["2,153", "987", "--"], [2153, 987, None]),
        (["2.153", "987"], [2153, 987]),
        (["2 153", "1'002"], [2153, 1002]),
        (["966,125", "15,5"], [966.125, 15.5]),
        (["1.596,65", "1.002"], [1596.65, 1002]),
        (["12.000", "7.000"], [12, 7]),
        (["+5", "−3", "(2)"], [5, -3, -2]),
    ],
)
def test_numbers(cells, values):
    assert list(map(number_reader(cells), cells)) == values


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [(["1313:30", "59"], [1313.5, 59]), (["1313:30:00", "56:45:00"], [1313.5, 56.75]), (["21:53:30"], [1313.5])],
)
def test_times(cells, minutes):
    assert list(map(time_reader(cells), cells)) == minutes


@pytest.mark.parametrize(
    ("header", "cell"), [("TOI", "200"), ("icetime", "12000"), ("TOI", "20:00"), ("ATOI", "20"), ("TOI/GP", "1200")]
)
def test_ice_time_in_any_unit(tmp_path, header, cell):
    text = "\n".join([f"{HEADER},{header}", *(f"{row},{cell}" for row in ROWS)])
    assert named(read(tmp_path, text), "Ann Ash")[0].minutes == 200


def test_ice_time_that_cannot_be_is_not_used(tmp_path):
    season = read(tmp_path, "\n".join([f"{HEADER},MIN", *(f"{row},2" for row in ROWS)]))
    assert named(season, "Ann Ash")[0].minutes is None
    assert "'MIN'" in season.warnings[0]


@pytest.mark.parametrize(("header", "cell", "figure"), [("SH", 40, "sh_goals"), ("SOG", 0, "shots")])
def test_a_column_that_contradicts_the_goals_is_not_used(tmp_path, header, cell, figure):
    season = read(tmp_path, "\n".join([f"{HEADER},{header}", *(f"{row},{cell}" for row in ROWS)]))
    assert getattr(named(season, "Ann Ash")[0], figure) is None
    assert f"'{header}'" in season.warnings[0]


def test_ppg_may_be_points_per_game(tmp_path):
    season = read(tmp_path, "\n".join([f"{HEADER},PPG", *(f"{row},1.70" for row in ROWS)]))
    assert named(season, "Ann Ash")[0].pp_goals is None


@pytest.mark.parametrize(
    ("header", "cells", "shots"),
    [
        ("GA,SV", "20,180", 200),
        ("SA,SV", "200,180", 200),
        ("SA,SV%", "200,.900", 200),
        ("SV,SV%", "180,90.0%", 200),
        ("GAA,MIN", "2.500,480", None),
        ("GAA", '"2,0"', None),
    ],
)
def test_any_measure_of_goals_allowed(tmp_path, header, cells, shots):
    goalie = named(read(tmp_path, goalies=f"Name,Team,GP,{header}\nGil Gorse,OAK,10,{cells}"), "Gil Gorse")[0]
    assert (goalie.goals_against, goalie.shots_against, goalie.starts) == (20, shots, None)


def test_one_table_may_hold_skaters_and_goalies(tmp_path):
    both = SKATERS.replace(HEADER, f"{HEADER},GA") + "Gil Gorse,OAK,G,10,0,0,10\nHal Holly,ELM,G,10,0,1,12"
    season, expected = read(tmp_path, both, both), read(tmp_path)
    assert (season.skaters, season.goalies) == (expected.skaters, expected.goalies)
    assert said(season, "Left out 2 goalies")


def test_every_bad_cell_is_named(tmp_path):
    with pytest.raises(InputError) as error:
        read(tmp_path, SKATERS.replace("12,5", "l2,5").replace("2,3", "2,-3"), GOALIES.replace("10,12", "9.5,12"))
    for words in ("skaters.csv, row 2, column 'G': 'l2'", "row 5, column 'A': '-3'", "goalies.csv, row 3, column 'GP'"):
        assert words in str(error.value)


@pytest.mark.parametrize(
    ("skaters", "message"),
    [
        ("", "holds no table"),
        (HEADER, "no skater with both a team and games"),
        ('{"players": [', "cannot be read as JSON"),
        (SKATERS.replace("Ann Ash", "Ash, Ann"), "row 2: 7 cells under 6 headers"),
        (SKATERS.replace("GP,G,A", "X,Y,A"), r"games \(GP\), nor for goals \(G\)"),
        (SKATERS.replace("Ann", "n" * 300), "row 2, column 'Player'.* 200 characters"),
        (SKATERS.replace("C,10", "C,1001"), "limit of 1,000"),
        (SKATERS + "".join(f"P{n},OAK,C,1,0,0\n" for n in range(100)), "limit of 100"),
        (SKATERS + "".join(f"P{n},T{n},C,1,0,0\n" for n in range(127)), "limit of 128 teams"),
    ],
    ids=range(9),
)
def test_refusals(tmp_path, skaters, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, skaters)


def test_several_seasons_need_a_choice(tmp_path):
    older = [f"20222023,{row.replace(',10,', ',8,')}" for row in ROWS]
    text = "\n".join([f"Season,{HEADER}", *older, *(f"2023-24,{row}" for row in ROWS)])
    with pytest.raises(InputError, match="`season`: 2022-23, 2023-24"):
        read(tmp_path, text)
    with pytest.raises(InputError, match="no season '1999-00'; it holds 2022-23, 2023-24"):
        read(tmp_path, text, season="1999-2000")
    assert [named(read(tmp_path, text, season=s), "Ann Ash")[0].games for s in ("2022/23", "2023")] == [8, 10]


def test_files_of_different_seasons_are_refused(tmp_path):
    skaters = "\n".join([f"Season,{HEADER}", *(f"2023-24,{row}" for row in ROWS)])
    with pytest.raises(InputError, match=r"is for 2023-24 but .* is for 2021-22"):
        read(tmp_path, skaters, "Year,Player,Team,GP,GA\n2021,Gil Gorse,OAK,10,22")


def test_rows_marked_as_playoffs_are_left_out(tmp_path):
    text = "\n".join([f"Game Type,{HEADER}", *(f"Regular,{row}" for row in ROWS), "Playoffs,Ann Ash,OAK,C,4,1,1"])
    assert [skater.goals for skater in named(read(tmp_path, text), "Ann Ash")] == [12]


def test_a_long_code_of_the_teams_table_is_kept(tmp_path):
    files = (text.replace("OAK", "ALDER-1").replace("ELM", "DUNES-1") for text in (SKATERS, GOALIES))
    season = read(tmp_path, *files, teams="Team,Name\nALDER-1,Alder Owls\nDUNES-1,Dunmore Elk\n")
    assert [team.team for team in season.teams] == ["ALDER-1", "DUNES-1"]
