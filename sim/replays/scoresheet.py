"""`sim.replay`, and a game's scoresheet as plain data and as users see it."""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from sim.display.blocks import UNKNOWN, Block, Heading, Paragraph, Table, in_summary
from sim.display.results import Shown
from sim.kernel.runtime.events import Note
from sim.model.codes import MISCONDUCT_ALONE, SIDES
from sim.model.errors import InputError, a_path, check_choice, whole_number
from sim.model.league import Skater
from sim.model.words import clock, period_name
from sim.replays.game import Replay, Row, replay_from_the_book, replay_game
from sim.replays.house_log import deeds
from sim.replays.narrator import CHANCE_NAMES, PENALTY_NAMES, Line, absence
from sim.replays.transcript import as_tables, as_text, transcript
from sim.runs.claims import holds_a_season
from sim.runs.pool import telling_of_compiles
from sim.runs.results import Results, open_run
from sim.season.folder import read_book

TEAM_FIGURES = ("goals", "shots", "pp_chances", "pp_goals", "sh_goals", "pim", "faceoff_wins")
LISTS = ("goals", "penalties", "injuries", "attempts", "skater_games", "goalie_games")
NAMED = {"player_id": "name", **{f"{who}_id": who for who in ("scorer", "assist1", "assist2", "goalie", "shooter")}}

Sheet = dict[str, Any]
ENDINGS = {"REG": "", "OT": ", in overtime", "SO": ", in a shootout", "TIE": ", a tie"}


def scoresheet(played: Replay) -> dict[str, Any]:
    """Its lists are this game's rows of the run's tables, with a name beside each `player_id`."""
    game = played.game
    shots, goals = _shots(played), Counter((goal["team"], goal["period"]) for goal in played.rows["goals"])
    begun = [event.value for event in played.events if event.what == Note.PERIOD]
    in_play = game["visitor_goals"] + game["home_goals"] - (game["ending"] == "SO")
    is_known = begun or (goals.total() == in_play and all(period for _, period in goals) and not played.kept)
    last = 3 if game["ending"] == "REG" or not played.setup.settings.rules.overtime_cards else 4
    periods = range(1, max([*(begun or [last]), *(period for _, period in goals)]) + 1) if is_known else ()
    sheet = {
        "format": 1,
        "league": played.setup.league.name,
        **{key: game[key] for key in ("season", "game", "playoff_round", "ending")},
        "date": game["date"] and game["date"].date().isoformat(),
        "kept": played.kept,
        "by_hand": game["by_hand"],
        **({"forfeit": True} if played.forfeit else {}),
    }
    if played.setup.house:
        sheet["house_rules"] = [file.path for file in played.setup.house]
    for side, team in zip(SIDES, played.teams, strict=True):
        typed = played.typed.get(side, {})
        shots_by_period = [shots[team.team, period] for period in periods if begun]
        sheet[side] = {
            "team": team.team,
            "name": team.name,
            **{figure: game[f"{side}_{figure}"] for figure in TEAM_FIGURES},
            "goals_by_period": [goals[team.team, period] for period in periods] or typed.get("goals_by_period", []),
            "shots_by_period": shots_by_period or typed.get("shots_by_period", []),
        }
    for table in LISTS:
        sheet[table] = [_with_names(played, row) for row in played.rows[table]]
    for goal, typed in zip(sheet["goals"], played.typed.get("goals", ()), strict=False):
        goal |= {key: typed[key] for key in ("on_ice", "on_ice_against") if key in typed}
    return sheet | ({"house": list(played.house)} if played.house else {})


def _with_names(played: Replay, row: Row) -> Row:
    players, named = played.setup.league.players, {}
    for column, value in row.items():
        if column not in ("season", "game"):
            named[column] = value
        if column in NAMED:
            named[NAMED[column]] = None if value is None else players[value].name
    if row.get("player_id") is not None:
        player = players[row["player_id"]]
        named["position"] = player.positions[0] if isinstance(player, Skater) else "G"
    return named


def _shots(played: Replay) -> Counter[tuple[str, int]]:
    """Shots on goal by team and period. One that scores is in its goal's period, which may be the next (8.7)."""
    players, period = played.setup.league.players, 0
    shots: list[tuple[str, int]] = []
    for what, who, value, _ in played.events:
        if what == Note.PERIOD:
            period = value
        elif what == Note.ON_GOAL:
            shots.append((players[who].team, period))
        elif what == Note.GOAL:
            shots[-1] = players[who].team, played.rows["goals"][value]["period"]
    return Counter(shots)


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
            return [*_result(sheet), Paragraph("It was forfeited." if sheet.get("forfeit") else why)]
        return [
            *_result(sheet),
            *([in_summary(Paragraph(as_text(self._rolls), "verbatim")), as_tables(self._rolls)] if self._rolls else []),
            *[Paragraph("It was played by hand.")] * sheet["by_hand"],
            *summary(sheet),
        ]


def summary(sheet: Sheet) -> Iterator[Block]:
    """As a newspaper has a game, from the line score to the box scores."""
    yield from happenings(sheet)
    for team in _teams(sheet):
        yield from _box_score(sheet, team)


def happenings(sheet: Sheet) -> Iterator[Block]:
    for part in (_line_score, _goals, _whistles, _attempts):
        yield from part(sheet)


def _teams(sheet: Sheet) -> list[Sheet]:
    return [sheet["visitor"], sheet["home"]]


