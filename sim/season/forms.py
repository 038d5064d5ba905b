"""Reads a scoresheet or a team's lines, from a workbook or from JSON, into rows of text that know where each cell is.

All that is filled in is read, or refused by name.
"""

import html
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from sim.files.grid import Grid, read_grids
from sim.files.headers import squeezed
from sim.files.text import read_bytes, read_text
from sim.model import codes
from sim.model.codes import SIDES
from sim.model.errors import InputError, Problems
from sim.model.tables import TABLES
from sim.model.values import Reader, Unfit, choice, whole, yes_or_no
from sim.model.words import clock as on_a_clock
from sim.model.words import did_you_mean, in_python, nearest, one_of, shown

MOMENT = {"period": "Period", "time": "Time"}
SHOTS_BY_PERIOD = {"shots_1": "Shots 1st", "shots_2": "Shots 2nd", "shots_3": "Shots 3rd", "shots_4": "Shots OT"}
ON_THE_ICE = {"on_ice": "On the ice for", "on_ice_against": "On the ice against"}
# For each sheet of a workbook: the list that it stands for, and the heading of each column.
SHEETS = {
    "Game": (
        "teams",
        {"game": "Game", "team": "Team", "goals": "Goals", "ending": "Ending", "shots": "Shots"}
        | {"pp_chances": "Power plays", "faceoff_wins": "Face-offs won", **SHOTS_BY_PERIOD},
    ),
    "Goals": (
        "goals",
        MOMENT
        | {"scorer": "Scorer", "assist1": "Assist 1", "assist2": "Assist 2", "strength": "Strength", "shot": "Shot"}
        | {"goalie": "Goalie beaten", **ON_THE_ICE},
    ),
    "Penalties": ("penalties", MOMENT | {"name": "Player", "kind": "Penalty", "minutes": "Minutes", "team": "Team"}),
    "Injuries": ("injuries", MOMENT | {"name": "Player", "length": "Out for", "games_out": "More games missed"}),
    "Shootout": ("attempts", {"shooter": "Shooter", "goal": "Scored", "goalie": "Goalie"}),
    "Skaters": (
        "skater_games",
        {"team": "Team", "name": "Player", "dressed": "Dressed", "shots": "Shots", "plus_minus": "+/-"}
        | {"goals": "Goals", "assists": "Assists", "pim": "PIM", "toi": "Time on ice"},
    ),
    "Goalies": (
        "goalie_games",
        {"team": "Team", "name": "Player", "played": "Played", "shots_against": "Shots against"}
        | {"goals_against": "Goals against", "toi": "Time on ice", "decision": "Decision"},
    ),
    "House rules": (
        "house",
        {"rule": "Rule", "count": "Count", "team": "Team", "name": "Player", "value": "After the game"},
    ),
    "Lines": (
        "lines",
        {"team": "Team", "name": "Player", "position": "Position", "today": "Today", "line": "Line"}
        | {"pp_depth": "Power play", "pk_depth": "Penalty kill", "shootout_order": "Shootout"}
        | {"starts": "Starts", "sits": "Sits"},
    ),
}
HEADINGS = dict(SHEETS.values())
OFFERED = "Lists"  # the hidden sheet that has what the workbook's cells offer
NEWER_COLUMNS = {"teams": SHOTS_BY_PERIOD.keys(), "goals": ON_THE_ICE.keys(), "penalties": {"team"}}  # may be missing
LISTS = ("house", "goals", "penalties", "injuries", "attempts", "skater_games", "goalie_games")
# A replay's JSON has these too. They say which game it was, or are worked out again.
ABOUT_A_REPLAY = ("league", "season", "playoff_round", "date", "kept", "forfeit", "by_hand", "house_rules", "rolls")
TEAM_KEYS = ("team", "name", "goals", "shots", "pp_chances", "pp_goals", "sh_goals", "pim", "faceoff_wins")
EMPTY_NET = "empty net"
MOST_ROWS = 200
ONLY_TELL = ("position", "today")  # a workbook has these in brackets, so that one that is typed over is noticed
OTHER_SPREADSHEETS = (".ods", ".fods", ".xls", ".numbers", ".csv")

MOST_GOALS = 40  # for a team
MOST_PERIODS = 3 + codes.MOST_PLAYOFF_OVERTIMES
count = whole(0, 999)

