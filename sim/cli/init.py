"""`hockeysim init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from sim.cli.interrupts import command_line
from sim.cli.terminal import say


def init(folder: Annotated[Path, Argument(help="Where to write them.", metavar="DIR")]) -> None:
    """Write starter configs, the built-in league and the charts, ready to edit."""
    from sim.files.starter import write_starter_files

    names = write_starter_files(folder)
    say(f"Wrote to {folder}:")
    say("  " + ", ".join(name for name in names if "/" not in name))
    say("  league/, with the teams and cards (for a spreadsheet), and every chart and deck in charts.toml")
    say("The configs play that league, so what you change there changes the game. Try:")
    say("  " + command_line("run", str(folder / "season.toml")))
    say("  " + command_line("compare", str(folder / "shootout.toml")))
