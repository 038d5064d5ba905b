"""`hockeysim print-cards`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli import options
from sim.cli.terminal import show


def print_cards(
    league: Annotated[str, Argument(metavar="LEAGUE", help="A league folder, or builtin.")],
    out: Annotated[Path, Option("--out", metavar="F.html", help="The page to write.")],
    teams: Annotated[
        list[str] | None, Option("--team", metavar="T", help="A team's code or name (all). Repeatable.")
    ] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="A config whose rules and charts to print.")] = None,
    assignments: options.Assignments = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a file that is not a page of cards.")] = False,
) -> None:
    """Lay out cards, decks and charts, ready to print."""
    settings = options.settings_from(assignments)
    show(sim.print_cards(league, out, teams=teams or (), config=config, settings=settings, overwrite=overwrite).view())
