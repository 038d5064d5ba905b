"""`hockeysim season`, and its commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import sim
from sim.cli.app import Config, Shared, app, by_name, command, show_result

Folder = Annotated[Path, Argument(help="The season's folder.", metavar="SEASON")]
Game = Annotated[int | None, Option(metavar="N", help="The game's number (the next).", show_default=False)]
Here = Annotated[Path, Option(metavar="DIR", help="Where to write them (here).", show_default=False)]
Player = Annotated[str, Argument(help="His name.", metavar="PLAYER")]
Team = Annotated[str, Argument(help="Its code or name.", metavar="TEAM")]

season = Typer(no_args_is_help=True, help="Run a real league's season: some games by hand, the rest by computer.")
app.add_typer(season, name="season")


@command(season)
def start(
    folder: Annotated[Path, Argument(help="A new folder for the season.", metavar="SEASON")],
    config: Config = None,
    league: Shared = None,
    mine: Annotated[
        list[str] | None, Option(metavar="T", help="A team whose manager plays by hand. Repeatable.")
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
    until: Annotated[
        str | None, Option(metavar="DATE|N", help="Every game through this day, or through game N.")
    ] = None,
    games: Annotated[int | None, Option(metavar="N", help="The next N that are still to be played.")] = None,
    to_end: Annotated[bool, Option("--to-end", help="Every game that is left, and the playoffs.")] = False,
    skip_mine: Annotated[bool, Option("--skip-mine", help="Leave the managers' games open.")] = False,
    trust_rules: Shared = False,
) -> None:
    """Have the computer play up to a manager's next game, or as far as you say."""
    show_result(
        sim.season.play(folder, until=until, games=games, to_end=to_end, skip_mine=skip_mine, trust_rules=trust_rules)
    )


@command(season, overwrite="Replace a workbook that has been written on.")
def sheet(
    folder: Folder,
    game: Game = None,
    team: Annotated[str | None, Option(metavar="T", help="This team's next game.")] = None,
    out: Here = Path(),
    overwrite: Shared = False,
    trust_rules: Shared = False,
) -> None:
    """Write a game's page to print, and its workbook to fill in."""
    show_result(sim.season.sheet(folder, game=game, team=team, out=out, overwrite=overwrite, trust_rules=trust_rules))


@command(season)
def enter(
    folder: Folder,
    scoresheet: Annotated[Path, Argument(help="The workbook, or JSON as replay prints it.", metavar="FILE")],
    game: Annotated[int | None, Option(metavar="N", help="Which game it is, if the file does not say.")] = None,
    correct: Annotated[bool, Option("--correct", help="Replace a game that has been played.")] = False,
    trust_rules: Shared = False,
) -> None:
    """Enter a game that was played by hand, or a team's lines."""
    show_result(sim.season.enter(folder, scoresheet, game=game, correct=correct, trust_rules=trust_rules))


@command(season, overwrite="Replace a workbook that has been written on.")
def teams(
    folder: Folder,
    team: Annotated[list[str] | None, Option(metavar="T", help="A team (each manager's). Repeatable.")] = None,
    out: Here = Path(),
    overwrite: Shared = False,
    trust_rules: Shared = False,
) -> None:
    """Write a workbook in which each manager sets his lines, special teams and starter."""
    show_result(sim.season.teams(folder, team=team or (), out=out, overwrite=overwrite, trust_rules=trust_rules))


@command(season)
def trade(
    folder: Folder,
    players: Annotated[list[str] | None, Argument(help="Men of two teams, who swap.", metavar="[PLAYER]...")] = None,
    to: Annotated[list[str] | None, Option(metavar="PLAYER=T", help="Another, and his new team. Repeatable.")] = None,
    trust_rules: Shared = False,
) -> None:
    """Trade any number of players in one step."""
    others = by_name(to, "--to", '"Connor McDavid=TOR"')
    show_result(sim.season.trade(folder, *players or (), to=others, trust_rules=trust_rules))


@command(season)
def move(
    folder: Folder,
    player: Player,
    to: Annotated[str, Option(metavar="T", help="His team from today, or out to sit him.")],
    depth: Annotated[int | None, Option(metavar="N", help="His rank among its forwards or defensemen.")] = None,
    trust_rules: Shared = False,
) -> None:
    """Move one player, sit him, or bring him back."""
    show_result(sim.season.move(folder, player, to, depth=depth, trust_rules=trust_rules))


@command(season)
def managers(
    folder: Folder,
    mine: Annotated[list[str] | None, Argument(help="All of them.", metavar="[TEAM]...")] = None,
    trust_rules: Shared = False,
) -> None:
    """Say which teams are played by hand from today."""
    show_result(sim.season.managers(folder, mine or (), trust_rules=trust_rules))


@command(season)
def rename(
    folder: Folder,
    old: Annotated[str, Argument(help="A team or a player.", metavar="OLD")],
    new: Annotated[str, Argument(help="The right name.", metavar="NEW")],
    trust_rules: Shared = False,
) -> None:
    """Mend the name of a team or a player."""
    show_result(sim.season.rename(folder, old, new, trust_rules=trust_rules))


@command(season)
def forfeit(folder: Folder, team: Team, game: Game = None, trust_rules: Shared = False) -> None:
    """Record that a team forfeits a game."""
    show_result(sim.season.forfeit(folder, team, game=game, trust_rules=trust_rules))


@command(season)
def dock(
    folder: Folder,
    team: Team,
    points: Annotated[int, Option(metavar="N", help="How many. Below 0 gives them.")],
    trust_rules: Shared = False,
) -> None:
    """Take points from a team."""
    show_result(sim.season.dock(folder, team, points, trust_rules=trust_rules))


@command(season)
def suspend(
    folder: Folder,
    player: Player,
    games: Annotated[int, Option(metavar="N", help="How many of his team's games. 0 lifts a suspension.")],
    trust_rules: Shared = False,
) -> None:
    """Suspend a player."""
    show_result(sim.season.suspend(folder, player, games, trust_rules=trust_rules))


@command(season)
def undo(folder: Folder, trust_rules: Shared = False) -> None:
    """Take back the last step."""
    show_result(sim.season.undo(folder, trust_rules=trust_rules))


@command(season)
def log(folder: Folder) -> None:
    """List the steps that have been taken."""
    show_result(sim.season.log(folder))


@command(season)
def fixtures(
    folder: Folder,
    team: Annotated[str | None, Option(metavar="T", help="Only this team's.")] = None,
    played: Annotated[bool, Option("--played", help="Those that have been played too.")] = False,
) -> None:
    """List the games that are still to be played."""
    show_result(sim.season.fixtures(folder, team=team, played=played))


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
