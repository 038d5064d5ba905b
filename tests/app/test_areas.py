"""Each area, as a player uses it. They share a module, since each start of the app and of Chromium takes seconds."""

import csv
import io
import json
import shlex
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import sim
from sim.cli.app import app as cli
from sim.files.league import read_league
from sim.model.charts import CHARTS
from sim.model.settings import FILES, Rules
from tests.app.running import SEASONS, finished, fits_a_phone
from tests.places import PROJECT, SAMPLE

MARKUP = "<img src=x onerror=alert(1)>"
CASES = PROJECT / "tests/importers/cases"
LEAGUE = read_league(SAMPLE)


# ---- Rules ----


@pytest.fixture(autouse=True)
def nothing_changed(app):
    (app.folder / "rules-in-hand.toml").write_text(f'league = "sample"\nseasons = {SEASONS}\n')


def in_hand(app):
    config = tomllib.loads((app.folder / "rules-in-hand.toml").read_text("utf-8"))
    return {key: value for key, value in config.items() if key not in ("format", "league", "seasons")}


def row(tab, label):
    return tab.locator("tr", has=tab.get_by_role("rowheader", name=label, exact=True)).first.locator("td")


def test_one_click_compares_the_chart_and_its_command_does_the_same(app, tab, monkeypatch):
    tab.get_by_role("button", name="Compare them").dblclick()
    assert "More goals?" in finished(tab).inner_text() and fits_a_phone(tab)
    assert "“Shootouts”: base → chart" in finished(tab).inner_text()
    assert [path.name for path in app.folder.glob("results/shootout*")] == ["shootout-chart"]
    _, *words = shlex.split(tab.locator(".command code").text_content())
    monkeypatch.chdir(app.folder)
    assert CliRunner().invoke(cli, [*words, "--out", "again", "--quiet"]).exit_code == 0
    tables = (sim.load(app.folder / name).table for name in ("results/shootout-chart", "again"))
    pd.testing.assert_frame_equal(*tables)


def test_every_rule_and_every_shipped_file_is_there_in_words(tab):
    text = tab.locator("main").text_content()
    for name, field in Rules.model_fields.items():
        assert name in FILES or (field.description in text and tab.locator(f'label[for="change-rules.{name}"]').count())
    shipped = sorted(path.stem for path in PROJECT.glob("configs/rules/*.py"))
    assert tab.eval_on_selector_all('[name="file"]', "boxes => boxes.map(box => box.value)") == shipped
    assert "_" not in " ".join(tab.locator("label").all_text_contents()) and fits_a_phone(tab)


def test_a_change_shows_its_effect_and_a_mistake_loses_nothing(app, tab):
    tab.get_by_label("Length of overtime").fill("99")
    tab.get_by_label("Shootouts", exact=True).select_option("none")
    expect(tab.locator(".setting", has_text="Length of overtime")).to_contain_text("not a whole number from 0 to 30")
    assert in_hand(app) == {}
    tab.get_by_label("Length of overtime").fill("0")
    tab.keyboard.press("Enter")
    expect(tab.locator("#changes")).to_contain_text("Length of overtime: 0")
    finished(tab)
    assert in_hand(app) == {"rules": {"shootout": "none", "overtime_cards": 0}}
    assert row(tab, "Games with a shootout").nth(1).inner_text() == "0.0%" and not tab.locator(".fault").count()
    tab.get_by_label("Save these rules as").fill("No/extras")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Save these rules as")).to_have_value("No/extras")
    expect(tab.locator(".fault")).to_contain_text("will not do")
    tab.get_by_label("Save these rules as").fill("Ties")
    tab.keyboard.press("Enter")
    tab.get_by_role("button", name="Compare", exact=True).click()
    assert "There are no shootouts" in finished(tab).inner_text()
    assert list(sim.load(app.folder / "results/ties-against-base").runs) == ["base", "ties"]


