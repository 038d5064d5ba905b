"""Rules 17.1, 17.2 and 17.5 to 17.7: a league whose managers play when they can, and its commissioner."""

import shutil

import openpyxl
import pandas as pd
import pytest

import sim
from sim.files.league import read_league
from sim.kernel.ongoing import GAME_TABLES
from sim.season.steps import enter_coached
from tests.season.leagues import coming, contents, kernel_before, lines, score, tables


def names_of(folder, cards):
    return list(sim.load(folder).players.name[cards])


def games_of(folder, name, after=24, kind="skater"):
    return lines(folder, f"{kind}_games", name).query("game > @after").game.tolist()


def filled(workbook, visitor, home):
    book = openpyxl.load_workbook(workbook)
    book["Game"]["C4"], book["Game"]["C5"] = visitor, home
    book.save(workbook)
    return workbook


def test_17_1_games_are_entered_in_any_order_and_the_computer_leaves_the_managers(season, tmp_path):
    sim.season.enter(season, filled(sim.season.sheet(season, game=28, out=tmp_path).files[1], 5, 4))
    assert sim.season.play(season, until="2030-10-16", skip_mine=True).games.game.tolist() == [29, 32]
    assert sim.season.play(season, games=4).games.game.tolist() == [25, 26, 27, 30]
    games = sim.load(season).games
    assert games.game.tolist() == [*range(1, 31), 32] and games.game[games.by_hand].tolist() == [28]
    left = sim.season.fixtures(season, team="HIL").table
    assert left.game.tolist()[:3] == [33, 34, 35] and left.managers.tolist()[:2] == ["HIL", "HIL ASH"]
    assert sim.season.fixtures(season).table.query("owed").game.tolist() == [31]


def test_the_computer_plays_through_a_games_number_and_says_if_a_sheet_was_out(season, tmp_path):
    assert sim.season.play(season, until="30", skip_mine=True).games.game.tolist() == [29]
    with pytest.raises(sim.InputError, match="is not a game from 1 to 48"):
        sim.season.play(season, until="2030")
    sim.season.sheet(season, game=26, out=tmp_path)
    step = sim.season.play(season, until=27)
    assert step.games.game.tolist() == [25, 26, 27] and "A sheet was out for game 26," in str(step)


def test_a_scoresheet_that_names_no_game_is_refused_if_the_next_is_no_managers(season):
    sim.season.play(season, games=3)
    sim.season.enter(season, score(2, 1))
    before = contents(season)
    with pytest.raises(sim.InputError, match="the next is game 29, BAY at DUN, which no manager plays") as refusal:
        sim.season.enter(season, score(2, 1))
    assert contents(season) == before and list(refusal.value.fields) == ["game"]
    sim.season.managers(season, "DUN")
    assert sim.season.enter(season, score(2, 1)).games.game.tolist() == [29]


def test_17_2_a_sheet_holds_good_and_an_injury_counts_off_the_games_still_to_be_played(season, tmp_path):
    """After the sheet for game 25 is out, one of ASH's men is hurt in game 28, and two others are traded."""
    workbook, bench = sim.season.sheet(season, out=tmp_path).files[1], coming(season).benches[0]
    hurt, traded, goalie = names_of(season, [*bench.dressed[:2], bench.starter])
    sim.season.enter(season, score(1, 0, game=28, injuries=[{"name": hurt, "games_out": 2}]))
    sim.season.trade(season, to={traded: "BAY", goalie: "DUN"})
    sim.season.enter(season, filled(workbook, 3, 0))
    sim.season.play(season, games=4)  # 26, 27 and 29, and BAY at HIL
    assert games_of(season, hurt) == [25, 28]
    assert lines(season, "skater_games", traded).query("game == 25").team.tolist() == ["ASH"]
    in_goal = lines(season, "goalie_games", goalie).query("game == 25").iloc[0]
    assert (in_goal.team, in_goal.shutout) == ("ASH", True)
    with_ash = len(lines(season, "skater_games", traded).query("team == 'ASH'"))
    assert lines(season, "skater_seasons", traded).set_index("team").games["ASH"] == with_ash
    assert not coming(season, 31).benches[1].out.get(bench.dressed[0])


