"""Everything that a run is played with, put together from its sources and checked."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.inputs import playoffs
from sim.inputs.charts import full_charts, merge_charts, read_charts
from sim.inputs.differences import Difference, differences
from sim.inputs.errors import InputError
from sim.inputs.fixtures import games_by_team
from sim.inputs.layers import Layer, merged, parse_assignment, read_layers, variant_layers
from sim.inputs.league import house_rules, read_league, write_league
from sim.inputs.model import Charts, Fixture, League
from sim.inputs.moves import apply_moves
from sim.inputs.schedule import make_schedule
from sim.inputs.settings import Season, Settings, checked
from sim.inputs.toml_files import write_toml

__all__ = [
    "Difference",
    "Setup",
    "differences",
    "parse_assignment",
    "read_house_rules",
    "read_setup",
    "read_variants",
    "setup_for",
    "store_setup",
    "stored_setup",
]

Config = Path | str | None
Overrides = Mapping[str, Any] | None


@dataclass(frozen=True)
class Setup:
    settings: Settings  # season.games and season.playoff_teams are never None here
    source: League  # as it was read
    league: League  # after the moves
    charts: Charts
    kept: tuple[Fixture, ...]  # games whose scores stand (rule 14.6)
    to_play: tuple[Fixture, ...]  # the others, without scores
    notes: tuple[str, ...] = ()  # sentences for the user


def read_setup(config: Config = None, overrides: Overrides = None, default_out: Path | str = "results/run") -> Setup:
    """The setup of a run. `overrides` go by dotted names, and `default_out` serves where there is no config."""
    layers = read_layers(config, overrides)
    setup = _layered(read_league(_league_name(layers)), [_default_out(config, default_out), *layers])
    if any(layer.variants for layer in layers):
        return replace(setup, notes=(*setup.notes, "The variants are not played: they are for compare."))
    return setup


def read_variants(config: Config = None, overrides: Overrides = None) -> dict[str, Setup]:
    """The setup of each variant of a comparison, the baseline first. Each one's `out` is OUT/<name>."""
    given = read_layers(config, overrides)
    layers = [_default_out(config, "results/compare"), *given]
    out = merged(layer.given for layer in layers)["out"]
    league_in = functools.cache(read_league)
    setups = {}
    for name, own in variant_layers(layers).items():
        try:
            setups[name] = _layered(league_in(_league_name(own)), [*own, Layer({"out": out / name})])
        except InputError as error:
            raise InputError(f"variant {name}: {error}") from None
    return setups


def setup_for(league: League, overrides: Overrides = None, config: Config = None) -> Setup:
    """The setup of a league in memory, whose cards are taken on trust."""
    return _layered(league, read_layers(config, overrides))


def read_house_rules(config: Config = None, overrides: Overrides = None) -> tuple[dict[str, Any], Charts]:
    """Only the [season] and [rules] keys, and the chart keys, that are given: for a new league to keep as its own."""
    layers = read_layers(config, overrides)
    _charts({}, layers)
    charts = merge_charts(*(read_charts(layer.charts) for layer in layers if layer.charts))
    return house_rules(merged(layer.given for layer in layers)), charts


def store_setup(setup: Setup, folder: Path | str) -> None:
    """Keep the league and charts in a run's folder. With the settings in run.json, it then stands alone."""
    write_league(setup.source, Path(folder) / "league")
    write_toml(Path(folder) / "charts.toml", setup.charts)


def stored_setup(folder: Path | str, settings: Mapping[str, Any]) -> Setup:
    """The setup that a run was played with, from its folder and the settings in its run.json."""
    folder = Path(folder)
    charts = full_charts(read_charts(folder / "charts.toml"), where=str(folder / "charts.toml"))
    stored = checked(Settings, settings, str(folder / "run.json"))
    return _resolved(read_league(folder / "league"), stored.model_copy(update={"out": folder}), charts)


def _default_out(config: Config, without_config: Path | str) -> Layer:
    return Layer({"out": Path(without_config) if config is None else Path("results", Path(config).stem)})


def _league_name(layers: list[Layer]) -> str:
    return merged(layer.given for layer in layers).get("league", "builtin")


def _charts(own: Charts, layers: list[Layer]) -> Charts:
    files = [layer.charts for layer in layers if layer.charts]
    return full_charts(own, *map(read_charts, files), where=" with ".join(map(str, files)) or "the league's charts")


def _layered(league: League, layers: list[Layer]) -> Setup:
    given = merged([league.settings, *(layer.given for layer in layers)])
    return _resolved(league, checked(Settings, given, "the league's settings"), _charts(league.charts, layers))


def _resolved(source: League, settings: Settings, charts: Charts) -> Setup:
    season, notes = settings.season, []
    games = max(games_by_team(source.schedule).values(), default=season.games or source.season_games)
    if season.games not in (None, games):
        notes.append(f"season.games = {season.games} is not used, as the league has a schedule.csv.")
    season = season.model_copy(
        update={
            "games": games,
            "playoff_teams": playoffs.playoff_places(source, season),
            "keep_results": season.keep_results or season.keep_until is not None,
        }
    )
    playoffs.rounds(source, season)
    kept, to_play = _split(source.schedule or make_schedule(source.teams, games), season)
    if season.keep_results:
        until = f" up to {season.keep_until}" if season.keep_until else ""
        stand = f"The scores of {len(kept):,} games{until} stand" if kept else f"The schedule has no scores{until}"
        notes.append(f"{stand}, and {len(to_play):,} games are left to play.")
    league, moves = apply_moves(source, settings)
    return Setup(
        settings.model_copy(update={"season": season}), source, league, charts, kept, to_play, (*notes, *moves)
    )


def _split(schedule: tuple[Fixture, ...], season: Season) -> tuple[tuple[Fixture, ...], tuple[Fixture, ...]]:
    """The games that are kept, and those that are played."""
    until = season.keep_until
    undated = [game for game in schedule if not game.date]
    if until and (len(undated) == len(schedule) or any(game.home_goals is not None for game in undated)):
        raise InputError(
            f"season.keep_until = {until} needs a schedule.csv with a date for every game that has a score; "
            "add the dates, or use season.keep_results to keep every score"
        )
    kept, to_play = [], []
    for game in schedule:
        if season.keep_results and game.home_goals is not None and not (until and game.date and game.date > until):
            kept.append(game)
        else:
            to_play.append(Fixture(visitor=game.visitor, home=game.home, date=game.date))
    return tuple(kept), tuple(to_play)
