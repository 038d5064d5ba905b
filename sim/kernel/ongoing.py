"""One season that is played in steps (part 17 of the rules). It pauses between games, on the kernel of every run."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.kernel.packing.steps import Moves, Sheet, pack_entry
from sim.kernel.simulator import Rows, Simulator, Tables
from sim.model.codes import NULL, SIDES
from sim.model.house import Counter, Event, declared
from sim.model.setup import Setup
from sim.model.tables import TABLES, table_names

GAME_TABLES = [name for name in table_names("box") if "game" in TABLES[name].names]
SEASON_TABLES = [name for name in table_names("box") if name not in GAME_TABLES]


@dataclass(frozen=True)
class Count:
    """One counter or event, for the game, one team or one player."""

    rule: str
    name: str
    team: str | None
    player_id: int | None
    place: tuple[int, int]  # in the kernel's counters or events
    lasts: str  # "game" or "season"; or "event", which is counted for a team

    def value(self, g: Any) -> int:
        return int(g["house"]["events" if self.lasts == "event" else "counters"][self.place].sum())

    def record(self, value: int) -> dict[str, Any]:
        """As a scoresheet has it: a counter's value after the game, or how often an event came in it."""
        return {"rule": self.rule, "count": self.name, "team": self.team, "player_id": self.player_id, "value": value}


def house_counts(setup: Setup, teams: Sequence[str]) -> list[Count]:
    """For a game between these teams."""
    numbers = {team.team: number for number, team in enumerate(setup.league.teams)}
    players = enumerate(setup.league.players if setup.house else ())
    owners: dict[str, list[tuple[str | None, int | None, int]]] = {
        "game": [(None, None, 0)],
        "team": [(team, None, numbers[team]) for team in teams],
        "rivals": [
            (ours, None, numbers[ours] * len(numbers) + numbers[theirs]) for ours, theirs in (teams, teams[::-1])
        ],
        "player": [(card.team, number, number) for number, card in players if card.team in teams and not card.sits_out],
    }
    kinds = [
        (slot, file, name, it.of, it.lasts) for slot, (file, name, it) in enumerate(declared(setup.house, Counter))
    ]
    kinds += [(slot, file, name, "team", "event") for slot, (file, name, _) in enumerate(declared(setup.house, Event))]
    return [
        Count(file.name, name, team, player, (slot, owner), lasts)
        for slot, file, name, of, lasts in kinds
        for team, player, owner in owners[of]
    ]


class Ongoing(Simulator):
    watches_compiled = False  # one game takes a twentieth of a second, and a kernel with the recorder 20 s to compile

    def __init__(self, setup: Setup, number: int = 1, *, interpret: bool = False) -> None:
        """`number` is the season whose dice it has."""
        super().__init__(setup, interpret=interpret)
        self.setup, self.number, self.g = setup, number, self.table[0]
        self.codes = [team.team for team in setup.league.teams]
        self._played: dict[str, list[np.ndarray]] = {name: [] for name in GAME_TABLES}
        self._moves = Moves(self.g)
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

    def play_to(self, game: int) -> None:
        self.g["step"]["after_game"] = game
        for name, rows in self.play(self.number, 1, GAME_TABLES).items():
            self._played[name].append(rows)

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
            rows = self.play(season, 1, tables)
        for table in rows.values():
            table["season"] = season
        return rows

    def tables(self) -> Rows:
        """Every table, as the season stands."""
        with self._for_now():
            self.g["step"]["after_game"] = self.game
            rows = self.play(self.number, 1, SEASON_TABLES)
        rows |= {name: self._moves.lines(name, rows[name]) for name in self._moves.closed}
        rows |= {name: np.concatenate(parts) for name, parts in self._played.items()}
        rows["goals"] = rows["goals"][rows["goals"]["scorer_id"] != NULL]  # a scoresheet need not list them
        return {name: rows[name] for name in table_names("box")}

    def move(self, setup: Setup, cards: Collection[int]) -> None:
        self.setup = setup
        self._moves.make(setup, cards)

    def fill(self, first: int, count: int, tables: Collection[str], buffers: dict[str, np.ndarray]) -> Tables:
        self._before = self._saved()
        return super().fill(first, count, tables, buffers)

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
            house["counters"][
                : house["counter_count"], : max(counts["skaters"] + counts["goalies"], counts["teams"] ** 2)
            ],
        ]

    def _saved(self) -> list[np.ndarray]:
        return [part.copy() for part in self._memory]

    def _restore(self, saved: list[np.ndarray]) -> None:
        for part, content in zip(self._memory, saved, strict=True):
            part[:] = content
