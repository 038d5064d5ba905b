"""report.html: one file that works offline."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.display.html import write_page

if TYPE_CHECKING:
    from sim.runs.results import Run
    from sim.studies.comparison.comparison import Comparison

GENERATOR = "hockeysim report"


def write_run_report(results: Run, season: int | None = None, out: Path | None = None, overwrite: bool = False) -> Path:
    """The report of all of a run's seasons, or of one."""
    from sim.reports.run import run_page

    return write_report(results.folder, "report/run.html", run_page(results, season), out, overwrite)


def write_comparison_report(comparison: Comparison, out: Path | None = None, overwrite: bool = False) -> Path:
    from sim.studies.comparison.view import comparison_page

    return write_report(comparison.folder, "report/comparison.html", comparison_page(comparison), out, overwrite)


def write_report(folder: Path, template: str, values: dict[str, Any], out: Path | None, overwrite: bool) -> Path:
    """A folder's own report.html is always ours to replace."""
    path = out or folder / "report.html"
    write_page(path, template, GENERATOR, values, overwrite or path == folder / "report.html")
    return path
