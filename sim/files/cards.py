"""skaters.csv and goalies.csv: each column, how it is read and how it is written."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from sim.files.grid import as_csv
from sim.files.headers import Kind, named_columns
from sim.files.numbers import is_number, number_reader
from sim.files.table import MAX_NAME, Table, read_table
from sim.model import codes, vocabulary
from sim.model.errors import InputError
from sim.model.league import (
    MAX_GAMES_A_TEAM,
    MAX_PLAYERS_A_TEAM,
    MAX_TEAMS,
    Goalie,
    Player,
    Skater,
    Team,
    names_of,
    once_for_the_same_tuples,
)
from sim.model.values import (
    Reader,
    Unfit,
    choice,
    or_blank,
    percentage,
    plain,
    star_symbols,
    stars,
    team_code,
    text,
    whole,
)
from sim.model.words import a_few, shown

P = TypeVar("P", bound=Player)
MAX_RANK, MAX_PIM = 1000, 9999
ROLLS = range(2, 13)

_A_POSITION = choice(
    ["LW", "C", "RW", "D"],
    "LW, C, RW or D, or several of them as in C/LW",
    also={"L": "LW", "R": "RW", "LD": "D", "RD": "D"},
)
_ON_THE_ICE = {f"{line}{place}" for line in "123" for place in ("LW", "C", "RW")} | {"1LD", "1RD", "2LD", "2RD"}
_LINE = choice(
    [f"{line}{place}" for line in range(1, 10) for place in codes.POSITIONS],
    "a line or pair and a position, such as 1LW, 3C or 2RD",
)


def _positions(value: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_A_POSITION, re.split(r"[\s/,;|-]+", plain(value)))))


def _assist(value: str) -> tuple[int, bool]:
    try:
        return whole(0, 9)(value.removesuffix("*")), value.endswith("*")
    except Unfit:
        raise Unfit("is not a whole number from 0 to 9, with or without a *") from None


def _tendency(value: str) -> int:
    symbols = star_symbols(value)
    try:
        return whole(1, 4)(len(symbols) if set(symbols) == {"★"} else value)
    except Unfit:
        raise Unfit("is not a whole number from 1 to 4, nor * to ****") from None


def _defense(value: str) -> tuple[int, int | None]:
    """With his PK defense, if that follows in brackets."""
    both = _BRACKETED.fullmatch(plain(value))
    try:
        return (_DEFENSE(both[1]), _DEFENSE(both[2])) if both else (_DEFENSE(value), None)
    except Unfit:
        raise Unfit("is not a whole number from 1 to 5, alone or with PK defense in brackets as in 3 (4)") from None


def _bracketed(number: Reader[int]) -> Reader[int]:
    """A rating that cards print in brackets, after another."""

    def read(value: str) -> int:
        found = _BRACKETED.fullmatch(plain(value))
        try:
            return number(found[2] if found else value)
        except Unfit as fault:
            cause = "; a spreadsheet turns (2) into -2, so type it without brackets" * value.startswith("-")
            raise Unfit(f"{fault}{cause}") from None

    return read


_BRACKETED = re.compile(r"(\d?)\s*[(\[]\s*(\d)\s*[)\]]")
_DEFENSE = whole(1, 5)
_RANK = whole(1, MAX_RANK)
_SKATER_RATINGS: dict[str, Reader[Any]] = {
    "positions": _positions,
    "games": whole(0, MAX_GAMES_A_TEAM),
    "depth": _RANK,
    "pp_depth": _RANK,
    "offense": whole(1, 4),
    "defense": _defense,
    "pk_defense": or_blank(_bracketed(_DEFENSE)),
    "penetration": whole(1, 4),
    "tendency": _tendency,
    "faceoff": whole(0, 2),
    "assist": _assist,
    "penalty": choice(codes.PENALTY_RATINGS),
    "pim": whole(0, MAX_PIM),
    "sh_breakaway": or_blank(_bracketed(whole(0, 6)), 0),
    "point": or_blank(choice(["POINT", "POINT*", "POINT**"], also={"no": ""}), ""),
    "injury": or_blank(choice(vocabulary.INJURY_RATINGS), ""),
    "shot_stars": stars(-1),
}
_SKATER_COLUMNS = dict.fromkeys(["outside", "inside", "rebound"], vocabulary.shot_result) | {
    "passing": vocabulary.passing_result,
    "defending": vocabulary.defending_result,
}
_GOALIE_RATINGS: dict[str, Reader[Any]] = {
    "start_pct": percentage,
    "fatigue": whole(0, MAX_GAMES_A_TEAM),
    "save_stars": stars(0),
}
_GOALIE_COLUMNS = {"roll": vocabulary.goalie_result}
_OPTIONAL: dict[str, Reader[Any]] = {
    "person": or_blank(text(250), ""),
    "first_game": or_blank(whole(1, MAX_GAMES_A_TEAM)),
    "last_game": or_blank(whole(1, MAX_GAMES_A_TEAM)),
}
_COACHING = {"line": or_blank(_LINE, ""), "pk_depth": or_blank(_RANK), "shootout_order": or_blank(_RANK)}
# A card's ratings, its 2d6 columns, and what it may do without.
_LAYOUTS: dict[type[Player], tuple[dict[str, Reader[Any]], ...]] = {
    Skater: (_SKATER_RATINGS, _SKATER_COLUMNS, _OPTIONAL | _COACHING),
    Goalie: (_GOALIE_RATINGS, _GOALIE_COLUMNS, _OPTIONAL),
}
# What a printed card calls a column, where that is not our name for it.
_PRINTED = {"defense": "Defense (PK)", "shot_stars": "SHOT", "save_stars": "SHOT SAVE", "start_pct": "Start %"} | {
    f"{column}_{roll}": f"{title} {roll}"
    for column, title in {"rebound": "Reb/Bkwy", "defending": "Defense", "roll": "Goalie"}.items()
    for roll in ROLLS
}


def read_skaters(path: Path, teams: Sequence[Team]) -> tuple[Skater, ...]:
    table, cards = _read_cards(path, teams, Skater)
    _check_lines(table, cards)
    _split_defense(table, cards)
    table.check()
    for card in cards:
        card["assist"], card["assist_star"] = card["assist"]
    return tuple(Skater(**card) for card in cards)


def read_goalies(path: Path, teams: Sequence[Team]) -> tuple[Goalie, ...]:
    table, cards = _read_cards(path, teams, Goalie)
    shares = [card["start_pct"] or 0 for card in cards]
    if 0 < max(shares, default=0) <= 1 and (part := next((share for share in shares if share % 1), None)):
        table.fault(shares.index(part), "start_pct", f"{part} looks like a fraction; write 75 for three games in four")
    table.check()
    return tuple(Goalie(rolls=card.pop("roll"), **card) for card in cards)


def with_persons(players: Iterable[P], taken: set[str]) -> tuple[P, ...]:
    """The players, with each blank `person` made from team and name. Adds the new keys to `taken`."""
    named = []
    for player in players:
        if not player.person:
            person, number = f"{player.team}:{player.name}", 1
            while person in taken:
                number += 1
                person = f"{player.team}:{player.name} {number}"
            taken.add(person)
            player = replace(player, person=person)
        named.append(player)
    return tuple(named)


@once_for_the_same_tuples
def skaters_csv(skaters: Sequence[Skater]) -> bytes:
    return csv_with_real(list(readers_of(Skater, ())), list(map(cells_of, skaters)))


def goalies_csv(goalies: Sequence[Goalie]) -> bytes:
    return csv_with_real(list(readers_of(Goalie, ())), list(map(cells_of, goalies)))


def cells_of(card: Skater | Goalie) -> dict[str, Any]:
    """By column, as its file has them."""
    if isinstance(card, Skater):
        cells = vars(card) | {"positions": "/".join(card.positions), "assist": f"{card.assist}{'*' * card.assist_star}"}
    else:
        cells = vars(card) | {"roll": card.rolls}
    for column in _LAYOUTS[type(card)][1]:
        cells.update(zip(_by_roll([column]), cells[column], strict=True))
    return cells


def readers_of(kind: type[Player], teams: Sequence[Team]) -> dict[str, Reader[Any]]:
    """What reads each column of a file of cards, in the file's order."""
    ratings, columns, optional = _LAYOUTS[kind]
    who = {"team": team_code(names_of(teams)), "name": text(MAX_NAME)}
    return who | ratings | optional | {name: read for column, read in columns.items() for name in _by_roll([column])}


