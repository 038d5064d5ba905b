"""What a game at the table needs: the page to print, and the workbook to fill in, which `forms` reads back."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from sim.display.html import page_file
from sim.display.workbook import filled_workbook, put
from sim.kernel.game.lineups import roll_shifts
from sim.kernel.game.power_play import send_power_play_unit
from sim.kernel.game.rink import id_at, spot_at
from sim.kernel.game.special_teams import maybe_send_second_killers, send_killers, send_one_of_two_units
from sim.kernel.ongoing import Ongoing
from sim.kernel.packing.steps import record_of
from sim.kernel.runtime.dice import roll, rolls_within
from sim.kernel.runtime.interpreter import interpreted
from sim.model.codes import FIRST_PAIR, LD, LINEUP, NO_BENCH_SHIFTS, NULL, SHIFTS, SIDES
from sim.model.errors import InputError
from sim.model.league import Goalie
from sim.model.words import counted, period_name
from sim.season import forms
from sim.season.forms import EMPTY_NET, SHEETS
from sim.season.lineups import Bench, Upcoming
from sim.season.rosters import PLACES, orders_of
from sim.season.today import Today

Unit = list[int]  # the `player_id` at each position; NULL for the killers' centre

MAKER, TEAMS_MAKER = "hockeysim season sheet", "hockeysim season teams"

BLANK_ROWS, TOP = 40, 3
NAME_COLUMNS = ("name", "scorer", "assist1", "assist2", "goalie", "shooter", "today", "rule", "count")
HINTS = {
    "Game": "Only the goals are needed. A shootout's winner adds one. Everything else, on every sheet, is optional.",
    "Goals": "List all of a team's goals or none, and no shootout goals. Only the scorer is needed. For plus/minus, "
    "give who was on the ice, with commas between their surnames.",
    "Penalties": "Only the player is needed; for a bench minor, only the team. A blank penalty goes by its minutes.",
    "Injuries": "The games that he misses after this one carry on into the season.",
    "Shootout": "Each attempt in order. A blank goalie is the one who finished the game.",
    "Lines": "A man with a line, such as 1LW or 2RD, dresses whenever he is fit. Number Power play, Penalty kill and "
    "Shootout from 1, the first choice. What is blank is left to the rules. What is in brackets is not an order.",
    "Skaters": "Change Dressed to play others. Leave goals, assists and PIM blank if the other sheets list them.",
    "Goalies": "Change Played to start another, or to mark one who relieved. With two, give each one's goals against.",
    "House rules": "Give a counter's new value, or how often an event came today. A blank leaves it to the rule.",
}


def _special_teams(table: Any, which: int) -> tuple[Unit, Unit]:
    g = table[0]
    (send_one_of_two_units if g.rules.two_units else send_power_play_unit)(g, g.sides[which])
    power_play = [id_at(g, spot_at(which, position)) for position in range(5)]
    send_killers(g, g.sides[which])
    if g.rules.two_units:
        maybe_send_second_killers(g, g.sides[which])
    return power_play, [id_at(g, spot_at(which, position)) for position in range(5)]


def special_teams(table: np.ndarray, side: int, first: bool) -> tuple[Unit, Unit]:
    """Rules 8.3, 8.4 and 13.5: the power play and the killers, if the dice pick the `first` units or the second."""
    loaded: Any = {rolls_within: lambda *_: True, roll: lambda *_: 1}
    if not first:
        loaded = {rolls_within: lambda *_: False, roll: lambda *_: 6}
    return interpreted(_special_teams, loaded)(table, side)


def _shifts(table: Any, which: int) -> list[list[Unit]]:
    g, periods = table[0], []
    for g.period in (1, 2, 3):
        roll_shifts(g, g.sides[which])
        shifts = g.sides[which].shifts
        periods.append([[g.skaters[shifts[shift, at]].player_id for at in range(5)] for shift in range(SHIFTS)])
    return periods


def shifts_by_chart(table: np.ndarray, side: int) -> list[list[Unit]]:
    """Rule 13.4, on the game's own dice: each shift of each of the three periods."""
    return interpreted(_shifts, {})(table, side)


