"""What a function that writes files hands back."""

import os
from pathlib import Path

from sim.display.blocks import Block, Paragraph, Shown
from sim.display.html import render


class Written(Shown, os.PathLike[str]):
    """It stands for `path` wherever a path is wanted. `files` is all that was written. A notebook shows a page."""

    def __init__(self, path: Path, files: list[Path] | None = None, said: str = "") -> None:
        self.path, self.files = path, files or [path]
        self._said = said or f"Wrote {', '.join(map(str, self.files))}"

    def __fspath__(self) -> str:
        return str(self.path)

    def view(self) -> list[Block]:
        return [Paragraph(line) for line in self._said.splitlines()]

    def _repr_html_(self) -> str:
        if self.path.suffix.lower() not in (".html", ".htm") or not self.path.is_file():
            return super()._repr_html_()
        return super()._repr_html_() + render("framed.html", page=self.path.read_text(encoding="utf-8"))
