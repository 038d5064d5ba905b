"""Every name in a file of rosters is used or accounted for, however the file is laid out."""

from itertools import zip_longest

import openpyxl
import pytest

import sim
from sim.cardmaker.picks import as_picked, prospects
from sim.cardmaker.roster_sheets import MOST_CELLS, MOST_NAMES
from sim.files.grid import as_csv
from sim.files.league import read_league
from sim.model.names import Finder
from tests.places import SAMPLE

LEAGUE = read_league(SAMPLE)
POOL = prospects({"sample": LEAGUE})
# Two teams have names that could be taken for something else: a number, and a player's surname.
CODES = {"Ice Dogs": "ASH", "67": "BAY", "Wolves": "DUN", "Oak": "CAP"}
ROSTERS = {team: [card.name for card in LEAGUE.players if card.team == code] for team, code in CODES.items()}
A, B, C, D = ROSTERS
SPARE = [card.name for card in LEAGUE.players if card.team == "ELK"]


def rows(*teams, heading=("Team", "Player")):
    return [list(heading)] * bool(heading) + [[team, name] for team in teams for name in ROSTERS[team]]


def column(team):
    return [[team], *([name] for name in ROSTERS[team])]


def table(team):
    return [["No", "Player", "Pos"], *([number, name, "C/LW"] for number, name in enumerate(ROSTERS[team], 1))]


def beside(*blocks, gap=1):
    widths = [max(map(len, block)) + gap for block in blocks]
    return [
        [cell for part, width in zip(parts, widths, strict=True) for cell in [*part, *[""] * (width - len(part))]]
        for parts in zip_longest(*blocks, fillvalue=[])
    ]


def columns(*teams):
    return beside(*map(column, teams), gap=0)


