"""Kinds of table, and which of a file's columns holds what."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

# Our name for a column, and the headers that it may have, the most telling first, with ", " between them.
Headers = Mapping[str, str]


@dataclass(frozen=True)
class Need:
    """Something that a table must have: any one of several sets of columns."""

    what: str
    ways: tuple[str, ...]  # each is one or more keys of a Headers, joined by +

    def met_by(self, columns: Mapping[str, object]) -> bool:
        return any(all(key in columns for key in way.split("+")) for way in self.ways)


@dataclass(frozen=True)
class Kind:
    """A kind of table."""

    what: str
    headers: Headers
    needs: tuple[Need, ...]
    # In a file of our own format, NA may be a team's code and no column comes twice. In other people's, NA is a blank.
    ours: bool = False


def named_columns(what: str, required: Iterable[str], optional: Iterable[str] = (), ours: bool = True) -> Kind:
    """A kind of table whose columns go by their own names."""
    needs = tuple(Need(name, (name,)) for name in required)
    return Kind(what, {name: name for name in (*(need.what for need in needs), *optional)}, needs, ours)


@lru_cache(maxsize=4096)
def squeezed(text: str) -> str:
    """Text without its case, spaces, sort arrows and other decoration."""
    return re.sub(r"[^\w%+/±]|_", "", unicodedata.normalize("NFKC", text).casefold())


def find_columns(kind: Kind, labels: Sequence[str], above: Sequence[str] = ()) -> dict[str, int]:
    """Which column holds what. `above` is a row of group names, each of which holds until the next."""
    alone = [squeezed(label).strip("%+/") if kind.ours else squeezed(label) for label in labels]
    grouped, group = [], ""
    for index, label in enumerate(alone):
        group = (squeezed(above[index]) if index < len(above) else "") or group
        grouped.append(group + label if group and label else "")
    found: dict[str, int] = {}
    # Under "PP", "G" means power-play goals and nothing else, so grouped names choose first.
    for spelled in (grouped, alone):
        for key, names in kind.headers.items():
            for name in filter(spelled.__contains__, map(squeezed, names.split(", "))):
                free = [i for i, label in enumerate(spelled) if label == name and i not in found.values()]
                if free and key not in found:
                    found[key] = free[0]
    return found
