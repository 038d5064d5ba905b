"""`hockeysim series`."""

from typing import Annotated, Any

from typer import Argument, Option

from sim.analysis.wording import counted, percent
from sim.cli import options
from sim.cli.terminal import heading, say, show_json, show_table
from sim.model.errors import InputError

MOST_TIMES = 10_000_000


def series(
    first: Annotated[str, Argument(metavar="LEAGUE:TEAM", help="The team with home ice. Its league gives the rules.")],
    second: Annotated[str, Argument(metavar="LEAGUE:TEAM", help="The other team, from any league.")],
    best_of: Annotated[int, Option("--best-of", metavar="N", help="The length of the series.")] = 7,
    times: Annotated[
        int, Option("--times", metavar="N", min=1, max=MOST_TIMES, help="How many times to play it.")
    ] = 10_000,
    seed: options.Seed = None,
    workers: options.Workers = None,
    assignments: options.Assignments = None,
    as_json: options.Json = False,
) -> None:
    """Find the odds in a playoff series between any two teams."""
    from sim.batch.progress import progress_bar
    from sim.batch.runner import MOST_WORKERS
    from sim.model.settings import MAX_BEST_OF
    from sim.studies.series import play_series, read_entrant, series_odds, series_setup

    if best_of not in range(1, MAX_BEST_OF + 1, 2):
        raise InputError(f"--best-of {best_of} is not an odd number from 1 to {MAX_BEST_OF}")
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"--workers {workers} is not a whole number from 1 to {MOST_WORKERS}")
    entrants = read_entrant(first), read_entrant(second)
    settings = options.settings_from(assignments) | ({} if seed is None else {"seed": seed})
    setup = series_setup(*entrants, best_of, settings)
    with progress_bar("Series", times, quiet=as_json) as advance:
        odds = series_odds(*entrants, setup, play_series(setup, times, workers, advance))
    if as_json:
        show_json(odds)
    else:
        _print_odds(odds)


def _print_odds(odds: dict[str, Any]) -> None:
    teams = odds["teams"]
    names = [f"{t['name']} ({t['team']}{', ' + t['league'] if odds['across_leagues'] else ''})" for t in teams]
    say(f"{names[0]} against {names[1]}", "bold")
    say(f"Best of {odds['best_of']}, played {counted(odds['times'], 'time')}. {teams[0]['team']} has home ice.")
    for move in odds["moves"]:
        say(f"{move['player']} {'sits out' if move['to'].lower() == 'out' else 'plays for ' + move['to']}.")
    say()
    show_table(
        ["Team", "Wins the series", *(f"in {length}" for length in teams[0]["in_games"]), "Goals a game"],
        [
            [
                team["team"],
                f"{percent(team['chance'])} ± {100 * team['margin']:.1f}",
                *map(percent, team["in_games"].values()),
                f"{team['goals_per_game']:.2f}",
            ]
            for team in teams
        ],
    )
    say("The ± is the 95% margin of error, in points of percentage.")
    heading("Leading scorers, in an average series")
    figures = ("games", "goals", "assists", "points")
    show_table(
        ["Player", "Team", "GP", "G", "A", "PTS"],
        [[man["name"], man["team"], *(f"{man[figure]:.1f}" for figure in figures)] for man in odds["scorers"]],
        text_columns=2,
    )
    if odds["across_leagues"]:
        say()
        say(
            "Each set of cards is fitted to its own era, and nothing adjusts one era to the other: this is a contest "
            "of cards, not a ranking of the real teams. "
            f"The rules, charts and lineup size are those of {teams[0]['league']}."
        )
