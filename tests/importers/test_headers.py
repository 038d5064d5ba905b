from sim.files.game_columns import SCHEDULE
from sim.files.headers import find_candidates
from sim.importers import columns
from tests.places import PROJECT


def test_the_manual_lists_every_header():
    manual = (PROJECT / "docs/reference/headers.md").read_text(encoding="utf-8")
    tables = (columns.SKATERS, columns.GOALIES, SCHEDULE, columns.TEAMS)
    assert [key for table in tables for key, names in table.items() if f"| {names} |" not in manual] == []


def test_a_group_name_holds_until_the_next():
    found = find_candidates(columns.SKATER_TABLE, ["G", "A", "G", "A", "G", "A"], ["PP", "", "SH", "", "Overall"])
    keys = ("pp_goals", "pp_assists", "sh_goals", "sh_assists", "goals", "assists")
    assert found == {key: [column] for column, key in enumerate(keys)}
