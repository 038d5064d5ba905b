"""`hockeysim run`."""

import sim
from sim.cli import options
from sim.cli.interrupts import resumable


def run(
    config: options.Config = None,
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
) -> None:
    """Play seasons, and print the standings, leaders and goal rates."""
    with resumable():
        results = sim.run(
            config,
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
        )
        if not quiet:
            from sim.cli.run_summary import print_summary

            print_summary(results)