# What the workbook's lists offer, and what each means.
ENDINGS = {"regulation": "REG", "overtime": "OT", "shootout": "SO", "tie": "TIE"}
STRENGTHS = {"even strength": "EV", "power play": "PP", "short-handed": "SH", "penalty shot": "PS"}
SHOTS = {"outside": "OUT", "inside": "IN", "rebound": "REB", "breakaway": "BKW"}
PENALTIES = {"minor": "minor", "coincidental minor": "both", "fighting": "fight", "minor and misconduct": "misconduct"}
PENALTIES |= {"goalie's minor": "goalie", "retaliation": "retaliation", "double minor": "double_minor"}
PENALTIES |= {"major": "major", "misconduct alone": "alone", "ejection": "ejection", "bench minor": "bench"}
PENALTIES |= {"penalty shot": "penalty_shot"}
INJURIES = {"shaken up": "OK", "rest of the period": "PERIOD", "rest of the game": "GAME", "more games": "RATING"}
DECISIONS = {"win": "W", "loss": "L", "overtime loss": "OTL", "tie": "T"}
PLAYED = {"started": "started", "relieved": "relieved", "no": "no"}
STARTS = {"always": "always", "unless tired": "unless tired", "no": ""}


class FormError(InputError):
    """`fields` has what is wrong with each, by its place: such as "goals[0].scorer", or a workbook's cell."""

    texts: dict[str, str]  # the same, with options not yet put into words

    @property
    def fields(self) -> dict[str, str]:
        return {place: in_python(text) for place, text in self.texts.items()}


class Faults(Problems):
    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, str] = {}

    def error(self) -> FormError:
        plain = super().error()
        error = FormError("\n".join(plain.problems), plain.more)
        error.texts = self.texts
        return error


@dataclass
class Row:
    cells: dict[str, str]
    source: str
    place: Callable[[str], str]
    problems: Faults

    def text(self, key: str) -> str:
        return self.cells.get(key, "")

    def read(self, key: str, reader: Reader[Any]) -> Any:
        """None if the cell is blank, or is at fault."""
        try:
            return reader(self.text(key)) if self.text(key) else None
        except Unfit as fault:
            self.fault(key, f"{shown(self.text(key))} {fault}")
            return None

    def fault(self, key: str, message: str) -> None:
        self.problems.add(f"{self.source}, {self.place(key)}: {message}")
        self.problems.texts.setdefault(self.place(key), message)

    def refusal(self, key: str, message: str) -> FormError:
        """For a fault after which nothing else can be checked."""
        self.fault(key, message)
        return self.problems.error()


Form = dict[str, list[Row]]  # "teams", which has a row for each, and each of LISTS; or else only "lines"


def read_form(source: Path | Mapping[str, Any]) -> Form:
    problems = Faults()
    if isinstance(source, Mapping):
        form = _from_json(source, "the lines" if "lines" in source else "the scoresheet", problems)
    elif source.suffix.lower() in OTHER_SPREADSHEETS:
        raise InputError(f"{source} is not an xlsx workbook; open it, and save it again as Excel (.xlsx)")
    elif read_bytes(source).startswith(b"PK"):
        form = _from_workbook(source, problems)
        _refuse_comments(source, problems)
    else:
        form = _from_json(_read_json(source), str(source), problems)
    problems.check()
    for name, rows in form.items():
        if len(rows) > MOST_ROWS and name != "house":
            raise rows[MOST_ROWS].refusal("name", f"a list may have at most {MOST_ROWS} rows")
    return form if "lines" in form else {name: [] for name in LISTS} | form


