"""A call of a public function, which can also be written as the command that does the same."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, reduce
from pathlib import Path
from typing import Any

import sim
from sim.app import workspace
from sim.files.config import Config, Secondhand, as_settings, merged
from sim.files.league import BUILTIN
from sim.files.rule_files import FOLDER, read_rule_file, rule_named, shipped_rules
from sim.model.errors import InputError, Untrusted
from sim.model.house import House, RuleFile
from sim.model.setup import Setup, flat
from sim.model.words import command_line
from sim.runs.claims import holds_a_season
from sim.runs.folder import RunFolder
from sim.season.folder import read_book
from sim.studies.choices import as_typed
from sim.studies.comparison.folder import ComparisonFolder
from sim.studies.grid import SweepFolder
from sim.studies.tuning import TuningFolder

FLAGS = {"settings": "set", "targets": "target", "columns": "column", "from_leagues": "from"}
NEVER_RUN_COPIES = ("report", "export", "print-cards", "make-league")


class Unread(InputError):
    """Rule files that a command would run only with the user's leave."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        super().__init__(f"This would run {', '.join(sources)}.")
        self.sources = sources


class Command:
    """`Command("season play", folder, games=2)()` is `sim.season.play(folder, games=2)`.

    `house` finds the rule files that it would run, if they are not those of its folder or its settings.
    """

    def __init__(self, name: str, /, *arguments: Any, house: Callable[[], House] | None = None, **options: Any) -> None:
        self.name, self.arguments, self._house = name, arguments, house or self._usual_house
        self.options: dict[str, Any] = {key: value for key, value in options.items() if value or type(value) is int}
        if "settings" in options:
            self.options["settings"] = Secondhand(options["settings"])

    def __call__(self) -> Any:
        """It never gives leave for rule files at large, but only for the very texts that the user has read."""
        function: Any = reduce(getattr, self.name.replace("-", "_").split(), sim)
        try:
            return function(*self.arguments, **self.options)
        except Untrusted as error:
            untrusted = [file for file in self._house() if not file.trusted]
            sources = {
                f"{Path(it.path).with_name(name)}": text for it in untrusted for name, text in it.sources.items()
            }
            raise Unread(sources) if sources else error from None

    def _usual_house(self) -> House:
        first = next(iter(self.arguments), self.options.get("config"))
        if first and holds_a_season(Path(first)):
            return read_book(first, to_play=False).setup.house
        if self.name == "replay":
            return RunFolder(self.arguments[0]).setup().house
        config = Config(first, self.options, may_refit=True)
        setups = config.variants().values() if self.name == "compare" else [config.changed()]
        return tuple(file for setup in setups for file in setup.house)

    @property
    def _runs_copies(self) -> bool:
        """Of rule files, which a league, a run or a season keeps."""
        folders = [
            str(self.options.get("league", "builtin")),
            *(str(it).partition(":")[0] for it in self.arguments[:1]),
        ]
        return self.name not in NEVER_RUN_COPIES and any(Path(folder, FOLDER).is_dir() for folder in folders)

    @property
    def gives_leave(self) -> bool:
        """In a terminal, even to name a rule file is leave to run it as any Python."""
        given = self.options.get("settings", {}) | self.options.get("vary", {})
        named = [files for name, files in given.items() if name.endswith("rules.house")]
        return self._runs_copies or not {path for files in named for path in files} <= set(shipped_rules())

    def __str__(self) -> str:
        arguments = (each for given in self.arguments for each in (given if isinstance(given, list) else [given]))
        return command_line(*self.name.split(), *map(_typed, arguments), *self._flags())

    def _flags(self) -> Iterator[str]:
        for name, value in (self.options | {"trust_rules": [True] * self._runs_copies}).items():
            flag = "--" + ("team" if (self.name, name) == ("print-cards", "teams") else FLAGS.get(name, name))
            each = value if isinstance(value, list) else [value]
            if isinstance(value, Mapping):
                each = [f"{key}={_typed(inner)}" for key, inner in value.items()]
            for one in each:
                yield from [flag.replace("_", "-"), *([] if one is True else [_typed(one)])]


