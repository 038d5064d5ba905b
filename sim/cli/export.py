"""`hockeysim export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sim.cli import options
from sim.cli.terminal import complain, say


def export(
    folder: options.RunFolder,
    out: Annotated[Path, Option("--out", metavar="F.xlsx|DIR", help="A workbook, or a folder for CSV files.")],
    season: Annotated[
        int | None, Option("--season", metavar="S", help="One season, with its games (the means of all).")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a file that is not an earlier export.")] = False,
) -> None:
    """Write standings, players and games for a spreadsheet."""
    from sim.pages.export import export
    from sim.store.run import Run

    files = export(Run(folder), out, season, overwrite)
    say(f"Wrote {', '.join(map(str, files))}")
    if (games := out / "games.csv") not in files and out.is_dir() and games.exists():
        complain(f"warning: {games} was there before, and is no part of this export")