def sheet_page(season: Ongoing, game: Upcoming, when: str) -> bytes:
    names = {card: game.setup.league.players[card].name for bench in game.benches for card in bench.roster} | {NULL: ""}
    rules = game.setup.settings.rules
    rested = [_rest(season, bench.backup) if bench.backup is not None else "" for bench in game.benches]
    with season.before_the_face_off(game.meeting) as g:
        teams = []
        for which, bench in enumerate(game.benches):
            side = g["sides"][which]
            first, second = (special_teams(season.table, which, first) for first in (True, False))
            units = {"PP 1": first[0], "PP 2": second[0], "PK": first[1]}
            if rules.two_units:
                units["PK 2"] = second[1]
            teams.append(
                {
                    "team": game.setup.league.teams[side["team"]],
                    **(_by_shift_chart(season, which, names) if rules.shift_chart else _lines(g, side, names)),
                    "units": {title: [names[card] for card in unit] for title, unit in units.items()},
                    "goalies": _goalies(season, bench, names, rested[which]),
                    "hurt": [
                        f"{names[card]} ({'suspended, ' * (card in game.suspended)}{counted(games, 'game')})"
                        for card, games in bench.out.items()
                    ],
                }
            )
    values = {
        "league": game.setup.league,
        "game": game,
        "when": when,
        "teams": teams,
        "house": _house_rules(game),
        "first_unit": game.setup.charts["odds"]["first_power_play_line"],
        "rules": rules,
    }
    return page_file("season/sheet.html", MAKER, **values)


def _lines(g: Any, side: Any, names: dict[int, str]) -> dict[str, Any]:
    """Rules 2.2 to 2.4."""
    lineups = g["skaters"]["player_id"][side["lineups"]].tolist()
    usual = lineups[NO_BENCH_SHIFTS]
    lines, pairs = (", ".join(str(unit + 1) for unit in side[order]) for order in ("line_order", "pair_order"))
    shifts = {"Order": f"Lines {lines}. Pairs {pairs}."}
    for period, lineup in enumerate(lineups[:NO_BENCH_SHIFTS], 1):
        if changes := [f"{names[on]} for {names[off]}" for on, off in zip(lineup, usual, strict=True) if on != off]:
            shifts[f"Bench {period_name(period)}"] = "; ".join(changes)
    return {
        "lines": [[names[card] for card in usual[start : start + 3]] for start in range(0, FIRST_PAIR, 3)],
        "pairs": [[names[card] for card in usual[start : start + 2]] for start in range(FIRST_PAIR, LINEUP, 2)],
        "shifts": shifts,
    }


def _by_shift_chart(season: Ongoing, side: int, names: dict[int, str]) -> dict[str, Any]:
    """Rule 13.4. A shift is written as the chart writes it, with the name of any man who fills an empty place."""
    units = season.g["skaters"]["player_id"][season.g["sides"][side]["units"].T].tolist()

    def written(shift: list[int]) -> str:
        places = [
            next((str(number) for number, unit in enumerate(units, 1) if unit[at] == card), f"({names[card]})")
            for at, card in enumerate(shift)
        ]
        return "-".join(["".join(places[:LD]), "".join(places[LD:])])

    periods = enumerate(shifts_by_chart(season.table, side), 1)
    return {
        "lines": [[names[card] for card in unit[:LD]] for unit in units],
        "pairs": [[names[card] for card in unit[LD:]] for unit in units[:3]],
        "shifts": {period_name(period): ", ".join(map(written, shifts)) for period, shifts in periods},
    }


def _house_rules(game: Upcoming) -> list[str]:
    """Each rule's name, with those of its counters that are not 0."""
    counts: dict[str, list[str]] = {file.name: [] for file in game.setup.house}
    for count, value in game.counts.items():
        if value and count.lasts != "event":
            whose = game.whose(count)
            counts[count.rule].append(f"{count.name}{f' of {whose}' if whose else ''} is {value}")
    return [rule + (f" ({', '.join(told)})" if told else "") for rule, told in counts.items()]


def _rest(season: Ongoing, goalie: int) -> str:
    run, _ = season.goalie_today(goalie)
    return f"has played {run} in a row" if run else "rested"


