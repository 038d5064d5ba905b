"""report.html: one file that works offline."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.pages import render
from sim.batch.folder import write_whole

if TYPE_CHECKING:
    from sim.analysis.results import Results


def write_run_report(results: Results, season: int | None = None) -> Path:
    """The report of all of a run's seasons, or of one."""
    from sim.analysis.report.run import run_page

    return _write(results.folder, "report/run.html", run_page(results, season))


def _write(folder: Path, template: str, values: dict[str, Any]) -> Path:
    path = folder / "report.html"
    write_whole(path, render(template, **values).encode(errors="replace"))
    return path
