"""Checks the columns of a players' table against each other, and points out those that look useful but are not read."""

import re
import statistics
from collections.abc import Callable, Sequence

from sim.files.headers import squeezed
from sim.files.numbers import known_numbers, time_reader
from sim.files.table import Notes, Table, warn_not_read
from sim.importers.headers import GOALIE_TABLE, SKATER_TABLE, are_counts, are_positions, read_positions
from sim.model.words import nearest

# The minutes that a regular plays in a game.
SKATERS_MINUTES, GOALIES_MINUTES = (4, 40), (20, 75)
_REFERENCE_ID = re.compile(r"[a-z.'_-]{3,7}\d\d")
# A figure that is never more than another.
_PARTS = {"pp_goals": "goals", "pp_assists": "assists", "sh_goals": "goals", "sh_assists": "assists"}
_WANTED = {
    "skaters": ("position", "shots", "pim", "minutes", "plus_minus", "pp_goals", "pp_assists", "sh_goals"),
    "goalies": ("shots_against", "minutes", "starts"),
}
_STAND_INS = {
    "minutes": ["minutes_a_game"],
    "shots_against": ["saves", "save_pct", "on_goal"],
    "pp_assists": ["pp_points"],
}
# Words that make a header another statistic than the one that it resembles.
_ANOTHER_STATISTIC = set(
    """pct avg per x expected blocked missed attempts against for on off ev even es ot shootout winning gw gwg
    empty pp sh danger quality zone rank post playoff career drawn hits hit blk bs tsa take give takeaways giveaways
    age rk weight height number jersey points gsaa qs wins losses w l faceoff fow fol shifts year id""".split()  # noqa: SIM905
)


def with_unnamed_columns(table: Table) -> Table:
    """Settles the columns whose headers do not say enough."""
    ids = table.texts("id")
    if len(ids) > 2 and all(cell == str(number) for number, cell in enumerate(ids, ids[:1] != ["0"])):
        table = table.with_column("id", None)  # row numbers
    if "team" not in table:
        table = table.with_column("team", table.columns["team_id"])
    for column in table.other_columns():
        cells = table.sample(column)
        if len(cells) < min(len(table.rows), 100) * 0.9:
            continue
        if "id" not in table and sum(bool(_REFERENCE_ID.fullmatch(cell)) for cell in cells) > 0.9 * len(cells):
            table = table.with_column("id", column)
        elif "position" not in table and _are_surely_positions(cells):
            table = table.with_column("position", column)
    return table


def _are_surely_positions(cells: Sequence[str]) -> bool:
    """L and R alone are the side that he shoots from."""
    firsts = {read_positions(cell)[:1] for cell in cells}
    return () not in firsts and ("D",) in firsts and bool(firsts & {("C",), ("F",), ("LW",)})


def without_contradictions(table: Table, notes: Notes) -> Table:
    """A column that often contradicts the goals or assists means something else, such as SOG for shootout goals."""
    for key in ("shots", *_PARTS):
        if key not in table or not _contradicts(table, key, first := table.columns[key]):
            continue
        if first in table.chosen:
            notes.warn(f"Column {table.label(key)} of {table.path.name} does not fit the players' scoring as {key}.")
            continue
        others = (column for column in table.candidates[key] if column in table.other_columns())
        table = table.with_column(key, next((at for at in others if not _contradicts(table, key, at)), None))
        if squeezed(table.labels[first]) == "sog" and "shootout_attempts" in table:
            table = table.with_column("shootout_goals", table.columns.get("shootout_goals", first))
        elif key not in table:
            warn_not_read(table, first, key, notes, "does not fit the players' scoring")
    return table


def _contradicts(table: Table, key: str, column: int) -> bool:
    own, other = known_numbers(table.cells_at(column)), known_numbers(table.texts(_PARTS.get(key, "goals")))
    pairs = zip(*((own, other) if key in _PARTS else (other, own)), strict=True)
    wrong = sum(part > whole for part, whole in pairs if part is not None and whole is not None)
    return wrong > max(len(table.rows) / 10, len(table.rows) > 4) or not are_counts(table.sample(column))


