"""Reads a setup: a league, and the layers of settings and charts over it."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.files.charts import full_charts, read_charts, with_entries
from sim.files.config import Layer, merged, read_layers, variant_layers
from sim.files.league import league_files, league_settings, read_league, warn_of_unused_charts
from sim.files.rule_files import copies_of, every_house, house_of, read_copies
from sim.files.text import as_toml
from sim.files.writer import Files
from sim.model.charts import merge_charts
from sim.model.errors import InputError
from sim.model.house import House, house_numbers, number_ranges
from sim.model.league import Charts, League
from sim.model.settings import Settings, checked
from sim.model.setup import Setup, resolved

Config = Path | str | None
Overrides = Mapping[str, Any] | None
# Given a league's name and the folder that is played into, says where to read that league.
FindLeague = Callable[[str, Path], Path | str]


def read_setup(
    config: Config = None,
    overrides: Overrides = None,
    default_out: Path | str = "results/run",
    *,
    find: FindLeague | None = None,
) -> Setup:
    """The setup of a run. `overrides` go by dotted names, and `default_out` serves where there is no config."""
    layers = _layers(config, overrides, default_out)
    name, out = _league_name(layers), merged(layer.given for layer in layers)["out"]
    setup = _layered(read_league(find(name, out) if find else name), layers)
    warn_of_unused_charts(name, [layer.charts for layer in layers if layer.charts])
    if any(layer.variants for layer in layers):
        return replace(setup, notes=(*setup.notes, "The variants are not played: they are for compare."))
    return setup


def read_variants(
    config: Config = None, overrides: Overrides = None, *, find: FindLeague | None = None
) -> dict[str, Setup]:
    """The setup of each variant of a comparison, the baseline first. Each one's `out` is OUT/<name>."""
    layers = _layers(config, overrides, "results/compare")
    out = merged(layer.given for layer in layers)["out"]
    league_in = functools.cache(lambda name: read_league(find(name, out) if find else name))
    setups, variants = {}, variant_layers(layers)
    for name, own in variants.items():
        try:
            setups[name] = _layered(league_in(_league_name(own)), [*own, Layer({"out": out / name})])
        except InputError as error:
            raise error.within(f"variant {name}") from None
    for league in dict.fromkeys(map(_league_name, variants.values())):
        warn_of_unused_charts(league, [layer.charts for own in variants.values() for layer in own if layer.charts])
    return setups


def setup_for(league: League, overrides: Overrides = None, config: Config = None) -> Setup:
    """The setup of a league in memory, whose cards are taken on trust."""
    return _layered(league, read_layers(config, overrides))


def read_league_settings(
    config: Config = None, overrides: Overrides = None, charts: Charts | None = None
) -> tuple[dict[str, Any], Charts]:
    """The [season] and [rules] keys that are given, and the chart keys over `charts`: for a new league to keep."""
    layers = read_layers(config, overrides)
    return league_settings(merged(layer.given for layer in layers)), _charts(charts or {}, layers)


def read_house(config: Config = None, overrides: Overrides = None) -> House:
    """The rule files that are given: for a new league to keep."""
    return house_of((), read_layers(config, overrides))


class Variations:
    """A config and its overrides, read once, for trying many changes to them."""

    def __init__(self, config: Config, overrides: Overrides, default_out: str) -> None:
        self.layers = _layers(config, overrides, default_out)
        self._league_in = functools.cache(read_league)

    def setup(self, changes: Overrides = None) -> Setup:
        """`changes` go by dotted names, over everything else."""
        layers = [*self.layers, *read_layers(None, changes)]
        return _layered(self._league_in(_league_name(layers)), layers)


def setup_files(setup: Setup) -> Files:
    """The league and charts as a run's folder keeps them. With the settings in run.json, it then stands alone."""
    league = {f"league/{name}": content for name, content in league_files(setup.source).items()}
    return league | {"charts.toml": as_toml(setup.charts)} | copies_of(setup.house)


def rule_copies(setup: Setup) -> list[str]:
    """Those of `setup_files` that are house rules."""
    return [*copies_of(setup.house), *(f"league/{name}" for name in copies_of(setup.source.house))]


def stored_setup(folder: Path | str, settings: Mapping[str, Any]) -> Setup:
    """The setup that a run was played with, from its folder and the settings in its run.json."""
    folder = Path(folder)
    charts = full_charts(read_charts(folder / "charts.toml"), where=str(folder / "charts.toml"))
    stored = checked(Settings, settings, str(folder / "run.json"))
    house = read_copies(folder, stored.rules.house)
    return resolved(read_league(folder / "league"), stored.model_copy(update={"out": folder}), charts, house)


def _layers(config: Config, overrides: Overrides, default_out: Path | str) -> list[Layer]:
    """Those that are given, over one that says where to write."""
    given = read_layers(config, overrides)
    return [Layer({"out": Path(default_out) if config is None else Path("results", Path(config).stem)}), *given]


def _league_name(layers: list[Layer]) -> str:
    return merged(layer.given for layer in layers).get("league", "builtin")


def _charts(charts: Charts, layers: list[Layer]) -> Charts:
    """Some chart keys, with each layer's file and then its entries over them."""
    sources = []
    for layer in layers:
        if layer.charts:
            charts = merge_charts(charts, read_charts(layer.charts))
            sources.append(str(layer.charts))
        if layer.entries:
            charts = with_entries(charts, layer.entries)
            sources.append("the chart entries given")
    full_charts(charts, where=" with ".join(dict.fromkeys(sources)) or "the league's charts")
    return charts


def _layered(league: League, layers: list[Layer]) -> Setup:
    given = merged([league.settings, *(layer.given for layer in layers)])
    settings = checked(Settings, given, "the league's settings")
    house = house_of(league.house, layers)
    if settings.house.keys() - number_ranges(house):
        numbers = house_numbers(house, settings.house, every_house(league.house, layers))
        settings = settings.model_copy(update={"house": numbers})
    return resolved(league, settings, full_charts(_charts(league.charts, layers)), house)
