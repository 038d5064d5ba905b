"""The points of a sweep."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from sim.analysis.metrics import Metric, metrics_for
from sim.analysis.wording import counted
from sim.files.layers import merged
from sim.files.setups import Variations
from sim.model.errors import InputError, shown
from sim.model.setup import Setup
from sim.store.sweep_folder import SweepFolder
from sim.studies.choices import check_apart, read_values, spelt_as_ours, written
from sim.studies.unread import never_read

MOST_POINTS, MOST_GAMES = 2000, 10**11


class Grid:
    """Every point is checked here, before any is played. Their setups are made again when they are wanted."""

    def __init__(self, variations: Variations, vary: Mapping[str, Any]) -> None:
        if not isinstance(vary, Mapping) or not vary:
            raise InputError("a sweep needs a setting to vary, as in --vary rules.overtime_cards=0..12:4")
        ours = [spelt_as_ours(name, "--vary") for name in vary]
        check_apart(ours, "--vary")
        self.vary = {str(name).strip(): read_values(name, given, "--vary", MOST_POINTS) for name, given in vary.items()}
        self.size = math.prod(map(len, self.vary.values()))
        if self.size > MOST_POINTS:
            sides = " × ".join(str(len(values)) for values in self.vary.values())
            raise InputError(
                f"that is {sides} = {self.size:,} points, and the limit is {MOST_POINTS:,}; "
                "vary fewer settings, or take longer steps, as in 0..30:5"
            )
        self._variations = variations
        given = merged(layer.given for layer in variations.layers)
        self.folder, self.keeps_runs = SweepFolder(given["out"]), given.get("detail") == "box"
        self.first = next(self.setups())[1]
        self.seasons, self.games = self.first.settings.seasons, 0
        self.metrics: dict[str, Metric] = {}
        unread = never_read(ours, [self.first])
        for _, setup in self.setups():
            self.games += self.seasons * len(setup.to_play)
            self._check_games()
            self.metrics |= metrics_for([setup])
            unread = [said for said in never_read(ours, [setup]) if said in unread]
        self.warnings = [f"The sweep varies {said}" for said in unread]

    def _check_games(self) -> None:
        if max(self.games, self.size * self.seasons * len(self.first.to_play)) > MOST_GAMES:
            raise InputError(
                f"{counted(self.size, 'point')} of {counted(self.seasons, 'season')} is more than the limit of "
                f"{MOST_GAMES:,} games; play fewer seasons or fewer points"
            )

    def points(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.vary, values, strict=True)) for values in product(*self.vary.values()))

    def setups(self) -> Iterator[tuple[int, Setup]]:
        """Each point's number, from 1, and its setup."""
        for number, point in enumerate(self.points(), 1):
            setup = self.setup(point)
            yield number, replace(setup, settings=setup.settings.model_copy(update={"out": self.folder.run_of(number)}))

    def setup(self, point: Mapping[str, Any]) -> Setup:
        try:
            return self._variations.setup(point)
        except InputError as error:
            where = ", ".join(f"{name} = {shown(written(value))[1:-1]}" for name, value in point.items())
            raise InputError(f"at {where}: {str(error).replace('settings given: ', '')}") from None

    def with_each_file(self) -> Iterator[Setup]:
        """The first point, and enough others to bring in every league, chart or rule file that is named."""
        yield self.first
        first = next(self.points())
        for name, (_, *others) in self.vary.items():
            yield from (self.setup(first | {name: value}) for value in others if not isinstance(value, int))
