"""`hockeysim report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli.terminal import say


def report(
    folder: Annotated[Path, Argument(help="A run's folder, or a comparison's.", metavar="RUN")],
    season: Annotated[int | None, Option("--season", metavar="S", help="Only this season (all).")] = None,
) -> None:
    """Write RUN/report.html: one page of findings, standings, leaders and plots."""
    from sim.analysis.report import write_run_report

    say(f"Wrote {write_run_report(sim.load(folder), season)}")
