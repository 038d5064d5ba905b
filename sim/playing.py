"""`sim.run` and `sim.compare`, which fit the cards again where a setup asks for that, and then play."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sim.files.config import Config
from sim.kernel.builds import compile_ahead
from sim.model.errors import Advice
from sim.model.setup import Setup
from sim.model.words import RESUME, listed
from sim.options import RunOptions, takes_options
from sim.runs.folder import RunFolder
from sim.runs.pool import Pool, telling_of_compiles
from sim.runs.runner import own_league, play_run, with_seasons
from sim.studies.comparison.folder import ComparisonFolder, claimed_runs

if TYPE_CHECKING:
    from sim.runs.results import Results
    from sim.studies.comparison.result import Comparison


@takes_options
def run(config: Path | str | None = None, **options: Unpack[RunOptions]) -> "Results":
    """Plays seasons into a run folder. `settings` go by dotted names, as in `{"rules.shootout": "chart"}`."""
    find = (lambda name, out: own_league(name, [RunFolder(out)])) if options["resume"] else None
    setup = Config(config, options, find=find, may_refit=True).setup()
    if setup.settings.refit:  # a folder that will be refused is refused before the wait
        RunFolder(setup.settings.out).stored(options["resume"], options["overwrite"])
    with Pool(options["workers"], options["scheduler"], meanwhile=["sim.runs.results"]) as pool:
        setup = with_its_cards(setup, None, pool, options["resume"], options["quiet"])
        play_run(setup, pool, options["resume"], options["overwrite"], options["quiet"])
    from sim.runs.results import Results

    return Results(setup.settings.out, played=setup)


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
    given = Config(config, options, "results/compare", find, may_refit=True)
    variants = given.variants()
    for setup in variants.values():  # the compiler has a core to itself while pandas and scipy load
        compile_ahead(setup.house, watching=setup.settings.detail == "plays")
    from sim.studies.comparison.changes import compared_metrics
    from sim.studies.comparison.findings import warnings_about
    from sim.studies.comparison.playing import margins_in, play, read_margins, with_usual_settings

    margins = read_margins(within, compared_metrics(variants))
    variants = {name: with_usual_settings(setup, bool(margins), options["resume"]) for name, setup in variants.items()}
    for warning in warnings_about(variants):
        warnings.warn(warning, stacklevel=3)
    resume, overwrite, quiet = options["resume"], options["overwrite"], options["quiet"]
    if any(setup.settings.refit for setup in variants.values()):
        ComparisonFolder(given.out).stored(resume, overwrite)
    with Pool(options["workers"], options["scheduler"], meanwhile=["sim.studies.comparison.result", "jinja2"]) as pool:
        baseline = next(iter(variants.values()))
        variants = {name: with_its_cards(setup, baseline, pool, resume, quiet) for name, setup in variants.items()}
        with telling_of_compiles(quiet), claimed_runs(variants, margins, resume, overwrite) as runs:
            tally = play(runs, margins, pool, quiet)
            from sim.studies.comparison.result import concluded

            played = {name: with_seasons(setup, tally.seasons) for name, setup in variants.items()}
            comparison = concluded(given.out, played, margins, tally.table())
    if margins and not margins_in(comparison.table, margins, comparison.metrics):
        warnings.warn(Advice(f"With these settings it cannot measure {listed(margins, 3)}."), stacklevel=3)
    if comparison.shortfall:
        warnings.warn(Advice(f"{comparison.shortfall} To go on, give more seasons and {RESUME}."), stacklevel=3)
    return comparison


def with_its_cards(
    setup: Setup, baseline: Setup | None, pool: Pool, resume: bool = False, quiet: bool = False
) -> Setup:
    if not setup.settings.refit:
        return setup
    from sim.cardmaker.refit import refitted  # it brings pandas and scipy, which a plain run need not wait for

    return refitted(setup, baseline, pool, resume, quiet)