def test_a_new_change_takes_the_place_of_the_work_in_hand(app, tab):
    app.post("/", "choose_league", league="sample", seasons=20_000)
    tab.get_by_label("Three-on-three overtime").press("Space")
    expect(tab.locator(".so-far")).to_contain_text("±")
    tab.get_by_label("Shootouts", exact=True).select_option("none")
    expect(row(tab, "Games with a shootout").nth(1)).to_have_text("0.0%")
    tab.get_by_role("button", name="Stop").click()
    assert "stopped before the end" in finished(tab).inner_text()
    played = json.loads((app.folder / "results/effect-of-the-rules-in-hand/mine/run.json").read_text())
    assert (played["complete"], played["settings"]["rules"]["shootout"]) == (False, "none")


def test_a_shipped_rule_is_ticked_and_given_its_number(app, tab):
    tab.get_by_text("More house rules").click()
    tab.get_by_label("Home ice", exact=True).check()
    tab.get_by_label("Home bonus").fill("20")
    tab.keyboard.press("Tab")
    expect(tab.locator("#changes")).to_contain_text("Home bonus: 20")
    finished(tab)
    before, now = (float(row(tab, "Home wins").nth(n).inner_text().rstrip("%")) for n in (0, 1))
    assert now > before + 5 and in_hand(app)["house"] == {"home_bonus": 20}


def test_a_chart_is_edited_as_a_chart_and_its_odds_follow(app, tab):
    tab.get_by_role("link", name="Charts").click()
    # Of 36 rolls, 6 are a GOAL and 6 a SAVE, and the other 24 score on four faces of six.
    blank_on_blank = row(tab, "blank").nth(2)
    expect(blank_on_blank).to_have_text(f"{(6 + 24 * 4 / 6) / 36:.1%}")
    tab.get_by_label("7, Approach").select_option("SAVE")
    expect(blank_on_blank).to_have_text(f"{24 * 4 / 6 / 36:.1%}")
    tab.get_by_role("button", name="Switch it").click()
    finished(tab)
    assert in_hand(app) == {"rules": {"shootout": "chart"}, "charts": {"net_approach": {"rolls": {"7": "SAVE"}}}}
    tab.get_by_label("Chart", exact=True).select_option("penalty")
    tab.get_by_label("D, Minor").fill("10")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("adds up to 11")
    tab.get_by_label("D, Fight").fill("9")
    tab.keyboard.press("Enter")
    expect(tab.locator("#exact-odds tr").last).to_have_text("D50%5%45%0%")
    assert fits_a_phone(tab)
    tab.get_by_role("button", name="Print the kit").click()
    assert "12-20" in finished(tab).frame_locator("iframe").locator(".chart", has_text="Misconduct").first.inner_text()


def test_every_chart_comes_back_from_its_form_as_it_was(app):
    for table in CHARTS.cells:
        fields = app.get("/rules/charts", chart=table).form("change_chart")
        assert app.post(f"/rules/charts?chart={table}", **fields).status == 303 and in_hand(app) == {}, table
    fields = app.get("/rules/charts", chart="split_deck").form("change_chart")
    del fields["charts.split_deck.cards.1.one_assist"]
    app.done("/rules/charts?chart=split_deck", **fields)
    assert in_hand(app) == {"charts": {"split_deck": {"cards": {"1": {"one_assist": False}}}}}


def test_a_result_is_asked_for_and_kept(app, tab):
    tab.get_by_role("link", name="Ask for a result").click()
    tab.get_by_label("I want").select_option("shootout_odds")
    tab.get_by_label("to be").first.fill("lots")
    tab.get_by_role("button", name="Find the change").click()
    expect(tab.locator(".fault")).to_contain_text("'lots' is not a figure")
    assert fits_a_phone(tab)
    tab.get_by_label("to be").first.fill("33 to 37")
    tab.keyboard.press("Enter")
    assert "Every target is met" in finished(tab).inner_text() and tab.locator(".chart mark").count()
    assert "--target shootout_odds=33..37% --free charts.net_approach" in tab.locator(".command code").text_content()
    tab.get_by_label("Save these rules as").fill("Harder")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    kept = sim.compare(
        settings={"variants.base": {}, "variants.kept.config": app.folder / "Harder.toml"},
        league=app.folder / "sample",
        seasons=1,
        out=app.folder.parent / "kept",
        quiet=True,
    )
    assert 0.33 <= kept.changes("kept")["shootout_odds"].mean <= 0.37


