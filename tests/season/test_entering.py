"""Rule 17.2: `season sheet` and `season enter`."""

import copy
import datetime
import json
import shutil
import subprocess

import openpyxl
import pytest
from openpyxl.comments import Comment

import sim
from sim.season.entry import read_scoresheet
from sim.season.forms import read_form
from tests.season.leagues import coming, contents, score


@pytest.fixture(scope="module")
def started(league, tmp_path_factory):
    """A season before its first game, ASH at BAY, with that game's workbook beside it."""
    folder = tmp_path_factory.mktemp("started")
    sim.season.start(folder / "season", league=league, mine="ASH")
    sim.season.sheet(folder / "season", out=folder)
    return folder


@pytest.fixture
def season(started, tmp_path):
    return shutil.copytree(started / "season", tmp_path / "season")


@pytest.fixture(scope="module")
def game(started):
    return coming(started / "season")


@pytest.fixture(scope="module")
def names(game):
    """A1 is the first skater whom the rules dress for ASH, AG its starter and AB its backup; and so for BAY."""
    found, players = {}, game.setup.league.players
    for letter, bench in zip("AB", game.benches, strict=True):
        found |= {f"{letter}{number}": players[card].name for number, card in enumerate(bench.dressed, 1)}
        spare = next(card for card in bench.roster if card not in bench.dressed)
        found |= {
            f"{letter}{role}": players[card].name
            for role, card in zip("GBS", (bench.starter, bench.backup, spare), strict=True)
        }
    return found


@pytest.fixture
def filled(started, names, tmp_path):
    """Fills in cells of the workbook, such as Goals_C4="{A1}"."""

    def fill(**cells):
        book = openpyxl.load_workbook(started / "game-0001.xlsx")
        for place, value in cells.items():
            title, cell = place.split("_")
            book[title][cell] = value.format(**names) if isinstance(value, str) else value
        book.save(tmp_path / "filled.xlsx")
        return tmp_path / "filled.xlsx"

    return fill


def line(season, table, name):
    return sim.load(season).table(table, names=True).set_index("name").loc[name]


def test_a_final_score_is_enough(season, names):
    sim.season.enter(season, {"ending": "so", "visitor": {"goals": 3}, "home": {"goals": 2}})
    run = sim.load(season)
    assert run.standings.points.tolist() == [2, 1, 0, 0] and run.games.by_hand.tolist() == [True]
    assert run.games.home_shots.isna().all() and run.goals.empty
    winner, loser = (line(season, "goalie_seasons", names[key]) for key in ("AG", "BG"))
    assert (winner.starts, winner.wins, winner.goals_against, loser.ot_losses, loser.goals_against) == (1, 1, 2, 1, 2)
    assert line(season, "skater_seasons", names["A1"]).games == 1


@pytest.mark.parametrize("period", ["OT", "overtime", "4th"])
def test_a_goal_in_overtime_gives_the_ending_however_its_period_is_written(game, names, period):
    sheet = score(1, 0, goals=[{"scorer": names["A1"], "period": period}])
    assert read_scoresheet(read_form(sheet), game)[0]["ending"] == "OT"


FULL = {
    "Game_C4": 2,
    "Game_C5": 1,
    "Game_D5": "overtme",
    "Game_E4": 30,
    "Game_E5": 20,
    "Goals_A4": "OT",
    "Goals_B4": "2:10",
    "Goals_C4": "{A1}",
    "Goals_D4": "{A2}",
    "Goals_A5": 1,
    "Goals_B5": "7:05",
    "Goals_C5": "{A1}",
    "Goals_F5": "pp",
    "Goals_A6": "2nd",
    "Goals_B6": "12:34",
    "Goals_C6": "{B1}",
    "Penalties_C4": "{B2}",
    "Injuries_C4": "{A3}",
    "Injuries_E4": 2,
    "Skaters_E4": 1,
}


