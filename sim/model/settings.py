"""Every setting, with its default and its limits. A new one is one line here."""

import datetime
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from sim.model import values
from sim.model.errors import InputError, Problems
from sim.model.league import MAX_GAMES_A_TEAM, MAX_PLAYERS_A_TEAM, MAX_TEAMS
from sim.model.values import Unfit, read_dates
from sim.model.words import did_you_mean, nearest, shown

MAX_SEASONS, MAX_BEST_OF = 100_000_000, 15


FILES = ("charts", "house")  # the settings under [rules] that name files; the kernel is handed all the others


@dataclass(frozen=True)
class WholeNumber(BeforeValidator):
    allowed: range = range(0)


def whole(low: int, high: int) -> WholeNumber:
    return WholeNumber(values.whole(low, high), allowed=range(low, high + 1))


def whole_or_unset(low: int, high: int) -> WholeNumber:
    return WholeNumber(values.or_blank(values.whole(low, high)), allowed=range(low, high + 1))


def _series_lengths(value: Any) -> int | list[int]:
    by_round = isinstance(value, list | tuple)
    lengths = [values.as_number(length) for length in (value if by_round else [value])]
    if not lengths or any(length not in range(1, MAX_BEST_OF + 1, 2) for length in lengths):
        raise Unfit(f"is not an odd number from 1 to {MAX_BEST_OF}, or a list of them by round such as [3, 7, 7, 7]")
    checked = [int(length) for length in lengths if length]
    return checked if by_round else checked[0]


def _day(value: Any) -> datetime.date | None:
    try:
        return read_dates([str(value)], "")[0]
    except InputError:
        raise Unfit("is not a date whose day and month can be told apart; write it as in 2026-01-15") from None


def _path(value: Any) -> str:
    path = os.fspath(value) if isinstance(value, str | os.PathLike) else ""
    if not path.strip() or len(path) > 4000:
        raise Unfit("is not a path in quotes")
    if re.search("[\x00-\x1f]", path):
        raise Unfit("has a control character in it; write a Windows path with / or between 'single quotes'")
    return path.strip()


def _paths(value: Any) -> list[str]:
    """A list, or on a command line some paths with commas between them."""
    given = value.strip("[] ").split(",") if isinstance(value, str) else value
    return [_path(path) for path in (given if isinstance(given, list | tuple) else [given]) if path != ""]


def _by_key_name(table: Any) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise Unfit("is not a table of the numbers that rule files declare; the files themselves go in rules.house")
    return {key_name(key): value for key, value in table.items()}


def key_name(key: Any) -> str:
    """A key as we spell it: `Overtime Cards` and `overtime-cards` are `overtime_cards`."""
    return re.sub(r"[\s-]+", "_", str(key).strip().lower())


