"""A run's tables as numpy columns, one part at a time, so that no summary holds more than a part."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from sim.model.codes import NULL, SHOOTOUT
from sim.model.errors import InputError, did_you_mean, shown
from sim.model.house import event_names
from sim.model.tables import TABLES, Columns, where
from sim.store.run import Run, Seasons


class Scan:
    """Columns come as the kernel wrote them: teams and labels as their numbers, and nulls as NULL."""

    def __init__(self, results: Run, seasons: Seasons = None) -> None:
        if not isinstance(results, Run):
            raise InputError(
                f"a summary needs a run, as from sim.run or sim.load, not a {type(results).__name__}; "
                "a comparison's runs are in its .runs"
            )
        self.results = results
        self._wanted = results.chosen(seasons)
        self.seasons = len(self._wanted or results.seasons)
        if not self.seasons:
            raise InputError(f"{results.folder} has no finished season yet; finish it with --resume")
        # Read afresh, as the user may have sorted the frames that `results` keeps.
        self.teams = results.table("teams")
        self.players = results.table("players")

    def parts(self, table: str, columns: str) -> Iterator[Columns]:
        """`columns` are names with spaces between them."""
        names, teams = columns.split(), list(self.teams.team)
        labels = {column.name: column.labels or teams for column in TABLES[table].columns}
        if "event" in names:
            labels["event"] = event_names(self.results.setup.house)
        for part in self.results.arrow_parts(table, self._wanted, names):
            yield {name: _numbers(part[name], labels[name]) for name in names}

    def with_games(self, table: str, columns: str, of_games: str = "") -> Iterator[tuple[Columns, Columns]]:
        """The regular season's played games, and a table's rows from those games. A row's `at` is its game's index."""
        self.results.check_has(table)
        for games, rows in zip(
            self.played_games(f"season game {of_games}"), self.parts(table, f"season game {columns}"), strict=True
        ):
            keys, wanted = _game_keys(games), _game_keys(rows)
            rows["at"] = np.searchsorted(keys, wanted)  # games are stored in order
            yield games, where(rows, np.append(keys, NULL)[rows["at"]] == wanted)

    def played_games(self, columns: str) -> Iterator[Columns]:
        """The regular season, without games whose real scores were kept."""
        for games in self.parts("games", " ".join(dict.fromkeys([*columns.split(), "playoff_round", "home_shots"]))):
            yield where(games, were_played(games))


def were_played(games: Columns) -> np.ndarray:
    """Which games are of the regular season and have all their figures, as kept results and some scoresheets do not."""
    known = [values != NULL for name, values in games.items() if name.startswith(("home_", "visitor_"))]
    return np.logical_and.reduce([games["playoff_round"] == 0, *known])


def goals_in_play(games: Columns, side: str) -> np.ndarray:
    """The goals of "home" or "visitor" in each game, less the one that the winner of a shootout is given."""
    ours, theirs = games[f"{side}_goals"], games["visitor_goals" if side == "home" else "home_goals"]
    return ours - ((games["ending"] == SHOOTOUT) & (ours > theirs))


def check_choice(choice: object, choices: Sequence[str], complaint: str) -> None:
    if choice not in choices:
        raise InputError(f"{complaint} {shown(choice)}; {did_you_mean(str(choice), choices)}")


def ratio(top: np.ndarray | float, bottom: np.ndarray | float) -> np.ndarray:
    """NaN where there is nothing to divide by."""
    return top / np.where(np.equal(bottom, 0), np.nan, bottom)


def _game_keys(rows: Columns) -> np.ndarray:
    return rows["season"].astype(np.int64) << 32 | rows["game"]


def _numbers(column: pa.ChunkedArray, labels: Sequence[str]) -> np.ndarray:
    values = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_dictionary(values.type):
        stored = values.dictionary.to_pylist()
        codes = np.array([*map(list(labels).index, stored), NULL], np.int32)
        return codes[_filled(values.indices)]
    return _filled(values)


def _filled(values: pa.Array) -> np.ndarray:
    return (values.fill_null(NULL) if values.null_count else values).to_numpy(zero_copy_only=False)