def test_17_6_a_correction_replaces_one_game_and_every_other_stands_and_replays(season, halfway):
    told, run = sim.replay(season, 1, 1).to_dict(), sim.load(halfway)
    second, third = (set(run.skater_games.query("game == @game and team == 'ASH'").player_id) for game in (2, 3))
    name = next(row["name"] for row in told["skater_games"] if row["player_id"] in second & third)
    won = told["visitor"]["goals"] > told["home"]["goals"]
    sheet = score(9 * (not won), 9 * won, game=1, injuries=[{"name": name, "games_out": 2}])
    with pytest.raises(sim.InputError, match="played already; to replace it, add correct=True"):
        sim.season.enter(season, sheet)
    said = " ".join(str(sim.season.enter(season, sheet, correct=True)).split())
    for table in GAME_TABLES:
        before, after = (each.table(table).query("game > 1").reset_index(drop=True) for each in (run, sim.load(season)))
        pd.testing.assert_frame_equal(after, before, check_dtype=False)
    was, now = (each.standings.set_index("team") for each in (run, sim.load(season)))
    assert (now.wins - was.wins).to_dict() == {"ASH": 1 - 2 * won, "BAY": 2 * won - 1, "DUN": 0, "HIL": 0}
    assert f"and is number {now.league_rank['ASH']} with {now.points['ASH']} points" in said
    assert f"{name} would have missed games 2 and 3." in said
    assert sim.replay(season, 1, 2, rolls=True).to_dict() == sim.replay(halfway, 1, 2, rolls=True).to_dict()
    sim.season.undo(season)
    assert tables(season) == tables(halfway)


def test_a_correction_carries_into_injuries_and_fatigue_from_today(league, tmp_path):
    """ASH's second goalie starts games 1 to 3 and is beaten six times in each, until game 2 is given to the other."""
    folder = tmp_path / "season"
    sim.season.start(folder, league=league)
    skater, *_, first, second = (man["name"] for man in sim.season.lines(folder, "ASH")["lines"])
    for _ in range(3):
        sim.season.enter(folder, score(1, 6, goalie_games=[{"name": second}]))
    assert sim.season.lines(folder, "ASH")["lines"][-1]["today"] == "tired after 3 in a row"
    mended = score(1, 6, game=2, goalie_games=[{"name": first}], injuries=[{"name": skater, "games_out": 4}])
    said = " ".join(str(sim.season.enter(folder, mended, correct=True)).split())
    assert f"{second} would not have been fatigued at the start of game 3." in said
    assert [man["today"] for man in sim.season.lines(folder, "ASH")["lines"] if man["today"]] == ["hurt for 3 games"]
    assert lines(folder, "goalie_seasons", second).starts.tolist() == [2]


@pytest.fixture(scope="module")
def playoffs(halfway, tmp_path_factory):
    """Best of three. Games 49 and 50 are the first two of the best team's series, and 51 and 52 of the other."""
    folder = shutil.copytree(halfway, tmp_path_factory.mktemp("playoffs") / "season")
    sim.season.play(folder, games=24)
    return folder


def test_the_series_of_a_round_go_on_side_by_side(playoffs, tmp_path):
    season = shutil.copytree(playoffs, tmp_path / "season")
    first = sim.season.fixtures(season).table
    assert first[["game", "of_series"]].values.tolist() == [[49, 1], [50, 2], [51, 1], [52, 2]]
    with pytest.raises(sim.InputError, match="only once it is known to be needed"):
        sim.season.sheet(season, game=53, out=tmp_path)
    workbook = sim.season.sheet(season, game=52, out=tmp_path).files[1]
    sim.season.enter(season, score(1, 0, game=50))
    sim.season.enter(season, score(0, 1, game=49))
    assert sim.season.fixtures(season).table[["game", "of_series"]].values.tolist() == [[51, 1], [52, 2], [53, 3]]
    sim.season.enter(season, filled(workbook, 0, 1))
    sim.season.managers(season, first.home[0])
    sim.season.play(season, skip_mine=True)
    assert sim.season.fixtures(season).table.game.tolist() == [53]
    odds = sim.season.odds(season, times=40, workers=1, quiet=True).table.set_index("team").round_2
    assert sorted(odds[[first.home[2], first.visitor[2]]]) == [0, 1] and 0 < odds[first.home[0]] < 1
    sim.season.forfeit(season, first.home[0])
    assert first.visitor[0] in set(sim.season.fixtures(season).table[["home", "visitor"]].iloc[0])
    assert sim.season.play(season, to_end=True).next_game is None and sim.load(season).standings.champion.sum() == 1


