"""`hockeysim season`, and its commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import sim
from sim.cli import options
from sim.cli.terminal import show

Folder = Annotated[Path, Argument(help="The season's folder.", metavar="SEASON")]

season = Typer(no_args_is_help=True, help="Run a real league's season: some games by hand, the rest by computer.")


@season.command()
def start(
    folder: Annotated[Path, Argument(help="A new folder for the season.", metavar="SEASON")],
    config: options.Config = None,
    league: options.League = None,
    mine: Annotated[
        list[str] | None, Option("--mine", metavar="T", help="A team whose games you play by hand. Repeatable.")
    ] = None,
    seed: options.Seed = None,
    assignments: options.Assignments = None,
    trust_rules: options.TrustRules = False,
) -> None:
    """Begin a season."""
    settings = options.settings_from(assignments)
    show(
        sim.season.start(
            folder, config, league=league, mine=mine or (), seed=seed, settings=settings, trust_rules=trust_rules
        ).view()
    )


@season.command()
def play(
    folder: Folder,
    until: Annotated[str | None, Option("--until", metavar="DATE", help="Every game through this day.")] = None,
    games: Annotated[int | None, Option("--games", metavar="N", help="The league's next N games.")] = None,
    to_end: Annotated[bool, Option("--to-end", help="Every game that is left, and the playoffs.")] = False,
    trust_rules: options.TrustRules = False,
) -> None:
    """Have the computer play up to your next game. With an option, it plays your games too."""
    show(sim.season.play(folder, until=until, games=games, to_end=to_end, trust_rules=trust_rules).view())


@season.command()
def sheet(
    folder: Folder,
    out: Annotated[
        Path, Option("--out", metavar="DIR", help="Where to write them (here).", show_default=False)
    ] = Path(),
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a workbook that has been written on.")] = False,
    trust_rules: options.TrustRules = False,
) -> None:
    """Write the next game's page to print, and its workbook to fill in."""
    show(sim.season.sheet(folder, out=out, overwrite=overwrite, trust_rules=trust_rules).view())


@season.command()
def enter(
    folder: Folder,
    scoresheet: Annotated[Path, Argument(help="The workbook, or JSON as replay prints it.", metavar="FILE")],
    trust_rules: options.TrustRules = False,
) -> None:
    """Enter the next game, which you have played by hand."""
    show(sim.season.enter(folder, scoresheet, trust_rules=trust_rules).view())


@season.command()
def move(
    folder: Folder,
    player: Annotated[str, Argument(help="His name.", metavar="PLAYER")],
    to: Annotated[str, Option("--to", metavar="T", help="His team from today, or out to sit him.")],
    depth: Annotated[
        int | None, Option("--depth", metavar="N", help="His rank among its forwards or defensemen.")
    ] = None,
    trust_rules: options.TrustRules = False,
) -> None:
    """Trade a player, sit him, or bring him back."""
    show(sim.season.move(folder, player, to, depth=depth, trust_rules=trust_rules).view())


@season.command()
def undo(folder: Folder, trust_rules: options.TrustRules = False) -> None:
    """Take back the last play, enter or move."""
    show(sim.season.undo(folder, trust_rules=trust_rules).view())


@season.command()
def odds(
    folder: Folder,
    times: Annotated[int, Option("--times", metavar="N", help="How many times to play the rest.")] = 1000,
    workers: options.Workers = None,
    trust_rules: options.TrustRules = False,
) -> None:
    """Play the rest of the season many times from today, and print each team's odds."""
    show(sim.season.odds(folder, times=times, workers=workers, trust_rules=trust_rules).view())
