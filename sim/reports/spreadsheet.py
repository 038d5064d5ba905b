"""A run or a comparison for a spreadsheet, with names and plain headings."""

import warnings
from pathlib import Path

import pandas as pd

from sim.analysis.players import goalie_rates
from sim.display.workbook import NOT_FOLDERS, WORKBOOK_MAKER, about_frame, csv_files, sheet_of, workbook_file
from sim.files.writer import naming, write_files, write_whole
from sim.model.errors import InputError
from sim.model.words import RESUME, option
from sim.runs.claims import check_place, refuse_a_league
from sim.runs.results import Results, Scan
from sim.runs.standings import RECORD, STAT_NAMES, playoff_finish
from sim.season.today import players_ranked
from sim.studies.comparison.result import Comparison

Sheets = dict[str, pd.DataFrame]

HEADINGS = STAT_NAMES | {
    "games": "Games",
    "losses": "Losses",
    "ot_losses": "Overtime losses",
    "starts": "Starts",
    "league_rank": "League rank",
}
TEAMS = {"name": "Team", "team": "Code", "conference": "Conference", "division": "Division"}
STANDINGS = ("games", *RECORD, "points", "goals_for", "goals_against", "league_rank")
SKATERS = ("games", "goals", "assists", "points", "plus_minus", "pim", "shots", "pp_goals", "sh_goals", "winning_goals")
GOALIES = ("games", "starts", *RECORD, "shutouts", "shots_against", "goals_against")
CHANGES = ["Variant", "Metric", "Meaning", "Baseline", "Mean", "Change", "Low (95%)", "High (95%)", "Verdict"]
TEAM_LINE = {"shots": "shots", "pp_goals": "power-play goals", "pp_chances": "power plays", "pim": "penalty minutes"}
ENDINGS = {"REG": "Regulation", "OT": "Overtime", "SO": "Shootout", "TIE": "Tie"}


def write_sheets(sheets: Sheets, out: Path, overwrite: bool = False) -> list[Path]:
    """Writes a workbook, or a folder of CSV files. It replaces an earlier export only if nobody has edited that."""
    places = dict.fromkeys(CHANGES, 4) | {"Save percentage": 3}
    tables = [sheet_of(title, frame, places) for title, frame in sheets.items()]
    if out.suffix.lower() == ".xlsx":
        check_place(out, WORKBOOK_MAKER, overwrite)
        with naming(out):  # openpyxl writes temporary files of its own
            write_whole(out, workbook_file(tables))
        return [out]
    if not out.is_dir() and (out.exists() or out.suffix.lower() in NOT_FOLDERS):
        raise InputError(f"{option('out', out)} is neither a workbook such as league.xlsx nor a folder for CSV files")
    refuse_a_league(out)
    files = csv_files(tables)
    for name in files:
        check_place(out / name, WORKBOOK_MAKER, overwrite)
    write_files(out, files)
    for name in ("games.csv", "comparison.csv"):
        if name not in files and (out / name).exists():
            warnings.warn(f"{out / name} was there before, and is no part of this export", stacklevel=3)
    return [out / name for name in files]


def sheets_of(results: Results, season: int | None = None) -> Sheets:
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
        raise InputError(f"{comparison.folder} has no finished season yet; finish it with {RESUME}")
    sheets = {"Comparison": _changes(comparison)}
    for title in dict.fromkeys(title for own in variants.values() for title in own):
        parts = {name: own[title] for name, own in variants.items() if title in own}
        sheets[title] = pd.concat(parts, names=["Variant"]).reset_index("Variant")
    said = [
        (name, kind, text)
        for kind, texts in (("Differs in", comparison.differences), ("Finding", comparison.findings))
        for name in texts
        for text in texts[name]
    ]
    about = sheets.pop("About")
    return sheets | {"About": pd.concat([pd.DataFrame(said, columns=about.columns), about])}


def _changes(comparison: Comparison) -> pd.DataFrame:
    figures = "baseline", "level", "estimate", "estimate_low", "estimate_high", "verdict"
    rows = [
        (name, key, row.metric.label, *(getattr(row, figure) for figure in figures))
        for name in comparison.runs
        if name != comparison.baseline
        for key, row in comparison.changes(name).items()
    ]
    return pd.DataFrame(rows, columns=CHANGES)


def _headed(table: pd.DataFrame, labels: dict[str, str], figures: tuple[str, ...]) -> pd.DataFrame:
    return table[[*labels, *figures]].rename(columns=HEADINGS | labels).round(2)


def _standings(scan: Scan) -> pd.DataFrame:
    table = scan.standings()
    sheet = _headed(table, TEAMS, STANDINGS)
    if scan.seasons > 1:
        sheet["Points, low (5%)"], sheet["Points, high (95%)"] = table["low"], table["high"]
    if "title" in table and scan.seasons == 1:
        sheet["Playoffs"] = [playoff_finish(team, table["title"].any()) for _, team in table.iterrows()]
    elif "title" in table:
        for name in table.loc[:, "playoffs":]:
            sheet[f"{name.replace('_', ' ').capitalize()} %"] = (100 * table[name]).round(2)
    return sheet


def _skaters(scan: Scan) -> pd.DataFrame:
    table = players_ranked(scan, "points", (*SKATERS, "toi_s"))
    sheet = _headed(table, {"name": "Player", "team": "Team", "position": "Position"}, SKATERS)
    sheet["Minutes a game"] = (table["toi_s"] / 60 / table["games"]).round(2)
    return sheet


def _goalies(scan: Scan) -> pd.DataFrame:
    table = players_ranked(scan, "wins", (*GOALIES, "toi_s"))
    sheet = _headed(table, {"name": "Player", "team": "Team"}, GOALIES)
    saved, average = goalie_rates(table)
    sheet["Save percentage"], sheet["Goals-against average"] = saved.round(3), average.round(2)
    sheet["Minutes"] = (table["toi_s"] / 60).round()
    return sheet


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


def _about(results: Results, season: int | None) -> pd.DataFrame:
    league, played = results.setup.league, results.scope
    rows = [
        ("League", league.name),
        ("Figures", f"Season {season}, from a run of {played}" if season else f"Means for one season, over {played}"),
        ("Seed", str(results.settings["seed"])),  # a spreadsheet would round a long one
        ("Note", "Records and players' figures are for the regular season. A traded player's teams are added up."),
        *(("Note", note) for note in results.notes),
    ]
    return about_frame(rows, league.notice)
