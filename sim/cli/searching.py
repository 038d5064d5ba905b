"""`hockeysim sweep` and `hockeysim tune`."""

from typing import Annotated

from typer import Exit, Option

import sim
from sim.cli import options
from sim.cli.interrupts import command_line, resumable
from sim.cli.terminal import complain, say, show
from sim.display.blocks import wrapped
from sim.model.errors import InputError
from sim.model.words import shown

NOT_MET = 3

Vary = Annotated[
    list[str] | None,
    Option("--vary", metavar="KEY=VALUES", help="A setting and its values, as in base,chart or 0..12:4. Repeatable."),
]
Targets = Annotated[
    list[str] | None,
    Option("--target", metavar="METRIC=VALUE", help="As in goals_per_game=5.9..6.1 or shootout_share=6%. Repeatable."),
]
Free = Annotated[
    list[str] | None,
    Option("--free", metavar="KEY", help="A setting or chart that may change; KEY=0..12 limits it. Repeatable."),
]
Checked = Annotated[
    int | None, Option("--seasons", metavar="N", help="How many seasons check the answer (enough for 500,000 games).")
]


def sweep(
    config: options.Config = None,
    vary: Vary = None,
    seasons: options.Seasons = None,
    seed: options.Seed = None,
    league: options.League = None,
    out: options.Out = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    assignments: options.Assignments = None,
    resume: options.Resume = False,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
    trust_rules: options.TrustRules = False,
) -> None:
    """Play every combination of some settings on the same dice, and say what matters."""
    with resumable():
        swept = sim.sweep(
            config,
            vary=_by_name(vary, "--vary", "rules.overtime_cards=0..12:4"),
            seasons=seasons,
            seed=seed,
            league=league,
            out=out,
            workers=workers,
            scheduler=scheduler,
            settings=options.settings_from(assignments),
            resume=resume,
            overwrite=overwrite,
            quiet=quiet,
            trust_rules=trust_rules,
        )
    if not quiet:
        show(map(wrapped, swept.view()))
        say(f"Every figure is in {swept.folder / 'sweep.parquet'}")
        say(f"The page with plots is {swept.folder / 'report.html'}")


def tune(
    config: options.Config = None,
    targets: Targets = None,
    free: Free = None,
    seasons: Checked = None,
    seed: options.Seed = None,
    league: options.League = None,
    out: options.Out = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    assignments: options.Assignments = None,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
    trust_rules: options.TrustRules = False,
) -> None:
    """Find the smallest change to the rules that gives the figures you want."""
    tuned = sim.tune(
        config,
        targets=_by_name(targets, "--target", "goals_per_game=5.9..6.1"),
        free=free or [],
        seasons=seasons,
        seed=seed,
        league=league,
        out=out,
        workers=workers,
        scheduler=scheduler,
        settings=options.settings_from(assignments),
        overwrite=overwrite,
        quiet=quiet,
        trust_rules=trust_rules,
    )
    page = tuned.folder / "report.html"
    if not quiet:
        show(map(wrapped, tuned.view()))
        say(f"The page is {page}")
        say(f"To play it: {command_line('run', str(tuned.config))}")
    elif not tuned.met:
        complain(f"The targets are not met; see {page}")
    raise Exit(0 if tuned.met else NOT_MET)


def _by_name(given: list[str] | None, option: str, example: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, equals, value in (written.partition("=") for written in given or ()):
        if not equals or name.strip() in found:
            fault = "is given twice" if equals else f"has no = sign; write it as in {option} {example}"
            raise InputError(f"{option} {shown(name)} {fault}")
        found[name.strip()] = value
    return found