class Section(BaseModel):
    """A table of settings. Its keys and its words may be in any letter case."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        table: dict[str, Any] = {}
        for key, value in given.items():
            if (name := key_name(key)) in table:
                raise Unfit(f"gives {name} twice")
            kind = cls.model_fields[name].annotation if name in cls.model_fields else None
            is_word = isinstance(value, str) and (kind is bool or get_origin(kind) is Literal)
            table[name] = value.strip().lower() if is_word else value
        return table


Format = Annotated[int, BeforeValidator(values.format_number), Field(exclude=True)]
Name = Annotated[str, BeforeValidator(values.text(250))]
HouseNumbers = Annotated[dict[str, Any], BeforeValidator(_by_key_name)]  # they are checked against the rule files
GoalLimit = Annotated[int, whole(0, 100)]
Award = Annotated[int, whole(0, 100)]


class Points(Section):
    win: Award = 2
    overtime_win: Award = 2
    shootout_win: Award = 2
    overtime_loss: Award = 1
    shootout_loss: Award = 1
    tie: Award = 1


class Season(Section):
    # In a Setup, games and playoff_teams have been worked out from the league.
    games: Annotated[int | None, whole_or_unset(1, MAX_GAMES_A_TEAM)] = None
    keep_results: bool = False
    keep_until: Annotated[datetime.date | None, BeforeValidator(values.or_blank(_day))] = None
    playoffs: Literal["league", "conference", "division", "division_winners", "wildcard", "none"] = "league"
    playoff_teams: Annotated[int | None, whole_or_unset(2, MAX_TEAMS)] = None
    best_of: Annotated[int | list[int], BeforeValidator(_series_lengths)] = 7
    reseed: bool = False
    points: Points = Field(default_factory=Points)


class Rules(Section):
    shootout: Literal["base", "chart", "none"] = "base"
    penalty_shot: Literal["base", "chart"] = "base"
    shootout_rounds: Annotated[int, whole(1, 100)] = 3
    overtime_cards: Annotated[int, whole(0, 30)] = 8
    injuries: bool = True
    fatigue: bool = True
    fatigue_period_goals: GoalLimit = 4
    fatigue_game_goals: GoalLimit = 6
    playoff_tireless_rating: Annotated[int, whole(0, MAX_GAMES_A_TEAM)] = 5
    playoff_bench_goals: GoalLimit = 4
    hot_goalies: bool = True
    hot_max_goals: GoalLimit = 4
    relieve_goalies: bool = True
    goalie_usage: bool = True
    skater_usage: bool = True
    random_line_order: bool = True
    bench_shifts: bool = True
    zone_faceoff_shot: bool = True
    assist_stars: bool = True
    point_men: bool = True
    short_handed_breakaways: bool = True
    goalie_penalties: bool = True
    goalie_injuries: bool = True
    one_on_one_rebound_goal: bool = True
    one_on_one_defense_handicap: bool = True
    goal_split_bonus: Annotated[int, whole(-10, 10)] = 0
    open_ice_overtime: bool = False
    pull_goalie: bool = False
    pull_goalie_cards: Annotated[int, whole(0, 30)] = 3
    play_for_the_point: bool = False
    play_for_the_point_cards: Annotated[int, whole(0, 30)] = 10
    shift_chart: bool = False
    two_units: bool = False
    score_effect: Annotated[int, whole(0, 6)] = 0
    long_change: Annotated[int, whole(0, 20)] = 0
    pull_goalie_chart: bool = False
    dump_in: Annotated[int, whole(0, 20)] = 0
    rest_goalies: bool = False
    long_absences: bool = False
    playmakers_first: bool = False
    charts: Annotated[Path | None, BeforeValidator(values.or_blank(_path))] = None
    house: Annotated[list[str], BeforeValidator(_paths)] = []


class Move(Section):
    player: Name
    to: Name
    depth: Annotated[int | None, whole_or_unset(1, MAX_PLAYERS_A_TEAM)] = None


class Settings(Section):
    format: Format = 1
    league: Annotated[str, BeforeValidator(_path)] = "builtin"
    seasons: Annotated[int, whole(1, MAX_SEASONS)] = 100
    seed: Annotated[int, whole(0, 2**63 - 1)] = 1
    out: Annotated[Path, BeforeValidator(_path)] = Path("results/run")
    detail: Literal["box", "seasons"] = "box"
    moves: list[Move] = []
    house: HouseNumbers = {}
    season: Season = Field(default_factory=Season)
    rules: Rules = Field(default_factory=Rules)


S = TypeVar("S", bound=Section)


def checked(section: type[S], given: Any, where: str) -> S:
    """Settings from a table of them, or an InputError that says all that is wrong. `where` names their source."""
    try:
        return section.model_validate(given)
    except ValidationError as failure:
        raise Problems(f"{where}: {_explain(section, error)}" for error in failure.errors()).error() from None


def choices(section: type[Section], name: str) -> Sequence[Any]:
    """Every value that a flag, a word or a whole number may have. There are none for any other kind of setting."""
    field = section.model_fields[name]
    if field.annotation is bool:
        return (False, True)
    if get_origin(field.annotation) is Literal:
        return get_args(field.annotation)
    return next((limits.allowed for limits in field.metadata if isinstance(limits, WholeNumber)), ())


def setting_names(section: type[Section], prefix: str = "") -> list[str]:
    """The dotted name of every table and setting in a section."""
    names = []
    for name, field in section.model_fields.items():
        names.append(prefix + name)
        for kind in (field.annotation, *get_args(field.annotation)):
            if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Section):
                names += setting_names(kind, f"{prefix}{name}.")
    return names


def _explain(section: type[Section], error: Any) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    match error["type"]:
        case "extra_forbidden":
            return f"{shown(key)} is not a setting; {_suggest(section, error['loc'])}"
        case "missing":
            return f"{key} is missing"
        case "value_error":
            fault = str(error["ctx"]["error"])
        case "literal_error":
            fault = f"is not {error['ctx']['expected']}"
        case "bool_type" | "bool_parsing":
            fault = "is not true or false"
        case "model_type":
            fault = "is not a table of keys and values" + "; the number to play is seasons" * (key == "season")
        case "list_type":
            fault = 'is not a list, such as [{ player = "A Name", to = "BOS" }]'
        case _:
            fault = f"will not do: {error['msg']}"
    return f"{key} = {shown(error['input'])} {fault}" if key else f"the top level {fault}"


def _suggest(section: type[Section], location: tuple[str | int, ...]) -> str:
    """The nearest setting, which may be in another table: a key typed at the foot of a file lands in the last one."""
    *tables, key = (part for part in location if isinstance(part, str))
    names = setting_names(section) + ["variants"] * (section is Settings)
    beside = [name.rpartition(".")[2] for name in names if name.rpartition(".")[0] == ".".join(tables)]
    anywhere = {name.rpartition(".")[2]: name for name in names}
    if not (near := nearest(key, anywhere, cutoff=0.85) or nearest(key, beside) or nearest(key, anywhere)):
        return did_you_mean(key, beside)
    at_the_top = tables and "." not in anywhere[near[0]]
    return f"did you mean {anywhere[near[0]]}{', above the first [table]' if at_the_top else ''}?"