def test_the_managers_playoff_games_keep_their_numbers_while_the_computer_plays_the_others(playoffs, tmp_path):
    season = shutil.copytree(playoffs, tmp_path / "season")
    before = sim.season.fixtures(season).table.tail(2)[["game", "home"]]
    sim.season.managers(season, before.home.iloc[0])
    sim.season.play(season, games=1, skip_mine=True)
    first = sim.load(season).games.iloc[-1]
    sim.season.forfeit(season, first.visitor if first.visitor_goals > first.home_goals else first.home)
    left = sim.season.fixtures(season).table
    assert left[["game", "home"]].values.tolist()[:2] == before.values.tolist() and left.game.tolist() == [51, 52, 53]


def test_17_2_the_number_on_a_playoff_sheet_never_goes_to_another_game(playoffs, tmp_path):
    """The first series is swept, and the second's first sheet goes out in its turn. Then the sweep is corrected."""
    season = shutil.copytree(playoffs, tmp_path / "season")
    for game in (49, 50):
        sim.season.enter(season, score(0, 1, game=game))
    second = sim.season.fixtures(season).table.iloc[0]
    workbook = sim.season.sheet(season, game=51, out=tmp_path).files[1]
    sim.season.enter(season, score(1, 0, game=50), correct=True)
    left = sim.season.fixtures(season).table
    assert left[["game", "of_series"]].values.tolist() == [[51, 1], [52, 3], [53, 2]]
    decider = sim.season.sheet(season, game=52, out=tmp_path).files[1]
    sim.season.undo(season)
    with pytest.raises(sim.InputError, match="game 52 had a sheet, but"):
        sim.season.enter(season, filled(decider, 1, 0))
    assert sim.season.enter(season, filled(workbook, 1, 0)).games.home.tolist() == [second.home]
    assert 52 not in sim.season.play(season, to_end=True).games.game.tolist()


def test_17_6_only_a_change_that_would_undo_a_round_that_has_begun_is_refused(playoffs, tmp_path):
    season = shutil.copytree(playoffs, tmp_path / "season")
    for game in (49, 50, 51, 52):
        sim.season.enter(season, score(0, 1, game=game))
    sim.season.enter(season, score(1, 0, game=50), correct=True)
    assert sim.season.fixtures(season).table[["playoff_round", "of_series"]].values.tolist() == [[1, 3]]
    sim.season.undo(season)
    sim.season.play(season, games=1)
    sim.season.enter(season, score(3, 8, game=50), correct=True)
    before, best = contents(season), sim.load(season).standings.query("league_rank == 1").team.item()
    second = sim.load(season).standings.points.nlargest(2).diff().abs().max()
    with pytest.raises(sim.InputError, match="playoff round 2, which has begun"):
        sim.season.enter(season, score(1, 0, game=50), correct=True)
    with pytest.raises(sim.InputError, match="playoff round 1, which has begun"):
        sim.season.dock(season, best, int(second) + 1)
    assert contents(season) == before


def test_17_3_a_trade_checks_the_rosters_only_at_its_end(season, tmp_path):
    ash, bay = ([man["name"] for man in sim.season.lines(season, team)["lines"]] for team in ("ASH", "BAY"))
    with pytest.raises(sim.InputError, match="ASH has 0 goalies"):
        sim.season.trade(season, *ash[-2:], bay[0])
    with pytest.raises(sim.InputError, match="a swap is between two teams"):
        sim.season.trade(season, *ash[:2])
    sim.season.trade(season, *ash[-2:], ash[0], *bay[-2:])
    assert [man["name"] for man in sim.season.lines(season, "ASH")["lines"]] == [*ash[1:-2], *bay[-2:]]
    cards = sim.print_cards(season, tmp_path / "cards.html", teams="BAY").path.read_text(encoding="utf-8")
    assert ash[0] in cards and bay[-1] not in cards