def check_full_game(season, names):
    run = sim.load(season)
    assert run.goals[["period", "time_s", "winning"]].values.tolist() == [[1, 425, 0], [2, 754, 0], [4, 130, 1]]
    star = line(season, "skater_seasons", names["A1"])
    assert (star.goals, star.pp_goals, star.winning_goals, star.plus_minus) == (2, 1, 1, 1)
    assert line(season, "skater_seasons", names["A2"]).assists == 1
    assert line(season, "skater_seasons", names["B2"]).pim == 2
    goalie = line(season, "goalie_games", names["BG"])
    assert (goalie.shots_against, goalie.goals_against, goalie.decision, goalie.toi_s) == (30, 2, "OTL", 3730)
    assert run.games[["visitor_pp_chances", "visitor_pp_goals", "home_pim"]].values.tolist() == [[1, 1, 2]]


def test_17_2_a_whole_scoresheet_counts_and_its_injury_carries_on(season, filled, names):
    typed = names["A1"].upper()[:-1]
    step = sim.season.enter(season, filled(**FULL | {"Goals_C4": typed}))
    assert f"Took '{typed}' for {names['A1']}" in str(step)
    check_full_game(season, names)
    assert f"{names['A3']} (2 games)" in sim.season.sheet(season, out=season.parent).path.read_text(encoding="utf-8")
    hurt = {"visitor": {"goals": 1}, "home": {"goals": 0}, "skater_games": [{"name": names["A3"]}]}
    with pytest.raises(sim.InputError, match="is hurt, and has 2 games to miss"):
        sim.season.enter(season, hurt)
    sim.season.play(season, games=4)  # ASH plays in games 2, 3 and 4
    assert line(season, "skater_games", names["A3"]).game.tolist() == [1, 4]


