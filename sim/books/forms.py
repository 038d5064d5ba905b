"""Reads a scoresheet, from the workbook or from JSON, into rows of text that know where each cell is."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.files.grid import Grid, read_grids
from sim.files.header_words import squeezed
from sim.files.text import read_bytes, read_text
from sim.model.codes import SIDES
from sim.model.errors import InputError, Problems, shown
from sim.model.values import Reader, Unfit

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