def test_a_dial_is_swept(app, tab):
    tab.get_by_role("link", name="Sweep").click()
    tab.get_by_label("Values").fill("0, 30")
    tab.keyboard.press("Enter")
    assert finished(tab).get_by_alt_text("Plot: Goals a game").is_visible() and fits_a_phone(tab)
    assert sim.load(app.folder / "results/length-of-overtime").vary == {"rules.overtime_cards": [0, 30]}


def test_the_rules_page_works_without_scripts(app, browser):
    tab = browser.new_context(java_script_enabled=False).new_page()
    tab.goto(app.address)
    tab.get_by_label("Shootout rounds").fill("5")
    with tab.expect_navigation():
        tab.get_by_label("Shootout rounds").press("Enter")
    assert in_hand(app) == {"rules": {"shootout_rounds": 5}}
    assert "Findings".lower() in app.finished("/").words
    tab.context.close()


# ---- Seasons and cards ----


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
    app.done(f"{address}&part=Games", **app.get("/seasons").form("go_on"))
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


# ---- League ----


@pytest.fixture
def season(app, request):
    """Begun by a command. ASH is played by hand."""
    folder = app.folder / request.node.name[:30]
    sim.season.start(folder, league=SAMPLE, mine="ASH")
    return folder


def told(tab):
    return tab.locator("#step:not([data-poll])")


def test_from_the_draft_to_the_weekly_page(app, tab):
    picks = {team: [card.name for card in LEAGUE.players if card.team == team] for team in ("ASH", "BAY")}
    tab.goto("/league/draft")
    tab.get_by_label("The built-in league", exact=True).uncheck()
    tab.locator('[name="from"][value="sample"]').check()
    for number, (team, names) in enumerate(picks.items(), 1):
        tab.get_by_label(f"Name of team {number}", exact=True).fill(f"<b>{team}")
        tab.get_by_label(f"Players of team {number}", exact=True).fill(
            "\n".join([*names, "Nobody Atall"][: 99 if number == 2 else -1])
        )
    tab.get_by_role("button", name="Make these teams").click()
    expect(tab.locator(".fault")).to_contain_text("Nobody Atall")
    expect(tab.get_by_label("Players of team 1", exact=True)).to_have_value("\n".join(picks["ASH"]))
    tab.get_by_label("Players of team 2", exact=True).fill("\n".join(picks["BAY"]))
    tab.get_by_role("button", name="Make these teams").click()
    tab.get_by_role("link", name="Start a season").click()
    tab.get_by_label("<b>ASH").check()
    tab.get_by_label("Games a team").fill("4")
    tab.keyboard.press("Enter")
    folder = app.folder / "seasons/my-season"

    finished(tab).get_by_role("link", name="Enter game 2").click()
    scorer = finished(tab).get_by_label("Goals 3: Scorer")
    scorer.select_option(picks["BAY"][0])
    visitors_score = sim.season.fixtures(folder).table.visitor[1] == read_league(folder / "league").teams[1].team
    for side, goals in zip(("visitor", "home"), (visitors_score, not visitors_score), strict=True):
        tab.locator(f'[name="{side}.goals"]').fill(str(int(goals)))
    tab.get_by_label("Goals 3: Time").fill("77:00")
    tab.keyboard.press("Enter")
    expect(tab.locator("td", has=tab.get_by_label("Goals 3: Time"))).to_contain_text("is not minutes and seconds")
    expect(scorer).to_have_value(picks["BAY"][0])
    assert fits_a_phone(tab)
    tab.get_by_label("Goals 3: Time").fill("7:00")
    tab.keyboard.press("Enter")
    expect(told(tab)).to_contain_text("Entered game 2")
    goals = sim.load(folder).table("goals", names=True)
    assert goals[["game", "scorer", "time_s"]].values.tolist() == [[2, picks["BAY"][0], 420]]

    tab.get_by_role("link", name="Lines").click()
    forward = next(card.name for card in LEAGUE.skaters if card.team == "ASH" and not card.is_defenseman)
    finished(tab).get_by_label(f"{forward}: Place").select_option("3LW")
    tab.get_by_role("button", name="Set the lines").click()
    expect(told(tab)).to_contain_text("lines")
    assert {man["name"]: man["line"] for man in sim.season.lines(folder, "<b>ASH")["lines"]}[forward] == "3LW"

    tab.get_by_role("link", name="Trade").click()
    for names in picks.values():
        finished(tab).get_by_label(names[1]).check()
    tab.get_by_role("button", name="Make the trade").dblclick()
    expect(told(tab)).to_contain_text(f"{picks['ASH'][1]} (")
    assert picks["BAY"][1] in [man["name"] for man in sim.season.lines(folder, "<b>ASH")["lines"]]
    finished(tab).get_by_role("button", name="Undo").click()
    expect(told(tab)).to_contain_text("Took back")
    tab.reload()
    finished(tab).get_by_label("Leave the games by hand open").uncheck()
    tab.get_by_role("button", name="Play to the end").click()
    expect(tab.locator("#outcome")).to_contain_text("The season is over")
    assert list(sim.season.log(folder).table.kind) == ["start", "enter", "lines", "trade", "undo", "play"]
    assert fits_a_phone(tab) and not tab.locator("main b", has_text="ASH").count()
    tab.get_by_role("button", name="Weekly page").click()
    expect(finished(tab).frame_locator("iframe").locator("#game-2")).to_contain_text(picks["BAY"][0])


