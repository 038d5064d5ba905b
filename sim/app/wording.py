"""The app's templates, in which a setting goes by its title."""

import re
from collections.abc import Iterable

from markupsafe import Markup

from sim.display.blocks import Block
from sim.display.html import templates
from sim.model.charts import CHARTS
from sim.model.settings import Settings, in_words, setting_names, title_of
from sim.model.words import in_terminal

_NAMES = [name for name in setting_names(Settings) if "." in name] + [f"charts.{table}" for table in CHARTS.cells]
_KNOWN = "|".join(map(re.escape, sorted(_NAMES, key=len, reverse=True)))
_DOTTED = re.compile(rf"(?<![\w./-])({_KNOWN}|house\.(?!py|toml)\w+)\b(\.(?=\S))?")


def for_a_player(text: str) -> str:
    """`charts.odds.empty_net` becomes “Other odds” empty_net."""
    return in_terminal(_DOTTED.sub(lambda found: f"“{title_of(found[1])}”{' ' * bool(found[2])}", text))


TEMPLATES = templates(for_a_player)
TEMPLATES.globals.update(title_of=title_of)
TEMPLATES.filters.update(in_words=in_words, zip=zip, merged=lambda one, other: {**one, **other})


def as_html(blocks: Iterable[Block]) -> Markup:
    return Markup(TEMPLATES.get_template("display/blocks.html").module.shown(blocks))
