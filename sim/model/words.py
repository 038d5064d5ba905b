"""The turns of phrase that messages and results share."""

import math
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Mapping
from os import PathLike

# Unicode keeps these three for a program's own use, so no file has them.
OPTION = re.compile("\ufdd0(?P<python>.*?)\ufdd1(?P<terminal>.*?)\ufdd2", re.DOTALL)


def option(name: str, value: object = None, *, flag: str = "") -> str:
    """An argument that a message names, which becomes words only at the edge: see `in_python` and `in_terminal`.

    `value` is True for a switch, and a dictionary for KEY=VALUE. `flag` is given where it is not made from the name.
    """
    flag = f"--{flag or name.replace('_', '-')}"
    if value is None:
        python, terminal = f"`{name}`", flag
    elif isinstance(value, Mapping):
        python, terminal = f"{name}={value!r}", " ".join(f"{flag} {_typed(f'{k}={v}')}" for k, v in value.items())
    elif isinstance(value, PathLike):
        python, terminal = f"{name}={str(value)!r}", f"{flag} {value}"
    else:
        python, terminal = f"{name}={value!r}", flag if value is True else f"{flag} {_typed(str(value))}"
    return f"\ufdd0{python}\ufdd1{terminal}\ufdd2"


def _typed(value: str) -> str:
    """Double quotes, as every shell takes them."""
    return value if re.fullmatch(r"[\w.,:=%+/@-]+", value) else f'"{value}"'


OVERWRITE, RESUME, OUT = option("overwrite", True), option("resume", True), option("out")


def in_python(text: str) -> str:
    return OPTION.sub(r"\g<python>", text)


def in_terminal(text: str) -> str:
    return OPTION.sub(r"\g<terminal>", text)


def shown(value: object) -> str:
    """A user's value as a message quotes it: short, on one line, with control characters spelled out."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    text = repr(value) if isinstance(value, str) else repr(str(value))[1:-1]
    return text if len(text) <= 60 else f"{text[:56]} ..."


def counted(number: float, noun: str) -> str:
    """Such as "1 goal" or "8,086 goals"."""
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def percent(share: float, places: int = 1) -> str:
    """A share that is neither none nor all is never rounded to either."""
    smallest = 10.0 ** -(places + 2)
    if 0 < share < smallest / 2:
        return f"<{smallest:.{places}%}"
    if 1 - smallest / 2 <= share < 1:
        return f">{1 - smallest:.{places}%}"
    return f"{share:.{places}%}"


def simulated_odds(share: float, certain: bool = False, places: int = 1) -> str:
    """What came every time, or never, may yet go the other way."""
    return "n/a" if math.isnan(share) else percent(share if certain else min(max(share, 1e-9), 1 - 1e-9), places)


def listed(names: Iterable[str], most: int | None = None) -> str:
    """Each once, such as "A, B and C", or "A, B and 12 more" if there are more than `most`."""
    every = list(dict.fromkeys(names))
    if most and len(every) > most:
        every = [*every[: most - 1], f"{len(every) - most + 1} more"]
    return f"{', '.join(every[:-1])} and {every[-1]}" if len(every) > 1 else "".join(every)


def a_few(names: Iterable[str], most: int = 6) -> str:
    return listed(names, most)


def one_of(choices: Iterable[object]) -> str:
    """Such as "A, B or C"."""
    *first, last = (str(choice) for choice in choices)
    return f"{', '.join(first)} or {last}" if first else last


def nearest(word: str, choices: Iterable[str], count: int = 1, cutoff: float = 0.6) -> list[str]:
    """The choices most like a word, whatever their letter case."""
    from rapidfuzz import fuzz, process  # slow to load, and seldom needed

    near = process.extract(
        word[:100], list(dict.fromkeys(choices)), scorer=fuzz.ratio, processor=str.casefold, limit=count
    )
    return [choice for choice, likeness, _ in near if round(likeness / 100, 6) >= cutoff]


def did_you_mean(word: str, choices: Iterable[str], most: int = 12) -> str:
    """The end of a message about an unknown word: the nearest choice, or else the first few."""
    choices = list(choices)
    if near := nearest(word, choices):
        return f"did you mean {near[0]}?"
    return f"use {one_of(choices)}" if len(choices) <= most else f"use one of {', '.join(choices[:most])} ..."


def clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def period_name(period: int) -> str:
    """As on a scoreboard: 1st, 2nd, 3rd, OT, 2OT."""
    return ("1st", "2nd", "3rd", "OT")[period - 1] if period <= 4 else f"{period - 3}OT"


def final_score(visitor: int, home: int, ending: str) -> str:
    """Such as "3–2 OT"."""
    return f"{visitor}–{home}" + f" {ending}" * (ending in ("OT", "SO"))


def command_line(*arguments: object) -> str:
    """A command that can be pasted into this system's shell."""
    words = ["hockeysim", *map(str, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