def test_a_correction_that_changes_nothing_keeps_every_figure(app, season):
    sim.season.enter(season, {"game": 12, "visitor": {"goals": 3}, "home": {"goals": 2}, "ending": "OT"})
    sim.season.play(season, games=40)
    before = sim.load(season)
    tables = {name: before.table(name) for name in ("goals", "penalties", "injuries", "attempts", "skater_games")}
    games = before.games
    unusual = (games.game[games.ending == "SO"], tables["injuries"].game, before.goalie_games.query("~started").game)
    for game in {12, *(found.iloc[0] for found in unusual)}:
        address = f"/league/game?folder={season.name}&game={game}"
        assert "The standings are as they were" in app.done(address, **app.finished(address).form("enter_game")).words
    for name, table in (tables | {"games": games}).items():
        kept = [column for column in table if "expected" not in column and column not in ("odds", "by_hand")]
        pd.testing.assert_frame_equal(sim.load(season).table(name)[kept], table[kept], obj=name)


def test_a_game_is_corrected_from_the_score_alone(app, season):
    sim.season.play(season, games=3)
    address = f"/league/game?folder={season.name}&game=2&bare=1"
    app.done(address, **app.finished(address).form("enter_game") | {"visitor.goals": "0", "home.goals": "9"})
    assert sim.load(season).games[["visitor_goals", "home_goals"]].iloc[1].tolist() == [0, 9]


def test_a_stale_tab_does_nothing_and_a_command_at_the_same_time_loses_nothing(app, season):
    address = f"/league/season?folder={season.name}"
    sim.season.play(season, games=2)
    stale = app.finished(address).form("undo")
    sim.season.play(season, games=2)
    assert "The season has moved on" in app.post(address, **stale).words and len(sim.load(season).games) == 4
    with ThreadPoolExecutor() as others:
        commands = [others.submit(sim.season.play, season, games=1) for _ in range(3)]
        for _ in range(3):
            app.done(address, "play", far="games", games=1)
    assert all(command.result() for command in commands) and list(sim.load(season).games.game) == list(range(1, 11))


def test_a_sheet_is_handed_out_and_the_commissioner_rules(app, season):
    address, man = f"/league/office?folder={season.name}", LEAGUE.skaters[0].name
    assert "Download game-0005.xlsx" in app.done(address, "hand_out", game=5).words
    app.done(address, "suspend", player=man, games=2)
    app.done(address, "dock", team="BAY", points=3)
    app.done(address, "forfeit", team="BAY")
    app.done(address, "managers", mine=["ASH", "BAY"])
    assert f"hockeysim season rename {season.name} BAY Bees" in app.done(address, "rename", old="BAY", new="Bees").words
    assert list(sim.season.log(season).table.kind[1:]) == ["sheet", "suspend", "dock", "forfeit", "managers", "rename"]
    assert sim.load(season).standings.set_index("team").points["BAY"] == -3
