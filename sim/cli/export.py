"""`hockeysim export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.terminal import show


def export(
    folder: options.RunOrComparison,
    out: Annotated[Path, Option("--out", metavar="F.xlsx|DIR", help="A workbook, or a folder for CSV files.")],
    season: Annotated[
        int | None, Option("--season", metavar="S", help="One season, with its games (the means of all).")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a file that is not an earlier export.")] = False,
) -> None:
    """Write standings, players and games for a spreadsheet."""
    show(sim.export(folder, out, season=season, overwrite=overwrite).view())
