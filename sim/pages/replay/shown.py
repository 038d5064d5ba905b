"""A game's scoresheet as users hold it, and as they see it."""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import asdict
from typing import Any

import pandas as pd

from sim.analysis.scan import check_choice
from sim.pages.replay.narrator import Line
from sim.pages.replay.scoresheet import LISTS
from sim.pages.replay.transcript import as_text
from sim.pages.replay.words import CHANCE_NAMES, PENALTY_NAMES, absence, clock, period_name
from sim.pages.view import Block, Heading, Paragraph, Shown, Table

Sheet = dict[str, Any]
ENDINGS = {"REG": "", "OT": ", in overtime", "SO": ", in a shootout", "TIE": ", a tie"}


class Scoresheet(Shown):
    """One game. `table(name)` gives a part of it for pandas, and `to_dict()` what `replay --json` prints."""

    def __init__(self, sheet: Sheet, rolls: list[Line] | None = None, house: list[Sheet] | None = None) -> None:
        self._sheet, self._rolls, self._house = sheet, rolls, house

    def to_dict(self) -> Sheet:
        rolls = {} if self._rolls is None else {"rolls": [asdict(line) for line in self._rolls]}
        return deepcopy(self._sheet) | rolls

    def table(self, name: str) -> pd.DataFrame:
        """One of goals, penalties, injuries, attempts, skater_games and goalie_games; with `rolls`, rolls or house."""
        check_choice(name, [*LISTS, *["rolls", "house"] * (self._rolls is not None)], "this scoresheet has no table")
        if name == "house":
            return pd.DataFrame(self._house or [], columns=["card", "rule", "did", "what", "who", "was", "value"])
        return pd.DataFrame(self.to_dict()[name])

    def view(self) -> list[Block]:
        sheet = self._sheet
        if sheet["kept"]:
            why = "This score was kept from the schedule. The game was not played, so it has no scoresheet."
            return [*_result(sheet), Paragraph(why)]
        return [
            *_result(sheet),
            *([Paragraph(as_text(self._rolls), verbatim=True)] if self._rolls else []),
            *([Paragraph("It was played by hand.")] if sheet["by_hand"] else _line_score(sheet)),
            *_goals(sheet),
            *_whistles(sheet),
            *_attempts(sheet),
            *(block for team in _teams(sheet) for block in _box_score(sheet, team)),
        ]


def _teams(sheet: Sheet) -> list[Sheet]:
    return [sheet["visitor"], sheet["home"]]


def _result(sheet: Sheet) -> Iterator[Block]:
    yield Heading(" at ".join(f"{team['name']} {team['goals']}" for team in _teams(sheet)) + ENDINGS[sheet["ending"]])
    when = f"playoff round {sheet['playoff_round']}" if sheet["playoff_round"] else sheet["date"]
    yield Paragraph(f"{sheet['league']}, season {sheet['season']}, game {sheet['game']}{f', {when}' if when else ''}")
    yield from (Paragraph(f"House rule: {path}") for path in sheet.get("house_rules", ()))


def _line_score(sheet: Sheet) -> Iterator[Block]:
    periods = [period_name(number + 1) for number in range(len(sheet["home"]["goals_by_period"]))]
    shootout = sheet["ending"] == "SO"
    yield Heading("By period")
    rows = []
    for team in _teams(sheet):
        goals = team["goals_by_period"]
        rows.append(["Goals", team["team"], *goals, *[team["goals"] - sum(goals)] * shootout, team["goals"]])
    for team in _teams(sheet):
        rows.append(["Shots", team["team"], *team["shots_by_period"], *[""] * shootout, team["shots"]])
    yield Table(["", "Team", *periods, *["SO"] * shootout, "Total"], rows, text_columns=2)
    yield Table(
        ["Team", "Power play", "PIM", "Face-offs won"],
        [[t["team"], f"{t['pp_goals']} for {t['pp_chances']}", t["pim"], t["faceoff_wins"]] for t in _teams(sheet)],
    )


def _list(title: str, headings: list[str], rows: list[list[Any]]) -> Iterator[Block]:
    yield Heading(title if rows else f"{title}: none")
    if rows:
        yield Table(headings, rows, text_columns=len(headings))


def _moment(row: Sheet) -> list[str]:
    """A game that was played by hand may not have its times."""
    time = "" if row["time_s"] is None else clock(row["time_s"])
    return [period_name(row["period"]) if row["period"] else "", time.rjust(5), row["team"]]


def _goals(sheet: Sheet) -> Iterator[Block]:
    score: Counter[str] = Counter()
    rows = []
    for goal in sheet["goals"]:
        score[goal["team"]] += 1
        assists = ", ".join(filter(None, (goal["assist1"], goal["assist2"]))) or "unassisted"
        how = [goal["strength"], *([CHANCE_NAMES[goal["shot"]]] if goal["shot"] else [])]
        how += ["empty net"] * (goal["goalie"] is None) + ["winner"] * goal["winning"]
        running = "" if sheet["by_hand"] else "-".join(str(score[team["team"]]) for team in _teams(sheet))
        rows.append([*_moment(goal), running, goal["scorer"], assists, ", ".join(how)])
    yield from _list("Scoring", ["Period", "Time", "Team", "Score", "Goal", "Assists", "How"], rows)


def _whistles(sheet: Sheet) -> Iterator[Block]:
    moment = ["Period", "Time", "Team", "Player"]
    calls = [[*_moment(row), row["name"], row["minutes"], PENALTY_NAMES[row["kind"]]] for row in sheet["penalties"]]
    yield from _list("Penalties", [*moment, "Minutes", "For"], calls)
    hurt = [[*_moment(row), row["name"], absence(row["length"], row["games_out"])] for row in sheet["injuries"]]
    yield from _list("Injuries", [*moment, "Length"], hurt)


def _attempts(sheet: Sheet) -> Iterator[Block]:
    for kind, title in (("penalty_shot", "Penalty shots"), ("shootout", "Shootout")):
        rows = []
        for number, row in enumerate((row for row in sheet["attempts"] if row["kind"] == kind), 1):
            approach = f", on a {row['approach'].lower()}" if row["approach"] in ("DEKE", "SHOT") else ""
            result = ("goal" if row["goal"] else "no goal") + approach
            rows.append([number, row["team"], row["shooter"], row["goalie"], result])
        if rows:
            yield from _list(title, ["No.", "Team", "Shooter", "Goalie", "Result"], rows)


def _box_score(sheet: Sheet, team: Sheet) -> Iterator[Block]:
    yield Heading(team["name"])
    yield Table(
        ["Skater", "Pos", "G", "A", "PTS", "+/-", "Shots", "PIM", "TOI"],
        [
            [
                *(row[column] for column in ("name", "position", "goals", "assists")),
                row["goals"] + row["assists"],
                f"{row['plus_minus']:+}" if row["plus_minus"] else 0,
                row["shots"],
                row["pim"],
                clock(row["toi_s"]),
            ]
            for row in sheet["skater_games"]
            if row["team"] == team["team"]
        ],
        text_columns=2,
    )
    yield Table(
        ["Goalie", "Notes", "Shots", "Saves", "GA", "PIM", "TOI"],
        [
            [
                row["name"],
                ", ".join(filter(None, [row["decision"], *(n for n in ("shutout", "hot", "fatigued") if row[n])])),
                row["shots_against"],
                row["shots_against"] - row["goals_against"],
                row["goals_against"],
                row["pim"],
                clock(row["toi_s"]),
            ]
            for row in sheet["goalie_games"]
            if row["team"] == team["team"]
        ],
        text_columns=2,
    )
