"""`hockeysim make-league`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.terminal import say, show
from sim.model.errors import InputError
from sim.model.words import shown


def make_league(
    out: Annotated[Path, Option(metavar="DIR", help="The league folder to write.")],
    skaters: Annotated[Path | None, Option(metavar="FILE", help="A table of skaters: CSV, xlsx or JSON.")] = None,
    goalies: Annotated[Path | None, Option(metavar="FILE", help="A table of goalies.")] = None,
    schedule: Annotated[Path | None, Option(metavar="FILE", help="The games, with or without scores.")] = None,
    teams: Annotated[Path | None, Option(metavar="FILE", help="Team names, conferences and divisions.")] = None,
    season: Annotated[str | None, Option(metavar="S", help="Which season, as in 1974-75.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="HEADER=FIGURE", help='What a header means, as in "Skott=shots". Repeatable.')
    ] = None,
    databank: Annotated[Path | None, Option(metavar="DIR", help="The Hockey Databank, in place of tables.")] = None,
    league: Annotated[str | None, Option(metavar="NAME", help="The Databank's league: NHL (usual) or WHA.")] = None,
    invented: Annotated[bool, Option("--invented", help="The built-in league's invented statistics.")] = False,
    from_leagues: Annotated[
        list[Path] | None, Option("--from", metavar="LEAGUE", help="For a draft: a league to pick from. Repeatable.")
    ] = None,
    rosters: Annotated[Path | None, Option(metavar="FILE", help="The draft's teams, and their players' names.")] = None,
    draft: Annotated[int | None, Option(metavar="N", help="Deal N fair teams, in place of --rosters.")] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="Rules to fit under; the league keeps them.")] = None,
    assignments: options.Assignments = None,
    workers: options.Workers = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace league files even if they were edited.")] = False,
    quiet: Annotated[bool, Option("--quiet", help="Print only errors, warnings and any notice.")] = False,
) -> None:
    """Make a league of cards from a real season's statistics, or by a draft from other leagues."""
    made = sim.make_league(
        out,
        skaters=skaters,
        goalies=goalies,
        schedule=schedule,
        teams=teams,
        season=season,
        columns=dict(map(_header_and_figure, column or ())),
        databank=databank,
        league=league,
        invented=invented,
        from_leagues=from_leagues or (),
        rosters=rosters,
        draft=draft,
        config=config,
        settings=options.settings_from(assignments),
        workers=workers,
        overwrite=overwrite,
        quiet=quiet,
    )
    if not quiet:
        show(made.view())
        then = ", or with hockeysim season" if from_leagues else ", and check that run with hockeysim validate"
        say(f"Play it with hockeysim run --league {out}{then}.")
    elif made.notice:
        say(made.notice)


def _header_and_figure(written: str) -> tuple[str, str]:
    header, _, figure = (part.strip() for part in written.rpartition("="))
    if not header or not figure:
        raise InputError(f'--column {shown(written)} is not HEADER=FIGURE; write it as in --column "Skott=shots"')
    return header, figure
