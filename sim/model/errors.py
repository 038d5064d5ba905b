"""How bad input is reported. A message keeps the options that it names apart, for each way in to word as its own."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path

from sim.model.words import did_you_mean, in_python, option, shown

SCREENFUL = 20


class Message(Exception):
    """`str` gives it as Python words it. `text` is for the command line, or for putting in another message."""

    def __init__(self, text: str, more: int = 0) -> None:
        self.problems, self.more = text.splitlines(), more  # `more` did not fit on a screen
        self.text = text + f"\n... and {more:,} more" * bool(more)
        super().__init__(in_python(self.text))


class InputError(Message, ValueError):
    """A file, setting or argument is wrong. The message names it and says what would be right."""

    def within(self, where: str) -> "InputError":
        return InputError(f"{where}: " + "\n".join(self.problems), self.more)


class Untrusted(InputError):
    """Rule files would run only with the user's leave."""


class RunError(Message, RuntimeError):
    """The run could not go on. The message says why; what was finished is kept."""


class Advice(Message, UserWarning):
    """A warning that names an option."""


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
            self.add("\n".join(error.problems))
            self._count += error.more

    def __len__(self) -> int:
        return self._count

    def error(self) -> InputError:
        return InputError("\n".join(self._shown), self._count - len(self._shown))

    def check(self) -> None:
        if self._count:
            raise self.error()

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.check()


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} = {shown(value)} is not a whole number")
    return int(value)


def a_count(name: str, value: object, most: int) -> int:
    if not 1 <= (count := whole_number(name, value)) <= most:
        raise InputError(f"{option(name, count)} is not from 1 to {most:,}")
    return count


def a_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} = {shown(value)} is not a path")
    return Path(value)


def check_choice(choice: object, choices: Sequence[str], complaint: str) -> None:
    if choice not in choices:
        raise InputError(f"{complaint} {shown(choice)}; {did_you_mean(str(choice), choices)}")
