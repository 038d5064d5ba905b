"""One season that is played in steps (part 17 of the rules). It pauses between games, on the kernel of every run."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from math import ceil
from typing import Any

import numpy as np

from sim.kernel.house_counts import Count, house_counts
from sim.kernel.packing.entry import Sheet, pack_entry
from sim.kernel.packing.rosters import pack_rosters
from sim.kernel.simulator import Rows, Simulator
from sim.model.codes import NULL, SIDES
from sim.model.league import Goalie
from sim.model.setup import Setup
from sim.model.tables import TABLES

GAME_TABLES = [name for name, table in TABLES.items() if "game" in (table.row.names or ())]
SEASON_TABLES = [name for name in TABLES if name not in GAME_TABLES]
# A season's fields that count a team's games, and so must be counted afresh for a man who changes teams.
BY_TEAM_GAMES = ("fit_for", "last_played", "barred_from")


class Ongoing(Simulator):
    watches_compiled = False  # one game takes a twentieth of a second, and a kernel with the recorder 20 s to compile

    def __init__(self, setup: Setup, number: int = 1) -> None:
        """`number` is the season whose dice it has."""
        super().__init__(setup)
        self.setup, self.number, self.g = setup, number, self.table[0]
        self.codes = [team.team for team in setup.league.teams]
        self._played: dict[str, list[np.ndarray]] = {name: [] for name in TABLES}  # and lines that a move has closed
        self._arrivals: dict[int, dict[str, int]] = {}  # what is packed differently for each man who has moved
        self._memory = self._changing_memory()
        self._before = self._saved()
        self.g["step"]["pauses"] = True
        self.play_to(0)
        self.g["step"]["resumes"] = True

    @property
    def game(self) -> int:
        """The last that was played."""
        return int(self.g["game"])

    @property
    def finished(self) -> bool:
        return bool(self.g["finished"])

    def card(self, player_id: int) -> Any:
        """A player's record in the kernel."""
        kind = "skaters" if player_id < len(self.setup.league.skaters) else "goalies"
        return self.g[kind][self.g["by_player_id"][player_id]]

    def games_played_by(self, player_id: int) -> int:
        """By his team."""
        return int(self.g["teams"][self.card(player_id)["team"]]["game"])

    def play_to(self, game: int) -> None:
        self.g["step"]["after_game"] = game
        for name, rows in self.play(self.number, 1, GAME_TABLES).items():
            self._played[name].append(rows.copy())

    def enter(self, sheet: Sheet) -> None:
        """Takes the next game from its scoresheet."""
        house, playoffs = self.g["house"], int(self.g["playoff_round"] > 0)
        given = {
            (row["rule"], row["count"], row["team"], row["player_id"]): row["value"] for row in sheet.get("house", ())
        }
        counts = (
            [
                (count, given.get((count.rule, count.name, count.team, count.player_id)))
                for count in self.counts_of_next_game()
            ]
            if given
            else []
        )
        events_before = house["events"][: house["event_count"]].copy()
        pack_entry(self.g, sheet, self.codes)
        self.play_to(self.game + 1)
        self.g["entry"]["waiting"] = False
        for count, value in counts:
            if value is not None and count.lasts == "event":
                house["events"][count.place][playoffs] = events_before[count.place][playoffs] + value
            elif value is not None:
                house["counters"][count.place] = value

    def next_teams(self) -> list[str]:
        """The visitors and the home team."""
        return [self.codes[self.g["next"][side]] for side in SIDES]

    def counts_of_next_game(self) -> list[Count]:
        return house_counts(self.setup, self.next_teams())

    def watch_next(self) -> tuple[Rows, np.ndarray]:
        self.g["step"]["after_game"] = self.game + 1
        return self.watch(self.number, self.game + 1)

    @contextmanager
    def before_the_face_off(self) -> Iterator[Any]:
        """The kernel's state with the next game's lineups set. Afterwards all is as it was."""
        with self._for_now():
            self.g["step"]["after_game"], self.g["step"]["only_lineups"] = self.game + 1, True
            self.play(self.number, 1, ())
            yield self.g

    def finish(self, season: int, tables: Collection[str]) -> Rows:
        """The rest of the season, on the dice of season number `season`. Afterwards all is as it was."""
        with self._for_now():
            self.g["step"]["pauses"] = False
            rows = {name: table.copy() for name, table in self.play(season, 1, tables).items()}
        for table in rows.values():
            table["season"] = season
        return rows

    def tables(self) -> Rows:
        """Every table, as the season stands."""
        with self._for_now():
            self.g["step"]["after_game"] = self.game
            totals = self.play(self.number, 1, SEASON_TABLES)
        rows = {
            name: np.concatenate([*self._played[name], *([totals[name]] if name in totals else [])]) for name in TABLES
        }
        rows["goals"] = rows["goals"][rows["goals"]["scorer_id"] != NULL]
        return rows | {name: _a_line_for_each_team(rows[name]) for name in ("skater_seasons", "goalie_seasons")}

    def move(self, setup: Setup, cards: Collection[int]) -> None:
        """Rule 17.3. `setup` has the league as it is from now on, and `cards` are those of the man who moves."""
        everyone = range(len(setup.league.players))
        carried = {
            kind: self.g[kind]["season_bytes"][: self.g[f"{kind[:-1]}_count"]].copy() for kind in ("skaters", "goalies")
        }
        places = self.g["by_player_id"][everyone]
        games_then = {card: self.games_played_by(card) for card in cards}
        absence = max(self.games_to_miss(card) for card in cards)
        self.setup = setup
        pack_rosters(self.g, setup)
        for kind, ids in (
            ("skaters", everyone[: len(setup.league.skaters)]),
            ("goalies", everyone[len(setup.league.skaters) :]),
        ):
            self.g[kind]["season_bytes"][self.g["by_player_id"][ids]] = carried[kind][places[ids]]
        for card in cards:
            self._arrive(card, games_then[card], absence)
        for card, fields in self._arrivals.items():
            for name, value in fields.items():
                self.card(card)[name] = value

    def games_to_miss(self, player_id: int) -> int:
        record = self.card(player_id)
        fit_for = int(record["fit_for"]) if "fit_for" in record.dtype.names else 0
        return max(fit_for - self.games_played_by(player_id) - 1, 0)

    def _arrive(self, player_id: int, games_then: int, absence: int) -> None:
        """He starts a new line of statistics, and is paced from today."""
        record, player, games = (
            self.card(player_id),
            self.setup.league.players[player_id],
            self.games_played_by(player_id),
        )
        for name in set(BY_TEAM_GAMES).intersection(record.dtype.names):
            record[name] = record[name] + games - games_then if record[name] >= max(games_then, 1) else 0
        if absence:
            record["fit_for"] = games + absence + 1
        table = "goalie_seasons" if isinstance(player, Goalie) else "skater_seasons"
        self._played[table].append(np.array([record["season"]]))
        line = np.zeros(1, TABLES[table].row)
        line["season"], line["team"], line["player_id"] = 1, record["team"], player_id
        record["season"] = line[0]
        self._arrivals[player_id] = {"first_game": games + 1}
        if isinstance(player, Goalie):
            left = max(int(self.g["teams"][record["team"]]["scheduled"]) - games, 0)
            self._arrivals[player_id]["allowance"] = ceil(player.start_pct * left / 100)

    def play(self, first: int, count: int, tables: Collection[str] = TABLES) -> Rows:
        self._before = self._saved()
        return super().play(first, count, tables)

    def rewind(self) -> None:
        self._restore(self._before)

    @contextmanager
    def _for_now(self) -> Iterator[None]:
        saved, step = self._saved(), self.g["step"].copy()
        try:
            yield
        finally:
            self._restore(saved)
            self.g["step"] = step

    def _changing_memory(self) -> list[np.ndarray]:
        """All that lasts from one game to the next."""
        counts = {"sides": 2} | {f"{part}s": self.g[f"{part}_count"] for part in ("team", "skater", "goalie")}
        house = self.g["house"]
        return [
            self.g["season_bytes"],
            *(self.g[part]["season_bytes"][:count] for part, count in counts.items()),
            house["events"][: house["event_count"]],
            house["counters"][: house["counter_count"], : counts["skaters"] + counts["goalies"]],
        ]

    def _saved(self) -> list[np.ndarray]:
        return [part.copy() for part in self._memory]

    def _restore(self, saved: list[np.ndarray]) -> None:
        for part, content in zip(self._memory, saved, strict=True):
            part[:] = content


def _a_line_for_each_team(lines: np.ndarray) -> np.ndarray:
    """Adds up a man's spells with one team. A team for which he never played is left out, unless it is his last."""
    merged: dict[tuple[int, int], np.ndarray] = {}
    last_team = dict(lines[["player_id", "team"]].tolist())
    counts = np.array([name not in ("season", "team", "player_id") for name in lines.dtype.names or ()])
    figures = lines.view(np.int32).reshape(len(lines), -1)
    for (player, team, games), line in zip(lines[["player_id", "team", "games"]].tolist(), figures, strict=True):
        if (player, team) in merged:
            merged[player, team] = merged[player, team] + line * counts
        elif games or team == last_team[player]:
            merged[player, team] = line
    in_order = [merged[key] for key in sorted(merged, key=lambda key: key[0])]
    return np.array(in_order, np.int32).view(lines.dtype).reshape(-1)
