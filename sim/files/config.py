"""Reads a setup: a league, and over it the settings of a config, of the command line and of a variant."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from sim.files.charts import full_charts, read_charts, with_entries
from sim.files.league import BUILTIN, read_league, warn_of_unused_charts
from sim.files.rule_files import read_rule_file, rule_named
from sim.files.text import on_disk, parse_toml, read_toml
from sim.model.charts import Entries, apart_from_charts, changed_entries, merge_charts, split_name
from sim.model.errors import InputError, Problems
from sim.model.house import House, house_files, house_numbers, number_ranges
from sim.model.league import Charts, League
from sim.model.settings import Settings, checked, key_name
from sim.model.setup import Setup, flat, resolved
from sim.model.words import shown

MAX_VARIANTS = 100
DEFAULT_VARIANTS = {
    "base": {"rules": {"shootout": "base", "penalty_shot": "base"}},
    "chart": {"rules": {"shootout": "chart", "penalty_shot": "base"}},
    "chart-and-penalty-shots": {"rules": {"shootout": "chart", "penalty_shot": "chart"}},
}
_PATH_KEYS = ("league", "out", "charts", "config")
_LENT = ("rules", "season", "house")  # what a variant takes from the config that it names, with its chart entries
# A variant's name is a folder's, on any system, beside the comparison's own files.
_VARIANT_NAME = re.compile(r"\w([\w +=,.()'&%-]{0,62}[\w+)%'-])?")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.(parquet|html|json|lock|tmp)", re.IGNORECASE)


@dataclass(frozen=True)
class Layer:
    """The settings that one source gives, checked, with its paths made relative to the working directory."""

    given: dict[str, Any]
    variants: dict[str, "Layer"] = field(default_factory=dict)
    entries: Entries = field(default_factory=dict)  # of charts; they go over its chart file
    in_a_file: bool = False  # it may have come from someone else
    under: tuple["Layer", ...] = ()  # what a variant takes from the config that it names

    @property
    def charts(self) -> Path | None:
        return self.given.get("rules", {}).get("charts")

    @property
    def house(self) -> list[str] | None:
        return self.given.get("rules", {}).get("house")


class Secondhand(dict[str, Any]):
    """Settings that the user did not type. With them, any rule file is trusted only as one that a config names is."""


class Config:
    """A config file and the options over it, read once. Each source is checked by itself, so that a fault is named.

    `usual_out` serves where there is no file. `find` says where to read a league, given its name and `out`.
    `may_refit` says that the caller will see to `refit = true`, which is otherwise refused.
    """

    def __init__(
        self,
        file: Path | str | None = None,
        options: Mapping[str, Any] = {},
        usual_out: str = "results/run",
        find: Callable[[str, Path], Path | str] | None = None,
        may_refit: bool = False,
    ) -> None:
        settings = options.get("settings")
        if not isinstance(file, str | PathLike | None):
            raise InputError(f"config = {shown(file)} is not the path of a TOML file; give a dict as settings=")
        if not isinstance(settings, Mapping | None):
            raise InputError('settings must be a dictionary by dotted names, such as {"rules.shootout": "chart"}')
        named = {name: options[name] for name in ("seasons", "seed", "league", "out") if options.get(name) is not None}
        self._layers = [Layer({"out": Path(usual_out) if file is None else Path("results", Path(file).stem)})]
        with Problems() as problems:
            if file is not None:
                with problems.gathered():
                    self._layers.append(
                        _from_a_file(_with_variants(read_toml(Path(file)), str(file), Path(file).parent))
                    )
            with problems.gathered():
                self._layers.append(layer_of({**(settings or {}), **named}))
        self.given = merged(layer.given for layer in self._layers)
        self.out: Path = self.given["out"]
        self._trusts_rules = options.get("trust_rules") is True
        self._is_secondhand, self._may_refit = isinstance(settings, Secondhand), may_refit
        self._league = functools.cache(lambda name: read_league(find(name, self.out) if find else name))

    def setup(self, *changes: Layer) -> Setup:
        """The setup of a run."""
        setup = self.changed(*changes)
        warn_of_unused_charts(
            self.given.get("league", "builtin"), [each.charts for each in self._layers if each.charts]
        )
        if any(layer.variants for layer in self._layers):
            return replace(setup, notes=(*setup.notes, "The variants are not played: they are for compare."))
        return setup

    def changed(self, *changes: Layer, league: League | None = None) -> Setup:
        """With these over everything else. A `league` in memory takes the place of any that is named."""
        layers, given = [*self._layers, *changes], merged([self.given, *(layer.given for layer in changes)])
        league = league or self._league(given.get("league", "builtin"))
        settings = checked(Settings, merged([league.settings, given]), "the league's settings")
        if settings.refit and not self._may_refit:
            raise InputError(
                "refit = true is only for run, compare and print-cards. Play such a run first, and then give the "
                "folder named league inside it as the league"
            )
        house = self.house(league.house, changes)
        if settings.house.keys() - number_ranges(house):
            # A config may give a number that only some of its variants use.
            every = [each for layer in layers for each in (layer, *layer.variants.values())]
            every += [lent for layer in every for lent in layer.under]
            others = [read_rule_file(Path(path), trusted=False) for layer in every for path in layer.house or ()]
            numbers = house_numbers(house, settings.house, (*league.house, *others))
            settings = settings.model_copy(update={"house": numbers})
        return resolved(league, settings, full_charts(self.charts(league.charts, changes)), house)

    def variants(self) -> dict[str, Setup]:
        """The setup of each variant of a comparison, the baseline first. Each one's `out` is OUT/<name>."""
        setups, variants = {}, _variant_layers(self._layers)
        for name, own in variants.items():
            try:
                setups[name] = self.changed(*own, Layer({"out": self.out / name}))
            except InputError as error:
                raise error.within(f"variant {name}") from None
        used = [layer.charts for layer in chain(self._layers, *variants.values()) if layer.charts]
        for league in dict.fromkeys(setup.settings.league for setup in setups.values()):
            warn_of_unused_charts(league, used)
        return setups

    def house(self, own: House = (), changes: Iterable[Layer] = ()) -> House:
        """The rule files that the last source to name any names, or else a league's `own`."""
        for layer in reversed([*self._layers, *changes]):
            if layer.house is not None:
                trusted = self._trusts_rules or not (layer.in_a_file or self._is_secondhand)
                return tuple(read_rule_file(Path(path), trusted=trusted) for path in layer.house)
        return tuple(replace(file, trusted=file.trusted or self._trusts_rules) for file in own)

    def charts(self, charts: Charts, changes: Iterable[Layer] = ()) -> Charts:
        """Some chart keys, with each source's file and then its entries over them."""
        sources = []
        for layer in (*self._layers, *changes):
            if layer.charts:
                charts = merge_charts(charts, read_charts(layer.charts))
                sources.append(str(layer.charts))
            if layer.entries:
                charts = with_entries(charts, layer.entries)
                sources.append("the chart entries given")
        full_charts(charts, where=" with ".join(dict.fromkeys(sources)) or "the league's charts")
        return charts


