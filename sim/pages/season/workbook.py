"""The workbook on which a game that was played by hand is written down. sim/books/forms.py reads it back."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from sim.books import cells
from sim.books.forms import EMPTY_NET, SHEETS
from sim.books.upcoming import Upcoming
from sim.model.league import Goalie
from sim.pages.workbook_cells import put

BLANK_ROWS, TOP = 40, 3
NAME_COLUMNS = ("name", "scorer", "assist1", "assist2", "goalie")
HINTS = {
    "Game": "Only the goals are needed. A shootout's winner adds one. Everything else, on every sheet, is optional.",
    "Goals": "List all of a team's goals or none, and no shootout goals. Only the scorer is needed.",
    "Penalties": "Only the player is needed. A blank penalty is a minor.",
    "Injuries": "The games that he misses after this one carry on into the season.",
    "Skaters": "Change Dressed to play others. Leave goals, assists and PIM blank if the other sheets list them.",
    "Goalies": "Change Played to start another, or to mark one who relieved. With two, give each one's goals against.",
    "House rules": "Give a counter's new value, or how often an event came today. A blank leaves it to the rule.",
}


def workbook(game: Upcoming) -> bytes:
    players, labels = game.setup.league.players, game.labels()
    goalies = [labels[card] for card in labels if isinstance(players[card], Goalie)]
    skaters = [labels[card] for card in labels if not isinstance(players[card], Goalie)]
    lists: dict[str, Iterable[str]] = {
        **dict.fromkeys(("scorer", "assist1", "assist2"), skaters),
        "name": skaters + goalies,
        "goalie": [*goalies, EMPTY_NET],
        "period": ("1", "2", "3", "OT", *(("2OT", "3OT") if game.playoff_round else ())),
        "ending": cells.ENDINGS,
        "strength": cells.STRENGTHS,
        "shot": cells.SHOTS,
        "kind": cells.PENALTIES,
        "length": cells.INJURIES,
        "dressed": ("yes", "no"),
        "played": cells.PLAYED,
        "decision": cells.DECISIONS,
    }
    book, filled = Workbook(), _filled_in(game)
    book.remove(book.active)
    titles = [title for title in SHEETS if title != "House rules" or filled[title]]
    for title in titles:
        book.create_sheet(title)
    hidden = book.create_sheet("Lists")
    hidden.sheet_state, sources = "hidden", {}
    for column, (key, choices) in enumerate(lists.items(), 1):
        for row, text in enumerate(choices, 1):
            put(hidden.cell(row, column), text)
        letter = get_column_letter(column)
        sources[key] = f"Lists!${letter}$1:${letter}${row}"
    for title in titles:
        _lay_out(book[title], SHEETS[title][1], filled.get(title, [{}] * BLANK_ROWS), sources)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def is_untouched(path: Path, fresh: bytes) -> bool:
    """Whether nothing has been written on a workbook that is already there."""

    def values(content: bytes) -> list[Any]:
        return [[row for row in sheet.values if any(row)] for sheet in load_workbook(io.BytesIO(content))]

    try:
        return values(path.read_bytes()) == values(fresh)
    except Exception:  # a file that is no workbook can fail anywhere in zipfile, the XML parser or openpyxl
        return False


def _filled_in(game: Upcoming) -> dict[str, list[dict[str, Any]]]:
    players, labels = game.setup.league.players, game.labels()
    rows: dict[str, list[dict[str, Any]]] = {"Game": [], "Skaters": [], "Goalies": []}
    for bench in game.benches:
        rows["Game"].append({"game": game.game, "team": bench.team.team})
        for card in dict.fromkeys([*bench.dressed, bench.starter, *bench.roster]):
            row = {"team": bench.team.team, "name": labels[card]}
            if isinstance(players[card], Goalie):
                rows["Goalies"].append(row | {"played": "started" if card == bench.starter else "no"})
            elif card in bench.dressed or card not in bench.hurt:
                rows["Skaters"].append(row | {"dressed": "yes" if card in bench.dressed else "no"})
    rows["House rules"] = [
        {"rule": count.rule, "count": count.name, "team": count.team, "name": labels.get(count.player_id)}  # type: ignore[arg-type]
        for count in game.counts
        if count.lasts != "game" and count.player_id in (None, *labels)
    ]
    return rows


def _lay_out(sheet: Any, headings: dict[str, str], rows: list[dict[str, Any]], sources: dict[str, str]) -> None:
    sheet.cell(1, 1, HINTS[sheet.title]).font = Font(italic=True)
    sheet.freeze_panes = sheet.cell(TOP + 1, 1).coordinate
    for column, (key, heading) in enumerate(headings.items(), 1):
        top = sheet.cell(TOP, column)
        put(top, heading)
        top.font, top.fill = Font(bold=True), PatternFill("solid", fgColor="DDE6EE")
        wide = (
            26
            if key in (*NAME_COLUMNS, "rule", "count")
            else 20
            if key in ("kind", "length")
            else 14
            if key in sources
            else 0
        )
        sheet.column_dimensions[top.column_letter].width = max(wide, len(heading) + 4)
        for number, row in enumerate(rows, TOP + 1):
            put(sheet.cell(number, column), row.get(key))
            if key in ("time", "toi"):
                sheet.cell(number, column).number_format = "@"  # or 7:05 would be five past seven
        if key in sources:
            # It offers the list and refuses nothing, since `enter` forgives spelling.
            pick = DataValidation("list", formula1=sources[key], allow_blank=True, showErrorMessage=False)
            pick.add(f"{top.column_letter}{TOP + 1}:{top.column_letter}{TOP + len(rows)}")
            sheet.add_data_validation(pick)