def _result(sheet: Sheet) -> Iterator[Block]:
    yield Heading(" at ".join(f"{team['name']} {team['goals']}" for team in _teams(sheet)) + ENDINGS[sheet["ending"]])
    when = f"playoff round {sheet['playoff_round']}" if sheet["playoff_round"] else sheet["date"]
    yield Paragraph(f"{sheet['league']}, season {sheet['season']}, game {sheet['game']}{f', {when}' if when else ''}")
    yield from (Paragraph(f"House rule: {path}") for path in sheet.get("house_rules", ()))


def _line_score(sheet: Sheet) -> Iterator[Block]:
    """Of a game by hand, as much as is known."""
    lines = [(figure, team, team[f"{figure}_by_period"]) for figure in ("goals", "shots") for team in _teams(sheet)]
    periods, shootout = range(max(len(counts) for *_, counts in lines)), sheet["ending"] == "SO"
    rows = []
    for figure, team, counts in (line for line in lines if line[2]):
        in_shootout = team["goals"] - sum(counts) if figure == "goals" else ""
        counts = [*counts, *[""] * (len(periods) - len(counts)), *[in_shootout] * shootout]
        rows.append([figure.capitalize(), team["team"], *counts, team[figure]])
    if rows:
        headings = ["", "Team", *(period_name(number + 1) for number in periods), *["SO"] * shootout, "Total"]
        yield from (Heading("By period"), Table.of(headings, rows, text_columns=2))
    if any(team["pim"] is not None for team in _teams(sheet)):
        teams = [{key: UNKNOWN if value is None else value for key, value in team.items()} for team in _teams(sheet)]
        rows = [[t["team"], f"{t['pp_goals']} for {t['pp_chances']}", t["pim"], t["faceoff_wins"]] for t in teams]
        yield Table.of(["Team", "Power play", "PIM", "Face-offs won"], rows)


def _list(title: str, headings: list[str], rows: list[list[Any]]) -> Iterator[Block]:
    yield Heading(title if rows else f"{title}: none")
    if rows:
        yield _as_far_as_known(Table.of(headings, rows, text_columns=len(headings)))


def _as_far_as_known(table: Table) -> Table:
    """Without the columns that a scoresheet has left blank."""
    return Table([column for column in table.columns if any(map(str.strip, column.texts))])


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
    if rows or sum(team["goals"] for team in _teams(sheet)) <= (sheet["ending"] == "SO"):  # or nobody listed them
        yield from _list("Scoring", ["Period", "Time", "Team", "Score", "Goal", "Assists", "How"], rows)


def _whistles(sheet: Sheet) -> Iterator[Block]:
    moment = ["Period", "Time", "Team", "Player"]
    calls = []
    for row in sheet["penalties"]:
        alone = sheet["by_hand"] and (row["kind"], row["minutes"]) == ("misconduct", MISCONDUCT_ALONE)
        kind = "misconduct" if alone else PENALTY_NAMES[row["kind"]]
        calls.append([*_moment(row), row["name"] or "the bench", row["minutes"], kind])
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
    skaters = [row for row in sheet["skater_games"] if row["team"] == team["team"]]
    are_timed = any(row["toi_s"] for row in skaters)
    have_shots = sum(row["shots"] for row in skaters) == team["shots"]
    table = Table.of(
        ["Skater", "Pos", "G", "A", "PTS", "+/-", "Shots", "PIM", "TOI"],
        [
            [
                *(row[column] for column in ("name", "position", "goals", "assists")),
                row["goals"] + row["assists"],
                f"{row['plus_minus']:+}" if row["plus_minus"] else 0,
                row["shots"] if have_shots else "",
                row["pim"],
                clock(row["toi_s"]) if are_timed else "",
            ]
            for row in skaters
        ],
        text_columns=2,
    )
    yield _as_far_as_known(table)
    goalies = [row for row in sheet["goalie_games"] if row["team"] == team["team"]]
    other = next(each for each in _teams(sheet) if each is not team)
    uncounted = other["shots"] is None and all(row["shots_against"] == row["goals_against"] for row in goalies)
    yield Table.of(
        ["Goalie", "Notes", "Shots", "Saves", "GA", "PIM", "TOI"],
        [
            [
                row["name"],
                ", ".join(filter(None, [row["decision"], *(n for n in ("shutout", "hot", "fatigued") if row[n])])),
                UNKNOWN if uncounted else row["shots_against"],
                UNKNOWN if uncounted else row["shots_against"] - row["goals_against"],
                row["goals_against"],
                row["pim"],
                clock(row["toi_s"]),
            ]
            for row in goalies
        ],
        text_columns=2,
    )


def replay(
    run: Results | Path | str, season: int = 1, game: int = 1, *, rolls: bool = False, trust_rules: bool = False
) -> Scoresheet:
    """Plays one game of a run again, and gives its scoresheet. With `rolls` it also tells every card and die."""
    season, game = whole_number("season", season), whole_number("game", game)
    with telling_of_compiles():
        if not holds_a_season(folder := a_path("run", getattr(run, "folder", run))):
            played = replay_game(open_run(run), season, game, trust_rules)
        elif season != 1:
            raise InputError(f"{folder} has no season {season}; a league's season is season 1")
        else:
            book = read_book(folder, trust_rules, to_play=False)
            must_play = not book.pages and (trust_rules or book.stored(game).how == "computer")  # it has format 1
            played = replay_from_the_book(read_book(folder, trust_rules) if must_play else book, game)
    return Scoresheet(scoresheet(played), *((transcript(played), list(deeds(played))) if rolls else ()))