def _typed(value: Any, bare: bool = True) -> str:
    """As TOML, but for a word by itself."""
    if isinstance(value, Path):
        value = value.as_posix()
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{_typed(key, False)}={_typed(inner, False)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(_typed(inner, False) for inner in value) + "]"
    return value if bare and isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@cache
def our_rules() -> House:
    return tuple(read_rule_file(Path(name), trusted=False) for name in shipped_rules())


def as_table(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings by dotted name, as a config holds them."""
    return merged(
        reduce(lambda it, key: {key: it}, reversed(name.split(".")), value) for name, value in settings.items()
    )


def comparing(variants: Mapping[str, Mapping[str, Any]], detail: str = "goals", **options: Any) -> Command:
    """`variants` are each one's settings, the baseline first."""
    settings: dict[str, Any] = {"detail": detail} if detail != "box" else {}
    if any("." in name for name in variants):  # a dotted name cannot hold one
        tables = {name: as_table(own) for name, own in variants.items()}
        return Command("compare", settings=settings | {"variants": tables}, **options)
    for name, own in variants.items():
        settings |= {f"variants.{name}.{key}": value for key, value in own.items()} or {f"variants.{name}": {}}
    return Command("compare", settings=settings, **options)


def command_for(result: workspace.Found, resume: bool = False) -> Command:
    """The one that makes a stored result, whoever made it. It goes by the folder, as a config may have changed."""
    path = result.path
    if result.kind == "tuning":
        asked = TuningFolder(path).manifest().get("asked")
        if not isinstance(asked, dict) or not isinstance(settings := asked.get("settings"), dict):
            raise InputError(f"{path} was made by an earlier release, which did not keep the question")
        league = asked["league"] if asked["league"] in BUILTIN else os.path.normpath(path / asked["league"])
        if files := settings.get("rules.house"):
            settings["rules.house"] = [os.path.normpath(path / file) if ".py" in file else file for file in files]
        options = {name: asked.get(name) for name in ("targets", "free", "seasons", "seed")}
        return Command("tune", league=league, settings=settings, **options, out=path)
    if result.kind == "sweep":
        manifest = SweepFolder(path).manifest()
        options = {name: manifest["settings"][name] for name in ("league", "seasons", "seed")}
        vary = {name: as_typed(values) for name, values in manifest["vary"].items()}
        every = flat(manifest["settings"]).items()  # for one from an earlier release
        rules = {key: it for key, it in every if ("." in key or key == "moves") and it not in (None, [])}
        given = manifest.get("given", rules) | _detail(manifest["settings"]["detail"], "seasons")
        return Command("sweep", vary=vary, settings=given, **options, out=path, resume=resume)
    if result.kind == "run":
        setup, league, settings = _as_played(RunFolder(path))
        options = {"league": league, "seasons": setup.settings.seasons, "seed": setup.settings.seed}
        return Command("run", settings=settings | _detail(setup.settings.detail), **options, out=path, resume=resume)
    manifest = ComparisonFolder(path).manifest()
    played = {name: _as_played(RunFolder(path / name)) for name in manifest["variants"]}
    first, usual, _ = next(iter(played.values()))
    variants = {
        name: ({} if league == usual else {"league": league}) | own for name, (_, league, own) in played.items()
    }
    options = {"league": usual, "seasons": manifest["seasons"], "seed": first.settings.seed}
    return comparing(variants, first.settings.detail, **options, within=manifest["within"], out=path, resume=resume)


def _detail(detail: str, usual: str = "box") -> dict[str, str]:
    return {} if detail == usual else {"detail": detail}


def _as_played(run: RunFolder) -> tuple[Setup, str, dict[str, Any]]:
    """Its setup, league and settings. Its own copies stand in for files that have since changed or gone."""
    setup, stored = run.setup(), run.manifest()["settings"]
    name, league = (run.path / "league").as_posix(), setup.source
    with suppress(InputError):
        named = workspace.league(stored["league"])
        if setup.settings.refit or named.players == league.players:
            name, league = stored["league"], named
    settings = as_settings(setup, league) | (
        {"refit": True} if setup.settings.refit and league is not setup.source else {}
    )
    if "rules.house" in settings:
        settings["rules.house"] = list(map(_where_it_is, stored["rules"]["house"], setup.house))
    return setup, name, settings


def _where_it_is(path: str, copy: RuleFile) -> str:
    with suppress(InputError):
        place = rule_named(path, Path(path))
        if read_rule_file(place, trusted=False).sources == copy.sources:
            return place.as_posix()
    return copy.path