def with_card(path: Path, kind: type[Player], index: int | None, cells: Mapping[str, str]) -> bytes:
    """The file as CSV, with these cells in one card's row, or with no `index` in a new row. Other cells stay."""
    table = read_table(path, _kind(kind))
    new = [name for name in cells if name not in table and cells[name]]
    columns = table.columns | {name: len(table.labels) + number for number, name in enumerate(new)}
    rows = [[*row, *[""] * len(new)] for _, row in table.rows]
    if index is None:
        rows.append([""] * (len(table.labels) + len(new)))
    for name in cells.keys() & columns.keys():
        rows[-1 if index is None else index][columns[name]] = cells[name]
    return as_csv([*table.labels, *new], rows)


def read_real(table: Table) -> list[dict[str, float]]:
    """Each row's real_* figures. A column with no number in it is one of the other columns, and is ignored."""
    figures: list[dict[str, float]] = [{} for _ in table.rows]
    for column in table.other_columns():
        key, cells = _column_key(table, column), table.cells_at(column)
        if key.startswith("real_") and any(map(is_number, cells)):
            values = replace(table, columns={key: column}).column(key, number_reader(cells, decimal_marks="."))
            for row, value in zip(figures, values, strict=True):
                if value is not None:
                    row[key.removeprefix("real_")] = value
    return figures


def read_own(table: Table) -> list[dict[str, str]]:
    """Each row's cells in the other columns that have a number in them: a house rule may ask for those."""
    columns = {_column_key(table, column): table.cells_at(column) for column in table.other_columns()}
    own = {key: cells for key, cells in columns.items() if key and key[:5] != "real_" and any(map(is_number, cells))}
    return [{key: cells[row] for key, cells in own.items() if cells[row]} for row in range(len(table.rows))]


