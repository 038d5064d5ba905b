"""Where settings come from: a config, the command line and variants, each checked by itself and then merged."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from sim.files.text import parse_toml, read_toml
from sim.model.charts import Entries, read_entries, split_name
from sim.model.errors import InputError, Problems
from sim.model.settings import Settings, checked, key_name
from sim.model.words import shown

MAX_VARIANTS = 100
DEFAULT_VARIANTS = {
    "base": {"rules": {"shootout": "base", "penalty_shot": "base"}},
    "chart": {"rules": {"shootout": "chart", "penalty_shot": "base"}},
    "chart-and-penalty-shots": {"rules": {"shootout": "chart", "penalty_shot": "chart"}},
}
_PATH_KEYS = ("league", "out", "charts")
# A variant's name is a folder's, on any system, beside the comparison's own files.
_VARIANT_NAME = re.compile(r"\w([\w +=,.()'&%-]{0,62}[\w+)%'-])?")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.(parquet|html|json|lock|tmp)", re.IGNORECASE)


@dataclass(frozen=True)
class Layer:
    """The settings that one source gives, checked, with its paths made relative to the working directory."""

    given: dict[str, Any]
    variants: dict[str, "Layer"] = field(default_factory=dict)
    entries: Entries = field(default_factory=dict)  # of charts; they go over its chart file
    trusts_rules: bool = False  # --trust-rules, which no file can give

    @property
    def charts(self) -> Path | None:
        return self.given.get("rules", {}).get("charts")


def read_layers(config: Path | str | None, overrides: Mapping[str, Any] | None) -> list[Layer]:
    """The config's layer, then that of the overrides, which go by dotted names. An override of None is not given."""
    layers = []
    if not isinstance(config, str | PathLike | None):
        raise InputError(f"config = {shown(config)} is not the path of a TOML file; give a dict as settings=")
    if overrides is not None and not isinstance(overrides, Mapping):
        raise InputError(f'settings = {shown(overrides)} is not a dict such as {{"rules.shootout": "chart"}}')
    with Problems() as problems:
        if config is not None:
            with problems.gathered():
                layers.append(_with_variants(read_toml(Path(config)), str(config), Path(config).parent))
        with problems.gathered():
            given = dict(overrides or {})
            trusts_rules = given.pop("trust_rules", False) is True
            layers.append(replace(_with_variants(_nested(given), "settings given", Path()), trusts_rules=trusts_rules))
    return layers


def variant_layers(layers: list[Layer]) -> dict[str, list[Layer]]:
    """The layers of each variant, the baseline first. A lone variant among the overrides joins the default ones."""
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
    return {name: [*layers, *(source[name] for source in sources if name in source)] for name in names}


def merged(tables: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Each table of settings over those before it, key by key."""
    settings: dict[str, Any] = {}
    for table in tables:
        season = table.get("season", {})
        if season.get("keep_results") is False and "keep_until" not in season:
            settings.get("season", {}).pop("keep_until", None)
        settings = _over(settings, table)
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
    layer = _layer(settings, where, folder)
    if shared := [key for key in ("seasons", "seed", "out") if key in layer.given]:
        raise InputError(f"{where}: all variants share {' and '.join(shared)}; set that above the first [table]")
    return layer


def apart_from_charts(table: Mapping[str, Any], where: str) -> tuple[dict[str, Any], Entries]:
    """A table without its [charts], and the entries that those give."""
    rest = {key: value for key, value in table.items() if key_name(key) != "charts"}
    given = (read_entries(table[key], where) for key in table if key not in rest)
    return rest, {place: value for entries in given for place, value in entries.items()}


def _layer(table: Any, where: str, folder: Path) -> Layer:
    table, entries = apart_from_charts(table, where) if isinstance(table, Mapping) else (table, {})
    return Layer(_given(table, where, folder), entries=entries)


def _given(table: Any, where: str, folder: Path) -> dict[str, Any]:
    given = checked(Settings, table, where).model_dump(exclude_unset=True)
    if "league" in given:
        is_builtin = given["league"].lower() == "builtin"
        path = str(_from(folder, given["league"]))
        given["league"] = "builtin" if is_builtin else f".{os.sep}{path}" if path.lower() == "builtin" else path
    for section, key in ((given, "out"), (given.get("rules", {}), "charts")):
        if section.get(key):
            section[key] = _from(folder, section[key])
    if "house" in given.get("rules", {}):
        given["rules"]["house"] = [_from(folder, path).as_posix() for path in given["rules"]["house"]]
    return given


def _from(folder: Path, path: Path | str) -> Path:
    try:
        return folder / Path(path).expanduser()
    except RuntimeError:  # ~name, where there is no such user
        return folder / path
