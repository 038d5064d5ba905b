"""Opening what was stored, and what is written from it for people to keep: reports, spreadsheets and printed cards."""

from pathlib import Path

from sim.display.results import Written
from sim.model.errors import InputError, a_path, whole_number
from sim.model.words import option
from sim.runs.claims import holds_a_season
from sim.runs.report import write_report
from sim.runs.results import Results, open_run
from sim.season.folder import open_season
from sim.studies.comparison.folder import ComparisonFolder
from sim.studies.comparison.result import Comparison
from sim.studies.grid import SweepFolder
from sim.studies.sweep import Sweep


def load(folder: Path | str) -> Results | Comparison | Sweep:
    """Opens a run, a comparison or a sweep, and names any damaged file.

    If a run or a comparison is not complete, it warns, and gives what is.
    """
    if SweepFolder(folder).holds_one():
        return Sweep(folder)
    if holds_a_season(Path(folder)):
        loaded: Results | Comparison = open_season(Path(folder))[1]
    else:
        loaded = Comparison(folder) if ComparisonFolder(folder).holds_one() else Results(folder)
    loaded.check_files()
    return loaded


def report(
    run: Results | Comparison | Path | str,
    *,
    season: int | None = None,
    out: Path | str | None = None,
    since: int | None = None,
    overwrite: bool = False,
) -> Written:
    """Writes one page on a run or a comparison, to `out` or else to report.html in its folder.

    A league's season has its weekly page, with the results since the last one, or `since` that step of its log.
    """
    path, season = None if out is None else a_path("out", out), _season(season)
    if holds_a_season(folder := a_path("run", getattr(run, "folder", run))):
        from sim.reports.weekly import write_weekly_page

        return Written(write_weekly_page(folder, season, since, path, overwrite))
    if since is not None:
        raise InputError(f"{option('since')} is for a league's season, and {folder} is not one")
    opened = _opened(run)
    if isinstance(opened, Comparison) and season is None:
        page = opened.report()
    else:
        from sim.reports.run import run_report

        page = run_report(open_run(opened), season)
    return Written(write_report(opened.folder, page, path, overwrite))


def export(
    run: Results | Comparison | Path | str, out: Path | str, *, season: int | None = None, overwrite: bool = False
) -> Written:
    """Writes a run or a comparison for a spreadsheet: a workbook if `out` ends in .xlsx, or else a folder of CSV."""
    from sim.reports.spreadsheet import comparison_sheets, sheets_of, write_sheets

    opened, path, season = _opened(run), a_path("out", out), _season(season)
    sheets = comparison_sheets(opened, season) if isinstance(opened, Comparison) else sheets_of(opened, season)
    return Written(path, write_sheets(sheets, path, overwrite))


def _opened(run: Results | Comparison | Path | str) -> Results | Comparison:
    opened = run if isinstance(run, Results | Comparison | Sweep) else load(a_path("run", run))
    return opened if isinstance(opened, Comparison) else open_run(opened)


def _season(season: int | None) -> int | None:
    return None if season is None else whole_number("season", season)
