"""Packs the scoresheet of a game that was played by hand. It has been checked, and is shaped as a replay's JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.model.codes import ENDINGS, NULL, SIDES
from sim.model.errors import InputError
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
