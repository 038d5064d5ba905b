"""Which season a row belongs to, and whether it is of the regular season."""

import re
from functools import lru_cache

from sim.files.headers import squeezed
from sim.files.notes import Notes, count
from sim.files.table import Table
from sim.model.errors import InputError, shown

_SEASON = re.compile(r"((?:19|20)\d\d)(?:\s*[-–/_]?\s*(\d\d|\d{4}))?(?:[.,]0+)?", re.ASCII)
# 1 and 3 are the NHL's codes.
_NOT_REGULAR = re.compile(r"playoff|post|pre|exhibition|allstar|^(1|3|p|po|pr)$")


@lru_cache(maxsize=256)
def first_year(season: str | None) -> int | None:
    """1974 for 1974-75, 1974/1975, 19741975 or 1974."""
    found = _SEASON.fullmatch((season or "").strip())
    if not found or (found[2] and not str(int(found[1]) + 1).endswith(found[2])):
        return None
    return int(found[1])


def season_name(year: int) -> str:
    return f"{year}-{(year + 1) % 100:02}"


def usual_spelling(season: str) -> str:
    year = first_year(season)
    return season_name(year) if year else season.strip()


def one_season(table: Table, wanted: str | None, seasons: list[str] | None = None) -> tuple[Table, str | None]:
    """The rows of the wanted season, or of the only one, and its name if that is known."""
    seasons = [usual_spelling(cell) for cell in seasons or table.texts("season")]
    held = {season.casefold(): season for season in sorted(set(seasons)) if season}
    wanted = usual_spelling(wanted) if wanted else None
    if not held:
        return table, wanted
    choices = ", ".join(held.values())
    if wanted is None and len(held) > 1:
        raise InputError(f"{table.path} holds several seasons; choose one with --season: {choices}")
    if wanted is not None and wanted.casefold() not in held:
        raise InputError(f"{table.path} has no season {shown(wanted)}; it holds {choices}")
    chosen = wanted.casefold() if wanted else next(iter(held))
    # Rows with no season stay only where they cannot belong to another.
    kept = {chosen, ""} if len(held) == 1 else {chosen}
    return table.only(season.casefold() in kept for season in seasons), held[chosen]


def regular_season(table: Table, notes: Notes) -> Table:
    regular = [not _NOT_REGULAR.search(squeezed(stage)) for stage in table.texts("stage")]
    if others := regular.count(False):
        notes.say(f"Left out {count(others, 'row')} of {table.path.name} marked as playoff or exhibition games.")
    return table.only(regular)
