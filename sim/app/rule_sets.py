"""A set of rules is an ordinary config. The one that is being tried out is kept in the folder too."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sim.app import workspace
from sim.app.commands import as_table, our_rules
from sim.files.config import Config, Secondhand, as_settings
from sim.files.rule_files import FOLDER, read_rule_file
from sim.files.text import as_toml
from sim.model.errors import InputError
from sim.model.house import Number, RuleFile, declared
from sim.model.settings import FILES, TOPICS, Settings, checked, choices, in_words, place_of, setting_names, title_of
from sim.model.setup import Setup, flat
from sim.model.words import counted
from sim.studies.choices import READ_ONLY_WITH, never_read

IN_HAND = Path("rules-in-hand.toml")
USUAL_SEASONS = 200


@dataclass(frozen=True)
class RuleSet:
    league: str = "builtin"
    settings: Mapping[str, Any] = field(default_factory=dict)  # by dotted name, those that are not the league's own
    seasons: int = USUAL_SEASONS

    @cached_property
    def setup(self) -> Setup:
        config = Config(options={"settings": Secondhand(self.settings)})
        return config.changed(league=workspace.league(self.league))

    @cached_property
    def values(self) -> dict[str, Any]:
        """Every setting. One that the league works out for itself, such as its playoff places, is blank."""
        own = checked(Settings, self.setup.source.settings, self.league).model_dump(mode="json")
        every = flat(own | {"house": self.setup.settings.house}) | dict(self.settings)
        return {name: "" if value is None else value for name, value in every.items()}

    @cached_property
    def as_written(self) -> "RuleSet":
        return RuleSet(self.league, {}, self.seasons)

    @property
    def options(self) -> dict[str, Any]:
        return {"league": self.league, "settings": self.settings}

    @property
    def of_a_game(self) -> dict[str, Any]:
        """The settings that hold outside a season."""
        return {name: it for name, it in self.settings.items() if name.startswith(("rules.", "house.", "charts."))}

    def changed(self, settings: Mapping[str, Any], instead_of: tuple[str, ...] = ()) -> "RuleSet":
        """`instead_of` are the beginnings of the names to drop. It raises if the rules cannot be played."""
        kept = {name: value for name, value in self.settings.items() if not name.startswith(instead_of)}
        return RuleSet(self.league, as_settings(RuleSet(self.league, kept | dict(settings)).setup), self.seasons)

    def reading(self, names: list[str]) -> "RuleSet":
        """With whatever must be switched on for these charts and dials to be read at all."""
        if not (unread := never_read(names, [self.setup], also_free=names)):
            return self
        needed = dict(next(iter(READ_ONLY_WITH[key].items())) for key in unread)
        return self.changed({f"rules.{name}": value for name, value in needed.items()})

    def in_words(self) -> list[str]:
        """Each change, in a few words."""
        charts = [title_of(name) for name in self.settings if name.startswith("charts.")]
        said = [f"{title}: {counted(charts.count(title), 'change')}" for title in dict.fromkeys(charts)]
        plain = {name: value for name, value in self.settings.items() if not name.startswith("charts.")}
        said += [f"{move['player']} to {move['to']}" for move in plain.pop("moves", ())]
        if plain.pop("rules.house", None) is not None:
            said += [rule_title(file) for file in self.setup.house] or ["No rule files"]
        return [*(f"{title_of(name)}: {in_words(value).lower()}" for name, value in plain.items()), *said]

    def config(self, **more: Any) -> bytes:
        return as_toml({"league": self.league, **more, **as_table(self.settings)})


def read_set(config: Path | str, league: str = "") -> RuleSet:
    """A blank `config` is the league's own rules, and a blank `league` is the config's."""
    if not config or (Path(config) == IN_HAND and not IN_HAND.exists()):
        return RuleSet(league or "builtin").changed({})
    given = Config(workspace.inside(config), may_refit=True)
    league = league or _as_a_league(given.given.get("league", "builtin"))
    setup = given.changed(league=workspace.league(league))
    return RuleSet(league, as_settings(setup), given.given.get("seasons", USUAL_SEASONS))


def _as_a_league(name: str) -> str:
    """A config in a folder of its own names a league by a way that goes up and down again."""
    with suppress(ValueError):
        return (
            name if name in workspace.BUILT_IN else workspace.league_name(Path(name).resolve().relative_to(Path.cwd()))
        )
    return name


def saved_sets() -> list[workspace.Found]:
    return sorted((it for it in workspace.found("rules") if it.path != IN_HAND), key=lambda it: it.name.casefold())


def set_choices(in_hand_first: bool = False) -> dict[str, str]:
    own, in_hand = {"": "The league's own rules"}, {str(IN_HAND): "The rules in hand"}
    saved = {it.path.as_posix(): it.path.as_posix().removesuffix(".toml") for it in saved_sets()}
    return (in_hand | own if in_hand_first else own | in_hand) | saved


class Dial(NamedTuple):
    """A setting, or a rule file's number, as a form shows it."""

    name: str
    sentence: str
    allowed: Any  # a range, some words, both flags, or nothing for one that is typed freely
    usual: int | None = None  # of a rule file's number

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def kind(self) -> str:
        if isinstance(self.allowed, range):
            return "number"
        return "text" if not self.allowed else "switch" if isinstance(self.allowed[0], bool) else "choice"


def dials(rules: RuleSet) -> dict[str, list[Dial]]:
    """Every setting of the game, by topic."""
    skipped = {*(f"rules.{name}" for name in FILES), "season.points"}
    skipped |= {"season.games"} if rules.setup.league.schedule else {"season.keep_results", "season.keep_until"}
    left = [name for name in setting_names(Settings) if name.startswith(("rules.", "season.")) and name not in skipped]
    topics = {topic: [name for name in titles if name in left] for topic, titles in TOPICS.items()}
    topics["Other rules"] = [name for name in left if not any(name in names for names in topics.values())]
    return {topic: list(map(_dial, names)) for topic, names in topics.items() if names}


def _dial(name: str) -> Dial:
    section, key = place_of(name)
    return Dial(name, section.model_fields[key].description or "", choices(section, key))


def numbers_of(file: RuleFile) -> list[Dial]:
    numbers = declared([file], Number)
    return [Dial(f"house.{name}", "", range(it.low, it.high + 1), it.default) for _, name, it in numbers]


def rule_files(rules: RuleSet) -> list[RuleFile]:
    """Those in play, ours, and the user's own. Of two with one name, only the first can be played."""
    files = [*rules.setup.house, *our_rules()]
    for path in sorted(Path(FOLDER).glob("*.py")):
        with suppress(InputError):  # a helper, or a rule that is half written
            files.append(read_rule_file(workspace.inside(path), trusted=False))
    return sorted({file.name: file for file in reversed(files)}.values(), key=lambda file: file.name)


def rule_title(file: RuleFile) -> str:
    return in_words(file.name.replace("-", " ").replace("coachs", "coach's"))


def told_of(file: RuleFile) -> tuple[str, str]:
    """The first sentence of what it says of itself, and the rest. Its numbers go by their titles."""
    about = " ".join(file.about.split())
    for number in numbers_of(file):
        about = about.replace(f"`{number.name.removeprefix('house.')}`", f"“{number.title.lower()}”")
    first, stop, rest = about.replace("`", "").partition(". ")
    return first + stop.strip(), rest