@pytest.mark.skipif(not shutil.which("soffice"), reason="there is no LibreOffice on the PATH")
def test_a_workbook_that_libreoffice_has_saved(season, filled, names, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved", filled(**FULL)]
    subprocess.run(command, check=True, capture_output=True, timeout=200)
    sim.season.enter(season, tmp_path / "saved/filled.xlsx")
    check_full_game(season, names)


def test_others_may_dress_and_start(season, filled, names, game):
    spare = 4 + len(game.benches[0].dressed)
    cells = {"Skaters_C4": "no", f"Skaters_C{spare}": "Yes", "Goalies_C4": "relieved", "Goalies_C5": "started"}
    sim.season.enter(season, filled(Game_C4=1, Game_C5=5, Goals_C4="{AS}", Goalies_E5=4, **cells))
    assert [line(season, "skater_seasons", names[key]).games for key in ("A1", "AS")] == [0, 1]
    starter, reliever = (line(season, "goalie_games", names[key]) for key in ("AB", "AG"))
    assert (starter.started, starter.goals_against, starter.decision) == (True, 4, "L")
    assert (reliever.started, reliever.goals_against) == (False, 1)


@pytest.mark.parametrize(("allowed", "state"), [(4, "HOT"), (5, "FATIGUED")])
def test_fatigue_and_hot_streaks_carry_on(league, tmp_path, names, allowed, state):
    """ASH's goalie, whose Fatigue is 2, is hot in his third game unless he has allowed a fifth goal."""
    folder = tmp_path / "season"
    sim.season.start(folder, league=league)
    for against in (1, allowed, 0):
        sheet = {"visitor": {"goals": 9}, "home": {"goals": against}, "goalie_games": [{"name": names["AG"]}]}
        sim.season.enter(folder, sheet)
    third = line(folder, "goalie_games", names["AG"]).iloc[2]
    assert (third.consecutive_games, third.hot, third.began_fatigued) == (3, state == "HOT", state == "FATIGUED")


SCORE = {"Game_C4": 2, "Game_C5": 1}
REFUSED = [
    ({"Game_C5": None}, r"Game, cell C5 \(Goals\): the final score is needed"),
    ({"Game_C4": "two"}, r"cell C4 \(Goals\): 'two' is not a whole number"),
    ({"Game_C4": 1}, "cell C5.*cannot end 1-1"),
    ({"Game_C4": 5, "Game_C5": 2, "Game_D4": "overtime"}, r"cell D4 \(Ending\).*won by one goal, not 5-2"),
    ({"Game_B4": "DUN"}, "cell B4.*'DUN' is not in game 1, ASH at BAY"),
    ({"Goals_C4": "{A1}"}, "cell C4.*ASH has 2 goals, but scorers are listed for 1"),
    ({"Goals_C4": "Wayne Nobody"}, r"Goals, cell C4 \(Scorer\).*the nearest name is"),
    ({"Goals_C4": "{BS}"}, "cell C4.*did not play"),
    ({"Goals_C4": "{B1}", "Goals_D4": "{A1}"}, "cell D4.*is not with BAY; .* is with ASH"),
    ({"Goals_C4": "{B1}", "Goals_D4": "{B1}"}, "cell D4.*two points for one goal"),
    ({"Goals_C4": "{B1}", "Goals_A4": "OT"}, "cell A4.*sudden death"),
    ({"Goals_C4": "{B1}", "Goals_B4": "21:00"}, "cell B4.*up to 20:00"),
    ({"Goals_C4": "{B1}", "Goals_H4": "{AB}"}, "cell H4.*did not play"),
    ({"Goals_A4": 1}, "cell C4.*name is needed"),
    ({"Game_E4": 1}, "cell E4.*2 goals, and each is a shot"),
    ({"Game_E4": 30, "Skaters_D4": 4}, "cell E4.*says 30, but its skaters' shots come to 4"),
    ({"Skaters_F4": 3}, "Game, cell C4.*skaters' goals come to 3"),
    ({"Skaters_C4": "no", "Skaters_D4": 2}, "Skaters, cell D4.*did not play"),
    ({"Goalies_C5": "started"}, "Goalies, cell C5.*2 starters"),
    ({"Goalies_C5": "relieved"}, "cell E5.*how many goals each allowed"),
    ({"Goalies_E4": 2}, "cell E4.*does not fit the 1 goal against ASH"),
    ({"Goalies_G4": "loss"}, "cell G4.*ASH won"),
    ({"Injuries_C4": "{A1}", "Injuries_D4": "shaken up", "Injuries_E4": 3}, "cell E4.*misses no more"),
    ({"Goals_L4": "lucky"}, "cell L4: 'lucky' is under no heading"),
    ({"Game_M3": "Referee", "Game_M4": "Sam"}, "cell M4: 'Sam' is under the heading 'Referee'"),
    ({"Goals_A1": 1, "Goals_C1": "{A1}"}, "row 1: this is above the headings"),
    ({"Goals_A1": None, "Goals_C1": "{A1}"}, "row 1: this is above the headings"),
    ({"Game_A8": "Good game"}, "cell A8.*'Good game' is in a third row"),
    ({"Goals_C4": "{B1}", "Goals_B4": "00:12:00"}, "cell B4.*could be 0:12 or 12:00"),
    ({"Goalies_F4": "1:00:00"}, "cell F4.*could be 1:00 or 60:00"),
    ({"Goals_C4": "{B1}", "Goals_B4": 4.5}, "cell B4.*is not minutes and seconds"),
    ({"Goals_C4": "{B1}", "Goals_F4": "EN", "Goals_H4": "{AG}"}, "cell H4.*an empty net has no goalie"),
    ({"Injuries_C4": "{A1}", "Injuries_D4": "rest of the year"}, "cell D4.*'rest of the year' is not"),
    ({"Injuries_C4": "{A1}", "Injuries_D4": "2 games", "Injuries_E4": 3}, "cell E4.*says 3, but"),
    ({"Penalties_C4": "{A1}", "Penalties_D4": "major and misconduct"}, "cell D4.*'major and misconduct' is not"),
    ({"Shootout_A4": "{A1}", "Shootout_B4": "x"}, "cell B4.*a goal or a miss"),
    ({"Game_H4": 9, "Game_J4": 9}, r"cell I4 \(Shots 2nd\): give the shots of every period"),
    ({"Game_E4": 9, "Game_H4": 3, "Game_I4": 3, "Game_J4": 4}, "cell E4.*by period come to 10"),
    ({"Goals_C4": "{B1}", "Goals_I4": "{A1}"}, "cell I4.*is not with BAY"),
    ({"Shootout_A4": "{B1}", "Shootout_B4": "yes"}, "cell B4.*ASH won the shootout"),
    ({"Penalties_D4": "bench minor"}, "cell F4.*needs its team"),
    ({"Goals_C3": "Who"}, "sheet Goals has lost its heading Scorer"),
]


@pytest.mark.parametrize(("cells", "message"), REFUSED)
def test_what_cannot_be_is_refused_by_its_cell(filled, game, cells, message):
    with pytest.raises(sim.InputError, match=message):
        read_scoresheet(read_form(filled(**SCORE | cells)), game)


def test_what_people_type_and_what_a_spreadsheet_makes_of_it_is_read(filled, game, names):
    short = f"{names['A1'][0]}. {names['A1'].split()[-1]}"
    cells = {"Game_C4": 3, "Game_C5": 1, "Goalies_F4": "1:02:10"}
    for row, time in enumerate((datetime.time(4, 5), "4.50", ":45", "'12:00"), 4):
        cells |= {f"Goals_B{row}": time, f"Goals_C{row}": "{B1}" if row == 7 else f" {short.lower()} "}
    cells |= {"Goals_D4": "unassisted", "Goals_E4": "-", "Goals_I4": "{A2}, {AG}", "Goals_F6": "EN"}
    cells |= {"Penalties_C4": "{A1}", "Penalties_D4": "High-sticking", "Penalties_E4": datetime.time(4, 0)}
    cells |= {"Injuries_C4": "{A2}", "Injuries_D4": "3 games", "Injuries_C5": "{A3}", "Injuries_D5": "rest of period"}
    sheet, notes = read_scoresheet(read_form(filled(**cells)), game)
    assert [goal["time_s"] for goal in sheet["goals"]] == [245, 290, 45, 720]
    assert [goal["goalie_id"] is None for goal in sheet["goals"]] == [False, False, True, False]
    assert sheet["goals"][0]["on_ice"] == [names["A1"], names["A2"]] and sheet["goalie_games"][0]["toi_s"] == 3730
    assert [(row["kind"], row["minutes"]) for row in sheet["penalties"]] == [("double_minor", 4)]
    assert [(row["length"], row["games_out"]) for row in sheet["injuries"]] == [("RATING", 3), ("PERIOD", 0)]
    assert not any(names["A1"] in note for note in notes)  # that is no guess, and would bury those that are


def test_a_comment_is_refused_and_another_kind_of_file_is_to_be_saved_as_xlsx(filled):
    book = openpyxl.load_workbook(path := filled(**SCORE))
    book["Skaters"]["B4"].comment = Comment("hurt & out 3 games", "")
    book.save(path)
    with pytest.raises(sim.InputError, match="cell B4: the comment 'hurt & out 3 games' cannot be read"):
        read_form(path)
    with pytest.raises(sim.InputError, match=r"save it again as Excel \(.xlsx\)"):
        read_form(path.rename(path.with_suffix(".ods")))


def test_every_sheet_of_the_workbook_names_its_game_and_prints_on_one_width(started, game):
    teams = " at ".join(team.name for team in game.setup.league.teams[:2])
    for sheet in openpyxl.load_workbook(started / "game-0001.xlsx").worksheets[:-1]:
        assert sheet["A1"].value == f"Game 1, {teams}" and sheet.sheet_properties.pageSetUpPr.fitToPage


def test_a_sheet_that_is_renamed_or_hidden_is_read_and_a_strange_one_is_refused(season, filled, names):
    book = openpyxl.load_workbook(path := filled(**FULL))
    book["Goals"].title, book["Injuries"].sheet_state = "Scoring", "hidden"
    book.create_sheet("Thoughts")["A1"] = "He should be suspended"
    book.save(path)
    with pytest.raises(sim.InputError, match="sheet Thoughts is no part of a workbook"):
        sim.season.enter(season, path)
    del book["Thoughts"]
    book.save(path)
    sim.season.enter(season, path)
    check_full_game(season, names)
    assert sim.load(season).injuries.games_out.tolist() == [2]


def test_every_key_of_json_is_read_or_refused_by_name(game, names, tmp_path):
    assert read_scoresheet(read_form(score(2, 1, Ending="OT")), game)[0]["ending"] == "OT"
    from_pandas = score(2.0, 1.0, injuries=[{"name": names["A1"], "period": 2.0}])
    assert read_scoresheet(read_form(from_pandas), game)[0]["injuries"][0]["period"] == 2
    with pytest.raises(sim.InputError, match=r"injuries\[0\].games: there is no such field; did you mean games_out"):
        read_form(score(2, 1, injuries=[{"name": names["A1"], "games": 2}]))
    (tmp_path / "twice.json").write_text('{"visitor": {"goals": 1, "goals": 2}, "home": {"goals": 0}}')
    with pytest.raises(sim.InputError, match="has 'goals' twice"):
        read_form(tmp_path / "twice.json")


AT_FIVE = {"period": 1, "time": "5:00"}


@pytest.mark.parametrize(
    ("visitors", "home", "kinds", "power_plays", "minutes"),
    [
        ({"minutes": 2, **AT_FIVE}, {"minutes": 2, **AT_FIVE}, "both both", (0, 0), 2),
        ({"minutes": 2}, {"minutes": 2}, "minor minor", (1, 1), 2),
        ({"minutes": 5, **AT_FIVE}, {"minutes": 5, **AT_FIVE}, "fight fight", (0, 0), 5),
        ({"minutes": 5, **AT_FIVE}, {"minutes": 5, "period": 2}, "major major", (1, 1), 5),
        ({"minutes": 10}, {"minutes": 12}, "misconduct misconduct", (1, 0), 10),
        ({"kind": "misconduct alone"}, {"minutes": 4}, "misconduct double_minor", (2, 0), 10),
        ({"kind": "Double minor"}, {"kind": "game misconduct"}, "double_minor ejection", (0, 2), 4),
        ({"kind": "bench minor", "name": None, "team": "ASH"}, {"kind": "major"}, "bench major", (1, 1), 2),
    ],
)
def test_17_2_a_penalty_goes_by_its_kind_or_its_minutes(game, names, visitors, home, kinds, power_plays, minutes):
    penalties = [{"name": names["A1"], **visitors}, {"name": names["B1"], **home}]
    sheet, _ = read_scoresheet(read_form(score(2, 1, penalties=penalties)), game)
    assert [row["kind"] for row in sheet["penalties"]] == kinds.split() and sheet["visitor"]["pim"] == minutes
    assert (sheet["visitor"]["pp_chances"], sheet["home"]["pp_chances"]) == power_plays


@pytest.mark.parametrize(("pulled_at", "winner"), [("9:00", "BB"), ("56:00", "BG")])
def test_14_1_the_win_goes_to_the_goalie_who_was_in_net_by_the_clock(season, names, pulled_at, winner):
    """BAY is down 0-3 after nine minutes, and its fourth goal comes at 15:00 of the third period."""
    times = [(1, "2:00"), (1, "5:00"), (1, "9:00"), (2, "4:00"), (2, "14:00"), (3, "4:00"), (3, "15:00")]
    goals = [{"scorer": names["AB"[at > 2] + "1"], "period": it[0], "time": it[1]} for at, it in enumerate(times)]
    goalies = [{"name": names["BG"], "goals_against": 3, "toi": pulled_at}, {"name": names["BB"], "goals_against": 0}]
    sim.season.enter(season, score(3, 4, goals=goals, goalie_games=goalies))
    assert sim.load(season).table("goalie_games", names=True).query("decision == 'W'").name.item() == names[winner]


def test_who_was_on_the_ice_shots_by_period_the_shootout_and_a_bench_minor(season, filled, names):
    """Rule 7.3: BAY's goal is on the power play, and counts for nobody."""
    cells = {"Game_C4": 2, "Game_C5": 1, "Game_H4": 10, "Game_I4": 5, "Game_J4": 7, "Game_K4": 1}
    cells |= {"Goals_C4": "{A1}", "Goals_I4": "{A2}, {A3}", "Goals_J4": "{B1}; {B2}", "Goals_C5": "{B1}"}
    cells |= {"Goals_F5": "power play", "Goals_I5": "{B3}", "Goals_J5": "{A1}", "Penalties_D4": "bench minor"}
    cells |= {"Penalties_F4": "ASH", "Shootout_A4": "{B1}", "Shootout_A5": "{A2}", "Shootout_B5": "yes"}
    sim.season.enter(season, filled(**cells))
    run, told = sim.load(season), sim.replay(season, 1, 1)
    plus_minus = run.table("skater_games", names=True).query("plus_minus != 0").set_index("name").plus_minus
    assert plus_minus.to_dict() == {names[key]: 1 if key < "B" else -1 for key in ("A1", "A2", "A3", "B1", "B2")}
    assert run.games.loc[0, ["ending", "visitor_shots", "visitor_pim", "home_pp_chances"]].tolist() == ["SO", 23, 2, 1]
    assert told.table("attempts")[["number", "goalie", "goal"]].values.tolist() == [
        [1, names["AG"], False],
        [2, names["BG"], True],
    ]
    assert told.to_dict()["visitor"]["shots_by_period"] == [10, 5, 7, 1] and "the bench" in str(told)
    sim.season.enter(season, told.to_dict(), correct=True)
    assert sim.replay(season, 1, 1).to_dict() == told.to_dict()


def test_a_refusal_changes_nothing(season, filled):
    sim.season.enter(season, filled(**SCORE))
    before = contents(season)
    with pytest.raises(sim.InputError, match=r"cell A4.*game 1 has been played already"):
        sim.season.enter(season, filled(**SCORE))
    assert contents(season) == before


def test_json_with_any_one_value_spoiled_is_entered_or_refused(league, game, tmp_path):
    run = sim.run(league=league, seasons=1, out=tmp_path, quiet=True)
    good = sim.replay(run, 1, 1).to_dict()
    places = [(key,) for key in good] + [("home", key) for key in good["home"]]
    places += [(key, 0, column) for key, rows in good.items() if isinstance(rows, list) and rows for column in rows[0]]
    refused = 0
    for *path, last in places:
        for value in (None, -3, 10**12, "?", [1]):
            spoiled = part = copy.deepcopy(good)
            for key in path:
                part = part[key]
            part[last] = value
            try:
                json.dumps(read_scoresheet(read_form(spoiled), game))
            except sim.InputError:
                refused += 1
    assert len(places) < refused < 5 * len(places)


def test_a_workbook_that_has_been_written_on_is_not_replaced(season, filled, tmp_path):
    for _ in range(2):
        sim.season.sheet(season, out=tmp_path)
    shutil.copy(filled(**SCORE), tmp_path / "game-0001.xlsx")
    with pytest.raises(sim.InputError, match="overwrite=True"):
        sim.season.sheet(season, out=tmp_path)