def _from_workbook(path: Path, problems: Faults) -> Form:
    """A sheet is known by its headings, so it may be renamed or hidden."""
    form: Form = {}
    for title, grid in read_grids(path, hidden=True):
        if not grid or squeezed(title) == squeezed(OFFERED):
            continue
        name, sheet = _list_in(title, grid), f"{path}, sheet {title}"
        if not name:
            raise InputError(f"{sheet} is no part of a workbook from `season sheet` or `season teams`; delete it")
        rows = _sheet_rows(grid, name, str(path), title, problems)
        if rows and form.get(name):
            raise InputError(f"{sheet} has the same headings as an earlier sheet; put their rows on one")
        form[name] = rows or form.get(name, [])
    if "lines" in form and len(form) > 1:
        raise InputError(f"{path} has both a team's lines and a scoresheet; give each in a workbook of its own")
    if "lines" not in form and "teams" not in form:
        raise InputError(f"{path} has no sheet called Game; fill in the workbook that `season sheet` writes")
    if "teams" in form and len(form["teams"]) != 2:
        rows = form["teams"]
        if len(rows) > 2:
            stray = min(rows[::-1], key=lambda row: bool(row.text("team")))
            key = next(key for key, text in stray.cells.items() if text)
            raise stray.refusal(key, f"{shown(stray.text(key))} is in a third row, and there is one for each team")
        raise InputError(f"{path}, sheet Game has {len(rows)} rows under its headings; it needs one for each team")
    for row, key in product(form.get("lines", ()), ONLY_TELL):
        if row.text(key) and not re.fullmatch(r"\(.*\)", row.text(key)):
            row.fault(key, f"{shown(row.text(key))} is no order here; delete it, and use Line, Starts or Sits")
    return form


def _refuse_comments(path: Path, problems: Faults) -> None:
    """One may tell of an injury, and the commissioner sees it only if he opens the workbook."""
    with zipfile.ZipFile(path) as archive:
        for part in (name for name in archive.namelist() if re.fullmatch(r"xl/comments.*\.xml", name)):
            for comment in archive.read(part).decode(errors="replace").split("<comment ")[1:]:
                about, _, rest = comment.partition(">")
                cell = "".join(re.findall(r'\bref="(\w{1,10})"', about)[:1])
                text = shown(html.unescape(re.sub("<[^<>]*>", "", rest)).strip())
                problems.add(f"{path}, cell {cell}: the comment {text} cannot be read; move or delete it")


def _columns(name: str, grid: Grid) -> tuple[int, dict[str, int]]:
    """The row that has most of a list's headings, and the column of each."""
    keys = {squeezed(heading): key for key, heading in HEADINGS[name].items()}
    found = [
        {keys[squeezed(text)]: at for at, text in reversed(list(enumerate(cells))) if squeezed(text) in keys}
        for _, cells in grid[:20]
    ]
    return max(enumerate(found), key=lambda row: len(row[1]))


def _missing(name: str, columns: Collection[str]) -> list[str]:
    return [text for key, text in HEADINGS[name].items() if key not in (*columns, *NEWER_COLUMNS.get(name, ()))]


def _list_in(title: str, grid: Grid) -> str | None:
    by_headings = (name for name in HEADINGS if not _missing(name, _columns(name, grid)[1]))
    by_title = (name for own, (name, _) in SHEETS.items() if squeezed(own) == squeezed(title))
    return next(by_headings, None) or next(by_title, None)


def _sheet_rows(grid: Grid, name: str, source: str, title: str, problems: Faults) -> list[Row]:
    from openpyxl.utils import get_column_letter

    top, columns = _columns(name, grid)
    if missing := _missing(name, columns):
        advice = "put it back, even if you leave that column blank"
        raise InputError(f"{source}, sheet {title} has lost its heading {missing[0]}; {advice}")
    for at, (number, cells) in enumerate(grid):
        filled = [column for column, text in enumerate(cells) if text]
        if at < top and filled != [0]:  # that cell is a hint or a title
            problems.add(f"{source}, sheet {title}, row {number}: this is above the headings; move it under them")
        for column in (column for column in filled if at > top and column not in columns.values()):
            heading = f"the heading {shown(text)}" if (text := grid[top][1][column]) else "no heading"
            cell = f"{source}, sheet {title}, cell {get_column_letter(column + 1)}{number}"
            problems.add(f"{cell}: {shown(cells[column])} is under {heading}, and cannot be read; move or delete it")

    def row(number: int, cells: list[str]) -> Row:
        def place(key: str) -> str:
            if key not in columns:
                return f"sheet {title}, row {number}"
            return f"sheet {title}, cell {get_column_letter(columns[key] + 1)}{number} ({HEADINGS[name][key]})"

        texts = {key: cells[column] if cells[column].strip("-–—") else "" for key, column in columns.items()}
        return Row(texts, source, place, problems)

    rows = (row(number, cells) for number, cells in grid[top + 1 :])
    return [each for each in rows if any(each.cells.values())]


