import csv
import io
import json
import shlex
import shutil

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import sim
from sim.files.league import read_league
from tests.app.running import finished, fits_a_phone
from tests.places import PROJECT, SAMPLE

MARKUP = "<img src=x onerror=alert(1)>"
CASES = PROJECT / "tests/importers/cases"


def command_of(page):
    return shlex.split(page.xpath('//*[@class="command"]//code')[0].text)


def test_from_saved_rules_to_a_batch_a_team_a_game_and_its_rolls(app, tab):
    teams = app.folder / "sample/teams.csv"
    teams.write_text(teams.read_text().replace(read_league(SAMPLE).teams[0].name, MARKUP))
    (app.folder / "Ties.toml").write_text('rules.shootout = "none"')
    tab.get_by_role("link", name="Seasons").click()
    tab.get_by_label("Rules").select_option("Ties")
    tab.get_by_label("League").select_option(value="sample")
    tab.get_by_role("spinbutton", name="Seasons").fill("2")
    tab.keyboard.press("Enter")
    finished(tab)
    run = sim.load(app.folder / "results/sample-ties")
    points = run.standings[run.standings.team == "ASH"].points.mean()
    expect(tab.locator("#standings tr", has_text=MARKUP).locator("td").first).to_have_text(f"{points:.1f}")
    assert run.settings["rules"]["shootout"] == "none" and fits_a_phone(tab)
    tab.locator("#standings").get_by_role("link", name=MARKUP).click()
    assert "1LW" in finished(tab).inner_text() and fits_a_phone(tab)
    tab.get_by_label("Season", exact=True).select_option("2")
    tab.wait_for_url("**season=2")
    finished(tab).locator("#games a").first.click()
    game = run.games.query("season == 2 and (home == 'ASH' or visitor == 'ASH')").iloc[0]
    score = finished(tab).locator("h3").first.inner_text()
    assert MARKUP in score and f" {game.visitor_goals} at " in score and fits_a_phone(tab)
    tab.get_by_role("link", name="Every roll").click()
    rolls = sim.replay(run, 2, game.game, rolls=True).table("rolls")
    assert finished(tab).locator(".every-roll tbody th").all_text_contents() == list(
        rolls.dice[rolls.kind != "heading"]
    )

    tab.goto("/seasons/run?folder=results/sample-ties&part=Games")
    finished(tab).get_by_role("button", name="Spreadsheet").click()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download").click()
    assert "Standings" in openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).sheetnames


def test_a_series(tab):
    tab.goto("/seasons/series")
    tab.get_by_label("With home ice").select_option("sample:BAY")
    tab.get_by_label("Against").select_option("sample:ASH")
    tab.get_by_label("Length").select_option("1")
    tab.get_by_role("button", name="Play").click()
    chance = sim.series(f"{SAMPLE}:BAY", f"{SAMPLE}:ASH", best_of=1, quiet=True).teams.chance[0]
    assert f"{chance:.1%} ±" in finished(tab).inner_text() and fits_a_phone(tab)


def test_what_a_command_made_is_shown_with_its_command(app, monkeypatch):
    monkeypatch.chdir(app.folder)
    settings = {"rules.overtime_cards": 4, "charts.odds.penalty_shot": 3, "rules.house": "home-ice"}
    sim.run(league="sample", seasons=1, seed=5, settings=settings, out="elsewhere/mine", quiet=True)
    assert "elsewhere/mine" in app.get("/seasons").words
    assert " ".join(command_of(app.finished("/seasons/run", folder="elsewhere/mine", part="Games").page)) == (
        'hockeysim run --set rules.overtime_cards=4 --set rules.house=["home-ice"] --set charts.odds.penalty_shot=3 '
        "--league sample --seasons 1 --seed 5 --out elsewhere/mine"
    )


def test_long_work_shows_its_figures_and_goes_on_after_a_restart(app):
    address = app.post("/seasons", "play", league="sample", seasons=150, seed=3).headers["Location"]
    while "So far" not in (playing := app.get(address)).words:
        assert "data-poll" in playing.text
    app.stop()
    run = app.folder / "results/sample"
    stored = {part: part.stat().st_mtime_ns for part in run.glob("standings/*")}
    assert stored and not json.loads((run / "run.json").read_text())["complete"]
    app.start()
    app.done(f"{address}&part=Games", **app.get("/").form("go_on"))
    assert sim.load(run).complete and all(part.stat().st_mtime_ns == then for part, then in stored.items())


