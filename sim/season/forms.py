"""Reads a scoresheet, from the workbook or from JSON, into rows of text that know where each cell is."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.files.grid import Grid, read_grids
from sim.files.headers import squeezed
from sim.files.text import read_bytes, read_text
from sim.model import codes
from sim.model.codes import SIDES
from sim.model.errors import InputError, Problems
from sim.model.values import Reader, Unfit, choice, whole, yes_or_no
from sim.model.words import nearest, one_of, shown

MOMENT = {"period": "Period", "time": "Time"}
# For each sheet of the workbook: the list that it stands for, and the heading of each column that is read.
SHEETS = {
    "Game": (
        "teams",
        {"game": "Game", "team": "Team", "goals": "Goals", "ending": "Ending", "shots": "Shots"}
        | {"pp_chances": "Power plays", "faceoff_wins": "Face-offs won"},
    ),
    "Goals": (
        "goals",
        MOMENT
        | {"scorer": "Scorer", "assist1": "Assist 1", "assist2": "Assist 2", "strength": "Strength", "shot": "Shot"}
        | {"goalie": "Goalie beaten"},
    ),
    "Penalties": ("penalties", MOMENT | {"name": "Player", "kind": "Penalty", "minutes": "Minutes"}),
    "Injuries": ("injuries", MOMENT | {"name": "Player", "length": "Out for", "games_out": "More games missed"}),
    "Skaters": (
        "skater_games",
        {"team": "Team", "name": "Player", "dressed": "Dressed", "shots": "Shots", "plus_minus": "+/-"}
        | {"goals": "Goals", "assists": "Assists", "pim": "PIM", "toi": "Time on ice"},
    ),
    "Goalies": (
        "goalie_games",
        {"team": "Team", "name": "Player", "played": "Played", "shots_against": "Shots against"}
        | {"goals_against": "Goals against", "toi": "Time on ice", "decision": "Decision"},
    ),
    "House rules": (
        "house",
        {"rule": "Rule", "count": "Count", "team": "Team", "name": "Player", "value": "After the game"},
    ),
}
LISTS = ("house", "goals", "penalties", "injuries", "attempts", "skater_games", "goalie_games")
EMPTY_NET = "empty net"
MOST_ROWS = 200

MOST_GOALS = 40  # for a team
MOST_PERIODS = 3 + codes.MOST_PLAYOFF_OVERTIMES
count = whole(0, 999)

# What the workbook's lists offer, and what each means.
ENDINGS = {"regulation": "REG", "overtime": "OT", "shootout": "SO", "tie": "TIE"}
STRENGTHS = {"even strength": "EV", "power play": "PP", "short-handed": "SH", "penalty shot": "PS"}
SHOTS = {"outside": "OUT", "inside": "IN", "rebound": "REB", "breakaway": "BKW"}
PENALTIES = {"minor": "minor", "coincidental minor": "both", "fighting": "fight", "minor and misconduct": "misconduct"}
PENALTIES |= {"goalie's minor": "goalie", "retaliation": "retaliation"}
INJURIES = {"shaken up": "OK", "rest of the period": "PERIOD", "rest of the game": "GAME", "more games": "RATING"}
DECISIONS = {"win": "W", "loss": "L", "overtime loss": "OTL", "tie": "T"}
PLAYED = {"started": "started", "relieved": "relieved", "no": "no"}


@dataclass
class Row:
    cells: dict[str, str]
    where: Callable[[str], str]
    problems: Problems

    def text(self, key: str) -> str:
        return self.cells.get(key, "")

    def read(self, key: str, reader: Reader[Any]) -> Any:
        """None if the cell is blank, or is at fault."""
        try:
            return reader(self.text(key)) if self.text(key) else None
        except Unfit as fault:
            self.fault(key, f"{shown(self.text(key))} {fault}")
            return None

    def fault(self, key: str, message: str) -> None:
        self.problems.add(f"{self.where(key)}: {message}")


Form = dict[str, list[Row]]  # "teams", which has a row for each, and each of LISTS


def read_form(source: Path | Mapping[str, Any], problems: Problems) -> Form:
    if isinstance(source, Mapping):
        form = _from_json(source, "the scoresheet", problems)
    elif read_bytes(source).startswith(b"PK"):
        form = _from_workbook(source, problems)
    else:
        try:
            form = _from_json(json.loads(read_text(source)), str(source), problems)
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{source} is neither a workbook from `season sheet` nor JSON ({error})") from None
    for name, rows in form.items():
        if len(rows) > MOST_ROWS and name != "house":
            raise InputError(f"{rows[MOST_ROWS].where('name')}: a list may have at most {MOST_ROWS} rows")
    return {name: [] for name in LISTS} | form


def _from_workbook(path: Path, problems: Problems) -> Form:
    grids = {squeezed(title): grid for title, grid in read_grids(path)}
    if "game" not in grids:
        raise InputError(f"{path} has no sheet called Game; fill in the workbook that `season sheet` writes")
    form = {
        name: _sheet_rows(grids[squeezed(title)], headings, f"{path}, sheet {title}", problems)
        for title, (name, headings) in SHEETS.items()
        if squeezed(title) in grids
    }
    if len(form["teams"]) != 2:
        raise InputError(
            f"{path}, sheet Game has {len(form['teams'])} rows under its headings; it needs one for each team"
        )
    return form


def _sheet_rows(grid: Grid, headings: dict[str, str], sheet: str, problems: Problems) -> list[Row]:
    from openpyxl.utils import get_column_letter

    keys = {squeezed(heading): key for key, heading in headings.items()}
    found = [{keys[squeezed(text)]: at for at, text in enumerate(cells) if squeezed(text) in keys} for _, cells in grid]
    columns = max(found, key=len)
    top = found.index(columns)
    if missing := [heading for key, heading in headings.items() if key not in columns]:
        raise InputError(f"{sheet} has lost its heading {missing[0]}; put it back, even if you leave that column blank")

    def row(number: int, cells: list[str]) -> Row:
        def where(key: str) -> str:
            if key not in columns:
                return f"{sheet}, row {number}"
            return f"{sheet}, cell {get_column_letter(columns[key] + 1)}{number} ({headings[key]})"

        return Row({key: cells[column] for key, column in columns.items()}, where, problems)

    rows = (row(number, cells) for number, cells in grid[top + 1 :])
    return [each for each in rows if any(each.cells.values())]


def _from_json(sheet: Any, name: str, problems: Problems) -> Form:
    if not isinstance(sheet, Mapping) or not all(isinstance(sheet.get(side), Mapping) for side in SIDES):
        raise InputError(f"{name} is not a scoresheet as `replay --json` prints one: it needs a visitor and a home")
    if sheet.get("format", 1) != 1:
        raise InputError(f"{name} has format {shown(sheet['format'])}, and this hockeysim reads only 1")
    whole_game = {key: sheet.get(key) for key in ("game", "ending")}

    def row(record: Mapping[str, Any], place: str) -> Row:
        cells = {key: "" if value is None else str(value).strip() for key, value in record.items()}
        if {"goalie", "goalie_id"} & cells.keys() and not cells.get("goalie") and not cells.get("goalie_id"):
            cells["goalie"] = EMPTY_NET
        return Row(cells, lambda key: f"{name}, {key if key in whole_game else f'{place}.{key}'}", problems)

    form = {"teams": [row({**sheet[side], **whole_game}, side) for side in SIDES]}
    for key in LISTS:
        records = sheet.get(key) or []
        if not isinstance(records, list) or not all(isinstance(record, Mapping) for record in records):
            raise InputError(f"{name}: {key} is not a list of records, as `replay --json` prints it")
        form[key] = [row(record, f"{key}[{number}]") for number, record in enumerate(records)]
    return form


def word(spellings: Mapping[str, str], also: Mapping[str, str] = {}) -> Reader[str]:
    """One of the words or of their meanings, in any letter case, or a near miss."""
    exact = choice(spellings.values(), one_of(spellings), {**spellings, **also})

    def read(value: str) -> str:
        near = nearest(value, spellings, cutoff=0.8)
        try:
            return exact(value)
        except Unfit:
            if not near:
                raise
            return spellings[near[0]]

    return read


def label(labels: Iterable[str]) -> Reader[str]:
    return word({each: each for each in labels})


def yes(value: str) -> bool:
    if (answer := yes_or_no(value)) is None:
        raise Unfit("is not yes or no")
    return answer


def period(value: str) -> int:
    """As 2, 2nd, OT or 2OT."""
    found = re.fullmatch(r"(\d{0,2}) ?(st|nd|rd|th|ot|overtime)?", value.lower())
    number = int(found[1] or 1) + 3 * (found[2] in ("ot", "overtime")) if found else 0
    if not 1 <= number <= MOST_PERIODS:
        raise Unfit("is not a period, such as 2, 2nd, OT or 2OT")
    return number


def seconds(row: Row, key: str, most: int) -> Any:
    """From JSON's seconds, or the workbook's minutes and seconds."""

    def clock(value: str) -> int:
        # A spreadsheet may take 12:34 for a time of day, and give it back as 12:34:00.
        found = re.fullmatch(r"(?:00?:(?=\d\d:(?!00)))?(\d{1,3})(?::([0-5]\d)(?::00)?)?", value)
        total = 60 * int(found[1]) + int(found[2] or 0) if found else most + 1
        if total > most:
            raise Unfit(f"is not minutes and seconds up to {most // 60}:{most % 60:02}, such as 7:05")
        return total

    return row.read(f"{key}_s", whole(0, most)) if row.text(f"{key}_s") else row.read(key, clock)
