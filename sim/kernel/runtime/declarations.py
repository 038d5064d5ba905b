"""Declaring the kernel's rules, to be compiled or interpreted, and its records, with how long each field lives."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast, get_args, get_origin

import numpy as np

from sim.model.settings import FILES, Section, choices

Function = TypeVar("Function", bound=Callable[..., Any])
Replacements = Mapping[Callable[..., Any], Callable[..., Any]]

LINE_BYTES = 64  # of the processor's cache
OURS = "hockeysim_"  # begins the name of each C function that machine code may call
UNCHANGING = "asked"  # the name of a field that stays the same all through a call of the kernel
PLAIN_HINTS = (int, bool, float, None, np.uint64)
RULES: dict[Callable[..., Any], list[Any]] = {}  # every rule, with the annotations of its arguments and its result
INLINE: set[Callable[..., Any]] = set()

CODE, INDEX, SMALL, COUNT, FLAG = np.uint8, np.uint16, np.int8, np.int32, np.bool_
WORD = np.int64  # for what every card waits on: the processor reads back a whole word soonest


def rule(function: Function) -> Function:
    """Makes a function callable from compiled code."""
    RULES[function] = _annotations(function)
    return function


def inline_rule(function: Function) -> Function:
    """A rule used on nearly every card, where a call would cost more than the rule does."""
    INLINE.add(function)
    return rule(function)


def either(condition: Any, this: Any, otherwise: Any) -> Any:
    """For numbers and records. Compiled, it takes no branch.

    Where dice decide the condition, the processor guesses a branch wrong half the time, and each wrong guess is slow.
    """
    return this if condition else otherwise


def rarely(condition: bool) -> bool:
    """Has the compiler make the way on which it is false as fast as it can, at the cost of the other."""
    return condition


def fetch(part: Any) -> None:
    """Has the processor bring a record into its nearest cache. It changes nothing."""


def put_row(table: Any, place: int, row: Any) -> None:
    """`table` has an array for each column, which is how Arrow and numpy want it. Every field is a 32-bit number."""
    for column, name in enumerate(row.fields):
        table[column, place] = row[name]


def call_entry(address: int, *words: Any) -> int:
    """Calls an entry point of other machine code (see loader.py), with whole numbers and records."""
    raise NotImplementedError


def _annotations(function: Callable[..., Any]) -> list[Any]:
    signature = inspect.signature(function, eval_str=True)
    where = f"the rule {function.__name__} in {inspect.getfile(function)}"
    for name, parameter in signature.parameters.items():
        if parameter.kind != parameter.POSITIONAL_OR_KEYWORD or parameter.default is not parameter.empty:
            raise TypeError(f"{where}: {name} must be a plain argument, with no default and no *")
    hints = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    hints["its result"] = signature.return_annotation
    for name, hint in hints.items():
        if hint is not Any and hint not in PLAIN_HINTS and not isinstance((0, *get_args(hint))[-1], np.dtype):
            raise TypeError(f"{where}: annotate {name} as int, bool, float, None, Any or a record such as Game")
    return list(hints.values())


def wrong_call(function: Callable[..., Any], args: Any, keywords: Any) -> str:
    """What is wrong with a call of a rule, if anything."""
    if keywords:
        return f"the rule {function.__name__} takes its arguments by position, not as {next(iter(keywords))}="
    wanted = len(RULES[function]) - 1
    return f"the rule {function.__name__} takes {wanted} arguments, not {len(args)}" * (len(args) != wanted)


def record(**fields: Any) -> np.dtype:
    """A field is a type, or a type and a shape."""
    return np.dtype(list(fields.items()), align=True)


FAULT = record(pickled=WORD, size=WORD)  # where the exception lies that some machine code raised; zeros for none


def state(
    *,
    season: Mapping[str, Any] = {},
    game: Mapping[str, Any] = {},
    packed: Mapping[str, Any] = {},
    scratch: Mapping[str, Any] = {},
    parts: Mapping[str, Any] = {},
) -> np.dtype:
    """A record that changes in play. Where a field is declared says how long it lives.

    `season` fields start each season at zero, and `game` fields each game. `packed` ones come from the setup and never
    change. `scratch` ones are always written before they are read. `parts` are records with lifetimes of their own.
    """
    lifetimes = {"season": season, "game": game, "packed": packed, "scratch": scratch, "parts": parts}
    plain: Any = record(**season, **game, **packed, **scratch, **parts)
    fields = dict(plain.fields)
    starts = [offset for _, offset in fields.values()] + [plain.itemsize]
    first_of_game, end = starts[len(season)], starts[len(season) + len(game)]
    # Two more fields lie over the others, so that each lifetime can be wiped in one go.
    fields["season_bytes"] = np.dtype((CODE, (end,))), 0
    fields["game_bytes"] = np.dtype((CODE, (end - first_of_game,))), first_of_game
    formats, offsets = zip(*fields.values(), strict=True)
    size = 1 << (plain.itemsize - 1).bit_length()  # a power of two, so that finding one needs no multiplication
    layout: Any = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype(layout, align=True, metadata={lifetime: list(names) for lifetime, names in lifetimes.items()})


@inline_rule
def new_season(part: Any) -> None:
    for place in range(len(part.season_bytes)):
        part.season_bytes[place] = 0


@inline_rule
def new_game(part: Any) -> None:
    for place in range(len(part.game_bytes)):
        part.game_bytes[place] = 0


def adding(fields: Sequence[str]) -> Callable[[Any, Any], None]:
    """A rule that adds these fields of one record to another's. Compiled code cannot loop over fields."""
    name, space = f"add_{'_'.join(fields)}", {"Any": Any, "__name__": __name__}
    lines = [f"def {name}(total: Any, row: Any) -> None:", *(f"    total.{it} += row.{it}" for it in fields)]
    exec(compile("\n".join(lines), "<adding>", "exec"), space)
    return inline_rule(cast(Any, space[name]))


def settings_record(section: type[Section]) -> np.dtype:
    """Every setting of a section by its name, so that a new one needs no line in the kernel."""
    fields: dict[str, Any] = {}
    for name, field in section.model_fields.items():
        allowed = choices(section, name)
        if field.annotation in (bool, float):
            fields[name] = FLAG if field.annotation is bool else np.float64
        elif field.annotation is int and allowed and max(-allowed[0], allowed[-1]) <= np.iinfo(COUNT).max:
            fields[name] = COUNT
        elif allowed and get_origin(field.annotation) and allowed == get_args(field.annotation):
            fields[name] = COUNT  # a word is its place in the list of choices
        elif name not in FILES:
            raise TypeError(f"the kernel cannot hold {name}; declare it as bool, float, a Literal, or int with whole()")
    return record(**fields)


def pack_settings(packed: Any, settings: Section) -> None:
    for name in packed.dtype.names:
        value = getattr(settings, name)
        packed[name] = choices(type(settings), name).index(value) if isinstance(value, str) else value