def with_ice_time(table: Table, usual: tuple[int, int], notes: Notes) -> Table:
    """Keeps one column of ice time, the first that can be that."""
    keys = [key for key in ("minutes", "minutes_a_game") if key in table]
    believable = next((key for key in keys if ice_time_scale(table, key, usual)), None)
    for key in keys:
        if not believable and any(known_numbers(table.texts(key), time_reader)):
            warn_not_read(table, table.columns[key], "pim", notes, "is not ice time in minutes or seconds")
        if key != believable:
            table = table.with_column(key, None)
    return table


def ice_time_scale(table: Table, key: str, usual: tuple[int, int]) -> tuple[int, bool] | None:
    """The column's units to a minute, and whether it is for one game. Only one reading gives a `usual` game's time."""
    pairs = zip(known_numbers(table.texts(key), time_reader), known_numbers(table.texts("games")), strict=True)
    known = sorted(((time, games) for time, games in pairs if time and games), key=lambda pair: -pair[1])
    # The regulars tell best, as a total and an average are alike for a player with one game.
    regulars = known[: len(known) // 2 + 1]
    for unit, a_game in ((1, False), (60, False), (1, True), (60, True))[2 * (key == "minutes_a_game") :]:
        averages = [time / unit / (1 if a_game else games) for time, games in regulars]
        if averages and usual[0] <= statistics.median(averages) <= usual[1]:
            return unit, a_game
    return None


def warn_of_unread_columns(table: Table, who: str, notes: Notes) -> None:
    """For each figure that would be estimated, points out a column whose header or numbers look like it."""
    free = [at for at in table.other_columns() if _says_something(table, at) and at not in table.doubted]
    for key in _WANTED[who]:
        if any(have in table for have in (key, *_STAND_INS.get(key, ()))):
            continue
        if (column := next((at for at in free if _looks_like(table, at, key, who)), None)) is not None:
            by_header = column in table.candidates.get(key, ())
            warn_not_read(table, column, key, notes, "holds something else than its header says" * by_header)
            free.remove(column)


def _looks_like(table: Table, column: int, key: str, who: str) -> bool:
    kind, label = SKATER_TABLE if who == "skaters" else GOALIE_TABLE, table.labels[column]
    if kind.keys_for(label):
        return column in table.candidates.get(key, ())
    spellings, words = [name for name in kind.headers[key].split(", ") if len(name) > 2], kind.words(label)
    extra_words = [words - own for own in map(kind.words, spellings) if own and own < words]
    if any(not extra & _ANOTHER_STATISTIC for extra in extra_words):
        return kind.checks[key](table.sample(column))
    misspelled = nearest(label, [name for name in spellings if len(name) > 4], cutoff=0.8)
    return not words & _ANOTHER_STATISTIC and bool(misspelled or _numbers_suit(table, column, key, who))


def _says_something(table: Table, column: int) -> bool:
    """Not if it is all blanks and zeros, as for what nobody counted, or if it is PPG for points per game."""
    cells = table.sample(column)
    a_game = squeezed(table.labels[column]) == "ppg" and not are_counts(cells)
    return not a_game and any(cell.strip("0.:,") for cell in cells)


def _numbers_suit(table: Table, column: int, key: str, who: str) -> bool:
    """Whether a column adds up as this figure would in any league."""
    cells = table.sample(column)
    if key == "position":
        return are_positions(cells) and any(read_positions(cell) == ("D",) for cell in cells)
    if key == "minutes":
        usual = (8, 25) if who == "skaters" else (45, 65)
        scale = ice_time_scale(table.with_column("minutes", column), "minutes", usual)
        return scale is not None and (not scale[1] or all(":" in cell for cell in cells))
    values = [value or 0 for value in known_numbers(table.cells_at(column))]
    if len(set(values)) < 3 or any(value % 1 for value in values):
        return False

    def beside(other: str, low: float, high: float, each: Callable[[float, float], bool]) -> bool:
        figures: Sequence[float] = [figure or 0 for figure in known_numbers(table.texts(other))]
        return low * sum(figures) <= sum(values) <= high * sum(figures) and all(map(each, values, figures))

    match key:
        case "shots" | "shots_against":
            return beside("goals" if key == "shots" else "goals_against", 5, 16, lambda own, goals: own >= goals)
        case "starts":
            return beside("games", 0.8, 1, lambda own, games: own <= games)
        case "pim":
            return (
                beside("games", 0.1, 3, lambda own, _: own >= 0)
                and sum(value % 2 for value in values) < len(values) / 4
            )
        case "plus_minus":
            return 0.25 < sum(value < 0 for value in values) / len(values) < 0.75
    return False
