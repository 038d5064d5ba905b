"""HTML from the templates in sim/pages/templates. Every value is escaped."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sim.analysis.wording import counted, percent
from sim.files.writing import check_free, write_whole
from sim.model.errors import InputError


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sim.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(counted=counted, percent=percent)
    return environment


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def write_page(out: Path, template: str, generator: str, values: dict[str, Any], overwrite: bool = False) -> None:
    """The page names its `generator`, the command that made it, and replaces only an earlier page that names it too."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {out} is not a name such as page.html; for a PDF, print that page from a browser")
    check_free(out, lambda path: f'content="{generator}"'.encode() in path.read_bytes(), overwrite)
    write_whole(out, render(template, generator=generator, **values).encode(errors="replace"))
