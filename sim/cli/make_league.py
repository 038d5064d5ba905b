"""`hockeysim make-league`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from sim.cli import options
from sim.cli.terminal import complain, say
from sim.model.errors import InputError

if TYPE_CHECKING:
    from sim.realstats.real import RealSeason

# Each source of statistics: the options that it needs, and those that it also takes.
_SOURCES = {
    "invented": (("invented",), ()),
    "databank": (("databank", "season"), ("league", "schedule")),
    "skaters": (("skaters", "goalies"), ("schedule", "teams", "season")),
}


def make_league(
    out: Annotated[Path, Option(metavar="DIR", help="The league folder to write.")],
    skaters: Annotated[Path | None, Option(metavar="FILE", help="A table of skaters: CSV, xlsx or JSON.")] = None,
    goalies: Annotated[Path | None, Option(metavar="FILE", help="A table of goalies.")] = None,
    schedule: Annotated[Path | None, Option(metavar="FILE", help="The games, with or without scores.")] = None,
    teams: Annotated[Path | None, Option(metavar="FILE", help="Team names, conferences and divisions.")] = None,
    season: Annotated[str | None, Option(metavar="S", help="Which season, as in 1974-75.")] = None,
    databank: Annotated[Path | None, Option(metavar="DIR", help="The Hockey Databank, in place of tables.")] = None,
    league: Annotated[str | None, Option(metavar="NAME", help="The Databank's league: NHL (usual) or WHA.")] = None,
    invented: Annotated[bool, Option("--invented", help="The built-in league's invented statistics.")] = False,
    config: Annotated[Path | None, Option(metavar="FILE", help="Rules to fit under; the league keeps them.")] = None,
    assignments: options.Assignments = None,
    workers: options.Workers = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace league files even if they were edited.")] = False,
    quiet: Annotated[bool, Option("--quiet", help="Print only errors, warnings and any notice.")] = False,
) -> None:
    """Make a league of cards from a real season's statistics."""
    files = {"skaters": skaters, "goalies": goalies, "schedule": schedule, "teams": teams}
    given = files | {"season": season, "databank": databank, "league": league, "invented": invented or None}
    given = {name: value for name, value in given.items() if value is not None}
    source = _source(given)

    from sim.batch.progress import progress_bar
    from sim.batch.workers import cores
    from sim.cardmaker.fit import CardMaker
    from sim.cardmaker.folder import check_room, save_league
    from sim.files.setups import read_house_rules

    if workers is not None and workers < 1:
        raise InputError(f"--workers {workers} is not a number of cores; use 1 or more")
    rules, charts = read_house_rules(config, options.settings_from(assignments))
    sources = [path for path in (*files.values(), config) if path] + list(databank.glob("*") if databank else ())
    check_room(out, overwrite, sources)
    real = _read(source, given)
    maker = CardMaker(real, rules, charts)
    for sentence in () if quiet else (*real.summary, *maker.rates.estimates):
        say(sentence)
    for warning in real.warnings:
        complain(f"warning: {warning}")

    with progress_bar("Fitting cards", maker.seasons, quiet=quiet) as advance:
        made = maker.fit(advance, min(workers or cores(), cores()))
    check_room(out, overwrite, sources)  # again, as a card may have been edited meanwhile
    save_league(made, out)
    if not quiet:
        say(f"Wrote {made.name} to {out}: {len(made.teams)} teams and {len(made.players):,} cards.")
        say(f"Play it with hockeysim run --league {out}, and check that run with hockeysim validate.")
    if made.notice:
        say(made.notice)


def _source(given: dict[str, Any]) -> str:
    source = next((name for name in _SOURCES if name in given), "skaters")
    needed, optional = _SOURCES[source]
    if any(name not in given for name in needed):
        raise InputError("make-league needs --skaters FILE and --goalies FILE, or --databank DIR and --season 1974-75")
    if stray := [f"--{name}" for name in given if name not in (*needed, *optional)]:
        raise InputError(f"{' and '.join(stray)} cannot be used with --{source}; leave out one or the other")
    return source


def _read(source: str, given: dict[str, Any]) -> "RealSeason":
    from sim.cardmaker.invented import invented_season
    from sim.realstats import read_databank, read_season

    if source == "invented":
        return invented_season()
    if source == "databank":
        return read_databank(given["databank"], given["season"], given.get("league", "NHL"), given.get("schedule"))
    return read_season(**given)
