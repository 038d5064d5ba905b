"""Rule 17.3: packing the rosters again in mid-season, with all that each man has done so far."""

from collections.abc import Collection
from math import ceil
from typing import Any

import numpy as np

from sim.kernel.packing.rosters import pack_rosters
from sim.model.codes import NOBODY
from sim.model.setup import Setup


def record_of(g: Any, player_id: int) -> Any:
    return g["skaters" if player_id < g["skater_count"] - 1 else "goalies"][g["by_player_id"][player_id]]


def games_played(g: Any, player_id: int) -> int:
    """By his team."""
    return int(g["teams"][record_of(g, player_id)["team"]]["game"])


def games_to_miss(g: Any, player_id: int) -> int:
    record = record_of(g, player_id)
    return max(int(record["fit_for"]) - games_played(g, player_id) - 1, 0) if "fit_for" in record.dtype.names else 0


class Moves:
    def __init__(self, g: Any) -> None:
        self.g = g
        self.closed: dict[str, list[np.ndarray]] = {"skater_seasons": [], "goalie_seasons": []}  # lines left behind
        self._arrivals: dict[int, dict[str, int]] = {}  # what is packed differently for each man who has moved

    def make(self, setup: Setup, cards: Collection[int]) -> None:
        """`setup` has the league as it is from now on, and `cards` are those of the man who moves."""
        games_then = {card: games_played(self.g, card) for card in cards}
        absence = max(games_to_miss(self.g, card) for card in cards)
        self._pack_again(setup)
        for card in cards:
            record, games = record_of(self.g, card), games_played(self.g, card)
            self._arrivals[card] = {"first_game": games + 1}
            if card < len(setup.league.skaters):
                record["fit_for"], record["away_until"] = games + absence + 1, 0
                self._open_line(record, "skater_seasons")
                continue
            for name in ("last_played", "barred_from"):  # these count his team's games
                record[name] = record[name] + games - games_then[card] if record[name] >= games_then[card] > 0 else 0
            left = max(int(self.g["teams"][record["team"]]["scheduled"]) - games, 0)
            start_pct = setup.league.goalies[card - len(setup.league.skaters)].start_pct
            self._arrivals[card]["allowance"] = ceil(start_pct * left / 100)
            self._open_line(record, "goalie_seasons")
        for card, fields in self._arrivals.items():
            for name, value in fields.items():
                record_of(self.g, card)[name] = value

    def _pack_again(self, setup: Setup) -> None:
        """Cards stand in the kernel by team and rank, so a move shifts them, and their seasons must follow."""
        g = self.g
        teams = g["teams"][: g["team_count"]]
        last_starters = g["goalies"]["player_id"][teams["last_starter"]]
        players = {kind: g[f"{kind}s"][1 : g[f"{kind}_count"]] for kind in ("skater", "goalie")}
        carried = {kind: (cards["player_id"].copy(), cards["season_bytes"].copy()) for kind, cards in players.items()}
        pack_rosters(g, setup)
        for kind, (player_ids, seasons) in carried.items():
            g[f"{kind}s"]["season_bytes"][g["by_player_id"][player_ids]] = seasons
        teams["last_starter"] = np.where(teams["last_starter"] == NOBODY, NOBODY, g["by_player_id"][last_starters])

    def _open_line(self, record: Any, table: str) -> None:
        """He starts a new line of statistics, by which he is paced from today."""
        line = np.array([record["season"]])
        self.closed[table].append(line)
        fresh = np.zeros_like(line)
        fresh["season"], fresh["team"], fresh["player_id"] = line["season"], record["team"], record["player_id"]
        record["season"] = fresh[0]

    def lines(self, table: str, current: np.ndarray) -> np.ndarray:
        """A line for each man and team. A team for which he never played is left out, unless it is his last."""
        lines = np.concatenate([*self.closed[table], current])
        last_team = dict(current[["player_id", "team"]].tolist())
        summed = np.array([name not in ("season", "team", "player_id") for name in lines.dtype.names or ()])
        merged: dict[tuple[int, int], np.ndarray] = {}
        figures = lines.view(np.int32).reshape(len(lines), -1)
        for (player, team, games), line in zip(lines[["player_id", "team", "games"]].tolist(), figures, strict=True):
            if (player, team) in merged:
                merged[player, team] = merged[player, team] + line * summed
            elif games or team == last_team[player]:
                merged[player, team] = line
        in_order = [merged[key] for key in sorted(merged, key=lambda key: key[0])]
        return np.array(in_order, np.int32).view(lines.dtype).reshape(-1)
