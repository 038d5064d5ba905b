"""The app's templates, in which a setting goes by its title, and an option by its field or button."""

import re
from ast import literal_eval
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from markupsafe import Markup

from sim.display.blocks import Block
from sim.display.html import templates
from sim.files.headers import IGNORE
from sim.model.charts import CHARTS
from sim.model.settings import Settings, in_words, setting_names, title_of
from sim.model.words import OPTION, listed, option

ERAS = {"modern.toml": "Today's hockey", "vintage.toml": "The hockey of 1967 to 2004"}  # among our configs
_IN_FULL = {"pp": "power-play", "sh": "short-handed", "pim": "penalty minutes", "pct": "percentage", "id": "ID"}
_TRUST, _CORRECT, _SKIP = (option(name, True) for name in ("trust_rules", "correct", "skip_mine"))
_PHRASES = {
    f"give `season enter` its scoresheet, or its `replay --json`, with {_CORRECT}": "choose “Correct” in the fixtures",
    f"add {_CORRECT}": "tick “It corrects a game”",
    f"{_SKIP} plays": "“Play them”, with the games by hand left open, plays",
    f"{_SKIP} leaves open": "“Leave the games by hand open” leaves open",
    f"run `season odds` with {_TRUST}": "choose “Odds”",
    **dict.fromkeys((" for `season enter`", " or `season teams`", " (sim.season.odds)"), ""),
    f": play it with {_TRUST}": "",
    **{f"`season {name}`": f"“{name.capitalize()}”" for name in ("undo", "sheet", "fixtures", "odds")},
}
_AN_OPTION = re.compile(rf"(?P<lead>(?:add|make the league with|with) )?{OPTION.pattern}", re.DOTALL)
# From the mark that ends one clause, to the end of the next if that names an option or a command.
_FOR_A_TERMINAL = r"(?:\ufdd0[^\ufdd2]*\ufdd2|`(?:season|replay|hockeysim) [^`]+`)"
_ADVICE = re.compile(
    rf"(?:[.;]|, or|, for|, as) (?:(?![.;]\s|, or ).)*{_FOR_A_TERMINAL}(?:{_FOR_A_TERMINAL}|(?![.;]\s|[.;]$).)*"
)
_NAMES = [name for name in setting_names(Settings) if "." in name] + [f"charts.{table}" for table in CHARTS.cells]
_KNOWN = "|".join(map(re.escape, sorted(_NAMES, key=len, reverse=True)))
_A_NUMBER = r"house\.(?!(?:py|toml|csv|tsv|txt|xlsx?|json|html?)\b)[a-z_]\w*"
_SETTING = re.compile(rf"(?<![\w./'“-])({_KNOWN}|{_A_NUMBER})\b((?:\.\w+)*)")  # what is quoted is the user's own


def meaning_of(key: str) -> str:
    """What a column of statistics may be read as."""
    return "Leave it out" if key == IGNORE else in_words(re.sub("[a-z]+", lambda it: _IN_FULL.get(it[0], it[0]), key))


def for_a_player(text: str) -> str:
    """`charts.odds.empty_net` becomes “Other odds” empty net. Advice that needs a terminal is left out."""
    for phrase, words in _PHRASES.items():
        text = text.replace(phrase, words)
    text = OPTION.sub(_by_its_name, _ADVICE.sub("", _AN_OPTION.sub(_by_its_field, text)))
    return _SETTING.sub(lambda found: f"“{title_of(found[1])}”{re.sub('[._]', ' ', found[2])}", text)


def _argument(found: re.Match[str]) -> tuple[str, Any]:
    name, _, written = found["python"].strip("`").partition("=")
    with suppress(ValueError, SyntaxError):
        return name, literal_eval(written)
    return name, written


def _by_its_field(found: re.Match[str]) -> str:
    """An option that no page has a field for is left as it is."""
    lead = found["lead"] or ""
    match _argument(found):
        case "columns", {"HEADER": _}:
            return "in the list beside it"
        case "columns", dict(meanings):
            said = listed(
                f"“{header}” " + ("left out" if key == IGNORE else f"read as {meaning_of(key).lower()}")
                for header, key in meanings.items()
            )
            return ("have " if lead.startswith(("add", "make")) else lead) + said
        case "where", cells:
            return f"{lead}“Only rows whose”" + "".join(f" {key} is {cell}" for key, cell in dict(cells).items())
        case "config", str(path) if Path(path).name in ERAS:
            return f"{lead}“{ERAS[Path(path).name]}”"
        case "draft", int(teams):
            return f"{lead}a draft of {teams} teams"
        case "season" | "teams", _:
            return lead + _by_its_name(found)
    return found[0]


def _by_its_name(found: re.Match[str]) -> str:
    flag, space, value = found["terminal"].partition(" ")
    return f"“{in_words(flag.removeprefix('--').replace('-', ' '))}”{space}{value}"


TEMPLATES = templates(for_a_player)
TEMPLATES.globals.update(title_of=title_of)
TEMPLATES.filters.update(in_words=in_words, zip=zip, merged=lambda one, other: {**one, **other})


def as_html(blocks: Iterable[Block]) -> Markup:
    return Markup(TEMPLATES.get_template("display/blocks.html").module.shown(blocks))
