"""`run` and `compare` take the same options. This makes a command of either."""

from collections.abc import Callable
from typing import Any

import sim
from sim.cli import options
from sim.cli.interrupts import resumable


def playing_command(function: str, show: Callable[[Any], None], summary: str) -> Callable[..., None]:
    def command(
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
        trust_rules: options.TrustRules = False,
    ) -> None:
        with resumable():
            played = getattr(sim, function)(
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
                trust_rules=trust_rules,
            )
            if not quiet:
                show(played)

    command.__doc__ = summary
    return command
