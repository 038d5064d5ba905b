"""`sim.worth`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.api.arguments import a_path, overrides, whole_number
from sim.batch.pool import Pool
from sim.batch.progress import progress_bar
from sim.files.setups import read_setup
from sim.kernel.builds import check_house_rules
from sim.model.errors import InputError
from sim.pages.worth import Worth, files_at, write_worth
from sim.studies.worth import USUAL_SEASONS, WorthStudy

MOST_SEASONS = 1_000_000


def worth(
    league: Path | str = "builtin",
    *,
    out: Path | str | None = None,
    seasons: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    settings: Mapping[str, Any] | None = None,
    overwrite: bool = False,
    quiet: bool = False,
    trust_rules: bool = False,
) -> Worth:
    """The goals and standings points that each card adds to an average team, over a replacement.

    Every card plays about `seasons` seasons or more (400); four times as many halve the intervals. With `out`, a
    folder or an .xlsx file, it also writes a workbook and a plot.
    """
    seasons = USUAL_SEASONS if seasons is None else whole_number("seasons", seasons)
    if not 1 <= seasons <= MOST_SEASONS:
        raise InputError(f"seasons = {seasons} is not from 1 to {MOST_SEASONS:,}")
    setup = read_setup(overrides=overrides(settings, league=league, seed=seed, trust_rules=trust_rules))
    check_house_rules(setup.house)
    pool, path = Pool(workers), None if out is None else a_path("out", out)
    if path:
        files_at(path, overwrite)  # so that a bad `out` is refused before the wait
    study = WorthStudy(setup, seasons)
    with progress_bar("Trial seasons", study.leagues * study.seasons_each, quiet=quiet) as advance:
        found = Worth(setup, study.play(pool, advance))
    if path:
        found.files = write_worth(found, setup, path, overwrite)
    return found
