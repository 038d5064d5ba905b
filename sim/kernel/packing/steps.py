"""Packs a step of a league's season: a checked scoresheet (17.2), or the rosters after a move (17.3)."""

from collections.abc import Collection, Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np

from sim.kernel.packing.rosters import pack_rosters
from sim.model.codes import ENDINGS, NO_ODDS, NOBODY, NULL, SIDES
from sim.model.errors import InputError
from sim.model.setup import Setup
from sim.model.tables import TABLES

Sheet = Mapping[str, Any]
TEAM_TOTALS = ("goals", "shots", "pp_chances", "pp_goals", "sh_goals", "pim", "faceoff_wins")
LOGGED = {"goals": "goal_count", "penalties": "penalty_count", "injuries": "injury_count", "attempts": "attempt_count"}


def pack_entry(g: Any, sheet: Sheet, teams: Sequence[str]) -> None:
    entry = g["entry"]
    entry["waiting"], entry["ending"] = True, ENDINGS.index(sheet["ending"])

    def packed(table: str, rows: Sequence[Sheet]) -> np.ndarray:
        named = [value for row in rows for key, value in row.items() if key.endswith("_id") and value is not None]
        if not all(0 <= player < g["skater_count"] + g["goalie_count"] - 2 for player in named):
            raise InputError(f"the scoresheet of game {sheet['game']} names a player who is not in the league")
        return _rows(table, [{**row, "season": 1, "game": sheet["game"]} for row in rows], teams)

    for table, count in LOGGED.items():
        rows = packed(table, [*sheet[table], *_unlisted_goals(sheet)] if table == "goals" else sheet[table])
        entry[count], g["logs"][table][: len(rows)] = len(rows), rows
    for side, entered in zip(SIDES, entry["sides"], strict=True):
        for total in TEAM_TOTALS:
            entered[total] = NULL if sheet[side][total] is None else sheet[side][total]
        skaters, goalies = (_of(sheet, table, side) for table in ("skater_games", "goalie_games"))
        # Where nobody counted the shots, the goals are the only ones that are known.
        skaters = [{**row, "shots": row["shots"] or row["goals"]} for row in skaters]
        goalies = [{**row, "shots_against": row["shots_against"] or row["goals_against"]} for row in goalies]
        entered["skater_count"], entered["skaters"][: len(skaters)] = len(skaters), packed("skater_games", skaters)
        entered["goalie_count"], entered["goalies"][: len(goalies)] = len(goalies), packed("goalie_games", goalies)


def _of(sheet: Sheet, table: str, side: str) -> list[Sheet]:
    return [row for row in sheet[table] if row["team"] == sheet[side]["team"]]


def _unlisted_goals(sheet: Sheet) -> list[Sheet]:
    """The goals of a team whose scorers were not listed. They count against the goalies, and go in no table."""
    goals: list[Sheet] = []
    for side, other in (SIDES, SIDES[::-1]):
        if _of(sheet, "goals", side):
            continue
        won = sheet[side]["goals"] > sheet[other]["goals"]
        scored = sheet[side]["goals"] - (won and sheet["ending"] == "SO")
        beaten = [row["player_id"] for row in _of(sheet, "goalie_games", other) for _ in range(row["goals_against"])]
        own = [
            {"team": sheet[side]["team"], "goalie_id": goalie, "scorer_id": None, "period": None} for goalie in beaten
        ]
        if own and won and sheet["ending"] == "OT":
            own[-1]["period"] = 4
        goals += own + [{"team": sheet[side]["team"], "goalie_id": None, "scorer_id": None}] * (scored - len(own))
    return goals


def _rows(table: str, rows: Sequence[Sheet], teams: Sequence[str]) -> np.ndarray:
    """What a row leaves out is 0, and what it has as None is NULL."""
    packed = np.zeros(len(rows), TABLES[table].row)
    for column in TABLES[table].columns:
        labels = teams if column.kind == "team" else column.labels
        values = (row.get(column.name, labels[0] if labels else 0) for row in rows)
        packed[column.name] = [NULL if value is None else labels.index(value) if labels else value for value in values]
    return packed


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
                record["fit_for"], record["away_until"], record["games_lost"] = games + absence + 1, 0, 0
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
        record["season"], record["expected_goals"] = fresh[0], 0

    def lines(self, table: str, current: np.ndarray) -> np.ndarray:
        """A line for each man and team. A team for which he never played is left out, unless it is his last."""
        lines = np.concatenate([*self.closed[table], current])
        last_team = dict(current[["player_id", "team"]].tolist())
        summed = np.array([name not in ("season", "team", "player_id") for name in lines.dtype.names or ()])
        merged: dict[tuple[int, int], np.ndarray] = {}
        figures = lines.view(np.int32).reshape(len(lines), -1)
        for (player, team, games), line in zip(lines[["player_id", "team", "games"]].tolist(), figures, strict=True):
            if (player, team) in merged:
                unknown = (merged[player, team] == NO_ODDS) | (line == NO_ODDS)
                merged[player, team] = np.where(unknown, NO_ODDS, merged[player, team] + line * summed)
            elif games or team == last_team[player]:
                merged[player, team] = line
        in_order = [merged[key] for key in sorted(merged, key=lambda key: key[0])]
        return np.array(in_order, np.int32).view(lines.dtype).reshape(-1)
