"""A run for a spreadsheet: standings, skaters, goalies and one season's games, with names and plain headings."""

import csv
import io
import re
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from sim.analysis import wording
from sim.analysis.players import ranked
from sim.analysis.scan import Scan, ratio
from sim.analysis.teams import mean_standings
from sim.files.grid import as_csv
from sim.files.writing import check_free, write_files, write_whole
from sim.model.errors import InputError
from sim.store.run import Run

Sheets = dict[str, pd.DataFrame]
AUTHOR = "hockeysim export"
NOT_FOLDERS = (".csv", ".xls", ".xlsm", ".ods", ".numbers", ".txt", ".tsv")

STANDINGS = {
    "name": "Team",
    "team": "Code",
    "conference": "Conference",
    "division": "Division",
    "games": "Games",
    "wins": "Wins",
    "losses": "Losses",
    "ot_losses": "Overtime losses",
    "ties": "Ties",
    "points": "Points",
    "goals_for": "Goals for",
    "goals_against": "Goals against",
    "league_rank": "League rank",
}
SKATERS = {
    "games": "Games",
    "goals": "Goals",
    "assists": "Assists",
    "points": "Points",
    "plus_minus": "Plus/minus",
    "pim": "Penalty minutes",
    "shots": "Shots",
    "pp_goals": "Power-play goals",
    "sh_goals": "Short-handed goals",
    "winning_goals": "Winning goals",
}
GOALIES = {
    "games": "Games",
    "starts": "Starts",
    "wins": "Wins",
    "losses": "Losses",
    "ot_losses": "Overtime losses",
    "ties": "Ties",
    "shutouts": "Shutouts",
    "shots_against": "Shots against",
    "goals_against": "Goals against",
}
TEAM_LINE = {"shots": "shots", "pp_goals": "power-play goals", "pp_chances": "power plays", "pim": "penalty minutes"}
ENDINGS = {"REG": "Regulation", "OT": "Overtime", "SO": "Shootout", "TIE": "Tie"}


def export(results: Run, out: Path, season: int | None = None, overwrite: bool = False) -> list[Path]:
    """Writes a workbook, or a folder of CSV files, and returns the files."""
    if out.suffix.lower() == ".xlsx":
        check_free(out, _is_our_workbook, overwrite)
        workbook = _workbook(sheets_of(results, season))
        write_whole(out, workbook)
        return [out]
    if not out.is_dir() and (out.exists() or out.suffix.lower() in NOT_FOLDERS):
        raise InputError(f"--out {out} is neither a workbook such as league.xlsx nor a folder for CSV files")
    sheets = sheets_of(results, season)
    files = {name: out / f"{name.lower()}.csv" for name in sheets}
    for name, file in files.items():
        check_free(file, partial(_has_headings, sheets[name]), overwrite)
    write_files(out, {file.name: as_csv(list(sheets[name]), _rows(sheets[name])) for name, file in files.items()})
    return list(files.values())


def sheets_of(results: Run, season: int | None = None) -> Sheets:
    """One season's figures, or the means of them all. A traded player's cards are added together."""
    scan = Scan(results, season)
    if season is None and scan.seasons == 1:
        season = results.seasons[0]
    sheets = {"Standings": _standings(scan), "Skaters": _skaters(scan), "Goalies": _goalies(scan)}
    if season is not None:
        sheets["Games"] = _games(scan, season)
    return sheets | {"About": _about(results, season)}


def _headed(table: pd.DataFrame, headings: dict[str, str]) -> pd.DataFrame:
    return table[list(headings)].rename(columns=headings).round(2)


def _standings(scan: Scan) -> pd.DataFrame:
    table = mean_standings(scan)
    sheet = _headed(table, STANDINGS)
    if scan.seasons > 1:
        sheet["Points, low (5%)"], sheet["Points, high (95%)"] = table["low"], table["high"]
    if "title" in table and scan.seasons == 1:
        sheet["Playoffs"] = [wording.playoff_finish(team) for _, team in table.iterrows()]
    elif "title" in table:
        for name in table.loc[:, "playoffs":]:
            sheet[f"{name.replace('_', ' ').capitalize()} %"] = (100 * table[name]).round(2)
    return sheet


def _skaters(scan: Scan) -> pd.DataFrame:
    table = ranked(scan, "points", (*_beyond(SKATERS, "games goals assists"), "toi_s"))
    sheet = _headed(table, {"name": "Player", "team": "Team", "position": "Position"} | SKATERS)
    sheet["Minutes a game"] = (table["toi_s"] / 60 / table["games"]).round(2)
    return sheet


