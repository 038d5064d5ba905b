"""Prints a game's scoresheet."""

from collections import Counter
from typing import Any

from sim.cli.terminal import heading, printable, say, show_table
from sim.pages.replay.words import CHANCE_NAMES, PENALTY_NAMES, absence, clock, period_name

Sheet = dict[str, Any]
ENDINGS = {"REG": "", "OT": ", in overtime", "SO": ", in a shootout", "TIE": ", a tie"}


def print_scoresheet(sheet: Sheet, rolls: str = "") -> None:
    _print_result(sheet)
    if sheet["kept"]:
        say("This score was kept from the schedule. The game was not played, so it has no scoresheet.")
        return
    if rolls:
        print(printable(rolls))
    _print_line_score(sheet)
    _print_goals(sheet)
    _print_whistles(sheet)
    _print_attempts(sheet)
    for team in _teams(sheet):
        _print_box_score(sheet, team)


def _teams(sheet: Sheet) -> list[Sheet]:
    return [sheet["visitor"], sheet["home"]]


def _print_result(sheet: Sheet) -> None:
    say(" at ".join(f"{team['name']} {team['goals']}" for team in _teams(sheet)) + ENDINGS[sheet["ending"]], "bold")
    when = f"playoff round {sheet['playoff_round']}" if sheet["playoff_round"] else sheet["date"]
    say(f"{sheet['league']}, season {sheet['season']}, game {sheet['game']}{f', {when}' if when else ''}")


def _print_line_score(sheet: Sheet) -> None:
    periods = [period_name(number + 1) for number in range(len(sheet["home"]["goals_by_period"]))]
    shootout = sheet["ending"] == "SO"
    heading("By period")
    rows = []
    for team in _teams(sheet):
        goals = team["goals_by_period"]
        rows.append(["Goals", team["team"], *goals, *[team["goals"] - sum(goals)] * shootout, team["goals"]])
    for team in _teams(sheet):
        rows.append(["Shots", team["team"], *team["shots_by_period"], *[""] * shootout, team["shots"]])
    show_table(["", "Team", *periods, *["SO"] * shootout, "Total"], rows, text_columns=2)
    say()
    show_table(
        ["Team", "Power play", "PIM", "Face-offs won"],
        [[t["team"], f"{t['pp_goals']} for {t['pp_chances']}", t["pim"], t["faceoff_wins"]] for t in _teams(sheet)],
    )


def _print_list(title: str, headings: list[str], rows: list[list[Any]]) -> None:
    heading(title if rows else f"{title}: none")
    if rows:
        show_table(headings, rows, text_columns=len(headings))


def _moment(row: Sheet) -> list[str]:
    return [period_name(row["period"]), clock(row["time_s"]).rjust(5), row["team"]]


def _print_goals(sheet: Sheet) -> None:
    score: Counter[str] = Counter()
    rows = []
    for goal in sheet["goals"]:
        score[goal["team"]] += 1
        assists = ", ".join(filter(None, (goal["assist1"], goal["assist2"]))) or "unassisted"
        how = [goal["strength"], CHANCE_NAMES[goal["shot"]]]
        how += ["empty net"] * (goal["goalie"] is None) + ["winner"] * goal["winning"]
        running = "-".join(str(score[team["team"]]) for team in _teams(sheet))
        rows.append([*_moment(goal), running, goal["scorer"], assists, ", ".join(how)])
    _print_list("Scoring", ["Period", "Time", "Team", "Score", "Goal", "Assists", "How"], rows)


def _print_whistles(sheet: Sheet) -> None:
    moment = ["Period", "Time", "Team", "Player"]
    calls = [[*_moment(row), row["name"], row["minutes"], PENALTY_NAMES[row["kind"]]] for row in sheet["penalties"]]
    _print_list("Penalties", [*moment, "Minutes", "For"], calls)
    hurt = [[*_moment(row), row["name"], absence(row["length"], row["games_out"])] for row in sheet["injuries"]]
    _print_list("Injuries", [*moment, "Length"], hurt)


def _print_attempts(sheet: Sheet) -> None:
    for kind, title in (("penalty_shot", "Penalty shots"), ("shootout", "Shootout")):
        rows = []
        for number, row in enumerate((row for row in sheet["attempts"] if row["kind"] == kind), 1):
            approach = f", on a {row['approach'].lower()}" if row["approach"] in ("DEKE", "SHOT") else ""
            result = ("goal" if row["goal"] else "no goal") + approach
            rows.append([number, row["team"], row["shooter"], row["goalie"], result])
        if rows:
            _print_list(title, ["No.", "Team", "Shooter", "Goalie", "Result"], rows)


def _print_box_score(sheet: Sheet, team: Sheet) -> None:
    heading(team["name"])
    show_table(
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
    say()
    show_table(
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
