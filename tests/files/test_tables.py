import datetime

import openpyxl
import pytest

from sim.files.grid import as_csv, read_grids
from sim.files.text import read_text
from sim.model.errors import InputError, Problems
from sim.model.values import read_dates
from tests.files.leagues import rows_of


@pytest.mark.filterwarnings("ignore:.*read as Windows-1252")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(("separator", "newline"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, encoding, separator, newline):
    text = 'Cards, 2026\n\nname~games\n "Côté, René"~ 3 \n~\nO’Ree~4\n'.replace("~", separator).replace("\n", newline)
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert read_grids(tmp_path / "t.csv")[0][1][1:] == [
        (3, ["name", "games"]),
        (4, ["Côté, René", "3"]),
        (6, ["O’Ree", "4"]),
    ]


def test_decimal_commas_are_not_taken_for_separators(write):
    assert read_grids(write("t.csv", "a;b\n1,5;2,5\n3,5;4,5\n5,5;6,5"))[0][1][1] == (2, ["1,5", "2,5"])


def test_a_workbook_reads_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([])
    book.active.append([datetime.datetime(2026, 1, 15), 3.0, 0.785, None, " Roy "])
    book.active["C2"].number_format = "0.0%"
    book.save(tmp_path / "t.xlsx")
    assert read_grids(tmp_path / "t.xlsx")[0][1] == [(2, ["2026-01-15", "3", "78.5%", "", "Roy"])]


def test_a_web_page_keeps_its_cells_as_they_are_written(write):
    page = """<html><table id="goalies"><thead><tr><th colspan=3>Totals<tr><th>Name<th>G<th>G</thead>
    <tr><td>René<br>Côté<td rowspan="2">007<td>1,5<tr><td>NA<td colspan="wide">.900<tr><td>Roy</table><table></table>"""
    rows = [["Totals", "", ""], ["Name", "G", "G"], ["René Côté", "007", "1,5"], ["NA", "007", ".900"], ["Roy", "", ""]]
    assert read_grids(write("t.html", page)) == [("goalies", list(enumerate(rows, 1)))]


def test_json_is_flattened_and_its_numbers_stay_as_they_are_written(write):
    text = '[{"id": 12345678901234567890, "name": {"default": "Roy", "fr": "Roi"}, "pp": {"g": 3}}, {"sv": 0.900}]'
    rows = [["id", "name", "pp.g", "sv"], ["12345678901234567890", "Roy", "3", ""], ["", "", "", "0.900"]]
    assert read_grids(write("t.json", text)) == [("", list(enumerate(rows)))]


def test_a_record_may_have_a_field_called_default(write):
    grid = read_grids(write("t.json", '[{"name": "Roy", "default": false}]'))[0][1]
    assert grid == [(0, ["name", "default"]), (1, ["Roy", "False"])]


def test_a_table_that_lays_out_a_page_is_apart_from_the_one_inside_it(write):
    page = "<table><tr><td>Menu<td><table><tr><td>Roy<tr><td>Hall</table></table>"
    grids = [("table 2", [(1, ["Roy"]), (2, ["Hall"])]), ("table 1", [(1, ["Menu", ""])])]
    assert read_grids(write("t.html", page)) == grids


def test_text_that_looks_like_a_formula_stays_text_and_reads_back(tmp_path):
    names = ["=1+1", "+Roy", "-Roy", "@Roy", "'=quoted", "'Tis"]
    (tmp_path / "t.csv").write_bytes(as_csv(["name", "plus_minus"], [[name, -3] for name in names]))
    assert rows_of(tmp_path / "t.csv")[1:5] == [[f"'{name}", "-3"] for name in names[:4]]
    assert [cells for _, cells in read_grids(tmp_path / "t.csv")[0][1][1:]] == [[name, "-3"] for name in names]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'a,b\n"Roy,1\nHall,2\n', "row 2: a cell opens a quote"),
        (b'a,b\n"Roy,1\n"Hall",2\n', "row 2: a cell opens a quote"),
        (b"PK\x03\x04 cut short", "cannot be read as an xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "old-style or locked Excel"),
        (b"\x89PNG\r\n\x00\x81 and so on", "is not text"),
    ],
)
def test_a_damaged_table_is_explained(tmp_path, content, message):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_grids(tmp_path / "t.csv")[0][1]


def test_files_that_cannot_be_read(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(100_000_001)
    for name, message in {"big": "limit of 100 MB", "none": "no such file", "": "is a folder"}.items():
        with pytest.raises(InputError, match=message):
            read_text(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-15", "2026/1/15", "20260115", "15/01/2026", "1/15/26", "15.1.2026", "15-Jan-26", "46037",
        "Thu, Jan 15, 2026", "January 15th 2026", "2026-01-15T19:00:00-05:00", "1/15/2026 7:00 PM",
    ],
)  # fmt: skip
def test_spellings_of_a_date(text):
    assert read_dates([text, " "], "x") == [datetime.date(2026, 1, 15), None]


def test_one_date_settles_day_and_month_for_the_column():
    assert read_dates(["01/02/75", "25/02/75"], "x")[0] == datetime.date(1975, 2, 1)
    assert read_dates(["01/02/75", "02/25/75"], "x")[0] == datetime.date(1975, 1, 2)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (["01/02/2026", "03/02/2026"], "day and month cannot be told apart in '01/02/2026'"),
        (["25/02/2026", "02/25/2026"], "has the day first"),
        (["2026-02-30", "2026-03-01"], "row 7: '2026-02-30' is not a date"),
        (["2026-03-01", "Jan 15"], "row 8: 'Jan 15' is not a date"),
    ],
)
def test_dates_are_never_guessed(column, message):
    with pytest.raises(InputError, match=message):
        read_dates(column, "x", rows=[7, 8])


def test_problems_are_cut_to_a_screenful_and_all_are_counted():
    with pytest.raises(InputError) as raised, Problems() as problems:
        problems.add("first")
        with problems.gathered(), Problems() as inner:
            inner.add("\n".join(map(str, range(50))))
    assert str(raised.value).splitlines() == ["first", *map(str, range(19)), "... and 31 more"]
