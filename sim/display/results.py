"""What the public functions hand back."""

import os
from collections.abc import Iterable
from pathlib import Path

from sim.display.blocks import Block, Paragraph, summary_of
from sim.display.html import in_a_notebook
from sim.display.terminal import as_text


class Shown:
    """Gives a result that has a `view` its looks: text for `print`, and tables in a notebook."""

    def view(self) -> Iterable[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(summary_of(self.view()))

    def _repr_html_(self) -> str:
        return in_a_notebook(summary_of(self.view()))


class Written(Shown, os.PathLike[str]):
    """It stands for `path` wherever a path is wanted. `files` is all that was written. A notebook shows a page."""

    def __init__(self, path: Path, files: list[Path] | None = None, said: str = "") -> None:
        self.path, self.files = path, files or [path]
        self._said = said or f"Wrote {', '.join(map(str, self.files))}"

    def __fspath__(self) -> str:
        return str(self.path)

    def view(self) -> Iterable[Block]:
        return map(Paragraph, self._said.splitlines())

    def _repr_html_(self) -> str:
        is_page = self.path.suffix.lower() in (".html", ".htm") and self.path.is_file()
        return in_a_notebook(summary_of(self.view()), self.path.read_text(encoding="utf-8") if is_page else "")
