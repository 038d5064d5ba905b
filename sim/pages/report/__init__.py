"""report.html: one file that works offline."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.files.writing import write_whole
from sim.model.errors import InputError
from sim.pages.html import render

if TYPE_CHECKING:
    from sim.analysis.comparison import Comparison
    from sim.store.run import Run


def write_run_report(results: Run, season: int | None = None) -> Path:
    """The report of all of a run's seasons, or of one."""
    from sim.pages.report.run import run_page

    return _write(results.folder, "report/run.html", run_page(results, season))


def write_comparison_report(comparison: Comparison) -> Path:
    from sim.pages.report.comparison import comparison_page

    return _write(comparison.folder, "report/comparison.html", comparison_page(comparison))


def _write(folder: Path, template: str, values: dict[str, Any]) -> Path:
    path = folder / "report.html"
    try:
        write_whole(path, render(template, **values).encode(errors="replace"))
    except (PermissionError, IsADirectoryError) as error:
        raise InputError(f"cannot write {path} ({error.strerror}); copy the run to a folder of your own") from None
    return path
