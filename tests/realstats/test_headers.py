from sim.files.headers import find_columns
from sim.files.schedule import SCHEDULE
from sim.realstats import headers
from tests.places import PROJECT


def test_the_manual_lists_every_header():
    manual = (PROJECT / "docs/statistics-files.md").read_text(encoding="utf-8")
    tables = (headers.SKATERS, headers.GOALIES, SCHEDULE, headers.TEAMS)
    assert [names for table in tables for names in table.values() if f"| {names} |" not in manual] == []


def test_a_group_name_holds_until_the_next():
    columns = find_columns(headers.SKATER_TABLE, ["G", "A", "G", "A", "G", "A"], ["PP", "", "SH", "", "Overall"])
    assert list(map(columns.get, ("pp_goals", "pp_assists", "sh_goals", "sh_assists", "goals", "assists"))) == [
        *range(6)
    ]
