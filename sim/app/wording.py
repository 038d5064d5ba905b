"""The app's templates, in which a setting goes by its title, and an option by its field or button."""

import re
from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from sim.display.blocks import Block
from sim.display.html import templates
from sim.files.headers import IGNORE
from sim.model.charts import CHARTS
from sim.model.settings import Settings, in_words, setting_names, title_of
from sim.model.words import in_terminal

_NAMES = [name for name in setting_names(Settings) if "." in name] + [f"charts.{table}" for table in CHARTS.cells]
_KNOWN = "|".join(map(re.escape, sorted(_NAMES, key=len, reverse=True)))
_DOTTED = re.compile(rf"(?<![\w./-])({_KNOWN}|house\.(?!py|toml)\w+)\b((?:\.\w+)*)")

ERAS = {"modern.toml": "Today's hockey", "vintage.toml": "The hockey of 1967 to 2004"}  # among our configs
_PAIR = r'("?)([^="]+)=((?<==)[^"]+(?=")|[\w+/@-]+)\1'
_IN_THE_APP: dict[str, Any] = {
    r"with --column HEADER=\w+": "in the list beside it",
    r"(add|make the league with) --column": "have --column",
    r"(?<=\w)(\"?) --column(?<!have --column)": r"\1 and --column",
    f"--column {_PAIR}": lambda it: f"“{it[2]}” " + ("left out" if it[3] == "ignore" else f"read as {it[3]}"),
    r"(?<=read as )\w+": lambda it: meaning_of(it[0]).lower(),
    f"--where {_PAIR}": r"“Only rows whose” \2 is \3",
    r"--where": "“Only rows whose”",
    r"--config configs/(\w+\.toml)": lambda it: f"“{ERAS[it[1]]}”",
    r"--draft (\d+)": r"a draft of \1 teams",
    r"--(season|teams)\b": lambda it: f"“{it[1].capitalize()}”",
    r"add --correct": "tick “It corrects a game”",
    r"--skip-mine plays": "“Play them”, with the games by hand left open, plays",
    r"give `season enter` .* with --correct": "choose “Correct” in the fixtures",
    r"run `season odds` with --trust-rules": "choose “Odds”",
    r" for `season enter`| or `season teams`|: play it with --trust-rules": "",
    r"`season (undo|sheet|fixtures|odds)`( \(sim[\w.]+\))?": lambda it: f"“{it[1].capitalize()}”",
}
_IN_FULL = {"pp": "power-play", "sh": "short-handed", "pim": "penalty minutes", "pct": "percentage", "id": "ID"}
_OPTION = re.compile(r"(?<!\S)--([a-z][a-z-]+)")
_COMMAND = re.compile(r"`(?:season|replay|hockeysim) [^`]+`")
# From the mark that ends one clause, to the end of the next if that names an option or a command.
_IN_A_CLAUSE = r"(?:(?![.;]\s|[.;]$).)*"
_UP_TO_OR = r"(?:(?![.;]\s|, or ).)*"
_ADVICE = re.compile(rf"(?:[.;]|, or|, for|, as) {_UP_TO_OR}(?:{_OPTION.pattern}|{_COMMAND.pattern}){_IN_A_CLAUSE}")


def meaning_of(key: str) -> str:
    """What a column of statistics may be read as."""
    return "Leave it out" if key == IGNORE else in_words(re.sub("[a-z]+", lambda it: _IN_FULL.get(it[0], it[0]), key))


def for_a_player(text: str) -> str:
    """`charts.odds.empty_net` becomes “Other odds” empty net. Advice that needs a terminal is left out."""
    typed = in_terminal(text)
    if typed != text or _COMMAND.search(text):
        for phrase, words in _IN_THE_APP.items():
            typed = re.sub(phrase, words, typed)
        typed = _OPTION.sub(lambda found: f"“{in_words(found[1].replace('-', ' '))}”", _ADVICE.sub("", typed))
    return _DOTTED.sub(lambda found: f"“{title_of(found[1])}”{re.sub('[._]', ' ', found[2])}", typed)


TEMPLATES = templates(for_a_player)
TEMPLATES.globals.update(title_of=title_of)
TEMPLATES.filters.update(in_words=in_words, zip=zip, merged=lambda one, other: {**one, **other})


def as_html(blocks: Iterable[Block]) -> Markup:
    return Markup(TEMPLATES.get_template("display/blocks.html").module.shown(blocks))