def _goalies(scan: Scan) -> pd.DataFrame:
    table = ranked(scan, "wins", (*_beyond(GOALIES, "games shots_against goals_against"), "toi_s"))
    sheet = _headed(table, {"name": "Player", "team": "Team"} | GOALIES)
    allowed, shots, seconds = (table[name].to_numpy() for name in ("goals_against", "shots_against", "toi_s"))
    sheet["Save percentage"] = (1 - ratio(allowed, shots)).round(3)
    sheet["Goals-against average"] = ratio(3600 * allowed, seconds).round(2)
    sheet["Minutes"] = (seconds / 60).round()
    return sheet


def _beyond(headings: dict[str, str], usual: str) -> list[str]:
    return [name for name in headings if name not in usual.split()]


def _games(scan: Scan, season: int) -> pd.DataFrame:
    games = scan.results.table("games", seasons=season)
    names = dict(zip(scan.teams["team"], scan.teams["name"], strict=True))
    sheet = {
        "Game": games["game"],
        "Date": games["date"].dt.date,
        "Stage": [f"Playoff round {number}" if number else "Regular season" for number in games["playoff_round"]],
        "Visitor": [names[code] for code in games["visitor"]],
        "Visitor goals": games["visitor_goals"],
        "Home": [names[code] for code in games["home"]],
        "Home goals": games["home_goals"],
        "Ending": [ENDINGS[ending] for ending in games["ending"]],
    }
    for figure, heading in TEAM_LINE.items():
        sheet |= {f"{side.capitalize()} {heading}": games[f"{side}_{figure}"] for side in ("visitor", "home")}
    return pd.DataFrame(sheet)


def _about(results: Run, season: int | None) -> pd.DataFrame:
    league, played = results.setup.league, wording.seasons_played(results)
    rows = [
        ("League", league.name),
        ("Figures", f"Season {season}, from a run of {played}" if season else f"Means for one season, over {played}"),
        ("Seed", str(results.settings["seed"])),  # a spreadsheet would round a long one
        ("Note", "Records and players' figures are for the regular season. A traded player's teams are added up."),
        *(("Note", note) for note in wording.notes(results)),
        *(("Notice", " ".join(part.split())) for part in league.notice.split("\n\n") if part.strip()),
        ("Format", "1"),
    ]
    return pd.DataFrame(rows, columns=["About this export", "Value"])


def _rows(sheet: pd.DataFrame) -> list[list[Any]]:
    return sheet.astype(object).where(sheet.notna(), None).to_numpy().tolist()


def _workbook(sheets: Sheets) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    book.remove(book.active)
    book.properties.creator = book.properties.lastModifiedBy = AUTHOR
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in [list(table), *_rows(table)]:
            sheet.append([_fit_for_xml(cell) if isinstance(cell, str) else cell for cell in row])
        for heading, *cells in sheet.columns:
            heading.font, heading.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
            _format_column(heading.value, cells)
            widest = max([*map(len, heading.value.split()), *(len(str(cell.value or "")) for cell in cells)])
            sheet.column_dimensions[heading.column_letter].width = min(widest + 4, 110)
        if name != "About":
            sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _fit_for_xml(text: str) -> str | None:
    return re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text) or None


def _format_column(heading: str, cells: list[Any]) -> None:
    has_fractions = any(isinstance(cell.value, float) and not cell.value.is_integer() for cell in cells)
    for cell in cells:
        if isinstance(cell.value, str):
            # openpyxl takes "=..." for a formula and "#N/A" for an error. The prefix keeps it text when it is edited.
            cell.data_type, cell.quotePrefix = "s", cell.value.startswith(tuple("=+-@#"))
        elif has_fractions:
            cell.number_format = "0.000" if heading == "Save percentage" else "0.00"


def _is_our_workbook(path: Path) -> bool:
    """A spreadsheet program puts its user's name there when it saves."""
    from openpyxl import load_workbook

    try:
        return load_workbook(io.BytesIO(path.read_bytes()), read_only=True).properties.lastModifiedBy == AUTHOR
    except Exception:  # a file that is no workbook can fail anywhere in zipfile, the XML parser or openpyxl
        return False


def _has_headings(sheet: pd.DataFrame, path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return next(csv.reader([file.readline(2000)])) == list(sheet)
