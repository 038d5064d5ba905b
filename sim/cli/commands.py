"""The commands, in the order of `--help`."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Exit, Option

import sim
from sim.cli.app import Config, Json, Shared, by_name, command, show_result
from sim.display.terminal import WIDTH, complain, say, show
from sim.model.words import command_line
from sim.options import OutputOptions, PlayOptions, RunOptions, StudyOptions

NOT_MET = 3

RunFolder = Annotated[Path, Argument(help="A run folder.", metavar="RUN")]
RunOrComparison = Annotated[Path, Argument(help="A run's folder, or a comparison's.", metavar="RUN")]
League = Annotated[str, Argument(metavar="LEAGUE", help="A league folder, builtin or builtin-modern.")]


@command()
def run(config: Config = None, **options: Unpack[RunOptions]) -> None:
    """Play seasons, and print the standings, leaders and goal rates."""
    results = sim.run(config, **options)
    if not options["quiet"]:
        from sim.analysis.goals import leaders_and_rates

        show(results.view(leaders_and_rates(results)), WIDTH)
        report = command_line("report", results.folder)
        say("", f"The tables are in {results.folder}", f"For a page with plots: {report}")


@command(seasons="How many seasons to play (100), or with --within the most (10,000).")
def compare(
    config: Config = None,
    within: Annotated[
        list[str] | None,
        Option(metavar="METRIC=MARGIN", help="Play until a change is this sure, as in points:EDM=0.25. Repeatable."),
    ] = None,
    **options: Unpack[RunOptions],
) -> None:
    """Play house rules or trades on the same dice, and say what changes."""
    compared = sim.compare(config, within=by_name(within, "--within", "goals_per_game=0.005"), **options)
    if not options["quiet"]:
        show(compared.view(), WIDTH)
        say(f"Every figure, by rating and by team, is in {compared.folder / 'comparison.parquet'}")
        say(f"The page with plots is {compared.folder / 'report.html'}")


@command()
def sweep(
    config: Config = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUES", help="A setting and its values, as in base,chart or 0..12:4. Repeatable."),
    ] = None,
    **options: Unpack[RunOptions],
) -> None:
    """Play every combination of some settings on the same dice, and say what matters."""
    swept = sim.sweep(config, vary=by_name(vary, "--vary", "rules.overtime_cards=0..12:4"), **options)
    if not options["quiet"]:
        show(swept.view(), WIDTH)
        say(f"Every figure is in {swept.folder / 'sweep.parquet'}")
        say(f"The page with plots is {swept.folder / 'report.html'}")


@command(seasons="How many seasons check the answer (as many as it needs, up to 500,000 games).")
def tune(
    config: Config = None,
    target: Annotated[
        list[str] | None,
        Option(metavar="METRIC=VALUE", help="As in goals_per_game=5.9..6.1 or shootout_share=6%. Repeatable."),
    ] = None,
    free: Annotated[
        list[str] | None,
        Option(metavar="KEY", help="A setting or chart that may change; KEY=0..12 limits it. Repeatable."),
    ] = None,
    **options: Unpack[StudyOptions],
) -> None:
    """Find the smallest change to the rules that gives the figures you want."""
    tuned = sim.tune(config, targets=by_name(target, "--target", "goals_per_game=5.9..6.1"), free=free or [], **options)
    if not options["quiet"]:
        show(tuned.view(), WIDTH)
        say(f"The page is {tuned.folder / 'report.html'}", f"To play it: {command_line('run', tuned.config)}")
    elif not tuned.met:
        complain(f"The targets are not met; see {tuned.folder / 'report.html'}")
    raise Exit(0 if tuned.met else NOT_MET)


@command()
def odds(
    shot: Annotated[str | None, Option(metavar="R", help="A SHOT rating: stars, or -1 to 3 in halves.")] = None,
    save: Annotated[str | None, Option(metavar="R", help="A SHOT SAVE rating: stars, or 0 to 3 in halves.")] = None,
    league: Shared = None,
    shooter: Annotated[str | None, Option(metavar="NAME", help="A skater, for both methods' odds.")] = None,
    goalie: Annotated[str | None, Option(metavar="NAME", help="The goalie that he shoots on.")] = None,
    settings: Shared = None,
    as_json: Json = False,
) -> None:
    """Print the exact odds on the shootout chart, or for one shooter on one goalie."""
    show_result(sim.odds(shot, save, league=league, shooter=shooter, goalie=goalie, settings=settings), as_json)


@command(
    overwrite="Replace league files even if they were edited.", quiet="Print only errors, warnings and any notice."
)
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
    where: Annotated[
        list[str] | None,
        Option(metavar="HEADER=VALUE", help='Read only such rows, as in "League=Premier". Repeatable.'),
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
    settings: Shared = None,
    workers: Shared = None,
    overwrite: Shared = False,
    quiet: Shared = False,
) -> None:
    """Make a league of cards from a real season's statistics, or by a draft from other leagues."""
    picks: dict[str, list[str]] = {}
    for written in where or ():
        [(header, cell)] = by_name([written], "--where", '"League=Premier"').items()
        picks.setdefault(header, []).append(cell)
    made = sim.make_league(
        out,
        skaters=skaters,
        goalies=goalies,
        schedule=schedule,
        teams=teams,
        season=season,
        columns=by_name(column, "--column", '"Skott=shots"', str.rpartition),
        where=picks,
        databank=databank,
        league=league,
        invented=invented,
        from_leagues=from_leagues or (),
        rosters=rosters,
        draft=draft,
        config=config,
        settings=settings,
        workers=workers,
        overwrite=overwrite,
        quiet=quiet,
    )
    if not quiet:
        show_result(made)
        then = ", or with hockeysim season" if from_leagues else ", and check that run with hockeysim validate"
        say(f"Play it with {command_line('run', '--league', out)}{then}.")
    elif made.notice:
        say(made.notice)