def test_17_5_a_managers_workbook_holds_from_his_next_game(season, tmp_path):
    workbook = sim.season.teams(season, team="ASH", out=tmp_path).files[0]
    men, before = sim.season.lines(season, "ASH")["lines"], coming(season)
    sim.season.enter(season, workbook)
    assert coming(season).benches == before.benches
    spare = [at for at, man in enumerate(men) if man["position"] not in ("D", "G")][-1]
    book = openpyxl.load_workbook(workbook)
    cells = {f"E{4 + spare}": "1c", f"F{4 + spare}": 1, f"G{4 + spare}": 1, f"H{4 + spare}": 1}
    for cell, value in (cells | {"J4": "yes", f"I{3 + len(men)}": "always"}).items():
        book["Lines"][cell] = value
    book.save(workbook)
    sim.season.enter(season, workbook)
    page = sim.season.sheet(season, out=tmp_path).path.read_text(encoding="utf-8")
    assert men[spare]["name"] in page.partition("PP 1")[2].partition("PP 2")[0]
    sim.season.play(season, games=4)
    assert games_of(season, men[spare]["name"]) == games_of(season, men[-1]["name"], kind="goalie") == [25, 26, 27, 28]
    assert not games_of(season, men[0]["name"])
    told = [line["text"] for line in sim.replay(season, 1, 25, rolls=True).to_dict()["rolls"]]
    assert f"C {men[spare]['name']}" in next(text for text in told if text.startswith("Line 1"))
    with pytest.raises(sim.InputError, match="overwrite"):
        sim.season.teams(season, team="ASH", out=tmp_path)


def test_lines_are_told_back_and_one_typed_over_todays_is_refused(season, tmp_path):
    workbook = sim.season.teams(season, team="ASH", out=tmp_path).files[0]
    assert "It gives no orders" in str(sim.season.enter(season, workbook))
    book = openpyxl.load_workbook(workbook)
    book["Lines"]["D4"] = "3C"
    book.save(workbook)
    with pytest.raises(sim.InputError, match=r"cell D4 \(Today\): '3C' is no order here"):
        sim.season.enter(season, workbook)
    book["Lines"]["D4"], book["Lines"]["E4"] = None, "3C"
    book.save(workbook)
    sim.season.sheet(season, game=26, out=tmp_path)
    said = str(sim.season.enter(season, workbook))
    assert f"Line: {book['Lines']['B4'].value} (3C)." in said and "The sheet for game 26 has the earlier" in said


def test_17_5_a_starter_may_be_rested_when_he_is_tired(season):
    orders = sim.season.lines(season, "ASH")
    orders["lines"][-1]["starts"], name = "unless tired", orders["lines"][-1]["name"]
    sim.season.enter(season, orders)
    for game in (25, 26):
        sim.season.enter(season, score(1, 6, game=game, goalie_games=[{"name": name}]))
    assert names_of(season, [coming(season).benches[0].starter]) != [name]
    sim.season.enter(season, score(1, 6))
    assert names_of(season, [coming(season).benches[1].starter]) == [name]


@pytest.mark.parametrize(
    ("orders", "field", "message"),
    [
        ([{"line": "1C"}, {"line": "1C"}], "lines[1].line", "has that already"),
        ([{"line": "1LD"}], "lines[0].line", "is no place for"),
        ([{"starts": "yes"}], "lines[0].starts", "is not a goalie"),
        ([{"line": "2C", "sits": True}], "lines[0].sits", "cannot both sit and play"),
        ([{"sits": True}] * 6, "lines[5].sits", "a team needs 9"),
        ([{"lien": "1C"}], "lines[0].lien", "did you mean line"),
    ],
)
def test_lines_that_cannot_be_are_refused_by_their_field(halfway, orders, field, message):
    given = [man | own for man, own in zip(sim.season.lines(halfway, "ASH")["lines"], orders, strict=False)]
    with pytest.raises(sim.InputError) as refusal:
        sim.season.enter(halfway, {"team": "ASH", "lines": given})
    assert message in refusal.value.fields[field]


def test_17_7_a_forfeit_docked_points_and_suspensions(season, halfway):
    skater, *_, goalie, backup = (man["name"] for man in sim.season.lines(season, "ASH")["lines"])
    for name in (skater, goalie):
        sim.season.suspend(season, name, 3)
    with pytest.raises(sim.InputError, match="leaves ASH with 0 goalies"):
        sim.season.suspend(season, backup, 1)
    sim.season.forfeit(season, "BAY")
    sim.season.dock(season, "ASH", 5)
    was, now = (sim.load(each).standings.set_index("team") for each in (halfway, season))
    assert (now.points - was.points).tolist() == [-3, 0, 0, 0] and (now.losses - was.losses).tolist() == [0, 1, 0, 0]
    assert sim.load(season).skater_games.equals(sim.load(halfway).skater_games)
    assert "forfeited" in str(sim.replay(season, 1, 25))
    with pytest.raises(sim.InputError, match="is suspended, and has 2 games to miss"):
        sim.season.enter(season, score(1, 0, goalie_games=[{"name": goalie}]))
    sim.season.play(season, games=3)
    assert games_of(season, skater) == [28] and set(games_of(season, goalie, kind="goalie")) <= {28}
    assert games_of(season, backup, kind="goalie")[:2] == [26, 27]


