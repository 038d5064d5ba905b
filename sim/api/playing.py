"""`sim.run` and `sim.compare`."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.api.arguments import overrides
from sim.api.loading import Comparison, Results
from sim.batch.runner import crew, play_run
from sim.batch.variants import played
from sim.files.setups import read_setup, read_variants
from sim.pages.report import write_comparison_report
from sim.studies.comparison.comparison import conclude
from sim.studies.comparison.notes import no_differences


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
) -> Results:
    """Plays seasons into a run folder. `settings` go by dotted names, as in `{"rules.shootout": "chart"}`."""
    setup = read_setup(config, overrides(settings, seasons=seasons, seed=seed, league=league, out=out))
    with crew(workers, scheduler) as play:
        play_run(setup, play, resume=resume, overwrite=overwrite, quiet=quiet)
    return Results(setup.settings.out, notes=setup.notes)


def compare(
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
) -> Comparison:
    """Plays each variant on the same dice into OUT/<variant>, and sets it beside the first. See `run`."""
    variants = read_variants(config, overrides(settings, seasons=seasons, seed=seed, league=league, out=out))
    for warning in no_differences(variants):
        warnings.warn(warning, stacklevel=2)
    with (
        crew(workers, scheduler) as play,
        played(variants, play, resume=resume, overwrite=overwrite, quiet=quiet) as folder,
    ):
        conclude(folder, variants)
        comparison = Comparison(folder.path, Results)
        comparison.setups = variants  # saves reading each league back
        write_comparison_report(comparison)
    return comparison
