"""A league's games as the kernel's rows: a checked scoresheet (rule 17.2), and what games add to players' seasons."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.model.codes import LOSS, NO_ODDS, NULL, OVERTIME_LOSS, SIDES, TIED, WIN
from sim.model.errors import InputError
from sim.model.tables import TABLES, summed

Sheet = Mapping[str, Any]
Rows = dict[str, np.ndarray]
TEAM_TOTALS = ("goals", "shots", "pp_chances", "pp_goals", "sh_goals", "pim", "faceoff_wins")
LOGGED = {"goals": "goal_count", "penalties": "penalty_count", "injuries": "injury_count", "attempts": "attempt_count"}
WHOSE = ("season", "team", "player_id")  # a season's line. Its other columns add up


def sheet_rows(sheet: Sheet, teams: Sequence[str]) -> Rows:
    """Where nobody counted the shots, a player's goals are the only ones that are known."""
    totals = {f"{side}_{total}": sheet[side][total] for side in SIDES for total in TEAM_TOTALS}
    tables = {
        **{table: sheet[table] for table in LOGGED},
        "games": [{"ending": sheet["ending"], **{side: sheet[side]["team"] for side in SIDES}, **totals}],
        "goals": [*sheet["goals"], *_unlisted_goals(sheet)],
        "skater_games": [{**row, "shots": row["shots"] or row["goals"]} for row in sheet["skater_games"]],
        "goalie_games": [
            {**row, "shots_against": row["shots_against"] or row["goals_against"]} for row in sheet["goalie_games"]
        ],
    }
    return {
        table: _rows(table, [{**row, "season": 1, "game": sheet["game"]} for row in rows], teams)
        for table, rows in tables.items()
    }


def pack_entry(g: Any, rows: Rows) -> None:
    entry, game = g["entry"], rows["games"][0]
    named = np.concatenate([rows[table][name] for table in rows for name in TABLES[table].names if "_id" in name])
    if not NULL <= named.min() <= named.max() < g["skater_count"] + g["goalie_count"] - 2:
        raise InputError(f"the scoresheet of game {game['game']} names a player who is not in the league")
    entry["waiting"], entry["ending"] = True, game["ending"]
    for table, count in LOGGED.items():
        entry[count], g["logs"][table][: len(rows[table])] = len(rows[table]), rows[table]
    for side, entered in zip(SIDES, entry["sides"], strict=True):
        for total in TEAM_TOTALS:
            entered[total] = game[f"{side}_{total}"]
        for kind in ("skater", "goalie"):
            lines = rows[f"{kind}_games"][rows[f"{kind}_games"]["team"] == game[side]]
            entered[f"{kind}_count"], entered[f"{kind}s"][: len(lines)] = len(lines), lines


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


def joined(table: str, parts: Sequence[np.ndarray]) -> np.ndarray:
    """numpy would take far longer over comparing their columns than over joining them."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), TABLES[table].row)


def season_lines(kind: str, games: Sequence[Rows]) -> np.ndarray:
    """Rows of a "skater" or "goalie" season's table, which add up to what he did in these games."""
    table = f"{kind}_seasons"
    played = joined(f"{kind}_games", [rows[f"{kind}_games"] for rows in games])
    lines = np.zeros(len(played), TABLES[table].row)
    lines["games"] = 1
    for name in (*WHOSE, *summed(f"{kind}_games", table), _expected(table)):
        lines[name] = played[name]
    if kind == "goalie":
        lines["starts"], lines["shutouts"] = played["started"], played["shutout"]
        for name, decision in {"wins": WIN, "losses": LOSS, "ot_losses": OVERTIME_LOSS, "ties": TIED}.items():
            lines[name] = played["decision"] == decision
        return lines
    lines["points"] = played["goals"] + played["assists"]
    goals = joined("goals", [rows["goals"] for rows in games])
    goals = goals[goals["winning"] == 1]
    winners: Any = np.zeros(len(goals), lines.dtype)
    winners["team"], winners["player_id"], winners["winning_goals"] = goals["team"], goals["scorer_id"], 1
    return joined(table, [lines, winners])


def season_table(table: str, lines: np.ndarray, team_of: Mapping[int, int]) -> np.ndarray:
    """A row for each man and each team that he has played for, and for the one that he is with now."""
    today = np.zeros(len(team_of), lines.dtype)
    today["player_id"], today["team"] = list(team_of), list(team_of.values())
    lines = joined(table, [lines, today])
    keys = lines["player_id"].astype(np.int64) << 16 | lines["team"]
    _, first, row_of = np.unique(keys, return_index=True, return_inverse=True)
    totals: Any = lines[first]
    expected = _expected(table)
    for name in set(TABLES[table].names) - {*WHOSE, expected}:
        totals[name] = np.bincount(row_of, lines[name])
    sums, unknown = np.bincount(row_of, lines[expected]), np.bincount(row_of, lines[expected] == NO_ODDS) > 0
    totals["season"], totals[expected] = 1, np.where(unknown | (abs(sums) >= -NO_ODDS), NO_ODDS, sums)
    return totals[np.lexsort((first, totals["player_id"]))]


def _expected(table: str) -> str:
    return next(column.name for column in TABLES[table].columns if column.kind == "odds")


def record_of(g: Any, player_id: int) -> Any:
    return g["skaters" if player_id < g["skater_count"] - 1 else "goalies"][g["by_player_id"][player_id]]