def read_setup(config: Path | str | None = None, settings: Mapping[str, Any] | None = None) -> Setup:
    return Config(config, {"settings": settings}).setup()


def setup_for(league: League, settings: Mapping[str, Any] | None = None, config: Path | str | None = None) -> Setup:
    """The setup of a league in memory, whose cards are taken on trust."""
    return Config(config, {"settings": settings}).changed(league=league)


def as_settings(setup: Setup, league: League | None = None) -> dict[str, Any]:
    """By dotted name, the rules, charts and moves in which a setup differs from its league's own game."""
    league = league or setup.source
    own = checked(Settings, league.settings, "the league's settings")
    usual: dict[str, Any] = {f"house.{name}": number for name, number in house_numbers(setup.house, {}).items()}
    usual |= flat(own.model_dump(mode="json"))
    with suppress(InputError):  # what follows from the other settings is no change, unless it cannot be played
        unset = setup.settings.season.model_copy(update=own.season.model_dump(include={"games", "playoff_teams"}))
        season = resolved(league, Settings(season=unset), setup.charts).settings.season
        usual |= {"season.games": season.games, "season.playoff_teams": season.playoff_teams}
    settings = {
        name: "" if value is None else value
        for name, value in flat(setup.settings.model_dump(mode="json")).items()
        if name.startswith(("rules.", "season.", "house.", "moves")) and value != usual[name]
    }
    settings.pop("rules.charts", None)
    settings["rules.house"] = [file.name if file.is_shipped else file.path for file in setup.house]
    if list(house_files(setup.house).items()) == list(house_files(league.house).items()):  # their order counts
        del settings["rules.house"]
    if "moves" in settings:
        settings["moves"] = [move.model_dump(exclude_none=True) for move in setup.settings.moves]
    return settings | changed_entries(full_charts(league.charts), setup.charts)