def _goalies(season: Ongoing, bench: Bench, names: dict[int, str], rest: str) -> list[tuple[str, str]]:
    """Rules 9.1 and 9.2."""
    record = record_of(season.g, bench.starter)
    today, limit = record["today"], season.setup.settings.rules.hot_max_goals
    state = "not fatigued"
    if today["began_fatigued"]:
        state = "FATIGUED, so FACEOFF* is a goal"
    elif today["hot"]:
        state = f"HOT: fatigued only once he allows more than {limit}"
    goalies = [
        ("Starter", f"{names[bench.starter]}: {state} (game {record['run']} in a row, Fatigue {record['fatigue']})")
    ]
    if bench.backup is not None:
        goalies.append(
            ("Backup", f"{names[bench.backup]}: {rest} (Fatigue {record_of(season.g, bench.backup)['fatigue']})")
        )
    return goalies


def workbook(game: Upcoming) -> bytes:
    players, labels = game.setup.league.players, game.labels()
    goalies = [labels[card] for card in labels if isinstance(players[card], Goalie)]
    skaters = [labels[card] for card in labels if not isinstance(players[card], Goalie)]
    lists: dict[str, Iterable[str]] = {
        **dict.fromkeys(("scorer", "assist1", "assist2", "shooter"), skaters),
        "name": skaters + goalies,
        "goalie": [*goalies, EMPTY_NET],
        "period": ("1", "2", "3", "OT", *(("2OT", "3OT") if game.playoff_round else ())),
        "ending": forms.ENDINGS,
        "strength": forms.STRENGTHS,
        "shot": forms.SHOTS,
        "kind": forms.PENALTIES,
        "length": forms.INJURIES,
        **dict.fromkeys(("dressed", "goal"), ("yes", "no")),
        "played": forms.PLAYED,
        "decision": forms.DECISIONS,
    }
    blank: list[Any] = [{}] * BLANK_ROWS
    rows = _filled_in(game) | dict.fromkeys(("goals", "penalties", "injuries"), blank)
    if not game.playoff_round and game.setup.settings.rules.shootout != "none":
        rows["attempts"] = blank
    teams = " at ".join(game.setup.league.teams[team].name for team in game.meeting.teams)
    series = f", playoff round {game.playoff_round}, game {game.meeting.of_series}" * bool(game.playoff_round)
    return filled_workbook(partial(_fill, f"Game {game.game}, {teams}{series}", rows, lists), MAKER)


def blank_scoresheet(game: Upcoming) -> dict[str, Any]:
    rows = _filled_in(game)
    teams = {side: {"team": bench.team, "goals": None} for side, bench in zip(SIDES, game.benches, strict=True)}
    events: dict[str, Any] = {name: [] for name in ("goals", "penalties", "injuries", "attempts")}
    del rows["teams"]
    return {"game": game.game, "ending": None, **teams, **events, **rows}


def team_workbook(today: Today, team: str) -> bytes:
    """A man's Today is where he would play in its next game, or why he would not."""
    season, men = today.season, today.roster(team)
    places: dict[int, str] = {}
    for meeting in [each for each in today.next if season.codes.index(team) in each.teams][:1]:
        with season.before_the_face_off(meeting) as g:
            side = g["sides"][meeting.teams.index(season.codes.index(team))]
            for group in g["teams"][side["team"]]["groups"]:
                dressed = g["skaters"]["player_id"][group["dressed"][: group["dressed_count"]]]
                places |= dict.fromkeys(dressed.tolist(), "bench")
            on_a_line = g["skaters"]["player_id"][side["lineups"][NO_BENCH_SHIFTS]].tolist()
            places |= zip(on_a_line, PLACES[:FIRST_PAIR] + PLACES[FIRST_PAIR + 3 :], strict=False)
            places[int(g["goalies"]["player_id"][side["starter"]])] = "starts"
    rows = []
    for man in men:
        orders = orders_of(today.book, man["player_id"])
        today_is = ", ".join(filter(None, (places.get(man["player_id"]), man["today"])))
        told = {key: text and f"({text})" for key, text in (("position", man["position"]), ("today", today_is))}
        rows.append(man | orders | told | {"team": team, "sits": "yes" * orders["sits"]})
    lists: dict[str, Iterable[str]] = {"line": PLACES, "starts": forms.STARTS, "sits": ("yes", "no")}
    return filled_workbook(partial(_fill, today.names[team], {"lines": rows}, lists), TEAMS_MAKER)


def file_name_for(team: str, codes: Sequence[str]) -> str:
    """A code may have letters that a file's name may not."""
    plain = re.sub(r"[^\w-]", "_", team)
    return f"lines-{plain if plain == team else f'{plain}.{codes.index(team) + 1}'}.xlsx"