def _column_key(table: Table, column: int) -> str:
    return re.sub(r"[\W_]+", "_", table.labels[column].casefold()).strip("_")


def csv_with_real(header: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> bytes:
    """The header's columns of each row, then its real figures and the user's own."""
    real, own = (list(dict.fromkeys(name for row in rows for name in row[kind])) for kind in ("real", "own"))
    cells = ([*(row[name] for name in header), *map(row["real"].get, real), *map(row["own"].get, own)] for row in rows)
    return as_csv([*header, *(f"real_{name}" for name in real), *own], cells)


def _by_roll(columns: Iterable[str]) -> list[str]:
    return [f"{column}_{roll}" for column in columns for roll in ROLLS]


def _read_cards(path: Path, teams: Sequence[Team], kind: type[Player]) -> tuple[Table, list[dict[str, Any]]]:
    table = read_table(path, _kind(kind), MAX_TEAMS * MAX_PLAYERS_A_TEAM)
    fields = {name: table.column(name, reader) for name, reader in readers_of(kind, teams).items()}
    for column in _LAYOUTS[kind][1]:
        fields[column] = list(zip(*map(fields.pop, _by_roll([column])), strict=True))
    fields["real"], fields["own"] = read_real(table), read_own(table)
    cards = [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]
    for index, card in enumerate(cards):
        if not _span(card):
            table.fault(index, "last_game", f"{card['last_game']} is before his first_game, {card['first_game']}")
    if not table.faults:
        _warn_of_duplicates(table, cards)
    return table, cards


def _kind(of_card: type[Player]) -> Kind:
    optional = _LAYOUTS[of_card][2]
    columns = [column for column in readers_of(of_card, ()) if column not in optional]
    needed = [column for column in columns if column != "pk_defense"]  # that may be typed with Defense
    kind = named_columns("table of cards", needed, [*columns, *optional])
    printed = {column: f"{column}, {title}" for column, title in _PRINTED.items() if column in columns}
    return replace(kind, headers={**kind.headers, **printed})


def _split_defense(table: Table, cards: list[dict[str, Any]]) -> None:
    if "pk_defense" not in table and not any(_BRACKETED.search(plain(cell)) for cell in table.texts("defense")):
        raise InputError(f"{table.path} has no column for pk_defense; add one, which may be left blank")
    for index, card in enumerate(cards):
        card["defense"], on_the_kill = card["defense"] or (None, None)
        if on_the_kill and card["pk_defense"] not in (None, on_the_kill):
            table.fault(
                index, "pk_defense", f"{card['pk_defense']} is not the ({on_the_kill}) in his Defense; keep one"
            )
        card["pk_defense"] = on_the_kill or card["pk_defense"]


def _warn_of_duplicates(table: Table, cards: list[dict[str, Any]]) -> None:
    """Two cards of one team, at one time, that are one person's or have one name and the same 2d6 columns."""
    earlier: dict[Any, int] = {}
    twins = []
    for index, card in enumerate(cards):
        results = tuple(value for key, value in card.items() if isinstance(value, tuple) and key != "defense")
        likenesses = [(card["name"].casefold(), results), *filter(None, [card["person"]])]
        first = min(earlier.setdefault((card["team"], likeness), index) for likeness in likenesses)
        namesakes = card["person"] and cards[first]["person"] not in ("", card["person"])
        if first != index and not namesakes and _overlap(_span(card), _span(cards[first])):
            twins.append(f"{card['name']} of {card['team']} (rows {table.rows[first][0]} and {table.rows[index][0]})")
    if twins:
        advice = "both will play, so delete one, or give two players a different person each"
        warnings.warn(f"{table.path} has the same card twice for {a_few(twins)}; {advice}", stacklevel=2)


def _span(card: Mapping[str, Any]) -> range:
    return range(card["first_game"] or 1, (card["last_game"] or MAX_GAMES_A_TEAM) + 1)


def _check_lines(table: Table, cards: list[dict[str, Any]]) -> None:
    holders: dict[tuple[str, str], list[int]] = {}
    for index, card in enumerate(cards):
        line = card["line"]
        if not (line and card["team"] and card["positions"]):
            continue
        if (card["positions"][0] == "D") != line.endswith("D"):
            who, places = ("forward", "LW, C or RW") if line.endswith("D") else ("defenseman", "LD or RD")
            table.fault(index, "line", f"{shown(line)} is no place for {card['name']}, a {who}; he can play {places}")
        elif line in _ON_THE_ICE:
            rivals = holders.setdefault((card["team"], line), [])
            rival = next((other for other in rivals if _overlap(_span(card), _span(cards[other]))), None)
            if rival is None:
                rivals.append(index)
            else:
                holder = f"{cards[rival]['name']} in row {table.rows[rival][0]}"
                advice = "move one of them, or give them first_game and last_game that do not overlap"
                table.fault(index, "line", f"{shown(line)} is already the place of {holder}; {advice}")


def _overlap(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(one.stop, other.stop)
