"""`hockeysim print-cards`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim.cli import options
from sim.cli.terminal import say


def print_cards(
    league: Annotated[str, Argument(metavar="LEAGUE", help="A league folder, or builtin.")],
    out: Annotated[Path, Option("--out", metavar="F.html", help="The page to write.")],
    teams: Annotated[
        list[str] | None, Option("--team", metavar="T", help="A team's code or name (all). Repeatable.")
    ] = None,
    assignments: options.Assignments = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a file that is not a page of cards.")] = False,
) -> None:
    """Lay out cards, decks and charts, ready to print."""
    from sim.analysis.wording import counted
    from sim.files.setups import read_setup
    from sim.pages.printing.sheets import chosen_teams, write_cards

    setup = read_setup(overrides=options.settings_from(assignments) | {"league": league})
    chosen = chosen_teams(setup, teams or ())
    write_cards(setup, chosen, out, overwrite)
    say(f"Wrote {out}: the charts, both decks and {counted(len(chosen), 'team')}. Print it from a browser, at 100%.")