def _fill(
    title: str, rows: Mapping[str, Sequence[Mapping[str, Any]]], lists: Mapping[str, Iterable[str]], book: Any
) -> None:
    sheets = {name: book.create_sheet(tab) for tab, (name, _) in SHEETS.items() if rows.get(name)}
    hidden = book.create_sheet(forms.OFFERED)
    hidden.sheet_state, sources = "hidden", {}
    for column, (key, choices) in enumerate(lists.items(), 1):
        for row, text in enumerate(choices, 1):
            put(hidden.cell(row, column), text)
        letter = get_column_letter(column)
        sources[key] = f"{forms.OFFERED}!${letter}$1:${letter}${row}"
    for name, sheet in sheets.items():
        put(sheet["A1"], title)
        _lay_out(sheet, forms.HEADINGS[name], rows[name], sources)


def is_still_blank(file: Path, game: Upcoming) -> bool:
    """For old files, which have no checksum to show that nobody has written on them."""

    def cells(form: Mapping[str, Any]) -> set[tuple[str, frozenset[tuple[str, str]]]]:
        rows = ((name, getattr(row, "cells", row)) for name in form for row in form[name])
        return {(name, frozenset((key, str(text)) for key, text in row.items() if text)) for name, row in rows}

    try:
        return file.is_file() and not file.is_symlink() and cells(forms.read_form(file)) <= cells(_filled_in(game))
    except InputError:
        return False


def _filled_in(game: Upcoming) -> dict[str, Any]:
    players, labels = game.setup.league.players, game.labels()
    rows: dict[str, Any] = {"teams": [], "skater_games": [], "goalie_games": []}
    for bench in game.benches:
        rows["teams"].append({"game": game.game, "team": bench.team})
        for card in dict.fromkeys([*bench.dressed, bench.starter, *sorted(bench.may_play())]):
            row = {"team": bench.team, "name": labels[card]}
            if isinstance(players[card], Goalie):
                rows["goalie_games"].append(row | {"played": "started" if card == bench.starter else "no"})
            else:
                rows["skater_games"].append(row | {"dressed": "yes" if card in bench.dressed else "no"})
    rows["house"] = [
        {"rule": count.rule, "count": count.name, "team": count.team, "name": labels.get(count.player_id)}  # type: ignore[arg-type]
        for count in game.counts
        if count.lasts != "game" and count.player_id in (None, *labels)
    ]
    return rows


def _lay_out(sheet: Any, headings: dict[str, str], rows: Sequence[Mapping[str, Any]], sources: dict[str, str]) -> None:
    font = partial(Font, "Calibri", 11)  # one with no name is shown in whatever face a program likes
    sheet["A1"].font, sheet["A2"] = font(bold=True), HINTS[sheet.title]
    sheet["A2"].font, sheet["A2"].alignment = font(italic=True), Alignment(wrap_text=True, vertical="top")
    sheet.merge_cells(f"A2:{get_column_letter(min(len(headings), 7))}2")
    sheet.row_dimensions[2].height = 15 * (1 + len(HINTS[sheet.title]) // 80)
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.freeze_panes = sheet.cell(TOP + 1, 1).coordinate
    for column, (key, heading) in enumerate(headings.items(), 1):
        top = sheet.cell(TOP, column)
        put(top, heading)
        top.font, top.fill = font(bold=True), PatternFill("solid", fgColor="DDE6EE")
        wide = 44 if key in forms.ON_THE_ICE else 26 if key in NAME_COLUMNS else 20 if key in ("kind", "length") else 0
        wide = wide or 14 * (key in sources)
        sheet.column_dimensions[top.column_letter].width = max(wide, len(heading) + 4)
        for number, row in enumerate(rows, TOP + 1):
            put(cell := sheet.cell(number, column), row.get(key))
            cell.alignment = Alignment(horizontal="left")  # as its heading is
            if key in ("time", "toi"):
                cell.number_format = "@"  # or 7:05 would be five past seven
        if key in sources:
            # It offers the list and refuses nothing, since `enter` forgives spelling.
            pick = DataValidation("list", formula1=sources[key], allow_blank=True, showErrorMessage=False)
            pick.add(f"{top.column_letter}{TOP + 1}:{top.column_letter}{TOP + len(rows)}")
            sheet.add_data_validation(pick)