@pytest.mark.parametrize("order", [1, -1])
def test_17_7_a_suspended_goalie_stays_out_though_the_other_sits_or_is_to_be_traded(season, order):
    suspended, other = [man["name"] for man in sim.season.lines(season, "ASH")["lines"][-2:]][::order]
    sim.season.enter(season, {"team": "ASH", "lines": [{"name": other, "sits": True}]})
    sim.season.suspend(season, suspended, 2)
    before = contents(season)
    with pytest.raises(sim.InputError, match="leaves ASH with 0 goalies who are not suspended"):
        sim.season.move(season, other, "BAY")
    assert contents(season) == before
    sim.season.play(season, games=3)
    assert games_of(season, suspended, kind="goalie") == [27] and games_of(season, other, kind="goalie")[:2] == [25, 26]


def test_17_2_workbooks_hold_good_after_a_name_is_mended(season, tmp_path):
    workbook = filled(sim.season.sheet(season, out=tmp_path).files[1], 1, 0)
    book = openpyxl.load_workbook(workbook)
    book["Goals"]["C4"] = old = book["Skaters"]["B4"].value
    book.save(workbook)
    sim.season.rename(season, old, "Renée Nouveau")
    sim.season.rename(season, "Nouveau", "Irene Newman")
    with pytest.raises(sim.InputError, match=r"could be .*Irene Newman"):  # others have the surname that he had
        sim.season.enter(season, score(1, 0, goals=[{"scorer": old.split()[-1]}]))
    for correct in (False, True):
        sim.season.enter(season, workbook, correct=correct)
        assert sim.replay(season, 1, 25).table("goals").scorer.tolist() == ["Irene Newman"]
    assert "Sits: Irene Newman" in str(
        sim.season.enter(season, {"team": "ASH", "lines": [{"name": "Nouveau", "sits": 1}]})
    )


def test_a_name_is_mended_in_every_game(season, league):
    old = read_league(league).skaters[0].name
    sim.season.rename(season, old, "Renée Nouveau")
    sim.season.rename(season, "ash", "Ash Vale")
    assert sim.load(season).players.name[0] == "Renée Nouveau" and old not in str(sim.replay(season, 1, 1, rolls=True))
    assert "Ash Vale at" in str(sim.season.move(season, "renee nouveau", "BAY"))
    with pytest.raises(sim.InputError, match="is ASH's name already"):
        sim.season.rename(season, "BAY", "ash vale")


def test_a_game_played_on_a_kernel_of_its_own_goes_in_with_its_whole_box_score(season, halfway, tmp_path):
    kernel, other = kernel_before(season, 26), shutil.copytree(halfway, tmp_path / "other")
    kernel.play(1, 1, GAME_TABLES)
    kernel.rewind()
    rows = kernel.play(1, 1, GAME_TABLES)
    enter_coached(season, kernel, rows)
    with pytest.raises(sim.InputError, match="no longer to be played"):
        enter_coached(season, kernel, rows)
    sim.season.managers(other, "BAY")
    sim.season.play(other, games=1, skip_mine=True)
    assert {name for name, table in tables(season).items() if table != tables(other)[name]} == {"games"}
    assert sim.replay(season, 1, 26).to_dict()["by_hand"]


def test_the_blank_scoresheet_needs_only_its_score(season):
    sheet = sim.season.scoresheet(season, team="HIL")
    with pytest.raises(sim.InputError) as refusal:
        sim.season.enter(season, sheet)
    assert refusal.value.fields == dict.fromkeys(("visitor.goals", "home.goals"), "the final score is needed")
    sheet["visitor"]["goals"], sheet["home"]["goals"] = 2, 1
    assert sim.season.enter(season, sheet).games.game.tolist() == [27]
    before = tables(season)
    sim.season.enter(season, sim.replay(season, 1, 27).to_dict(), correct=True)
    assert tables(season) == before
