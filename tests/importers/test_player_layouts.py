"""The same players under other headers, in other containers, in files of several seasons, and with mistakes."""

import json

import openpyxl
import pytest

from sim.importers.tables import read_season
from sim.model.errors import InputError
from tests.importers.four_teams import case, rows, text_of, warned, with_texts
from tests.importers.small_league import named, said

HEADER, *ROWS = text_of("skaters").splitlines()  # Player,Team,Pos,GP,G,A,PIM,Shots
SKATERS, GOALIES, RIGHT = rows("skaters.csv"), rows("goalies.csv"), case("")


def under(header):
    return "\n".join([header, *ROWS])


def assert_right(season):
    assert (season.skaters, season.goalies, season.warnings) == (RIGHT.skaters, RIGHT.goalies, ())


@pytest.mark.parametrize(
    "header",
    [
        "playerName,teamAbbreviation,positionCode,playedGames,totalGoals,totalAssists,penaltyMins,shotsOnGoal",
        "PLAYERNAME,TEAMCODE,POSITION,GAMESPLAYED,GOALS,ASSISTS,PENALTYMINUTES,SHOTSONGOAL",
        "Name of player,Club,Role,Number of games,Goals (total),Assists[a],Penalties in minutes,Total shots",
        "person.fullName,currentTeam.name,position.code,stat.games,stat.goals,stat.assists,stat.pim,stat.shots",
        "Player,Team,,GP,G,A,PM,S",
    ],
)
def test_headers_are_matched_by_their_words(tmp_path, header):
    assert_right(with_texts(tmp_path, skaters=under(header)))


def test_a_header_is_checked_against_its_cells(tmp_path):
    text = "\n".join(
        [f"S,Year,{HEADER.replace('Shots', 'iSF')}", *(f"L,{'So' if 'Ash' in r else 'Jr'},{r}" for r in ROWS)]
    )
    season = with_texts(tmp_path, skaters=text)
    assert_right(season)
    assert said(season, "PIM and iSF (shots). Not used: S and Year.")


@pytest.mark.parametrize(
    ("ours", "theirs", "key"), [("Shots", "Skott", "shots"), ("PIM", "Utv", "pim"), ("Shots", "Shots taken", "shots")]
)
def test_an_unknown_header_is_pointed_out_and_can_be_named(tmp_path, ours, theirs, key):
    text = under(HEADER.replace(ours, theirs))
    assert warned(with_texts(tmp_path, skaters=text), f"columns={ {theirs: key} }")
    assert_right(with_texts(tmp_path, skaters=text, columns={theirs: key}))


def test_positions_after_the_names(tmp_path):
    lines = ["{Player} ({Pos}),{Team},{GP},{G},{A},0.75,{PIM},{Shots}".format(**skater) for skater in SKATERS]
    assert_right(with_texts(tmp_path, skaters="\n".join(["Player,Team,GP,G,A,PPG,PIM,S", *lines])))


def test_other_statistics_raise_no_doubt(tmp_path):
    assert with_texts(tmp_path, skaters=under(HEADER.replace("Shots", "Blocked Shots"))).warnings == ()


def test_the_user_has_the_last_word(tmp_path):
    foreign = under("Spelare,Lag,Pos,SM,M,A,PIM,Shots")
    with pytest.raises(InputError, match=r"'Spelare', 'Lag', 'SM' and 'M' is that, say so with columns="):
        with_texts(tmp_path, skaters=foreign)
    columns = {"Spelare": "name", "Lag": "team", "SM": "games played", "M": "goals"}
    assert_right(with_texts(tmp_path, skaters=foreign, columns=columns))
    swapped = with_texts(tmp_path, columns={"G": "assists", "A": "goals", "Shots": "ignore"})
    assert [(s.goals, s.assists, s.shots) for s in named(swapped, "Arlo Ashgrove")] == [(8, 6, None)]


@pytest.mark.parametrize(
    ("columns", "message"), [({"G": "gols"}, "did you mean goals"), ({"Q": "goals"}, "has the header 'Q'")]
)
def test_a_choice_that_does_nothing_is_refused(tmp_path, columns, message):
    with pytest.raises(InputError, match=message):
        with_texts(tmp_path, columns=columns)


def html(records):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in (records[0], *(r.values() for r in records)))
    return "<table><tr>" + "<tr>".join(cells) + "</table>"


def one_list():
    blank = dict.fromkeys([*SKATERS[0], *GOALIES[0]], 0) | {"Pos": "", "SV%": 100}
    return [blank | player for player in SKATERS] + [blank | goalie | {"SV%": "", "PIM": ""} for goalie in GOALIES]


