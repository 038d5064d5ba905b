"""Opening what was stored, and what is written from it for people to keep: reports, spreadsheets and printed cards."""

from pathlib import Path

from sim.display.results import Written
from sim.model.errors import a_path, whole_number
from sim.runs.claims import holds_a_season
from sim.runs.report import write_report
from sim.runs.results import Results, open_run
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
    loaded = Comparison(folder) if ComparisonFolder(folder).holds_one() else Results(folder)
    loaded.check_files()
    return loaded


def report(
    run: Results | Comparison | Path | str,
    *,
    season: int | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
) -> Written:
    """Writes one page on a run or a comparison, to `out` or else to report.html in its folder."""
    opened, path, season = _opened(run), None if out is None else a_path("out", out), _season(season)
    if isinstance(opened, Comparison) and season is None:
        page = opened.report()
    elif holds_a_season(opened.folder):
        from sim.season.weekly import weekly_report

        open_run(opened).chosen(season)
        page = weekly_report(open_run(opened))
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
