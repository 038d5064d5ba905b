"""`hockeysim init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import sim
from sim.cli.interrupts import command_line
from sim.cli.terminal import say, show


def init(folder: Annotated[Path, Argument(help="Where to write them.", metavar="DIR")]) -> None:
    """Write starter configs, the built-in league and the charts, ready to edit."""
    show(sim.init(folder).view())
    say("Try:")
    say("  " + command_line("run", str(folder / "season.toml")))
    say("  " + command_line("compare", str(folder / "shootout.toml")))
