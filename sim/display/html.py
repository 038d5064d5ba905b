"""HTML from the templates in sim/pages/templates. Every value is escaped."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sim.files.writer import BLANK, check_free, is_changed, with_checksum, write_whole
from sim.model.errors import InputError
from sim.model.words import counted, option, percent
from sim.runs.claims import refuse_part_of_a_run


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sim.display"),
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
    """The page names its `generator`, the command that made it, and replaces only its earlier page, if unedited."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"{option('out', out)} is not a name such as page.html; for a PDF, print that page from a browser"
        )
    refuse_part_of_a_run(out.parent)
    check_free(out, is_made_by(generator), overwrite)
    write_whole(out, page_file(template, generator, values))


def page_file(template: str, generator: str, values: dict[str, Any]) -> bytes:
    page = render(template, generator=generator, **values) + f"<!-- {BLANK} -->\n"
    return with_checksum(page.encode(errors="replace"))


def is_made_by(generator: str) -> Callable[[Path], bool]:
    def is_ours(path: Path) -> bool:
        content = path.read_bytes()
        return f'content="{generator}"'.encode() in content and not is_changed(content)

    return is_ours