def layer_of(settings: Mapping[str, Any], where: str = "settings given") -> Layer:
    """`settings` go by dotted names. One of None is not given."""
    return _with_variants(_nested(settings), where, Path())


def _from_a_file(layer: Layer) -> Layer:
    return replace(layer, in_a_file=True, variants={name: _from_a_file(it) for name, it in layer.variants.items()})


def _variant_layers(layers: list[Layer]) -> dict[str, list[Layer]]:
    """Each variant's own layers, the baseline first. A lone variant among the overrides joins the default ones."""
    sources = [layer.variants for layer in layers]
    if not any(sources[:-1]) and len(sources[-1]) < 2:
        sources.insert(0, {name: Layer(given) for name, given in DEFAULT_VARIANTS.items()})
    names = list(dict.fromkeys(name for source in sources for name in source))
    if not 2 <= len(names) <= MAX_VARIANTS:
        raise InputError(
            f"a comparison needs 2 to {MAX_VARIANTS} variants, and this has {len(names)}; "
            "the first is the baseline, and may be an empty [variants.base]"
        )
    folders: dict[str, str] = {}
    for name in names:
        if (first := folders.setdefault(name.casefold(), name)) != name:
            raise InputError(f"variants {shown(first)} and {shown(name)} would share a folder; rename one")
    own = {name: [source[name] for source in sources if name in source] for name in names}
    return {name: [*(lent for layer in layers for lent in layer.under), *layers] for name, layers in own.items()}


