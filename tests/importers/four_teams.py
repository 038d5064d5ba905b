"""An invented league of four teams and 24 games, in cases/, and another in cases/elmwick.

Each other folder there has the files that differ from one of those.
"""

import csv
import datetime
from pathlib import Path

from sim.importers.tables import read_season
from sim.model.words import in_python

CASES = Path(__file__).parent / "cases"
POINTS = {"ALD": 10, "BRO": 21, "CIN": 11, "DUN": 11}
CODES = {"Alder Bay Herons": "ALD", "Brook End Voles": "BRO", "Cinder Falls Moths": "CIN", "Dunmere Newts": "DUN"}


def rows(name):
    with (CASES / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


# Each is (day, visitor, his goals, home, his goals, ending).
GAMES = [
    (
        datetime.date.fromisoformat(row["Date"]),
        CODES[row["Visitor"]],
        int(row["Visitor Goals"]),
        CODES[row["Home"]],
        int(row["Home Goals"]),
        next((ending for ending in ("OT", "SO") if ending in row["Status"]), ""),
    )
    for row in rows("schedule.csv")
]


def as_games(fixtures):
    return [(g.date, g.visitor, g.visitor_goals, g.home, g.home_goals, g.ending) for g in fixtures]


def case(name, *others, base="", **arguments):
    """Reads a case's skaters and goalies, and its other files of these names."""
    files = {
        table: next((CASES / name).glob(f"{table}.*"), CASES / base / f"{table}.csv")
        for table in ("skaters", "goalies", *others)
    }
    return read_season(**files | arguments)


def with_texts(folder, season=None, columns=None, where=None, **texts):
    """Reads the league with some of its files given as text."""
    files = {table: CASES / f"{table}.csv" for table in ("skaters", "goalies")}
    for table, text in texts.items():
        files[table] = folder / f"{table}.csv"
        files[table].write_text(text, encoding="utf-8")
    return read_season(**files, season=season, columns=columns, where=where)


def text_of(table):
    return (CASES / f"{table}.csv").read_text(encoding="utf-8")


def warned(season, words):
    return any(words in in_python(sentence) for sentence in season.warnings)
