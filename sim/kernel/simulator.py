"""The Python side of the kernel: packs a setup, owns the buffers and calls `play_seasons`."""

from collections.abc import Collection

import numpy as np

from sim.kernel.builds import Build, kernel
from sim.kernel.packing.league import pack, pack_schedule
from sim.kernel.runtime import interpreter
from sim.kernel.season.calendar import Buffers, play_seasons
from sim.model.codes import NULL
from sim.model.house import event_names
from sim.model.setup import Setup
from sim.model.tables import TABLES, Columns, as_rows, table_names

Rows = dict[str, np.ndarray]  # by table, an array of records
Tables = dict[str, Columns]
BOX = table_names("box")

# Room to start with. A buffer that overflows is made larger, and the seasons are played again.
ROWS_A_GAME = {"goalie_games": 3, "goals": 9, "penalties": 11, "injuries": 1, "attempts": 2, "shots": 90, "shifts": 65}


def _buffer(table: str, rows: int) -> np.ndarray:
    """Columns that lay a round number of bytes apart would fight for the same few places in the processor's cache."""
    return np.empty((len(TABLES[table].columns), rows and (rows // 32 + 1) * 32 + 16), np.int32)


class Simulator:
    """Plays seasons of one setup. It is for one thread at a time."""

    watches_compiled = True

    def __init__(self, setup: Setup, *, interpret: bool = False) -> None:
        self._interpret = interpret or interpreter.is_asked_for()
        self._house = setup.house
        self.loaded_dice: list[tuple[int, int, int]] = []  # for the game that is watched: purpose, who and value
        self.table = pack(setup)
        self.schedule = pack_schedule(setup)
        league, playoffs = setup.league, self.table[0]["playoffs"]
        series = (setup.settings.season.playoff_teams or 0) * bool(playoffs["share"])
        games = len(self.schedule) + series * int(playoffs["best_of"].max())
        self._room = {name: games * rows for name, rows in ROWS_A_GAME.items()} | {
            "games": games,
            "skater_games": games * 2 * (league.forwards + league.defensemen),
            "standings": len(league.teams),
            "skater_seasons": len(league.skaters),
            "goalie_seasons": len(league.goalies),
            "house_events": len(league.teams) * len(event_names(setup.house)),
        }

    def play(self, first: int, count: int, tables: Collection[str] = BOX) -> Rows:
        """As `fill`, but with each table copied into rows."""
        return {name: as_rows(name, columns) for name, columns in self.fill(first, count, tables, {}).items()}

    def fill(self, first: int, count: int, tables: Collection[str], buffers: dict[str, np.ndarray]) -> Tables:
        """The columns of these tables for seasons `first` onwards.

        They lie in `buffers`, which may start empty. Using them again saves the system from clearing new memory.
        """
        needed = {name: self._room[name] * count for name in tables}
        while True:
            for name, rows in needed.items():
                if name not in buffers or buffers[name].shape[1] < rows:
                    buffers[name] = _buffer(name, rows)
            g = self.table[0]
            g["rows"], g["recorder"]["count"], g["recorder"]["scripted"] = (0,) * len(TABLES), 0, len(self.loaded_dice)
            g["recorder"]["script"][: len(self.loaded_dice)] = [(*die, 0) for die in self.loaded_dice]
            g["recorder"]["moment"] = g["recorder"]["refused"] = 0
            out = Buffers(*(buffers[name] if name in tables else _buffer(name, 0) for name in TABLES))
            watching, coached = bool(g["recorder"]["game"]), bool(g["recorder"]["coached"])
            interpret = self._interpret or (watching and not self.watches_compiled and not coached)
            recording = watching or coached or not set(tables) <= set(BOX)
            play = kernel(play_seasons, self._house, Build(recording, interpret, self._interpret, coached))
            play(self.table, self.schedule, int(first), int(count), out)
            written = {name: int(g["rows"][name]) for name in tables}
            if all(rows <= buffers[name].shape[1] for name, rows in written.items()):
                return {
                    name: dict(zip(TABLES[name].names, buffers[name][:, :rows], strict=True))
                    for name, rows in written.items()
                }
            needed = {name: rows + rows // 4 for name, rows in written.items()}
            self.rewind()

    def rewind(self) -> None:
        """Before the same games are played again with more room. A whole season starts afresh by itself."""

    def stop_after(self, game: int) -> "Simulator":
        """Has it play only the start of a season."""
        step = self.table[0]["step"]
        step["pauses"], step["after_game"] = True, game
        return self

    def dice_not_rolled(self) -> int:
        return int((self.table[0]["recorder"]["script"]["what"][: len(self.loaded_dice)] != NULL).sum())

    def watch(self, season: int, game: int) -> tuple[Rows, np.ndarray]:
        """One game's rows, and what the recorder saw of it (see events.py). There are none if it is not played."""
        recorder = self.table[0]["recorder"]
        recorder["game"] = game
        try:
            rows = self.play(season, 1, [name for name, table in TABLES.items() if "game" in table.names])
        finally:
            recorder["game"] = 0
        events = recorder["events"][: recorder["count"]].copy()
        return {name: table[table["game"] == game] for name, table in rows.items()}, events
