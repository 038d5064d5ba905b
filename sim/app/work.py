"""Whatever takes long goes on outside the request, on a thread that hands its games to the pool."""

import threading
import time
import traceback
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from itertools import islice
from typing import Any, Literal, cast

from markupsafe import Markup

from sim.app.commands import Command, Unread
from sim.app.wording import as_html
from sim.display.blocks import Block, Section
from sim.files.checksums import digest
from sim.kernel.runtime.child import child
from sim.kernel.runtime.loader import before_compiling
from sim.model.errors import Message
from sim.runs.pool import watcher

MOST_KEPT = 60
BETWEEN_POLLS = 1.5  # seconds, at most
PATIENCE = 0.1  # seconds that a page waits, before it says that it is waiting
BETWEEN_LOOKS, LOOKING = 0.5, 0.1  # figures so far: the seconds between them, and the most of the time that they take

works: dict[Hashable, "Work"] = {}
_changing = threading.RLock()
_compiling = threading.Event()


class Stopped(Exception):
    pass


class Work:
    """`address` is the page of work that the user asked for. Work with none only reads, for the page in hand."""

    def __init__(
        self,
        key: Hashable,
        title: str,
        call: Callable[[], Any],
        command: Command | None,
        address: str,
        stamp: Any = None,
    ) -> None:
        self.key, self.title, self.call, self.command, self.address = key, title, call, command, address
        self.id = digest(repr(key).encode())
        self.state: Literal["busy", "done", "stopped", "failed"] = "busy"
        self.label, self.done, self.total, self.figures = "", 0, 0, Markup()
        self.result: Any = None
        self.failure: Exception | None = None
        self.plays = bool(command)  # and so may have to wait for a compile
        self.error, self.warnings, self.unread = "", list[str](), dict[str, str]()
        self.begun = self._next_look = time.monotonic()
        self.stamp, self.awaited_until, self.is_told_to_stop = stamp, 0.0, False
        self._when_over: list[Callable[[], None]] = []
        self._thread = threading.Thread(target=self._do, args=[works.get(key)], daemon=True)

    @property
    def is_compiling(self) -> bool:
        return _compiling.is_set() and self.plays

    def stop(self, wait: float = 0) -> None:
        self.is_told_to_stop = True
        self._thread.join(wait)

    def wait(self, seconds: float | None = PATIENCE) -> "Work":
        self._thread.join(seconds)
        return self

    def start(self) -> "Work":
        with _changing:
            if earlier := works.pop(self.key, None):
                earlier.stop()
            for old in [each for each in works.values() if each.state != "busy"][:-MOST_KEPT]:
                del works[old.key]
            works[self.key] = self
            self._thread.start()
        return self

    def again(self) -> "Work":
        anew = Work(self.key, self.title, self.call, self.command, self.address, self.stamp)
        anew._when_over = self._when_over
        return anew.start()

    def when_it_is_over(self, tidy: Callable[[], None]) -> None:
        """It is not over while it is stopped, or waits for leave. `tidy` may be called twice."""
        self._when_over.append(tidy)
        self._tidy()

    def _tidy(self) -> None:
        if self.state in ("done", "failed") and not self.unread:
            for tidy in self._when_over:
                tidy()

    def _do(self, earlier: "Work | None") -> None:
        if earlier:
            earlier.wait(None)  # it has the folder
        watcher.set(self)
        try:
            self.waiting()
            self.result, self.state = self.call(), "done"
        except Stopped:
            self.state = "stopped"
        except Exception as error:
            self.unread = dict(error.sources) if isinstance(error, Unread) else {}
            self.failure, self.error, self.state = error, explained(error), "failed"
        if self.plays and self.state != "stopped":
            _compiling.clear()
        self._tidy()

    def waiting(self) -> None:
        if self.is_told_to_stop:
            raise Stopped

    def progress(self, label: str, done: int, total: int | None) -> None:
        if label == self.label and done > self.done:
            _compiling.clear()
        self.label, self.done, self.total = label, done, total or 0
        self.waiting()

    def so_far(self, view: Callable[[], Iterable[Block]]) -> None:
        if (start := time.monotonic()) >= self._next_look:
            self.figures = as_html(view())
            self._next_look = start + max(BETWEEN_LOOKS, (time.monotonic() - start) / LOOKING)


def bit_by_bit(blocks: Iterable[Block]) -> Markup:
    """As HTML. The page of the work in hand shows each table, and each row of plots, as soon as it is drawn."""
    html = Markup()
    for block in blocks:
        is_pairs = isinstance(block, Section) and block.style == "pairs" and not (block.title or block.id)
        for piece in _in_twos(cast(Section, block)) if is_pairs else [block]:
            html += as_html([piece])
            if isinstance(work := watcher.get(), Work):
                work.figures = html
    return html


def _in_twos(section: Section) -> Iterator[Section]:
    left = iter(section.blocks)
    while row := list(islice(left, 2)):
        yield replace(section, blocks=row)


def explained(error: Exception) -> str:
    if isinstance(error, Message):
        return error.text
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror or error}"
    traceback.print_exception(error)
    return "Something went wrong in hockeysim itself. The window that started the app has the details."


def begin(key: str, title: str, command: Command, address: str) -> str:
    """It takes the place of any work with that key, which is the folder or file that it writes. Gives `address`."""
    Work(key, title, command, command, address).start()
    return address


def as_it_stands(key: Hashable) -> Work | None:
    """A copy, so that work which ends while its page is drawn is not shown half done."""
    return copy(works.get(key))


def reading(
    key: Hashable,
    title: str,
    call: Callable[[], Any],
    command: Command | None = None,
    stamp: Any = None,
    patience: float | None = PATIENCE,
) -> Work:
    """Work that changes nothing, as it stands. It is done again only when `stamp`, of what it reads, is another.

    One that has just ended is shown all the same, or a folder that a command is playing into would never be.
    """
    with _changing:
        work = works.get(key)
        if not work or (work.stamp != stamp and time.monotonic() > work.awaited_until):
            work = Work(key, title, call, command, "", stamp).start()
    shown = copy(work.wait(patience and max(work.begun + patience - time.monotonic(), 0)))
    work.awaited_until = time.monotonic() + BETWEEN_POLLS if shown.state == "busy" else 0
    return shown


def with_id(wanted: str) -> Work | None:
    return next((work for work in [*works.values()] if work.id == wanted), None)


def in_hand() -> list[Work]:
    return [work for work in [*works.values()] if work.state == "busy" and work.address]


def listen() -> None:
    """For compiles, and for the warnings of each piece of work, which its page shows."""

    def keep(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        text = message.text if isinstance(message, Message) else str(message)
        if isinstance(work := watcher.get(), Work) and issubclass(category, UserWarning) and text not in work.warnings:
            work.warnings.append(text)

    def note_compile() -> None:
        _compiling.set()
        if isinstance(work := watcher.get(), Work):
            work.plays = True

    before_compiling.append(note_compile)
    warnings.simplefilter("always", UserWarning)
    warnings.showwarning = keep


def stop_all() -> None:
    for work in in_hand():
        work.stop(wait=2)
    child.interrupt()
