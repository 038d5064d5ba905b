"""A game's scoresheet, as plain data that is also its JSON."""

from collections import Counter
from typing import Any

from sim.kernel.runtime.events import Note
from sim.model.codes import SIDES
from sim.model.league import Skater
from sim.pages.replay.game import Replay, Row

TEAM_FIGURES = ("goals", "shots", "pp_chances", "pp_goals", "sh_goals", "pim", "faceoff_wins")
LISTS = ("goals", "penalties", "injuries", "attempts", "skater_games", "goalie_games")
NAMED = {"player_id": "name", **{f"{who}_id": who for who in ("scorer", "assist1", "assist2", "goalie", "shooter")}}


def scoresheet(replay: Replay) -> dict[str, Any]:
    """Its lists are this game's rows of the run's tables, with a name beside each `player_id`."""
    game = replay.game
    shots, goals = _shots(replay), Counter((goal["team"], goal["period"]) for goal in replay.rows["goals"])
    begun = [event.value for event in replay.events if event.what == Note.PERIOD]
    periods = range(1, max([0, *begun, *(period for _, period in goals)]) + 1) if begun else ()
    sheet = {
        "format": 1,
        "league": replay.setup.league.name,
        **{key: game[key] for key in ("season", "game", "playoff_round", "ending")},
        "date": game["date"] and game["date"].date().isoformat(),
        "kept": replay.kept,
        "by_hand": game["by_hand"],
    }
    if replay.setup.house:
        sheet["house_rules"] = [file.path for file in replay.setup.house]
    for side, team in zip(SIDES, replay.teams, strict=True):
        sheet[side] = {
            "team": team.team,
            "name": team.name,
            **{figure: game[f"{side}_{figure}"] for figure in TEAM_FIGURES},
            "goals_by_period": [goals[team.team, period] for period in periods],
            "shots_by_period": [shots[team.team, period] for period in periods],
        }
    for table in LISTS:
        sheet[table] = [_with_names(replay, row) for row in replay.rows[table]]
    return sheet | ({"house": list(replay.house)} if replay.house else {})


def _with_names(replay: Replay, row: Row) -> Row:
    players, named = replay.setup.league.players, {}
    for column, value in row.items():
        if column not in ("season", "game"):
            named[column] = value
        if column in NAMED:
            named[NAMED[column]] = None if value is None else players[value].name
    if "player_id" in row:
        player = players[row["player_id"]]
        named["position"] = player.positions[0] if isinstance(player, Skater) else "G"
    return named


def _shots(replay: Replay) -> Counter[tuple[str, int]]:
    """Shots on goal by team and period. One that scores is in its goal's period, which may be the next (8.7)."""
    players, period = replay.setup.league.players, 0
    shots: list[tuple[str, int]] = []
    for what, who, value, _ in replay.events:
        if what == Note.PERIOD:
            period = value
        elif what == Note.ON_GOAL:
            shots.append((players[who].team, period))
        elif what == Note.GOAL:
            shots[-1] = players[who].team, replay.rows["goals"][value]["period"]
    return Counter(shots)
