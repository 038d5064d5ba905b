"""`sim.compare`: variants set beside a baseline, how surely they differ, and what that comes to in words."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sim.files.config import Config
from sim.model.errors import Advice
from sim.model.words import RESUME
from sim.options import RunOptions, takes_options
from sim.runs.pool import Pool, telling_of_compiles
from sim.runs.runner import own_league, with_seasons
from sim.studies.comparison.changes import compared_metrics
from sim.studies.comparison.findings import warnings_about
from sim.studies.comparison.folder import ComparisonFolder, claimed_runs
from sim.studies.comparison.playing import play, read_margins, with_usual_settings

if TYPE_CHECKING:
    from sim.studies.comparison.result import Comparison


@takes_options
def compare(
    config: Path | str | None = None, *, within: Mapping[str, float | str] | None = None, **options: Unpack[RunOptions]
) -> "Comparison":
    """Plays each variant on the same dice into OUT/<variant>, and sets it beside the first. See `run`.

    With `within={"goals_per_game": 0.005}` it stops as soon as that change is known so closely in every variant.
    `seasons` is then the most that it may play (10,000), and it warns if that was not enough. The runs then have
    `detail = "goals"`, unless another is given.
    """
    find = (lambda name, out: own_league(name, ComparisonFolder(out).runs())) if options["resume"] else None
    given = Config(config, options, "results/compare", find)
    variants = given.variants()
    margins = read_margins(within, compared_metrics(variants))
    variants = {name: with_usual_settings(setup, bool(margins), options["resume"]) for name, setup in variants.items()}
    for warning in warnings_about(variants):
        warnings.warn(warning, stacklevel=3)
    with (
        Pool(options["workers"], options["scheduler"], meanwhile=["sim.studies.comparison.result", "jinja2"]) as pool,
        telling_of_compiles(options["quiet"]),
        claimed_runs(variants, margins, options["resume"], options["overwrite"]) as runs,
    ):
        tally = play(runs, margins, pool, options["quiet"])
        from sim.studies.comparison.result import concluded

        played = {name: with_seasons(setup, tally.seasons) for name, setup in variants.items()}
        comparison = concluded(given.out, played, margins, tally.table())
    if comparison.shortfall:
        warnings.warn(Advice(f"{comparison.shortfall} To go on, give more seasons and {RESUME}."), stacklevel=3)
    return comparison
