"""Small files that would take minutes or gigabytes to read are refused with their cause."""

import json

import pytest

from sim.files.grid import read_grids
from sim.files.league import read_league
from sim.files.text import read_toml
from sim.model.errors import InputError
from tests.files.workbooks import with_rows, workbook

TOML = {
    "key": ("a" + ".a" * 30_000 + " = 1", "line 1 is over the limit of 50 dotted parts"),
    "table": ("\n[a" + ' . "b.\\"" . \'c\'' * 15_000 + "]", "line 2 is over the limit of 50 dotted parts"),
    "key in curly quotes": ("a" + ".“b”" * 30_000 + " = 1", "50 dotted parts"),
    "digits": ("a = " + "9" * 5000, "far too long"),
    "depth": ("a = " + "[" * 30_000, "too deeply nested"),
    "size": ("# a comment\n" * 100_000, "limit of 1 MB"),
}
TABLES = {
    "deep JSON": ("[" * 100_000, "nested too deeply"),
    "JSON with a column for each row": (json.dumps([{f"k{n}": 1} for n in range(5000)]), "1,000,000 cells"),
    "JSON of many values": ("[" + "[]," * 1_000_000 + "[]]", "2,000,000 values"),
    "JSON of many lists": (json.dumps({f"k{n}": [{"a": 1}] for n in range(3000)}), "2,000 tables"),
    "deep page": ("<div>" * 5000 + "<table><tr><td>Roy", "nested too deeply"),
    "page of wide cells": ("<table>" + "<tr><td colspan=999999999 rowspan=999>x" * 6000, "1,000,000 cells"),
    "ragged page": ("<table><tr>" + "<td>x" * 2000 + "<tr><td>x" * 2000, "1,000,000 cells"),
    "page of many tables": ("<table></table>" * 3000, "2,000 tables"),
    "wide CSV": ("a," * 20_000, "16,384 columns"),
    "long CSV": ("a\n" * 1_100_000, "1,048,576 rows"),
    "ragged CSV": ("a," * 10_000 + "\nb" * 10_000, "20,000,000 cells"),
}


@pytest.mark.parametrize("case", TOML)
def test_toml(write, case):
    text, message = TOML[case]
    with pytest.raises(InputError, match=f"t.toml.*{message}"):
        read_toml(write("t.toml", text))


def test_dots_in_a_comment_or_a_list_are_no_key(write):
    assert read_toml(write("t.toml", f"# {'.' * 100}\na = {[1.5] * 100}")) == {"a": [1.5] * 100}


@pytest.mark.parametrize("case", TABLES)
def test_a_table(write, case):
    text, message = TABLES[case]
    with pytest.raises(InputError, match=f"t.txt.*{message}"):
        read_grids(write("t.txt", text))


def test_a_score_of_5000_digits(folder):
    game = f'"visitor": "T0", "home": "T1", "visitor_goals": {"9" * 5000}, "home_goals": 1'
    (folder / "schedule.csv").write_text(f"[{{{game}}}]")
    with pytest.raises(InputError, match=r"row 1, column visitor_goals: '9+ \.\.\. is not"):
        read_league(folder)


@pytest.mark.parametrize(
    ("row", "times", "message"),
    [
        ("<row>" + "<c t='n'/>" * 1000 + "</row>", 1001, "1,000,000 cells"),
        ('<row r="2000000000"><c><v>1</v></c></row>', 1, "1,048,576 rows"),
        ('<row><c r="XFD1"><v>1</v></c></row>' + "<row><c><v>1</v></c></row>" * 2000, 1, "20,000,000 cells"),
        (" " * 1000, 100_001, "once unpacked, is over the limit of 100 MB"),
    ],
    ids=["many cells", "a far row", "a far column", "well packed"],
)
def test_a_sheet(tmp_path, row, times, message):
    with pytest.raises(InputError, match=message):
        read_grids(with_rows(tmp_path / "t.xlsx", row * times))


def test_a_workbook_of_countless_styles(tmp_path):
    path = workbook(tmp_path / "t.xlsx", change=lambda xml: xml.replace("</cellXfs>", "<xf/>" * 200_000 + "</cellXfs>"))
    with pytest.raises(InputError, match="100,000 cell styles"):
        read_grids(path)
