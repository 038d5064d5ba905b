"""A scoresheet or a team's lines as a form, and back. A field is named by its place, such as goals[0].scorer."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sim.model.codes import MISCONDUCT_ALONE, SIDES
from sim.model.words import clock, period_name
from sim.season import forms

Record = dict[str, Any]

# The lists of what happened, each with its title and the blank rows that it has at first.
EVENTS = {
    "goals": ("Goals", 7),
    "penalties": ("Penalties", 4),
    "injuries": ("Injuries", 1),
    "attempts": ("Shootout", 6),
}
LINEUPS = {"goalie_games": "Goalies", "skater_games": "Skaters"}
TOTALS = {
    "shots": "Shots",
    "shots_by_period": "Shots by period",
    "pp_chances": "Power plays",
    "faceoff_wins": "Face-offs won",
}
CARRIED = {"attempts": ("kind", "approach"), "goalie_games": ("fatigued_shots",), "house": ("player_id",)}  # unseen
MORE_ROWS = 4
_PLACE = re.compile(r"(\w+)\[(\d{1,3})\]\.(\w+)")


def _offered(words: Mapping[str, str]) -> dict[str, str]:
    return {"": ""} | {meaning: word.capitalize() for word, meaning in words.items() if meaning}


def choices(rosters: Mapping[str, Mapping[str, Sequence[str]]]) -> dict[str, dict[str, Any]]:
    """For each list, what its columns offer. `rosters` are the names in "skater_games" and "goalie_games" by team."""

    def men(*lists: str) -> dict[str, Any]:
        return {"": ""} | {team: {name: name for it in lists for name in own[it]} for team, own in rosters.items()}

    skaters, goalies, anybody = men("skater_games"), men("goalie_games"), men("skater_games", "goalie_games")
    period = {"period": {"": ""} | {str(number): period_name(number) for number in range(1, forms.MOST_PERIODS + 1)}}
    points = dict.fromkeys(("scorer", "assist1", "assist2"), skaters) | {
        "goalie": goalies | {forms.EMPTY_NET: "Empty net"}
    }
    teams = {team: team for team in ("", *rosters)}
    return {
        "goals": period | points | {"strength": _offered(forms.STRENGTHS), "shot": _offered(forms.SHOTS)},
        "penalties": period | {"name": anybody, "kind": _offered(forms.PENALTIES), "team": teams},
        "injuries": period | {"name": anybody, "length": _offered(forms.INJURIES)},
        "attempts": {"shooter": skaters, "goal": _offered({"yes": "yes", "no": "no"}), "goalie": goalies},
        "goalie_games": {"played": {it: it.capitalize() for it in forms.PLAYED}, "decision": _offered(forms.DECISIONS)},
        "ending": {"": "By the score"} | {meaning: word.capitalize() for word, meaning in forms.ENDINGS.items()},
    }


def to_correct(played: Record, men: Mapping[int, Record]) -> Record:
    """A replay's JSON as a form has it, without what follows from the rest: that would have to be mended twice.

    `men` are both teams' players by `player_id`, each with his `team`, `name` and whether he is `in_goal`.
    """

    def row_of(name: str, stored: Record) -> Record:
        row = {key: stored.get(key) for key in (*forms.HEADINGS[name], *CARRIED.get(name, ()))}
        for key in ("name", "scorer", "assist1", "assist2", "goalie", "shooter"):
            if (card := stored.get("player_id" if key == "name" else f"{key}_id", -1)) in men:
                row[key] = men[card]["name"]
        times = {key: clock(stored[f"{key}_s"]) for key in ("time", "toi") if stored.get(f"{key}_s") is not None}
        lists = {key: "; ".join(cell) + ";" for key, cell in row.items() if cell and isinstance(cell, list)}
        return row | times | lists

    sheet: Record = {name: [row_of(name, row) for row in played.get(name, ())] for name in (*EVENTS, *LINEUPS, "house")}
    for goal in sheet["goals"]:
        goal["goalie"] = goal["goalie"] or forms.EMPTY_NET
    for penalty in sheet["penalties"]:
        is_alone = (penalty["kind"], penalty["minutes"]) == ("misconduct", MISCONDUCT_ALONE)
        penalty.update(kind="alone" if is_alone else penalty["kind"], team=None if penalty["name"] else penalty["team"])
    for attempt in sheet["attempts"]:
        attempt["goal"] = "yes" if attempt["goal"] else "no"
    for side in SIDES:
        sheet[side] = {key: played[side][key] for key in ("team", "goals", *TOTALS)}
        _leave_what_follows(sheet, played, side)
    listed = {row["name"] for name in LINEUPS for row in sheet[name]}
    for man in (man for man in men.values() if man["name"] not in listed):
        sheet["goalie_games" if man["in_goal"] else "skater_games"].append(dict(man, played="no", dressed="no"))
    return sheet | {"ending": played["ending"]}


def _leave_what_follows(sheet: Record, played: Record, side: str) -> None:
    team = played[side]["team"]
    skaters, goalies = (
        [row for row in sheet[name] if row["team"] == team] for name in ("skater_games", "goalie_games")
    )
    has_goals, has_penalties = (any(row["team"] == team for row in played[name]) for name in ("goals", "penalties"))
    uncounted = played["by_hand"] and all(row["shots"] == row["goals"] for row in skaters)
    follows = {"goals": has_goals, "assists": has_goals, "pim": has_penalties, "shots": uncounted}
    follows["plus_minus"] = any(goal["on_ice"] for goal in sheet["goals"])
    for row in skaters:
        row.update({key: None for key in follows if follows[key] or (not row[key] and key != "shots")}, dressed="yes")
    starters = [row["player_id"] for row in played["goalie_games"] if row["team"] == team]
    for row, stored in zip(goalies, (it for it in played["goalie_games"] if it["player_id"] in starters), strict=True):
        row["played"] = "started" if stored["started"] else "relieved"
        if len(goalies) == 1:
            row.update(decision=None, goals_against=None, shots_against=None)
        elif played[SIDES[side == SIDES[0]]]["shots"] is None:
            row.update(shots_against=None)
    for row in (*skaters, *goalies):
        row.update({key: None for key, nothing in (("toi", "0:00"), ("fatigued_shots", 0)) if row.get(key) == nothing})
    if not uncounted and not played["kept"]:
        sheet[side]["shots"] = None


def bare(sheet: Record) -> Record:
    """Only its score, and who played."""
    kept = ("team", "name", "dressed", "played")
    lineups = {name: [{key: row.get(key) for key in kept} for row in sheet[name]] for name in LINEUPS}
    score = {side: {key: sheet[side][key] for key in ("team", "goals")} for side in SIDES}
    return sheet | {name: [] for name in EVENTS} | lineups | score | {"ending": None}


def rows_in(form: Mapping[str, Any], name: str) -> int:
    places = filter(None, map(_PLACE.fullmatch, form))
    return max((int(place[2]) + 1 for place in places if place[1] == name), default=0)


def as_typed(form: Mapping[str, Sequence[str]]) -> tuple[Record, dict[str, str]]:
    """What `season enter` takes; and for each of its rows, such as goals[0], the form's, as blank ones are left out."""
    sheet: Record = {}
    lists: dict[str, dict[int, Record]] = {}
    for field, text in ((field, cells[0].strip()) for field, cells in form.items() if cells[0].strip()):
        side, _, key = field.partition(".")
        if place := _PLACE.fullmatch(field):
            lists.setdefault(place[1], {}).setdefault(int(place[2]), {})[place[3]] = text
        elif side in SIDES:
            sheet.setdefault(side, {})[key] = text.replace(",", " ").split() if key == "shots_by_period" else text
        elif field in ("game", "ending", "team"):
            sheet[field] = text
    rows_of_the_form = {}
    for name, rows in lists.items():
        for number, row in sorted(rows.items()):
            row = {"dressed": "no"} | row if name == "skater_games" else row
            if _says_something(name, row):
                rows_of_the_form[f"{name}[{len(sheet.setdefault(name, []))}]"] = f"{name}[{number}]"
                sheet[name].append(row)
    return sheet, rows_of_the_form


def _says_something(name: str, row: Record) -> bool:
    given = row.keys() - {*CARRIED.get(name, ())}
    if name in LINEUPS:
        return "no" not in (row.get("dressed"), row.get("played")) or len(given - {"team", "name"}) > 1
    return "value" in row if name == "house" else bool(given)
