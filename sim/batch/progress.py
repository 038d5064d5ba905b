"""A progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sim.kernel.runtime.calling import before_compiling

COMPILING = "Compiling the kernel. This takes about half a minute, and happens once."


@contextmanager
def telling_of_compiles(quiet: bool = False) -> Iterator[None]:
    """Says so if the kernel has to be compiled in the block. Of blocks within blocks, only the outermost speaks."""
    if quiet or _tell in before_compiling:
        yield
        return
    before_compiling.append(_tell)
    try:
        yield
    finally:
        before_compiling.remove(_tell)


def _tell() -> None:
    print(COMPILING, file=sys.stderr)


@contextmanager
def progress_bar(
    label: str, total: int | None, done: int = 0, *, quiet: bool = False
) -> Iterator[Callable[[int], None]]:
    """Gives a function that moves the bar on. It says so if the kernel has to be compiled meanwhile."""
    from rich.console import Console  # by now the workers have begun, and need not wait for this
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True, quiet=quiet, highlight=False)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        TextColumn("{task.fields[left]}"),
    )
    bar = Progress(*columns, console=console, disable=quiet, refresh_per_second=4)
    with bar, telling_of_compiles(quiet):
        task = bar.add_task(label, total=total, completed=done, left="left")
        yield lambda step: bar.advance(task, step)
        bar.update(task, left="")
