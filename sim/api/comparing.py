"""`sim.compare`."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.api.arguments import overrides
from sim.batch.pool import Pool
from sim.batch.resuming import own_league
from sim.batch.variants import played
from sim.files.setups import read_variants
from sim.studies.comparison.notes import warnings_about

if TYPE_CHECKING:
    from sim.api.loading import Comparison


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
    trust_rules: bool = False,
) -> "Comparison":
    """Plays each variant on the same dice into OUT/<variant>, and sets it beside the first. See `run`."""
    given = overrides(settings, seasons=seasons, seed=seed, league=league, out=out, trust_rules=trust_rules)
    variants = read_variants(config, given, find=own_league if resume else None)
    for warning in warnings_about(variants):
        warnings.warn(warning, stacklevel=2)
    with (
        Pool(workers, scheduler, meanwhile=["sim.api.loading", "sim.pages.report"]) as pool,
        played(variants, pool, resume=resume, overwrite=overwrite, quiet=quiet) as folder,
    ):
        from sim.api.loading import Comparison
        from sim.api.results import Results
        from sim.pages.report import write_comparison_report
        from sim.studies.comparison.comparison import conclude

        conclude(folder, variants)
        comparison = Comparison(folder.path, Results, played=variants)
        write_comparison_report(comparison)
    return comparison
