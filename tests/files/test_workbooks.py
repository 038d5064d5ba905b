import datetime

import pytest

from sim.files.grid import read_grids
from sim.model.errors import InputError
from sim.season.forms import read_form
from tests.files.workbooks import with_rows, workbook


def first_row(path):
    return read_grids(path)[0][1][0][1]


@pytest.mark.parametrize(
    "cell",
    [
        '<c r="B1"><f>1+1</f><v/></c>',
        '<c r="B1"><f>1+1</f><v></v></c>',
        '<c r="B1" s="0"><f>1+1</f></c>',
        '<c r="B1" t="str"><f>A1&amp;"x"</f></c>',
        '<c r="B1"><f t="shared" si="0"/></c>',
        '<c r="B1">\n <f t="array" ref="B1">A1</f>\n</c>',
    ],
)
def test_a_formula_with_no_value_is_refused(tmp_path, cell):
    with pytest.raises(InputError, match=r"sheet 'Sheet': .* formula but not its value in B1; open it .* and save it"):
        read_grids(with_rows(tmp_path / "t.xlsx", f'<row r="1"><c r="A1"><v>1</v></c>{cell}</row>'))


def test_a_zero_that_only_holds_the_place_of_a_value_is_refused(tmp_path):
    row = '<row r="1"><c r="A1"><f>1+1</f><v>0</v></c></row>'
    with pytest.raises(InputError, match="not its value in A1"):
        read_grids(with_rows(tmp_path / "t.xlsx", row, worked_out=False))
    assert first_row(with_rows(tmp_path / "t.xlsx", row.replace("1+1", "1-1"))) == ["0"]


@pytest.mark.parametrize("worked_out", [True, False])
def test_a_formula_reads_as_its_value_even_if_that_is_empty_text(tmp_path, worked_out):
    cells = '<c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v></v></c><c><f>1-1</f><v>0</v></c>'
    assert first_row(with_rows(tmp_path / "t.xlsx", f"<row>{cells}</row>", worked_out)) == ["2", "", "0"]


def test_a_scoresheet_is_read_as_any_workbook_is(tmp_path):
    with pytest.raises(InputError, match="not its value in A2"):
        read_form(workbook(tmp_path / "t.xlsx", [["Goals"], ["=1+2"]]))


@pytest.mark.parametrize(
    ("value", "number_format"),
    [(73.1, '0.0"%"'), (73.1, '0.0" %"'), (73.1, r"0.0\%"), (0.731, "0.0%"), (0.731, '0%" of games"'), (0.731, "0%_)")],
)
def test_a_percent_sign_multiplies_only_where_a_spreadsheet_does(tmp_path, value, number_format):
    assert first_row(workbook(tmp_path / "t.xlsx", [[value]], number_format=number_format)) == ["73.1%"]


def test_escaped_characters_are_read(tmp_path):
    names = ["Roy_x000D_", "Jo_x000D_\nRoy", "C_x00F4_t_x00e9_", "_xD83C__xDFD2_", "max_x", "Ro\u200by"]
    assert first_row(workbook(tmp_path / "t.xlsx", [names])) == ["Roy", "Jo\nRoy", "Côté", "🏒", "max_x", "Roy"]


def test_strict_open_xml(tmp_path):
    def strict(xml):
        for usual in ("spreadsheetml/2006/main", "officeDocument/2006/relationships"):
            new = f"http://purl.oclc.org/ooxml/{usual.replace('2006/', '')}"
            xml = xml.replace(f"http://schemas.openxmlformats.org/{usual}", new)
        return xml.replace("<workbook ", '<workbook conformance="strict" ').replace('"n"><v>46037', '"d"><v>2026-01-15')

    path = workbook(tmp_path / "t.xlsx", [["Roy", 3, datetime.date(2026, 1, 15)]], strict)
    assert first_row(path) == ["Roy", "3", "2026-01-15"]