def saved(folder, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append([int(cell) if cell == "67" else cell for cell in row])
    book.save(folder / "rosters.xlsx")
    return folder / "rosters.xlsx"


def read(folder, sheets):
    told = []
    rosters = as_picked(saved(folder, sheets), POOL, told.append)
    return {team: [man.card.name for man in men] for team, men in rosters.items()}, told


ROUNDS = [["Round"], *([number] for number in range(1, 24))]
LAYOUTS = {
    "rows": rows(A, B, C, D),
    "rows with no headings": rows(A, B, C, D, heading=()),
    "rows on two sheets": {"East": rows(A, B), "West": rows(C, D)},
    "a sheet of rows and one of columns": {"East": rows(A, B), "West": columns(C, D)},
    "a second sheet with no headings": {"East": rows(A, B, C), "West": rows(D, heading=())},
    "a second sheet with one list": {"East": columns(A, C, D), "West": column(B)},
    "a sheet that repeats the other": {"Picks": rows(A, B, C, D), "Rosters": columns(A, B, C, D)},
    "blocks side by side": beside(rows(A, B), rows(C, D)),
    "blocks that touch": beside(rows(A), rows(B), rows(C, D), gap=0),
    "blocks with other headings": beside(rows(A, B), rows(C, D, heading=("Owner", "Name"))),
    "blocks with no headings": beside(rows(A, B, heading=()), rows(C, D, heading=())),
    "a block that starts lower": beside(rows(A, B), [[], [], *rows(C, D)]),
    "players before their teams": beside(*([row[::-1] for row in rows(*two)] for two in ((A, B), (C, D)))),
    "a block below, turned round": [*rows(A, B), [], *(row[::-1] for row in rows(C, D))],
    "a row for each team": [["Team", *(f"Player {n}" for n in range(1, 30))], *([t, *ROSTERS[t]] for t in ROSTERS)],
    "columns": columns(A, B, C, D),
    "columns under a caption": [["Our draft", "2026"], *columns(A, B, C, D)],
    "columns with a gap under their names": [list(ROSTERS), [], *columns(A, B, C, D)[1:]],
    "columns beside the rounds": beside(ROUNDS, columns(A, B, C, D), gap=0),
    "columns on two sheets": {"East": columns(A, B), "West": columns(C, D)},
    "columns below columns": [*columns(A, C), [], *columns(B, D)],
    "a column that starts lower": beside(columns(A, C, D), [[], [], *column(B)]),
    "columns in parts": [*columns(A, B, C, D)[:9], ["Defense"] * 4, *columns(A, B, C, D)[9:]],
    "names over numbered lists": beside(*([[t], *([n, name] for n, name in enumerate(ROSTERS[t]))] for t in ROSTERS)),
    "one long column": [row for team in (A, B, C) for row in (*column(team), [])] + column(D),
    "tables under their names": beside(
        *([[one], *table(one), [], [two], *table(two)] for one, two in ((A, B), (C, D)))
    ),
    "a table on each team's sheet": {team: table(team) for team in ROSTERS},
    "a list on each team's sheet": {team: column(team)[1:] for team in ROSTERS},
    "a column that names the captain": [[*row, ROSTERS.get(row[0], ["Captain"])[0]] for row in rows(A, B, C, D)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_rosters(tmp_path, layout):
    assert read(tmp_path, LAYOUTS[layout]) == (ROSTERS, [])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("place", [0, 5, -1])
def test_no_layout_hides_an_unknown_name(tmp_path, layout, place):
    def changed(cells):
        return [["Chris Driedger" if cell == ROSTERS[C][place] else cell for cell in row] for row in cells]

    sheets = LAYOUTS[layout]
    sheets = {name: changed(cells) for name, cells in sheets.items()} if isinstance(sheets, dict) else changed(sheets)
    with pytest.raises(sim.InputError, match=r"nobody is called 'Chris Driedger'; the nearest name is|under no team"):
        read(tmp_path, sheets)


@pytest.mark.parametrize(
    ("sheets", "where"),
    [
        ({"Teams": rows(A, B), "Free": [[name] for name in SPARE]}, "sheet 'Free', row 1, column 1"),
        ({"Teams": rows(A, B), "Free": [[SPARE[0]]]}, "sheet 'Free', row 1, column 1"),
        (beside(rows(A, B), [["Reserve"], [SPARE[0]]]), "row 2, column 4"),
        (beside(columns(A, B), [[], *([name] for name in SPARE)]), "row 2, column 4"),
        ([["", SPARE[0]], [], *rows(A, B)], "row 1, column 2"),
        ([["Team", "Player"], ["", SPARE[0]], *rows(A, B)[1:]], "row 2, column 2"),
    ],
)
def test_a_player_under_no_team_is_refused(tmp_path, sheets, where):
    with pytest.raises(sim.InputError, match=f"{where}: '{SPARE[0]}' is under no team"):
        read(tmp_path, sheets)


def test_a_team_of_unknown_names_is_refused(tmp_path):
    with pytest.raises(sim.InputError, match="row 2: nobody is called 'Bobby Orr'"):
        read(tmp_path, beside(columns(A, B), [["Kings"], ["Bobby Orr"], ["Gordie Howe"]]))


def test_a_sheet_with_no_players_is_left_out_and_named(tmp_path):
    rosters, (told,) = read(tmp_path, {"Rules": [["Name", "Rule"], ["Fees", "Ten each"]], "Teams": rows(A, B, C, D)})
    assert rosters == ROSTERS and "sheet 'Rules' has no roster" in told


def test_a_team_called_by_a_number_plays(tmp_path):
    made = sim.make_league(tmp_path / "league", from_leagues=SAMPLE, rosters=saved(tmp_path, columns(A, B)))
    run = sim.run(league=made, seasons=1, out=tmp_path / "run", quiet=True)
    assert run.teams.name.tolist() == [A, "67"] and len(run.standings) == 2


@pytest.mark.parametrize(
    ("count", "message"),
    [(5000, "and 4,?9[0-9]{2} more"), (MOST_NAMES + 1, "the limit for a league is 12,800"), (MOST_CELLS, "of 50,000")],
)
def test_thousands_of_unknown_names_are_refused_without_a_search_for_each(tmp_path, monkeypatch, count, message):
    searches, nearest = [], Finder.nearest
    monkeypatch.setattr(Finder, "nearest", lambda *given: searches.append(given) or nearest(*given))
    (tmp_path / "rosters.csv").write_bytes(as_csv(["Team", "Player"], ([A, f"No Body{n}"] for n in range(count))))
    with pytest.raises(sim.InputError, match=message):
        as_picked(tmp_path / "rosters.csv", POOL, print)
    assert len(searches) < 50
