"""`sim.run`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.api.arguments import overrides
from sim.batch.pool import Pool
from sim.batch.resuming import own_league
from sim.batch.runner import play_runs
from sim.files.setups import read_setup

if TYPE_CHECKING:
    from sim.api.results import Results


def run(
    config: Path | str | None = None,
    *,
    seasons: int | None = None,
    seed: int | None = None,
    league: Path | str | None = None,
    out: Path | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    quiet: bool = False,
    trust_rules: bool = False,
) -> "Results":
    """Plays seasons into a run folder. `settings` go by dotted names, as in `{"rules.shootout": "chart"}`."""
    given = overrides(settings, seasons=seasons, seed=seed, league=league, out=out, trust_rules=trust_rules)
    setup = read_setup(config, given, find=own_league if resume else None)
    with Pool(workers, scheduler, meanwhile=["sim.api.results"]) as pool:
        play_runs({"Seasons": setup}, pool, resume=resume, overwrite=overwrite, quiet=quiet)
    from sim.api.results import Results

    return Results(setup.settings.out, played=setup)
