"""Whatever is in the files, the readers give a season that can be played, or an InputError."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.importers.databank import read_databank
from sim.importers.tables import read_season
from sim.model.errors import InputError
from tests.importers.small_league import assert_playable

TABLES = {
    "skaters": """Season,Player,ID,Team,Pos,GP,G,A,P,+/-,TOI,PPG,FOW,Situation
2030,Ann Ash,a,OAK,C,2,2,1,3,1,40:00,1,9,all
2030,Bea Birch,b,TOT,D,2,1,1,2,0,44:00,0,0,all
2030,Bea Birch,b,OAK,D,1,0,1,1,0,22:00,0,0,all
2030,Bea Birch,b,ELM,D,1,1,0,1,0,22:00,0,0,all
2030,Cy Cedar,,ELM/OAK,F,2,2,0,2,-1,30:00,0,1,all""",
    "goalies": """Player,Team,GP,GS,GA,SA,SV,SV%,GAA,MIN
Gil Gorse,OAK,2,2,2,50,48,.960,1.0,120
Hal Holly,ELM,2,2,3,60,57,.950,1.5,120""",
    "schedule": "Date,Visitor,G,Home,G,\n2030-10-20,Oak Hill,2,Elm City,1,OT\n2030-10-22,Elm City,1,Oak Hill,1,",
    "teams": "Team,Name,Conference,Division\nOAK,Oak Hill,East,A\nELM,Elm City,East,A",
}
DATABANK = {
    "Teams": """year,lgID,tmID,confID,divID,playoff,G,Pts,SoW,SoL,GF,GA,name,PPC,PKC
2010,NHL,OAK,EC,AT,F,20,22,1,0,4,2,Oak Hill,9,8
2010,NHL,ELM,EC,AT,SC,20,19,0,1,2,4,Elm City,8,9""",
    "Scoring": """playerID,year,stint,tmID,lgID,pos,GP,G,A,PIM
ash01,2010,1,OAK,NHL,C,8,3,1,2
ash01,2010,2,ELM,NHL,C,9,2,1,2
gorse01,2010,1,OAK,NHL,G,20,0,0,4""",
    "Goalies": "playerID,year,stint,tmID,lgID,GP,Min,GA,SA\ngorse01,2010,1,OAK,NHL,20,1200,2,300",
    "Master": "playerID,firstName,lastName\nash01,Ann,Ash\ngorse01,Gil,Gorse",
    "ScoringShootout": "playerID,year,tmID,S,G\nash01,2010,OAK,2,1",
}
AWKWARD = """0 1 -1 999 1e99 1e-99 nan inf 0.5 2,153 9:99 1:00:01 ² ٣ -- TOT FA OAK ELM OAK/ELM / ? G D F SO P GP Team
Player Season 2031 2030-13-01 2033-01-01 5on4 ash01 gorse01 a \\ * " [bold] \x1b"""
CELLS = st.sampled_from(["", *AWKWARD.split()]) | st.text(max_size=6)
EDITS = st.lists(st.tuples(*[st.integers(0, 59)] * 3, st.sampled_from("ccccrdk"), CELLS), max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | CELLS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(CELLS, inner, max_size=3),
    max_leaves=6,
)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def write_edited(folder, tables, edits):
    """Changes a cell or a whole column, or repeats or drops a row."""
    grids = [[row.split(",") for row in text.splitlines()] for text in tables.values()]
    for table, row, column, action, cell in edits:
        grid = grids[table % len(grids)]
        row, column = row % len(grid), column % len(grid[0])
        if action == "r":
            grid.append(list(grid[row]))
        elif action == "d" and len(grid) > 1:
            del grid[row]
        else:
            for cells in grid[1:] if action == "k" else [grid[row]]:
                cells[column] = cell
    for name, grid in zip(tables, grids, strict=True):
        (folder / f"{name}.csv").write_text("\n".join(map(";".join, grid)), encoding="utf-8")
    return [folder / f"{name}.csv" for name in tables]


def test_the_tables_are_sound_before_they_are_edited(folder):
    assert len(read_season(*write_edited(folder, TABLES, [])).schedule) == 2
    write_edited(folder, DATABANK, [])
    assert read_databank(folder, "2010-11").season_games == 20


@seeded
@given(EDITS, st.integers(2, 4))
def test_edited_tables(folder, edits, files):
    with contextlib.suppress(InputError):
        assert_playable(read_season(*write_edited(folder, TABLES, edits)[:files]))


@seeded
@given(EDITS)
def test_an_edited_databank(folder, edits):
    write_edited(folder, DATABANK, edits)
    with contextlib.suppress(InputError):
        assert_playable(read_databank(folder, "2010-11"))


@seeded
@given(st.integers(0, 3), st.binary(max_size=60) | JSON.map(lambda value: json.dumps(value).encode()))
def test_any_bytes(folder, which, content):
    paths = write_edited(folder, TABLES, [])
    paths[which].write_bytes(content)
    with contextlib.suppress(InputError):
        assert_playable(read_season(*paths))


@seeded
@given(st.sampled_from(["name", "team", "games", "goals", "assists", "position", "toi"]), JSON)
def test_any_json_value(folder, key, value):
    skaters, goalies, *_ = write_edited(folder, TABLES, [])
    records = [{"name": team, "team": team, "games": 2, "goals": 1, "assists": 1} for team in ("OAK", "ELM", "OAK")]
    records[2][key] = value
    skaters.write_text(json.dumps(records))
    with contextlib.suppress(InputError):
        assert_playable(read_season(skaters, goalies))