@pytest.mark.parametrize(
    "text",
    [
        f"{text_of('skaters')}\nGoalies\n{text_of('goalies')}",
        f"{text_of('goalies')}\n{text_of('skaters')}",
        f"<!DOCTYPE html><table><tr><td>Menu</table>{html(SKATERS)}<!-- {html(GOALIES)} -->",
        json.dumps({"goalies": [goalie | {"G": 0, "A": 0} for goalie in GOALIES], "skaters": SKATERS}),
        json.dumps(one_list()),
        json.dumps(
            {
                "teams": [
                    {
                        "abbrev": team,
                        **{
                            group: [{k: v for k, v in p.items() if k != "Team"} for p in players if p["Team"] == team]
                            for group, players in (
                                ("forwards", [skater for skater in SKATERS if skater["Pos"] != "D"]),
                                ("defensemen", [skater for skater in SKATERS if skater["Pos"] == "D"]),
                                ("goalies", GOALIES),
                            )
                        },
                    }
                    for team in ("ALD", "BRO", "CIN", "DUN")
                ]
            }
        ),
    ],
    ids=["stacked", "goalies first", "web page", "two lists", "one list", "within teams"],
)
def test_skaters_and_goalies_in_one_file(tmp_path, text):
    assert_right(with_texts(tmp_path, skaters=text, goalies=text))


def test_a_workbook_with_a_sheet_for_each_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    for table in ("schedule", "goalies", "skaters"):
        sheet = book.create_sheet(table.title())
        for row in text_of(table).splitlines():
            sheet.append(row.split(","))
    book.save(path := tmp_path / "league.xlsx")
    season = read_season(path, path, path)
    assert_right(season)
    assert len(season.schedule) == 24


@pytest.mark.parametrize(
    "document",
    [
        {key: {str(n): skater[key] for n, skater in enumerate(SKATERS)} for key in SKATERS[0]},
        {"columns": list(SKATERS[0]), "data": [list(skater.values()) for skater in SKATERS]},
        {str(8470000 + n): skater for n, skater in enumerate(SKATERS)},
    ],
    ids=["columns", "split", "by id"],
)
def test_other_shapes_of_json(tmp_path, document):
    assert_right(with_texts(tmp_path, skaters=json.dumps(document)))


def years(this, *others):
    """Our season is called `this`. In the others, everyone scored ten times as much."""
    more = [
        ",".join([year, *(f"{c}0" if n in (4, 7) else c for n, c in enumerate(r.split(",")))])
        for year in others
        for r in ROWS
    ]
    return "\n".join([f"Season,{HEADER}", *more, *(f"{this},{row}" for row in ROWS)])


@pytest.mark.parametrize(
    "text", [years("2025", "2024"), years("2024", "2025"), years("2025"), years("24-25", "23-24")], ids=range(4)
)
@pytest.mark.parametrize("wanted", ["2024-25", None])
def test_the_schedule_settles_which_year_names_a_season(tmp_path, text, wanted):
    season = with_texts(tmp_path, wanted, skaters=text, schedule=text_of("schedule"))
    assert_right(season)
    assert season.name == "League 2024-25"


def test_with_no_dates_the_reading_of_a_year_is_told_and_can_be_changed(tmp_path):
    assert_right(with_texts(tmp_path, "2024-25", skaters=years("2024", "2025")))  # by the goalies' goals
    assert_right(with_texts(tmp_path, "2024-25", skaters=years("2025", "2024")))
    alike = "\n".join([f"Season,{HEADER}", *(f"{year},{row}" for year in (2024, 2025) for row in ROWS)])
    unsure = with_texts(tmp_path, "2024-25", skaters=alike)
    assert warned(unsure, "2024 is taken to be 2024-25. If that file names a season by its last year, add columns=")
    assert_right(with_texts(tmp_path, "2024-25", {"Season": "last_year"}, skaters=years("2025", "2024")))
    assert with_texts(tmp_path, "2024-25", skaters=years("2025")).name == "League 2024-25"


@pytest.mark.parametrize(
    ("wrong", "warning"),
    [
        ("Arlo Ashgrove,ALD,C,12,60,8,2,48", "Arlo Ashgrove has 60 goals but 48 shots"),
        ("Arlo Ashgrove,ALD,C,12,6,88,2,48", "Arlo Ashgrove has 88 assists in 12 games"),
        ("Arlo Ashgrove,ALD,C,12,10,8,2,48", "ALD (41 for 37)"),
        ("Arlo Ashgrove,ALD,C,,6,8,2,48", "no games played for Arlo Ashgrove"),
        ("Arlo Ashgrove,ALD,C,12,8,2,48", "row 2 (Arlo Ashgrove) has fewer cells"),
    ],
)
def test_a_mistake_is_named(tmp_path, wrong, warning):
    text = "\n".join([HEADER, wrong, *ROWS[1:]])
    assert warned(with_texts(tmp_path, skaters=text, schedule=text_of("schedule")), warning)


def test_a_missing_cell_is_the_cause_given(tmp_path):
    with pytest.raises(InputError, match=r"row 2.*fewer cells than the header"):
        with_texts(tmp_path, skaters="\n".join(["Player,GP,G,A,Team", "Al,1,2,ALD", "Bo,1,1,1,ALD", "Cy,1,1,1,BRO"]))


def test_two_clubs_under_one_code_with_no_ids(tmp_path):
    merged = {table: text_of(table).replace(",DUN,", ",ALD,") for table in ("skaters", "goalies")}
    assert warned(with_texts(tmp_path, **merged), "ALD have two teams' games")
