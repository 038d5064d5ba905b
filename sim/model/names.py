"""Finding a player from his name as someone typed it."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import TypeVar

Key = TypeVar("Key")
NEAR, CLEAR_LEAD = 0.8, 0.05  # how alike a misspelling must be, and how much more alike than the next best name


@lru_cache(maxsize=50_000)
def words_of(name: str) -> tuple[str, ...]:
    """Without case, accents or punctuation, and with "Last, First" turned round."""
    last, _, first = name.partition(",")
    letters = unicodedata.normalize("NFKD", f"{first} {last}".casefold().replace("ø", "o").replace("ł", "l"))
    return tuple(re.sub(r"[^\w\s]", "", re.sub(r"[-.]", " ", letters)).split())


def spelled_alike(typed: str, names: Mapping[Key, str]) -> list[Key]:
    """Those whose name is what was typed, or else whose surname is, with or without the start of a first name."""
    words = words_of(typed)
    if not words:
        return [key for key, name in names.items() if name == typed]
    whole = [key for key, name in names.items() if "".join(words_of(name)) == "".join(words)]
    return whole or [key for key, name in names.items() if _is_short_for(words, words_of(name))]


def _is_short_for(typed: tuple[str, ...], name: tuple[str, ...]) -> bool:
    if len(typed) > len(name):
        return False
    first, *rest = typed
    return name[-len(typed) :] == typed or (bool(rest) and name[0].startswith(first) and [*name[-len(rest) :]] == rest)


def by_likeness(typed: str, names: Mapping[Key, str]) -> list[tuple[float, Key]]:
    """The nearest first. A single word is set beside surnames."""
    words = words_of(typed[:100])
    matcher = SequenceMatcher(None, "", " ".join(words))

    def likeness(name: str) -> float:
        matcher.set_seq1(" ".join(words_of(name)[-1 if len(words) == 1 else 0 :]))
        return matcher.ratio()

    return sorted(((likeness(name), key) for key, name in names.items()), key=lambda pair: -pair[0])


def meant(typed: str, names: Mapping[Key, str]) -> list[Key]:
    """One key if the name is clear, even if misspelt; several if it fits several; none if it is nobody's."""
    if found := spelled_alike(typed, names):
        return found
    ranked = by_likeness(typed, names)
    return [key for likeness, key in ranked if ranked[0][0] >= NEAR and likeness > ranked[0][0] - CLEAR_LEAD]
