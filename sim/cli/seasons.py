"""`hockeysim season`, and its commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import sim
from sim.cli.app import Config, Shared, app, command, show_result

Folder = Annotated[Path, Argument(help="The season's folder.", metavar="SEASON")]

season = Typer(no_args_is_help=True, help="Run a real league's season: some games by hand, the rest by computer.")
app.add_typer(season, name="season")


@command(season)
def start(
    folder: Annotated[Path, Argument(help="A new folder for the season.", metavar="SEASON")],
    config: Config = None,
    league: Shared = None,
    mine: Annotated[
        list[str] | None, Option(metavar="T", help="A team whose games you play by hand. Repeatable.")
    ] = None,
    seed: Shared = None,
    settings: Shared = None,
    trust_rules: Shared = False,
) -> None:
    """Begin a season."""
    show_result(
        sim.season.start(
            folder, config, league=league, mine=mine or (), seed=seed, settings=settings, trust_rules=trust_rules
        )
    )


@command(season)
def play(
    folder: Folder,
    until: Annotated[str | None, Option(metavar="DATE", help="Every game through this day.")] = None,
    games: Annotated[int | None, Option(metavar="N", help="The league's next N games.")] = None,
    to_end: Annotated[bool, Option("--to-end", help="Every game that is left, and the playoffs.")] = False,
    trust_rules: Shared = False,
) -> None:
    """Have the computer play up to your next game. With an option, it plays your games too."""
    show_result(sim.season.play(folder, until=until, games=games, to_end=to_end, trust_rules=trust_rules))


@command(season, overwrite="Replace a workbook that has been written on.")
def sheet(
    folder: Folder,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write them (here).", show_default=False)] = Path(),
    overwrite: Shared = False,
    trust_rules: Shared = False,
) -> None:
    """Write the next game's page to print, and its workbook to fill in."""
    show_result(sim.season.sheet(folder, out=out, overwrite=overwrite, trust_rules=trust_rules))


@command(season)
def enter(
    folder: Folder,
    scoresheet: Annotated[Path, Argument(help="The workbook, or JSON as replay prints it.", metavar="FILE")],
    trust_rules: Shared = False,
) -> None:
    """Enter the next game, which you have played by hand."""
    show_result(sim.season.enter(folder, scoresheet, trust_rules=trust_rules))


@command(season)
def move(
    folder: Folder,
    player: Annotated[str, Argument(help="His name.", metavar="PLAYER")],
    to: Annotated[str, Option(metavar="T", help="His team from today, or out to sit him.")],
    depth: Annotated[int | None, Option(metavar="N", help="His rank among its forwards or defensemen.")] = None,
    trust_rules: Shared = False,
) -> None:
    """Trade a player, sit him, or bring him back."""
    show_result(sim.season.move(folder, player, to, depth=depth, trust_rules=trust_rules))


@command(season)
def undo(folder: Folder, trust_rules: Shared = False) -> None:
    """Take back the last play, enter or move."""
    show_result(sim.season.undo(folder, trust_rules=trust_rules))


@command(season, quiet="Show no progress bar.")
def odds(
    folder: Folder,
    times: Annotated[int, Option(metavar="N", help="How many times to play the rest.")] = 1000,
    workers: Shared = None,
    quiet: Shared = False,
    trust_rules: Shared = False,
) -> None:
    """Play the rest of the season many times from today, and print each team's odds."""
    show_result(sim.season.odds(folder, times=times, workers=workers, quiet=quiet, trust_rules=trust_rules))
