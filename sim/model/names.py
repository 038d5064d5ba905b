"""Finding a player from his name as someone typed it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

Key = TypeVar("Key")
Words = tuple[str, ...]

# Unicode does not take these for a plain letter with an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_LONGEST = 200  # letters of a typed name that are set beside others
# Short names are a letter apart from many others, as Hall is from Hill. These are the fewest letters that can tell.
_TO_TELL_A_SWAP, _TO_TELL_A_MISSING_LETTER, _TO_TELL_A_WRONG_LETTER = 4, 6, 7
_SILENT = set("chy")  # with or without one, a first name is another: Nicklas and Niklas


@lru_cache(maxsize=50_000)
def folded(name: str) -> str:
    """Without case or accents."""
    return "".join(char for char in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(char))


@lru_cache(maxsize=50_000)
def words_of(name: str) -> Words:
    """Without case, accents or punctuation, and with "Last, First" turned round."""
    last, _, first = folded(name).translate(_PLAIN).partition(",")
    return tuple(re.sub(r"[^\w\s]", "", re.sub(r"[-\u2010-\u2015.]", " ", f"{first} {last}")).split())


def _letters(name: str) -> str:
    return "".join(words_of(name))


class Finder(Generic[Key]):
    """Who is meant, among some players. `labels` are what tells namesakes apart, such as each one's `person`."""

    def __init__(self, names: Mapping[Key, str], labels: Mapping[Key, str] | None = None) -> None:
        self._names, self._labels = names, labels or {}

    def find(self, typed: str, among: Collection[Key] | None = None) -> list[Key]:
        """One if the name is clear, several if it fits several, and none if it is nobody's."""
        among = self._names if among is None else among
        for namesakes in self._called(typed):
            if found := [key for key in namesakes if key in among]:
                return found
        words = words_of(typed[:_LONGEST])
        # The whole name of a man who is elsewhere is neither short for another nor a slip.
        if not words or (len(words) > 1 and any(self._called(typed))):
            return []
        for slips in (False, True):
            surnames = self._near_surnames(words[-1]) if slips else [words[-1]]
            men = (key for surname in surnames for key in self._by_surname.get(surname, ()) if key in among)
            if found := [key for key in men if self._fits(words, self._words[key], slips)]:
                return found
        return []

    def is_guess(self, typed: str, key: Key) -> bool:
        """Whether taking it for him needed more than leaving out words, or cutting them to initials."""
        name = self._words[key]
        known = {*name, *(word[0] for word in name)}
        return not any(key in namesakes for namesakes in self._called(typed)) and not known >= set(words_of(typed))

    def nearest(self, typed: str, count: int = 1, among: Collection[Key] | None = None) -> list[Key]:
        """Those to offer for a name that is nobody's."""
        from rapidfuzz import fuzz, process  # slow to load, and seldom needed

        names = self._spaced if among is None else {key: self._spaced[key] for key in among}
        wanted = " ".join(words_of(typed[:_LONGEST]))
        return [key for _, _, key in process.extract(wanted, names, scorer=fuzz.token_set_ratio, limit=count)]

    def _called(self, typed: str) -> Iterable[list[Key]]:
        """Those whose whole name it is, the strictest match first. Stored moves depend on this order."""
        return (index.get(spelling(typed), []) for spelling, index in self._indexes)

    @cached_property
    def _indexes(self) -> list[tuple[Callable[[str], str], dict[str, list[Key]]]]:
        labels, names = list(self._labels.items()), list(self._names.items())
        return [
            (str, _grouped(labels, str)),
            (str, _grouped(names, str)),
            (folded, _grouped(names + labels, folded)),
            (_letters, _grouped(names + labels, _letters)),
        ]

    @cached_property
    def _words(self) -> dict[Key, Words]:
        """Without the season that a draft puts in brackets after a name."""
        return {key: words_of(name.partition(" (")[0]) for key, name in self._names.items()}

    @cached_property
    def _spaced(self) -> dict[Key, str]:
        return {key: " ".join(words) for key, words in self._words.items()}

    @cached_property
    def _by_surname(self) -> dict[str, list[Key]]:
        return _grouped(self._spaced.items(), lambda name: name.rpartition(" ")[2])

    @cached_property
    def _real_words(self) -> set[str]:
        return {word for words in self._words.values() for word in words}

    def _near_surnames(self, typed: str) -> list[str]:
        from rapidfuzz import distance, process

        near = process.extract(typed, list(self._by_surname), scorer=distance.OSA.distance, score_cutoff=1, limit=None)
        return [surname for surname, _, _ in near]

    def _fits(self, typed: Words, name: Words, slips: bool) -> bool:
        """His last words were typed, with or without his first. A word of someone's name stands for no other."""

        def word_fits(word: str, place: int) -> bool:
            real, is_last = name[place], place == len(name) - 1
            is_first = place == 0 and not is_last
            if word == real or (word == real[0] and not is_last):
                return True
            if word in self._real_words:
                return False
            if slips:
                return _is_slip(word, real, is_first)
            return is_first and real[:-2].startswith(word)  # Mitch is short for Mitchell, but Marc is not for Marco

        last_words = range(len(name) - len(typed), len(name))
        ways = [last_words, [0, *last_words[1:]]] if len(typed) > 1 else [last_words]
        return len(typed) <= len(name) and any(all(map(word_fits, typed, places)) for places in ways)


def _grouped(names: Iterable[tuple[Key, str]], spelling: Callable[[str], str]) -> dict[str, list[Key]]:
    groups: dict[str, dict[Key, None]] = defaultdict(dict)
    for key, name in names:
        groups[spelling(name)][key] = None
    return {spelled: list(keys) for spelled, keys in groups.items() if spelled}


def _is_slip(typed: str, real: str, is_first_name: bool) -> bool:
    """One letter doubled, swapped with the next, left out, added or wrong, but never the first."""
    from rapidfuzz.distance import OSA

    if OSA.distance(typed, real) != 1 or typed[0] != real[0] or not real.isalpha():
        return False
    if sorted(typed) == sorted(real) or _undoubled(typed) == _undoubled(real):
        return len(real) >= _TO_TELL_A_SWAP
    if len(typed) == len(real):
        return not is_first_name and len(real) >= _TO_TELL_A_WRONG_LETTER  # Brendan is not Brenden
    if is_first_name:
        (odd_letter,) = (Counter(typed) - Counter(real)) + (Counter(real) - Counter(typed))
        return len(real) > _TO_TELL_A_SWAP and odd_letter not in _SILENT and typed[-1] == real[-1]  # nor Andre, Andrei
    return len(real) >= _TO_TELL_A_MISSING_LETTER


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)
