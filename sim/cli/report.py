"""`hockeysim report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.terminal import show


def report(
    folder: options.RunOrComparison,
    season: Annotated[int | None, Option("--season", metavar="S", help="Only this season (all).")] = None,
    out: Annotated[Path | None, Option("--out", metavar="F.html", help="The page to write (RUN/report.html).")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a file that is not an earlier report.")] = False,
) -> None:
    """Write one page of findings, standings, leaders and plots."""
    show(sim.report(folder, season=season, out=out, overwrite=overwrite).view())