def _read_json(path: Path) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, times in Counter(key for key, _ in pairs).items():
            if times > 1:
                raise InputError(f"{path} has {shown(key)} twice in one record; give it once")
        return dict(pairs)

    try:
        return json.loads(read_text(path), object_pairs_hook=once_each)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is neither a workbook from `season sheet` nor JSON ({error})") from None


@cache
def _keys_of(name: str) -> list[str]:
    columns = TABLES[name].names if name in TABLES else ("player_id",)
    columns = tuple(column for column in columns if column not in ("season", "game"))
    by_name = [column.removesuffix("_id") for column in columns if column != "player_id"]
    return list(dict.fromkeys([*HEADINGS[name], *columns, *by_name, *["position"] * ("player_id" in columns)]))


def _from_json(given: Any, source: str, problems: Faults) -> Form:
    def known(record: Any, keys: Collection[str], place: str) -> dict[str, Any]:
        """With its keys as they should be spelled."""
        at, spellings = Row({}, source, lambda key: f"{place}.{key}".strip("."), problems), {}
        if not isinstance(record, Mapping):
            raise at.refusal("", "this is not a record of names and values, as `replay --json` prints one")
        for key, value in record.items():
            alike = (right for right in keys if squeezed(right) == squeezed(str(key)))
            if (spelled := key if key in keys else next(alike, None)) is None:
                at.fault(shown(key).strip("'"), f"there is no such field; {did_you_mean(str(key), keys)}")
            elif spelled in spellings:
                at.fault(key, f"{spelled} is given twice")
            else:
                spellings[spelled] = value
        return spellings

    def row(record: Mapping[str, Any], place: str, shared: Mapping[str, Any] = {}) -> Row:
        def place_of(key: str) -> str:
            key = re.sub(r"_\d+$", "_by_period", key)
            return key if key in shared and key not in record else f"{place}.{key}"

        return Row({key: _text(value) for key, value in {**shared, **record}.items()}, source, place_of, problems)

    def rows(name: str, shared: Mapping[str, Any] = {}) -> list[Row]:
        if not isinstance(records := [] if sheet.get(name) is None else sheet[name], list | tuple):
            raise Row({}, source, str, problems).refusal(name, "this is not a list of records")
        records = [known(record, _keys_of(name), f"{name}[{at}]") for at, record in enumerate(records)]
        for record in records if name == "goals" else ():
            if {record[key] is None for key in {"goalie", "goalie_id"} & record.keys()} == {True}:
                record["goalie"] = EMPTY_NET
        return [row(record, f"{name}[{at}]", shared) for at, record in enumerate(records)]

    has_lines = isinstance(given, Mapping) and "lines" in {squeezed(str(key)) for key in given}
    keys = ("team", "lines") if has_lines else ("game", "ending", *SIDES, *LISTS, *ABOUT_A_REPLAY)
    sheet = known(given, ("format", *keys), "")
    if _text(sheet.get("format")) not in ("", "1"):
        raise InputError(f"{source} has format {shown(sheet['format'])}, and this hockeysim reads only 1")
    if has_lines:
        return {"lines": rows("lines", {"team": sheet.get("team")}) or [row({}, "lines", {"team": sheet.get("team")})]}
    form = {"teams": [], **{name: rows(name) for name in LISTS}}
    for side in SIDES:
        if side not in sheet:
            raise Row({}, source, str, problems).refusal(side, "a scoresheet needs a visitor and a home")
        team = known(sheet[side], (*TEAM_KEYS, "goals_by_period", "shots_by_period"), side)
        for figure in ("goals", "shots"):
            periods = team.pop(f"{figure}_by_period", None) or []
            periods = periods if isinstance(periods, list | tuple) else [periods]
            team |= {f"{figure}_{number}": value for number, value in enumerate(periods, 1)}
        form["teams"].append(row(team, side, {key: sheet.get(key) for key in ("game", "ending")}))
    if sheet.get("by_hand") is True:
        _forget_uncounted_shots(form)
    return form


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "".join(f"{_text(each)};" for each in value)
    if isinstance(value, float) and value.is_integer():  # as pandas has a column with blanks
        value = int(value)
    return "" if value is None else str(value).strip()


