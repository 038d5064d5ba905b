"""`sim.odds`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.analysis.odds import SAVE_RATINGS, SHOT_RATINGS, base_odds, chart_odds, find_pair
from sim.api.arguments import overrides
from sim.files.charts import full_charts
from sim.files.setups import read_league_settings, read_setup
from sim.model.errors import InputError, shown
from sim.model.setup import Setup
from sim.model.values import Unfit, stars
from sim.pages.odds import ChartOdds, PairOdds


def odds(
    shot: float | str | None = None,
    save: float | str | None = None,
    *,
    league: Path | str | None = None,
    shooter: str | None = None,
    goalie: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> ChartOdds | PairOdds:
    """Exact odds one on one, with no dice. The result's `table` has them, both as numbers and as fractions.

    It gives the shootout chart's cells: all of them, or those of a `shot` or `save` rating, in stars or as a number.
    With a `league`, the whole chart comes with the `conversion` to expect in that league's shootouts.
    With the names of a `shooter` and a `goalie` in the league, it gives that pair's odds by each method.
    """
    given = overrides(settings, league=league)
    if shooter is None and goalie is None:
        shots, saves = _ratings("--shot", shot, SHOT_RATINGS), _ratings("--save", save, SAVE_RATINGS)
        setup = read_setup(None, given) if "league" in given else None
        charts = setup.charts if setup else full_charts(read_league_settings(None, given)[1])
        cells = {(shot, save): chart_odds(charts, shot, save) for save in saves for shot in shots}
        return ChartOdds(cells, _conversions(setup) if setup and shot is None and save is None else {})
    if shooter is None or goalie is None or shot is not None or save is not None:
        raise InputError("give --shooter and --goalie together, and without --shot or --save")
    setup = read_setup(None, given)
    skater, in_goal = find_pair(setup.league, str(shooter), str(goalie))
    methods = {
        "base": base_odds(skater, in_goal, setup.settings.rules),
        "base_fatigued": base_odds(skater, in_goal, setup.settings.rules, fatigued=True),
        "chart": chart_odds(setup.charts, skater.shot_stars, in_goal.save_stars),
    }
    return PairOdds(skater, in_goal, methods)


def _conversions(setup: Setup) -> dict[str, float]:
    from sim.analysis.shootouts import expected_conversion

    def played_by(method: str) -> Setup:
        rules = setup.settings.rules.model_copy(update={"shootout": method})
        return replace(setup, settings=setup.settings.model_copy(update={"rules": rules}))

    return {method: expected_conversion(played_by(method)) for method in ("base", "chart")}


def _ratings(option: str, given: float | str | None, every: tuple[float, ...]) -> tuple[float, ...]:
    try:
        return every if given is None else (stars(every[0])(given),)
    except Unfit as fault:
        raise InputError(f"{option} {shown(given)} {fault}") from None