def test_statistics_are_dropped_in_put_right_and_made_into_cards(app, tab):
    skaters = pd.read_csv(CASES / "skaters.csv").rename(columns={"G": "Maalit"})
    upload = {"name": "../../my skaters.py", "mimeType": "text/csv", "buffer": skaters.to_csv(index=False).encode()}
    tab.get_by_role("link", name="Cards").click()
    tab.get_by_label("Skaters").set_input_files(upload)
    tab.get_by_label("Goalies").set_input_files(CASES / "goalies.csv")
    tab.get_by_label("Call the league").fill("Town")
    tab.get_by_role("button", name="Read them").click()
    values = " · ".join(map(str, skaters.Maalit.unique()[:3]))
    assert values in finished(tab).locator("tr", has_text="Maalit").inner_text() and fits_a_phone(tab)
    assert [file.name for file in app.folder.glob("statistics/town/skaters/*")] == ["my-skaters.csv"]
    assert not tab.get_by_role("button", name="Make the cards").count()
    tab.get_by_label("Maalit, in the").select_option(label="Goals")
    tab.get_by_role("button", name="Read them again").click()
    tab.get_by_role("button", name="Make the cards").click()
    tab.get_by_role("button", name="See how closely").click()
    assert "Largest misses" in finished(tab).inner_text()
    made = read_league(app.folder / "leagues/town")
    assert sum(card.real.get("goals", 0) for card in made.skaters) == skaters.Maalit.sum()


@pytest.fixture
def league(app):
    """With a column of the user's own words."""
    folder = shutil.copytree(SAMPLE, app.folder / "edited", dirs_exist_ok=True)
    pd.read_csv(SAMPLE / "skaters.csv", dtype=str).assign(notes="mine").to_csv(folder / "skaters.csv", index=False)
    return folder


def test_a_card_is_seen_as_printed_edited_and_printed(app, tab, league):
    before = read_league(league)
    tab.goto("/cards/league?folder=edited")
    assert tab.locator("article.card").count() == sum(card.team == "ASH" for card in before.players)
    tab.get_by_role("link", name=before.skaters[0].name).click()
    tab.get_by_label("Name").fill(MARKUP)
    tab.get_by_label("Inside 7").fill("goal 1-99")
    tab.keyboard.press("Enter")
    expect(tab.locator("td", has=tab.get_by_label("Inside 7"))).to_contain_text("is not a shot result")
    expect(tab.get_by_label("Inside 7")).to_be_focused()
    assert fits_a_phone(tab) and read_league(league) == before
    tab.get_by_label("Inside 7").fill("goal (1-9)")
    tab.keyboard.press("Enter")
    expect(tab.locator("article.card h3")).to_have_text(MARKUP)
    after = read_league(league)
    assert (after.skaters[0].inside[7 - 2], after.skaters[1:]) == ("GOAL 1-9", before.skaters[1:])
    assert {row["notes"] for row in csv.DictReader((league / "skaters.csv").open(encoding="utf-8-sig"))} == {"mine"}
    tab.goto("/cards/league?folder=edited")
    tab.get_by_role("button", name="Print this team").click()
    expect(finished(tab).frame_locator("iframe").locator("article.player h3", has_text=MARKUP)).to_be_visible()


def test_a_new_card_and_a_stale_one(app, league):
    before, address = read_league(league), "/cards/card?folder=edited&card=0"
    stale = app.get(address).form("save_card")
    app.done(address, **app.get(address).form("save_card") | {"offense": "1"})
    assert "changed elsewhere" in app.post(address, **stale).words and read_league(league).skaters[0].offense == 1
    address = "/cards/card?folder=edited&card=goalie&team=BAY"
    typed = {"name": "New Man", "start_pct": "10", "fatigue": "2"} | {f"roll_{n}": "faceoff" for n in range(2, 13)}
    assert "New Man" in app.done(address, **app.get(address).form("save_card") | typed).page.findtext(".//h1")
    *old, new = read_league(league).goalies
    assert (tuple(old), new.team, new.rolls) == (before.goalies, "BAY", ("FACEOFF",) * 11)


def test_editing_a_built_in_card_makes_a_copy(app):
    address = "/cards/card?folder=builtin&card=0"
    app.done(address, **app.get(address).form("save_card") | {"name": "My Man"})
    (copy,) = app.folder.glob("leagues/my-*")
    assert read_league(copy).skaters[0].name == "My Man" != read_league("builtin").skaters[0].name