def merged(tables: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Each table of settings over those before it, key by key."""
    settings: dict[str, Any] = {}
    for table in tables:
        season = table.get("season", {})
        settings = _over(settings, table)
        if season.get("keep_results") is False and "keep_until" not in season:
            settings["season"]["keep_until"] = None
    return settings


def parse_assignment(assignment: str) -> tuple[str, Any]:
    """The key and value of `--set KEY=VALUE`, where the value is TOML or a bare word."""
    key, equals, written = (part.strip() for part in assignment.partition("="))
    if not key or not equals:
        raise InputError(f"--set {shown(assignment)} is not KEY=VALUE, as in --set rules.shootout=chart")
    try:
        (value,) = parse_toml(f"value = {written}").values()
    except (ValueError, RecursionError):
        return key, written
    is_path = key_name(key.rpartition(".")[2]) in _PATH_KEYS  # a folder may be called 2026
    return key, written if is_path and not isinstance(value, str) else value


def _over(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    table = dict(under)
    for key, value in over.items():
        if isinstance(value, Mapping):
            value = _over(table[key] if isinstance(table.get(key), Mapping) else {}, value)
        table[key] = value
    return table


def _nested(overrides: Mapping[str, Any]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for dotted, value in overrides.items():
        if value is not None:
            keys = str(dotted).split(".", 8)
            top = 2 * (key_name(keys[0]) == "variants")
            if len(keys) > top + 1 and key_name(keys[top]) == "charts":
                # Kept apart, so that one cell can follow the whole of its row.
                keys, value = keys[: top + 1], {tuple(split_name(".".join(keys[top + 1 :]))): value}
            for depth, key in reversed(list(enumerate(keys))):
                names_a_variant = depth == 1 and key_name(keys[0]) == "variants"
                value = {key if names_a_variant else key_name(key): value}
            table = _over(table, value)
    return table


def _with_variants(table: Mapping[str, Any], where: str, folder: Path) -> Layer:
    own = {key: value for key, value in table.items() if key_name(key) != "variants"}
    variants = {}
    with Problems() as problems:
        with problems.gathered():
            layer = _layer(own, where, folder)
        for listed in (table[key] for key in table if key not in own):
            if not isinstance(listed, Mapping):
                raise InputError(f"{where}: variants = {shown(listed)} is not a set of tables such as [variants.base]")
            for name, settings in listed.items():
                with problems.gathered():
                    variants[str(name)] = _variant(str(name), settings, where, folder)
    return replace(layer, variants=variants)


def _variant(name: str, settings: Any, where: str, folder: Path) -> Layer:
    where = f"{where}, variant {shown(name)}"
    if not _VARIANT_NAME.fullmatch(name) or _RESERVED.fullmatch(name):
        raise InputError(f"{where}: that cannot be its folder's name; use up to 64 letters, digits, dashes and spaces")
    named = [key for key in settings if key_name(key) == "config"] if isinstance(settings, Mapping) else []
    own = {key: value for key, value in settings.items() if key not in named} if named else settings
    layer = replace(_layer(own, where, folder), under=tuple(_lent(settings[key], where, folder) for key in named))
    if shared := [key for key in ("seasons", "seed", "out") if key in layer.given]:
        raise InputError(f"{where}: all variants share {' and '.join(shared)}; set that above the first [table]")
    return layer


def _lent(name: Any, where: str, folder: Path) -> Layer:
    """A config's rules, season, charts and house numbers. Its league, its variants and the like stay behind."""
    if not isinstance(name, str | PathLike) or not str(name).strip():
        raise InputError(f'{where}: config = {shown(name)} is not the path of a TOML file, such as "modern.toml"')
    file = _from(folder, Path(name))
    try:
        table = {key: value for key, value in read_toml(file).items() if key_name(key) != "variants"}
        whole = _layer(table, str(file), file.parent)
    except InputError as error:
        raise error.within(where) from None
    return replace(whole, given={key: value for key, value in whole.given.items() if key in _LENT}, in_a_file=True)


def _layer(table: Any, where: str, folder: Path) -> Layer:
    table, entries = apart_from_charts(table, where) if isinstance(table, Mapping) else (table, {})
    return Layer(_given(table, where, folder), entries=entries)


def _given(table: Any, where: str, folder: Path) -> dict[str, Any]:
    given = checked(Settings, table, where).model_dump(exclude_unset=True)
    if "league" in given:
        name, path = given["league"].lower(), str(_from(folder, given["league"]))
        given["league"] = name if name in BUILTIN else f".{os.sep}{path}" if path.lower() in BUILTIN else path
    for section, key in ((given, "out"), (given.get("rules", {}), "charts")):
        if section.get(key):
            section[key] = _from(folder, section[key])
    if "house" in given.get("rules", {}):
        given["rules"]["house"] = [rule_named(name, _from(folder, name)).as_posix() for name in given["rules"]["house"]]
    return given


def _from(folder: Path, path: Path | str) -> Path:
    try:
        return on_disk(folder / Path(path).expanduser())
    except RuntimeError:  # ~name, where there is no such user
        return folder / path
