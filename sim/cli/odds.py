"""`hockeysim odds`."""

from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sim.analysis.wording import percent
from sim.cli import options
from sim.cli.terminal import heading, say, show_json, show_table
from sim.model.errors import InputError, shown

if TYPE_CHECKING:
    from sim.model.league import Charts
    from sim.model.setup import Setup

Shot = Annotated[str | None, Option("--shot", metavar="R", help="A SHOT rating: stars, or -1 to 3 in halves.")]
Save = Annotated[str | None, Option("--save", metavar="R", help="A SHOT SAVE rating: stars, or 0 to 3 in halves.")]
Shooter = Annotated[str | None, Option("--shooter", metavar="NAME", help="A skater, for both methods' odds.")]
Goalie = Annotated[str | None, Option("--goalie", metavar="NAME", help="The goalie that he shoots on.")]


def odds(
    shot: Shot = None,
    save: Save = None,
    league: options.League = None,
    shooter: Shooter = None,
    goalie: Goalie = None,
    assignments: options.Assignments = None,
    as_json: options.Json = False,
) -> None:
    """Print the exact odds on the shootout chart, or for one shooter on one goalie."""
    from sim.analysis.odds import SAVE_RATINGS, SHOT_RATINGS
    from sim.files.charts import full_charts
    from sim.files.setups import read_house_rules, read_setup

    settings = options.settings_from(assignments) | ({} if league is None else {"league": league})
    if shooter is not None or goalie is not None:
        if shooter is None or goalie is None or shot is not None or save is not None:
            raise InputError("give --shooter and --goalie together, and without --shot or --save")
        _show_pair(read_setup(None, settings), shooter, goalie, as_json)
        return
    shots, saves = _ratings("--shot", shot, SHOT_RATINGS), _ratings("--save", save, SAVE_RATINGS)
    own = read_setup(None, settings).charts if "league" in settings else read_house_rules(None, settings)[1]
    _show_cells(full_charts(own), shots, saves, as_json)


def _ratings(option: str, given: str | None, every: tuple[float, ...]) -> tuple[float, ...]:
    from sim.model.values import Unfit, stars

    try:
        return every if given is None else (stars(every[0])(given),)
    except Unfit as fault:
        raise InputError(f"{option} {shown(given)} {fault}") from None


def _show_cells(charts: "Charts", shots: tuple[float, ...], saves: tuple[float, ...], as_json: bool) -> None:
    from sim.analysis.odds import chart_odds
    from sim.model.values import STAR_SPELLINGS

    cells = {(shot, save): chart_odds(charts, shot, save) for save in saves for shot in shots}
    if as_json and len(cells) == 1:
        show_json({"goal": float(cells[shots[0], saves[0]])})
    elif as_json:
        show_json([{"shot": shot, "save": save, "goal": float(goal)} for (shot, save), goal in cells.items()])
    elif len(cells) == 1:
        goal = _written(cells[shots[0], saves[0]])
        say(f"SHOT {STAR_SPELLINGS[shots[0]]} scores on SHOT SAVE {STAR_SPELLINGS[saves[0]]} with odds of {goal}.")
    else:
        say("The odds of a goal on the shootout chart, with the shooter's SHOT across.", "bold")
        headings = ["SHOT SAVE", *(STAR_SPELLINGS[shot] for shot in shots)]
        for write in (str, lambda goal: percent(float(goal))):
            rows = [[STAR_SPELLINGS[save], *(write(cells[shot, save]) for shot in shots)] for save in saves]
            say()
            show_table(headings, rows)


def _show_pair(setup: "Setup", shooter_name: str, goalie_name: str, as_json: bool) -> None:
    from sim.analysis.odds import base_odds, chart_odds, find_pair
    from sim.model.values import STAR_SPELLINGS

    shooter, goalie = find_pair(setup.league, shooter_name, goalie_name)
    methods = {
        "base": base_odds(shooter, goalie),
        "base_fatigued": base_odds(shooter, goalie, fatigued=True),
        "chart": chart_odds(setup.charts, shooter.shot_stars, goalie.save_stars),
    }
    if as_json:
        show_json({"shooter": shooter.name, "goalie": goalie.name} | {k: float(goal) for k, goal in methods.items()})
        return
    say(f"Shooter: {shooter.name} ({shooter.team}), SHOT {STAR_SPELLINGS[shooter.shot_stars]}")
    say(f"Goalie: {goalie.name} ({goalie.team}), SHOT SAVE {STAR_SPELLINGS[goalie.save_stars]}")
    heading("The odds of a goal")
    labels = ["base (rule 12.1)", "base, with the goalie fatigued", "chart (rule 12.2)"]
    rows = [(label, goal, percent(float(goal))) for label, goal in zip(labels, methods.values(), strict=True)]
    show_table(["Method", "Exactly", "About"], rows)


def _written(goal: Fraction) -> str:
    return f"{goal} ({percent(float(goal))})"
