"""HTML from the templates in sim/pages/templates. Every value is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sim.analysis.wording import counted, percent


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
