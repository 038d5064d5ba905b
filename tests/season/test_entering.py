"""Rule 17.2: `season sheet` and `season enter`."""

import copy
import json
import shutil
import subprocess

import openpyxl
import pytest

import sim
from sim.season.entry import read_scoresheet
from sim.season.forms import read_form
from tests.season.leagues import coming, contents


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
    ({"Goals_C4": "{B1}", "Goals_D4": "{A1}"}, "cell D4.*is not with BAY"),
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
    ({"Goals_C3": "Who"}, "sheet Goals has lost its heading Scorer"),
]


@pytest.mark.parametrize(("cells", "message"), REFUSED)
def test_what_cannot_be_is_refused_by_its_cell(filled, game, cells, message):
    with pytest.raises(sim.InputError, match=message):
        read_scoresheet(read_form(filled(**SCORE | cells)), game)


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
