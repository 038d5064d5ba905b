"""`sim.compare`: variants set beside a baseline, how surely they differ, and what that comes to in words."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sim.files.config import Config
from sim.options import RunOptions, takes_options
from sim.runs.pool import Pool
from sim.runs.runner import own_league
from sim.studies.comparison.findings import warnings_about
from sim.studies.comparison.folder import ComparisonFolder, played

if TYPE_CHECKING:
    from sim.studies.comparison.result import Comparison


@takes_options
def compare(config: Path | str | None = None, **options: Unpack[RunOptions]) -> "Comparison":
    """Plays each variant on the same dice into OUT/<variant>, and sets it beside the first. See `run`."""
    find = (lambda name, out: own_league(name, ComparisonFolder(out).runs())) if options["resume"] else None
    given = Config(config, options, "results/compare", find)
    variants = given.variants()
    for warning in warnings_about(variants):
        warnings.warn(warning, stacklevel=3)
    with (
        Pool(options["workers"], options["scheduler"], meanwhile=["sim.studies.comparison.result", "jinja2"]) as pool,
        played(variants, pool, options["resume"], options["overwrite"], options["quiet"]),
    ):
        from sim.studies.comparison.result import concluded

        return concluded(given.out, variants)