@command()
def validate(run: RunFolder, as_json: Json = False) -> None:
    """Set a run beside the real statistics that its league was made from."""
    show_result(sim.validate(run), as_json)


@command(
    out="Where to write the workbook and plot (results/worth).",
    seasons="The fewest seasons that a card plays (400).",
    overwrite="Replace files even if they were edited.",
)
def worth(league: League, as_json: Json = False, **options: Unpack[OutputOptions]) -> None:
    """Find what each card adds to an average team."""
    silent = options["quiet"] and not as_json
    options |= {"out": options["out"] or "results/worth", "quiet": options["quiet"] or as_json}
    found = sim.worth(league, **options)
    if not silent:
        show_result(found, as_json)


@command()
def replay(
    folder: RunFolder,
    season: Annotated[int, Option(metavar="S", help="The season, from 1.")] = 1,
    game: Annotated[int, Option(metavar="G", help="The game, from 1. The playoffs come last.")] = 1,
    rolls: Annotated[bool, Option("--rolls", help="Also show the lines, and every card and die.")] = False,
    trust_rules: Shared = False,
    as_json: Json = False,
) -> None:
    """Print one game's scoresheet."""
    show_result(sim.replay(folder, season, game, rolls=rolls, trust_rules=trust_rules), as_json)


@command(overwrite="Replace a file that is not an earlier report.")
def report(
    folder: RunOrComparison,
    season: Annotated[int | None, Option(metavar="S", help="Only this season (all).")] = None,
    out: Annotated[Path | None, Option(metavar="F.html", help="The page to write (RUN/report.html).")] = None,
    since: Annotated[
        int | None, Option(metavar="N", help="For a league's season: results after this step (the last page's).")
    ] = None,
    overwrite: Shared = False,
) -> None:
    """Write one page of findings, standings, leaders and plots."""
    show_result(sim.report(folder, season=season, out=out, since=since, overwrite=overwrite))


@command(overwrite="Replace a file that is not an earlier export.")
def export(
    folder: RunOrComparison,
    out: Annotated[Path, Option(metavar="F.xlsx|DIR", help="A workbook, or a folder for CSV files.")],
    season: Annotated[int | None, Option(metavar="S", help="One season, with its games (the means of all).")] = None,
    overwrite: Shared = False,
) -> None:
    """Write standings, players and games for a spreadsheet."""
    show_result(sim.export(folder, out, season=season, overwrite=overwrite))


@command(quiet="Show no progress bar.")
def series(
    first: Annotated[str, Argument(metavar="LEAGUE:TEAM", help="The team with home ice. Its league gives the rules.")],
    second: Annotated[str, Argument(metavar="LEAGUE:TEAM", help="The other team, from any league.")],
    best_of: Annotated[int, Option(metavar="N", help="The length of the series.")] = 7,
    times: Annotated[int, Option(metavar="N", help="How many times to play it.")] = 10_000,
    as_json: Json = False,
    **options: Unpack[PlayOptions],
) -> None:
    """Find the odds in a playoff series between any two teams."""
    options["quiet"] |= as_json
    show_result(sim.series(first, second, best_of=best_of, times=times, **options), as_json)


@command(overwrite="Replace a file that is not a page of cards.")
def print_cards(
    league: League,
    out: Annotated[Path, Option(metavar="F.html", help="The page to write.")],
    team: Annotated[list[str] | None, Option(metavar="T", help="A team's code or name (all). Repeatable.")] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="A config whose rules and charts to print.")] = None,
    settings: Shared = None,
    overwrite: Shared = False,
) -> None:
    """Lay out the rules, charts, decks and cards, ready to print."""
    show_result(sim.print_cards(league, out, teams=team or (), config=config, settings=settings, overwrite=overwrite))


@command()
def init(folder: Annotated[Path, Argument(help="Where to write them.", metavar="DIR")]) -> None:
    """Write starter configs, the built-in league and the charts, ready to edit."""
    show_result(sim.init(folder))
    say("Try:", f"  {command_line('run', folder / 'season.toml')}")
    say(f"  {command_line('compare', folder / 'shootout.toml')}")


@command()
def app(
    folder: Annotated[
        Path, Argument(help="Where your rules, leagues and results are (here).", metavar="[FOLDER]")
    ] = Path(),
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="The port to listen on (any that is free).")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Try rules, play seasons, make cards and run a league, in your browser."""
    from sim.app.server import serve

    serve(folder, port, open_browser=not no_browser)
