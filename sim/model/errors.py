"""How bad input is reported, and the turns of phrase that messages share."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

SCREENFUL = 20


class InputError(ValueError):
    """A file, setting or argument is wrong. The message names it and says what would be right."""


class Problems:
    """Collects what is wrong with some input, so that the user can mend it all in one go.

    Call `check`, or leave a `with Problems() as problems:` block, to raise them as one InputError.
    """

    def __init__(self, messages: Iterable[str] = ()) -> None:
        self._shown: list[str] = []
        self._count = 0
        for message in messages:
            self.add(message)

    def add(self, message: str) -> None:
        for line in message.splitlines():
            self._count += 1
            if len(self._shown) < SCREENFUL:
                self._shown.append(line)

    @contextmanager
    def gathered(self) -> Iterator[None]:
        """Add an InputError that the block raises, and go on after the block."""
        try:
            yield
        except InputError as error:
            lines = str(error).splitlines()
            if more := re.fullmatch(r"\.\.\. and ([\d,]+) more", lines[-1]):
                self._count += int(more[1].replace(",", ""))
                lines.pop()
            self.add("\n".join(lines))

    def __len__(self) -> int:
        return self._count

    def error(self) -> InputError:
        hidden = self._count - len(self._shown)
        return InputError("\n".join(self._shown + [f"... and {hidden:,} more"] * bool(hidden)))

    def check(self) -> None:
        if self._count:
            raise self.error()

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.check()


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


def one_of(choices: Iterable[object]) -> str:
    """Such as "A, B or C"."""
    *first, last = (str(choice) for choice in choices)
    return f"{', '.join(first)} or {last}" if first else last


def nearest(word: str, choices: Iterable[str], count: int = 1, cutoff: float = 0.6) -> list[str]:
    """The choices most like a word, whatever their letter case."""
    by_folded = {choice.casefold(): choice for choice in choices}
    return [by_folded[near] for near in difflib.get_close_matches(word[:100].casefold(), by_folded, count, cutoff)]


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, or else the first few."""
    choices = list(choices)
    if near := nearest(word, choices):
        return f"did you mean {near[0]}?"
    return f"use {one_of(choices)}" if len(choices) <= 12 else f"use one of {', '.join(choices[:12])} ..."


class RunError(RuntimeError):
    """The run could not go on. The message says why; what was finished is kept."""