def _forget_uncounted_shots(form: Form) -> None:
    """The replay of a game by hand has a player's goals for his shots, where nobody counted those."""
    for name, shots, goals in (("skater_games", "shots", "goals"), ("goalie_games", "shots_against", "goals_against")):
        for team in form["teams"]:
            lines = [row for row in form[name] if row.text("team") == team.text("team")]
            if all(row.text(shots) == row.text(goals) for row in lines):
                for row in lines:
                    row.cells |= {shots: "", "fatigued_shots": ""}


def word(spellings: Mapping[str, str], also: Mapping[str, str] = {}) -> Reader[str]:
    """One of the words or of their meanings, in any letter case, or with a slip or a word left out."""
    exact = choice(spellings.values(), one_of(spellings), {**spellings, **also})

    def read(value: str) -> str:
        try:
            return exact(value)
        except Unfit:
            near = nearest(value, spellings, cutoff=0.8)
            if not near or not _is_a_slip(value, near[0]):
                raise
            return spellings[near[0]]

    return read


def _is_a_slip(typed: str, right: str) -> bool:
    """Likeness is not enough: a bench major is no bench minor, nor the rest of the year the rest of the game."""
    from rapidfuzz.distance import OSA

    ours, theirs = (re.findall(r"\w+", text.casefold()) for text in (typed, right))
    each_fits = all(any(OSA.distance(word, other) <= 1 for other in theirs if word[0] == other[0]) for word in ours)
    return each_fits or OSA.distance("".join(ours), "".join(theirs)) <= 1


def label(labels: Iterable[str]) -> Reader[str]:
    return word({each: each for each in labels})


def yes(value: str) -> bool:
    if (answer := yes_or_no(value)) is None:
        raise Unfit("is not yes or no")
    return answer


def scored(value: str) -> bool:
    """An x is a goal on some scoresheets, and a miss on others."""
    if value.lower() == "x":
        raise Unfit("could be a goal or a miss; write yes or no")
    also = {"goal": "yes", "scored": "yes", "miss": "no", "missed": "no", "save": "no", "saved": "no", "no goal": "no"}
    return yes(also.get(value.lower(), value))


def minutes(value: str) -> int:
    """As 2, 2 min or 2:00, which a spreadsheet gives back as 02:00:00."""
    return whole(0, 99)(re.sub(r"(:00){1,2}$| ?min(s|utes)?\.?$", "", value.lower()))


def period(value: str) -> int:
    """As 2, 2nd, OT or 2OT."""
    found = re.fullmatch(r"(\d{0,2}) ?(st|nd|rd|th|ot|overtime)?", value.lower())
    number = int(found[1] or 1) + 3 * (found[2] in ("ot", "overtime")) if found else 0
    if not 1 <= number <= MOST_PERIODS:
        raise Unfit("is not a period, such as 2, 2nd, OT or 2OT")
    return number


def seconds(row: Row, key: str, most: int) -> Any:
    """From JSON's seconds, or the workbook's minutes and seconds."""

    def clock(value: str) -> int:
        # A spreadsheet may take 12:34 for a time of day, and give it back as 12:34:00. Some type 0:12:34 to stop that.
        value = re.sub("[.,]", ":", value) if key == "time" else value  # but 18.25 on the ice may be a decimal
        fits = set()
        if found := re.fullmatch(r"'?+(?=.)(\d{0,3})(?::([0-5]\d)(?::00)?)?", value):
            fits.add(60 * int(found[1] or 0) + int(found[2] or 0))
        if found := re.fullmatch(r"0?([01]):([0-5]\d):([0-5]\d)", value):
            fits.add(3600 * int(found[1]) + 60 * int(found[2]) + int(found[3]))
        times = sorted(total for total in fits if total <= most)
        if len(times) > 1:
            raise Unfit(f"could be {one_of(map(on_a_clock, times))}; type the right one, with an apostrophe before it")
        if not times:
            raise Unfit(f"is not minutes and seconds up to {on_a_clock(most)}, such as 7:05")
        return times[0]

    return row.read(f"{key}_s", whole(0, most)) if row.text(f"{key}_s") else row.read(key, clock)
