"""Play, in a browser and by plain requests."""

import json
import shutil

import pytest
from playwright.sync_api import expect

import sim
from sim.app.play import rulebook
from sim.app.readings import Table
from sim.live.asks import USES
from sim.live.scene import NOTES
from tests.app.running import fits_a_phone
from tests.places import PROJECT, SAMPLE

TEAMS = {"visitor": "sample:ASH", "home": "sample:BAY"}


def begun(app, **fields):
    """The address of a new game."""
    address = app.post("/play", "begin", **fields).headers["Location"]
    assert app.finished(address).status == 200
    return address


def go(app, address, **fields):
    return app.post(address, "go", stamp=app.get(address).form("go")["stamp"], **fields)


def test_a_game_by_keyboard_with_his_own_dice(app, tab):
    def press(key, typed=""):
        stamp = tab.locator("[name=stamp]").input_value()
        tab.keyboard.type(typed)
        tab.keyboard.press(key)
        expect(tab.locator("[name=stamp]")).not_to_have_value(stamp, timeout=30_000)
        tab.wait_for_function("() => !table.busy")

    tab.goto("/play")
    for label, side in (("Visitors", "visitor"), ("Home team", "home")):
        tab.get_by_label(label, exact=True).select_option(TEAMS[side])
    tab.get_by_label("The dice of play").check()
    tab.get_by_role("button", name="Drop the puck").click()
    tab.get_by_role("heading", name="Who dresses for BAY?").wait_for()
    press("Enter")
    backup = tab.locator(".options .plain b").last.inner_text().split(" ", 1)
    press(backup[0])
    centre, other = tab.get_by_label("1C"), tab.get_by_label("2C")
    first, second = centre.input_value(), other.input_value()
    centre.select_option(second)
    assert other.input_value() == first
    press("Enter")
    assert tab.locator(".man").count() == 12 and tab.locator(f'.man.in-goal[title="{backup[1]}"]').count() == 1

    tab.keyboard.type("21")
    tab.keyboard.press("Enter")
    expect(tab.locator(".asked .fault")).to_contain_text("d20 on the face-off chart cannot be 21")
    tab.wait_for_function("() => !table.busy")
    press("Enter", "5")
    assert tab.locator(".this-row td").first.inner_text().strip() == "5" and tab.locator(".puck.held").count() == 1
    assert tab.locator(".this-cell").inner_text().strip() in tab.locator("#now").inner_text()
    tab.keyboard.press("r")
    expect(tab.locator("dialog")).to_contain_text("Compare the two centres' Face-off ratings")
    tab.keyboard.press("Escape")
    press("u")
    assert tab.locator(".asked label").inner_text() == "d20 on the face-off chart" and fits_a_phone(tab)
    tab.locator(".keypad button", has_text="20").click()
    expect(tab.locator("#now")).to_contain_text("d20 20")
    expect(tab.locator(".chances:not(.stale) b").first).to_contain_text("%", timeout=30_000)

    press("e")
    assert "Final" in tab.locator(".clock").inner_text() and fits_a_phone(tab)
    score = tab.locator(".team strong").all_inner_texts()
    tab.get_by_role("link", name="Print or save the scoresheet").click()
    with tab.expect_download() as saving:
        tab.get_by_role("link", name="Save as JSON").click()
    sheet = json.loads(saving.value.path().read_text())
    assert [str(sheet[side]["goals"]) for side in TEAMS] == score and backup[1] in tab.locator("main").inner_text()


def test_an_old_tab_changes_nothing_and_the_game_is_opened_again_from_its_folder(app):
    address = begun(app, **TEAMS)
    old = app.get(address).form("go")["stamp"]
    go(app, address, pace="period")
    refused = app.post(address, "go", stamp=old, pace="game")
    assert refused.status == 422 and "has moved on" in refused.words
    story = app.get(address).page.get_element_by_id("story").text_content()
    (app.folder / address.partition("=")[2]).rename(app.folder / "games" / "later")
    address = "/play/game?folder=games/later"
    assert "of the 2nd" in app.get("/play").words
    assert app.finished(address).page.get_element_by_id("story").text_content() == story and "2nd period" in story
    saved = app.get(address.replace("/game", "/sheet", 1) + "&save=html")
    assert "By period" in saved.words and "3rd" not in saved.words and "winner" not in saved.words


