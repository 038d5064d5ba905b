"""A run or a comparison for a spreadsheet, with names and plain headings."""

import csv
import io
import re
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from sim.analysis import wording
from sim.analysis.players import ranked
from sim.analysis.scan import Scan
from sim.analysis.teams import mean_standings
from sim.files.grid import as_csv
from sim.files.writing import check_free, write_files, write_whole
from sim.model.errors import InputError
from sim.pages.report.settings import without_folders
from sim.pages.report.tables import goalie_rates
from sim.store.run import Run
from sim.studies.comparison import Comparison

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
CHANGES = ["Variant", "Metric", "Meaning", "Baseline", "Mean", "Change", "Low (95%)", "High (95%)", "Verdict"]
TEAM_LINE = {"shots": "shots", "pp_goals": "power-play goals", "pp_chances": "power plays", "pim": "penalty minutes"}
ENDINGS = {"REG": "Regulation", "OT": "Overtime", "SO": "Shootout", "TIE": "Tie"}


def write_sheets(sheets: Sheets, out: Path, overwrite: bool = False) -> list[Path]:
    """Writes a workbook, or a folder of CSV files, and returns the files."""
    if out.suffix.lower() == ".xlsx":
        check_free(out, _is_our_workbook, overwrite)
        write_whole(out, _workbook(sheets))
        return [out]
    if not out.is_dir() and (out.exists() or out.suffix.lower() in NOT_FOLDERS):
        raise InputError(f"--out {out} is neither a workbook such as league.xlsx nor a folder for CSV files")
    files = {name: out / f"{name.lower()}.csv" for name in sheets}
    for name, file in files.items():
        check_free(file, partial(_has_headings, sheets[name]), overwrite)
    write_files(out, {file.name: as_csv(list(sheets[name]), _rows(sheets[name])) for name, file in files.items()})
    for name in ("Games", "Comparison"):
        if name not in sheets and (left := out / f"{name.lower()}.csv").exists():
            warnings.warn(f"{left} was there before, and is no part of this export", stacklevel=3)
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


def comparison_sheets(comparison: Comparison, season: int | None = None) -> Sheets:
    """The changes, and then each sheet of a run with the variants' rows one after another."""
    variants = {name: sheets_of(run, season) for name, run in comparison.runs.items() if run.seasons}
    if not variants:
        raise InputError(f"{comparison.folder} has no finished season yet; finish it with --resume")
    sheets = {"Comparison": _changes(comparison)}
    for title in dict.fromkeys(title for own in variants.values() for title in own):
        parts = {name: own[title] for name, own in variants.items() if title in own}
        sheets[title] = pd.concat(parts, names=["Variant"]).reset_index("Variant")
    said = [
        (name, kind, without_folders(text))
        for kind, texts in (("Differs in", comparison.differences), ("Finding", comparison.findings))
        for name in texts
        for text in texts[name]
    ]
    about = sheets.pop("About")
    return sheets | {"About": pd.concat([pd.DataFrame(said, columns=about.columns), about])}


def _changes(comparison: Comparison) -> pd.DataFrame:
    rows = [
        (name, key, row.metric.label, row.baseline, row.mean, row.difference, row.low, row.high, row.verdict)
        for name in comparison.runs
        if name != comparison.baseline
        for key, row in comparison.changes(name).items()
    ]
    return pd.DataFrame(rows, columns=CHANGES)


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
    saved, average = goalie_rates(table)
    sheet["Save percentage"], sheet["Goals-against average"] = saved.round(3), average.round(2)
    sheet["Minutes"] = (table["toi_s"] / 60).round()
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
            cell.number_format = "0.0000" if heading in CHANGES else "0.000" if heading == "Save percentage" else "0.00"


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