def test_a_seasons_game_goes_from_its_fixtures_to_its_books(app):
    sim.season.start(app.folder / "winter", league=SAMPLE, mine="ASH")
    assert "/play?season=winter&amp;game=3" in app.finished("/league/fixtures", folder="winter").text
    address = app.post("/play?season=winter&game=3", "begin", coach="home").headers["Location"]
    assert "Who dresses" in app.finished(address).words
    assert "It has been begun" in app.finished("/play", season="winter", game=3).words
    assert "0 at forward" in go(app, address, pace="game").words
    ticked = app.get(address).page.xpath("//input[@checked][@name='choice']/@value")
    assert go(app, address, pace="game", choice=ticked).status == 303
    assert "Not in the books yet" in app.get("/play").words
    assert go(app, address, books=1).status == 303 and "It is in the books" in app.get(address).words
    assert "already" in go(app, address, books=1).words
    assert sim.load(app.folder / "winter").games.game.tolist() == [3]

    file = shutil.copytree(app.folder / address.partition("=")[2], app.folder / "games" / "theirs") / "match.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"books": "../../../elsewhere"}))
    assert "is not a place in your folder" in app.get("/play/game", folder="games/theirs").words


def test_a_game_that_the_season_plays_meanwhile_says_so_and_can_take_that_results_place(app):
    sim.season.start(season := app.folder / "spring", league=SAMPLE)
    address = app.post("/play?season=spring&game=2", "begin").headers["Location"]
    assert "already has a result" not in app.finished(address).words
    for page, words in (("fixtures", "Begun on screen"), ("season", "Game 2 has been begun"), ("game", "been begun")):
        assert words in app.finished(f"/league/{page}", folder="spring", game=2).words
    sim.season.enter(season, {"game": 2, "visitor": {"goals": 30}, "home": {"goals": 0}})
    sim.season.play(season, games=3)
    before = sim.load(season).games.set_index("game")[["visitor_goals", "home_goals"]]
    assert "already has a result" in app.get(address).words
    go(app, address, pace="game")
    assert app.get(address).page.xpath('//button[@name="books"]/@value') == ["instead"]
    assert go(app, address, books="instead").status == 303 and "It is in the books" in app.get(address).words
    before.loc[2] = sim.play_game(app.folder / "games/spring-game-2").score
    assert sim.load(season).games.set_index("game")[list(before)].to_dict() == before.to_dict()
    for _ in range(3):
        sim.season.undo(season)
    assert "Put it in the season's books" in app.get(address).words


def test_a_deleted_seasons_game_is_not_taken_for_that_of_a_new_season_of_its_name(app):
    sim.season.start(app.folder / "autumn", league=SAMPLE)
    app.finished(app.post("/play?season=autumn&game=1", "begin").headers["Location"])
    app.done("/folder", "delete", doomed="autumn")
    sim.season.start(app.folder / "autumn", league=SAMPLE, seed=2)
    assert "/play?season=autumn&amp;game=1" in app.finished("/league/fixtures", folder="autumn").text.split('"')


def test_a_rule_file_that_came_with_a_game_is_shown_before_it_runs(app, write):
    rule = write("@on.drive\ndef mine():\n    return True")
    teams = {side: f"{SAMPLE}:{team[-3:]}" for side, team in TEAMS.items()}
    folder = app.folder / "games" / "ruled"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOCKEYSIM_INTERPRET", "1")
        patch.setattr("sim.kernel.house.binding.Bound.check_types", lambda bound: None)
        sim.play_game(**teams, settings={"rules.house": [rule]}, out=folder)
    page = app.finished("/play/game", folder="games/ruled")
    assert "Read this rule before it runs" in page.words and "def mine" in page.words


def test_the_marked_cell_is_the_one_that_the_story_reads():
    teams = {side: f"{SAMPLE}:{team[-3:]}" for side, team in TEAMS.items()}
    settings = {"rules.shootout": "chart", "rules.overtime_cards": 0}
    origin = sim.play_game(**teams, config=PROJECT / "configs" / "modern.toml", settings=settings).origin
    engine, table, titles = origin.engine(), Table(origin.setup, ["ASH", "BAY"]), set()
    for engine.season.g["seed"] in range(20):
        events = engine.play({}).events
        for at, (what, _, value, detail) in enumerate(events):
            reading = table.read_at(events, at) if what in USES else None
            if reading and reading.kind == "chart" and reading.column:
                row, title = reading.what.rows[reading.row], reading.what.title
                titles.add(title)
                if title in ("Tendency", "Penetration", "Outcome of a deke or shot"):  # the rolls that succeed
                    assert row[reading.column] == {0: "none", 1: "1"}.get(detail, f"1-{detail}")
                else:
                    rolls = str(row[reading.column if title == "Penalty" else 0]).split("-")
                    assert int(rolls[0]) <= value <= int(rolls[-1]), title
    assert titles >= {"Face-off", "Penalty", "Power play", "Injury length", "Net approach", "Outcome of a deke or shot"}


def test_every_line_of_the_story_leads_to_a_rule_that_exists():
    assert {*NOTES.values(), *(use.rule for use in USES.values())} - {"house"} <= rulebook().keys()
