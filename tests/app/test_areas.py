"""Each area, as a player uses it. They share a module, since each start of the app and of Chromium takes seconds.

Each area has its walk in Chromium. The other tests send the pages' own forms, as a browser without scripts would.
"""

import contextvars
import json
import shlex
import shutil
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import sim
from sim.analysis.metrics import exact_metrics
from sim.app.wording import as_html, for_a_player
from sim.app.work import Stopped, Work, bit_by_bit
from sim.cli.app import app as cli
from sim.display.blocks import Paragraph, Table, pairs
from sim.files.config import read_setup
from sim.files.headers import column_option
from sim.files.league import read_league
from sim.model.charts import CHARTS
from sim.model.settings import FILES, Rules
from sim.model.words import OVERWRITE, option
from sim.runs.pool import watcher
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


def figures(answer, label):
    return [cell.text_content() for cell in answer.page.xpath(f'//tr[th="{label}"]')[0].findall("td")]


def command_of(answer):
    return shlex.split(answer.page.xpath('//*[@class="command"]//code')[0].text)


def test_one_click_compares_the_chart_and_its_command_does_the_same(app, monkeypatch):
    found = app.send_form("/", "compare_the_chart")
    assert "More goals?" in found.words and "“Shootouts”: base → chart" in found.words
    monkeypatch.chdir(app.folder)
    assert CliRunner().invoke(cli, [*command_of(found)[1:], "--out", "again", "--quiet"]).exit_code == 0
    pd.testing.assert_frame_equal(*(sim.load(name).table for name in ("results/shootout-chart", "again")))


def test_every_rule_and_every_shipped_file_is_there_in_words(app):
    first = app.get("/")
    labels = {label.get("for"): label.text for label in first.page.iter("label")}
    for name, field in Rules.model_fields.items():
        assert name in FILES or (field.description in first.words and "_" not in labels[f"change-rules.{name}"])
    shipped = sorted(path.stem for path in PROJECT.glob("configs/rules/*.py"))
    assert first.page.xpath('//*[@name="file"]/@value') == shipped
    assert "Jailbreak A short-handed goal ends the power play" in first.words


def test_a_change_shows_its_effect_and_a_mistake_loses_nothing(app, tab):
    tab.context.clear_cookies()
    tab.goto(app.address)
    tab.get_by_label("Length of overtime").fill("99")
    tab.get_by_label("Shootouts", exact=True).select_option("none")
    expect(tab.locator(".setting", has_text="Length of overtime")).to_contain_text("not a whole number from 0 to 30")
    assert in_hand(app) == {}
    tab.get_by_label("Length of overtime").fill("0")
    tab.keyboard.press("Enter")
    expect(row(tab, "Games with a shootout").nth(1)).to_have_text("0.0%")
    assert in_hand(app) == {"rules": {"shootout": "none", "overtime_cards": 0}}
    assert not tab.locator(".fault").count() and fits_a_phone(tab)


def test_sets_are_saved_and_compared(app):
    app.post("/", **app.get("/").form("change") | {"rules.shootout": "none"})
    refused = app.post("/", **app.get("/").form("save") | {"name": "No/extras"})
    assert refused.form("save")["name"] == "No/extras" and "will not do" in refused.words
    app.send_form("/", "save", name="Ties")
    assert "There are no shootouts" in app.send_form("/rules/saved", "compare", compared=["", "Ties.toml"]).words
    assert list(sim.load(app.folder / "results/ties-against-base").runs) == ["base", "ties"]


def test_a_new_change_takes_the_place_of_the_work_in_hand(app):
    app.post("/", "choose_league", league="sample", seasons=20_000)
    app.post("/", **app.get("/").form("change") | {"rules.open_ice_overtime": "true"})
    playing = app.until("/", "So far")
    assert "±" in figures(playing, "Games with a shootout")[2]
    app.post("/", **playing.form("change") | {"rules.shootout": "none"})
    playing = app.until("/", "So far")
    assert figures(playing, "Games with a shootout")[1] == "0.0%"
    assert "stopped before the end" in app.done("/", **playing.form("stop")).words


def test_a_shipped_rule_is_ticked_and_given_its_number(app):
    effect = app.send_form("/", "change", **{"file": "home-ice", "house.home_bonus": 20})
    before, now = (float(share.rstrip("%")) for share in figures(effect, "Home wins")[:2])
    assert now > before + 5 and in_hand(app) == {"rules": {"house": ["home-ice"]}, "house": {"home_bonus": 20}}


def test_turning_a_dial_keeps_the_order_of_the_rule_files(app):
    with (app.folder / "rules-in-hand.toml").open("a") as config:
        config.write('rules.house = ["momentum", "home-ice"]')
    app.post("/", **app.get("/").form("change") | {"rules.shootout": "none"})
    assert in_hand(app) == {"rules": {"shootout": "none", "house": ["momentum", "home-ice"]}}
    app.post("/", "start_again")


def test_a_chart_is_edited_as_a_chart_and_its_odds_follow(app, tab):
    tab.goto("/rules/charts")
    # Of 36 rolls, 6 are a GOAL and 6 a SAVE, and the other 24 score on four faces of six.
    blank_on_blank = row(tab, "blank").nth(2)
    expect(blank_on_blank).to_have_text(f"{(6 + 24 * 4 / 6) / 36:.1%}")
    tab.get_by_label("7, Approach").select_option("SAVE")
    expect(blank_on_blank).to_have_text(f"{24 * 4 / 6 / 36:.1%}")
    assert fits_a_phone(tab)
    app.post("/rules/charts", **app.get("/rules/charts").form("use_chart"))
    assert in_hand(app) == {"rules": {"shootout": "chart"}, "charts": {"net_approach": {"rolls": {"7": "SAVE"}}}}


def test_a_chart_must_share_out_its_die_and_is_printed(app):
    address = "/rules/charts?chart=penalty"
    refused = app.post(address, **app.get(address).form("change_chart") | {"charts.penalty.D.minor": 10})
    assert "adds up to 11" in refused.words and in_hand(app) == {}
    app.post(address, **refused.form("change_chart") | {"charts.penalty.D.fight": 9})
    assert "D 50% 5% 45% 0%" in app.get(address).words
    kit = app.send_form(address, "print_kit").page.xpath("//iframe/@src")[0]
    assert "D 1-10 11 12-20 none" in app.get(kit).words


def test_every_chart_comes_back_from_its_form_as_it_was(app):
    for table in CHARTS.cells:
        fields = app.get("/rules/charts", chart=table).form("change_chart")
        assert app.post(f"/rules/charts?chart={table}", **fields).status == 303 and in_hand(app) == {}, table
    fields = app.get("/rules/charts", chart="split_deck").form("change_chart")
    del fields["charts.split_deck.cards.1.one_assist"]
    app.post("/rules/charts?chart=split_deck", **fields)
    assert in_hand(app) == {"charts": {"split_deck": {"cards": {"1": {"one_assist": False}}}}}


def test_a_result_is_asked_for_and_kept(app):
    asking = app.get("/rules/ask").form("tune") | {"figure": "shootout_odds"}
    assert "'lots' is not a figure" in app.post("/rules/ask", **asking | {"wanted": "lots"}).words
    tuned = app.done("/rules/ask", **asking | {"wanted": "33 to 37"})
    assert "Every target is met" in tuned.words and tuned.page.xpath('//*[@class="chart"]//mark')
    assert "--target shootout_odds=33..37% --free charts.net_approach" in tuned.words
    app.done("/", **tuned.form("save") | {"name": "Harder"})
    assert 0.33 <= exact_metrics(read_setup(app.folder / "Harder.toml"))["shootout_odds"] <= 0.37


def test_a_dial_is_swept(app):
    assert app.send_form("/rules/sweep", "sweep", values="0, 30").page.xpath('//img[@alt="Plot: Goals a game"]')
    assert sim.load(app.folder / "results/length-of-overtime").vary == {"rules.overtime_cards": [0, 30]}


# ---- Seasons and cards ----


def test_from_saved_rules_to_a_batch_a_team_a_game_and_its_rolls(app, tab):
    teams = app.folder / "sample/teams.csv"
    teams.write_text(teams.read_text().replace(read_league(SAMPLE).teams[0].name, MARKUP))
    (app.folder / "Ties.toml").write_text('rules.shootout = "none"')
    tab.goto("/seasons")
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
    finished(tab).locator("#games a").first.click()
    game = run.games.query("season == 1 and (home == 'ASH' or visitor == 'ASH')").iloc[0]
    score = finished(tab).locator("h3").first.inner_text()
    assert MARKUP in score and f" {game.visitor_goals} at " in score and fits_a_phone(tab)
    rolls, told = sim.replay(run, 1, game.game, rolls=True).table("rolls"), app.finished(f"{tab.url}&rolls=1")
    assert told.page.xpath('//*[@class="every-roll"]//td//text()') == list(rolls.text[rolls.kind != "heading"])
    app.send_form("/seasons/run?folder=results/sample-ties", "download")
    assert "Standings" in openpyxl.load_workbook(app.folder / "downloads/sample-ties.xlsx").sheetnames


def test_a_series(app):
    played = app.send_form("/seasons/series", "play_series", first="sample:BAY", second="sample:ASH", best_of=1)
    shares = [float(figures(played, team)[0].partition("%")[0]) for team in ("BAY", "ASH")]
    assert sum(shares) == pytest.approx(100, abs=0.11) and "BAY has home ice" in played.words
    assert command_of(played) == ["hockeysim", "series", "sample:BAY", "sample:ASH", "--best-of", "1"]


def test_a_series_is_played_again_when_its_rule_file_is_edited(app):
    def work():
        page = app.finished("/seasons/series", first="sample:BAY", second="sample:ASH", set="own/set.toml").page
        return page.get_element_by_id("outcome").text_content()

    (app.folder / "own").mkdir()
    (app.folder / "own/set.toml").write_text('rules.house = ["rule.py"]')
    for text in ("print('first')", "print('second')"):  # each needs leave, so it is shown and nothing is played
        (app.folder / "own/rule.py").write_text(text)
        assert text in work()
    shutil.rmtree(app.folder / "own")


def test_what_a_command_made_is_shown_with_its_command(app, monkeypatch):
    monkeypatch.chdir(app.folder)
    settings = {"rules.overtime_cards": 4, "charts.odds.penalty_shot": 3, "rules.house": "home-ice"}
    sim.run(league="sample", seasons=1, seed=5, settings=settings, out="elsewhere/mine", quiet=True)
    assert "elsewhere/mine" in app.get("/seasons").words
    assert " ".join(command_of(app.finished("/seasons/run", folder="elsewhere/mine", part="Games"))) == (
        'hockeysim run --set rules.overtime_cards=4 --set rules.house=["home-ice"] --set charts.odds.penalty_shot=3 '
        "--league sample --seasons 1 --seed 5 --out elsewhere/mine"
    )


class Stopper:
    """Stops the work as soon as it has stored some seasons."""

    def progress(self, label, done, total):
        if done:
            raise Stopped

    waiting = so_far = lambda *_: None


@pytest.mark.parametrize("work", [sim.run, sim.compare, partial(sim.sweep, vary={"rules.injuries": "true,false"})])
def test_work_that_was_stopped_before_this_app_began_goes_on(app, monkeypatch, work):
    monkeypatch.chdir(app.folder)
    monkeypatch.setattr("sim.runs.jobs.GAMES_A_PART", 1)
    out = Path(f"stopped-{len(list(Path().glob('stopped-*')))}")
    stopping = contextvars.copy_context()
    stopping.run(watcher.set, Stopper())
    with pytest.raises(Stopped):
        stopping.run(work, league="sample", seasons=2, seed=3, settings={"charts.odds.penalty_shot": 3}, out=out)
    stored = {part: part.stat().st_mtime_ns for part in out.rglob("seasons-*")}
    app.post("/", **app.get("/").form("go_on"))
    while "Playing" in app.get("/folder").words:
        time.sleep(0.3)
    assert json.loads(next(out.glob("*.json")).read_text())["complete"]
    assert all(part.stat().st_mtime_ns == then for part, then in stored.items())


def test_statistics_are_dropped_in_put_right_and_made_into_cards(app, tab):
    skaters = pd.read_csv(CASES / "skaters.csv").rename(columns={"G": "Maalit"})
    upload = {"name": "../../my skaters.py", "mimeType": "text/csv", "buffer": skaters.to_csv(index=False).encode()}
    tab.goto("/cards")
    tab.get_by_label("Skaters").set_input_files(upload)
    tab.get_by_label("Goalies").set_input_files(CASES / "goalies.csv")
    tab.get_by_label("Call the league").fill("Town")
    tab.get_by_role("button", name="Read them").click()
    values = " · ".join(map(str, skaters.Maalit.unique()[:3]))
    assert values in finished(tab).locator("tr", has_text="Maalit").inner_text() and fits_a_phone(tab)
    assert [file.name for file in app.folder.glob("statistics/town/skaters/*")] == ["my-skaters.csv"]
    assert not tab.get_by_role("button", name="Make the cards").count()
    refusal = tab.locator(".trouble").inner_text()
    assert refusal.startswith("my-skaters.csv cannot serve") and "--" not in refusal
    tab.get_by_label("Maalit, in the").select_option(label="Goals")
    tab.get_by_role("button", name="Read them again").click()
    tab.wait_for_url("**column=*")
    fitted = app.done(tab.url, **app.finished(tab.url).form("read_again"), do="fit")
    assert "Largest misses" in app.done("/cards", **fitted.form("replay_the_season")).words
    made = read_league(app.folder / "leagues/town")
    assert app.get("/seasons").page.xpath('//option[@value="leagues/town"]/text()') == ["Town"]
    assert sum(card.real.get("goals", 0) for card in made.skaters) == skaters.Maalit.sum()


def test_cards_that_were_being_fitted_when_the_app_stopped_are_begun_again_in_one_click(app):
    for role in ("skaters", "goalies"):
        (place := app.folder / "statistics/village" / role).mkdir(parents=True)
        shutil.copy(CASES / f"{role}.csv", place)
    app.post("/cards/statistics?folder=statistics/village", "fit", name="Old Village", rules="vintage.toml")
    app.process.kill()
    app.process.communicate()
    app.start()
    first = app.get("/")
    assert "Cards for Old Village" in first.words and not (app.folder / "leagues/old-village").exists()
    made = app.done("/", **first.form("begin_again"))
    assert "--config vintage.toml --out leagues/old-village" in made.words
    assert read_league(app.folder / "leagues/old-village") and "Not finished" not in app.get("/folder").words


def test_a_kept_form_can_ask_for_nothing_but_long_work(app):
    (app.folder / "unfinished").mkdir(exist_ok=True)
    (kept := app.folder / "unfinished/theirs.txt").write_text("form=delete&doomed=sample&title=Cards")
    assert app.post("/folder", **app.get("/folder").form("begin_again")).status == 422
    assert (app.folder / "sample").exists()
    kept.unlink()


def test_a_part_shows_each_row_as_soon_as_it_is_drawn():
    def texts():
        for number in range(4):
            seen.append(reading.figures.count("<p"))
            yield Paragraph(f"Number {number}")

    seen, reading = [], Work("a part", "", lambda: bit_by_bit([Paragraph("First"), pairs(texts())]), None, "")
    assert reading.start().wait(None).result.count("<p") == 5 and seen == [1, 1, 3, 3]


@pytest.fixture
def league(app):
    """With a column of the user's own words."""
    folder = shutil.copytree(SAMPLE, app.folder / "edited", dirs_exist_ok=True)
    pd.read_csv(SAMPLE / "skaters.csv", dtype=str).assign(notes="mine").to_csv(folder / "skaters.csv", index=False)
    return folder


def test_a_card_is_seen_as_printed_edited_and_printed(app, league):
    before, team = read_league(league), "/cards/league?folder=edited"
    cards = app.get(team).page.xpath("//a[article]")
    assert len(cards) == sum(card.team == "ASH" for card in before.players)
    address = next(card.get("href") for card in cards if card.findtext(".//h3") == before.skaters[0].name)
    refused = app.post(address, **app.get(address).form("save_card") | {"name": MARKUP, "inside_7": "goal 1-99"})
    assert "is not a shot result" in refused.page.xpath('//td[input[@name="inside_7"]]')[0].text_content()
    assert read_league(league) == before
    saved = app.done(address, **refused.form("save_card") | {"inside_7": "goal (1-9)"})
    after = read_league(league)
    assert saved.page.findtext(".//article//h3") == MARKUP
    assert (after.skaters[0].inside[7 - 2], after.skaters[1:]) == ("GOAL 1-9", before.skaters[1:])
    assert set(pd.read_csv(league / "skaters.csv").notes) == {"mine"}
    kit = app.send_form(team, "print_kit", team="ASH").page.xpath("//iframe/@src")[0]
    assert MARKUP in app.get(kit).page.xpath('//article[contains(@class, "player")]//h3/text()')


def test_a_new_card_and_a_stale_one(app, league):
    before, address = read_league(league), "/cards/card?folder=edited&card=0"
    stale = app.get(address).form("save_card")
    app.done(address, **app.get(address).form("save_card") | {"offense": "1"})
    assert "changed elsewhere" in app.post(address, **stale).words and read_league(league).skaters[0].offense == 1
    address = "/cards/card?folder=edited&card=goalie&team=BAY"
    blank = app.post(address, **app.get(address).form("save_card")).page.xpath('//td//*[@class="fault"]/text()')
    assert "A blank is not" in blank[0] and blank[1:] == ["This too."] * 10
    typed = {"name": "New Man", "start_pct": "10", "fatigue": "2"} | {f"roll_{n}": "faceoff" for n in range(2, 13)}
    assert "New Man" in app.done(address, **app.get(address).form("save_card") | typed).page.findtext(".//h1")
    *old, new = read_league(league).goalies
    assert (tuple(old), new.team, new.rolls) == (before.goalies, "BAY", ("FACEOFF",) * 11)


def test_a_form_keeps_to_its_card_when_another_is_added_before_it(app, league):
    before = read_league(league)
    goalie, skater = (f"/cards/card?folder=edited&card={number}" for number in (len(before.skaters) + 1, 0))
    form = app.get(goalie).form("save_card") | {"fatigue": "77"}
    app.done(skater, **app.get(skater).form("save_card") | {"as": "new", "name": "New Man"})
    assert app.done(goalie, **form).page.findtext(".//h1") == before.goalies[1].name
    after = read_league(league).goalies
    assert (after[0], after[1].name, after[1].fatigue) == (before.goalies[0], before.goalies[1].name, 77)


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


def test_teams_are_drafted_and_their_season_begun(app):
    picks = {team: "\n".join(card.name for card in LEAGUE.players if card.team == team) for team in ("ASH", "BAY")}
    typed = {"from": "sample", "team1": "Mine", "picks1": picks["BAY"], "picks2": picks["ASH"] + "\nNobody Atall"}
    refused = app.post("/league/draft", **app.get("/league/draft").form("make_teams") | typed)
    assert "Nobody Atall" in refused.page.find_class("fault")[0].text
    app.done("/league/draft", **refused.form("make_teams") | {"picks2": picks["ASH"]})
    app.send_form("/league?league=leagues/draft", "start", mine="MIN", games=4)
    assert len(sim.season.fixtures(app.folder / "seasons/my-season").table.query("managers == 'MIN'")) == 4
    lines = sim.season.lines(app.folder / "seasons/my-season", "Mine")["lines"]
    assert {man["name"] for man in lines} == set(picks["BAY"].splitlines())


def test_a_game_is_entered_and_a_trade_made_once(app, tab, season):
    game = sim.season.fixtures(season, team="ASH").table.iloc[1]
    side = "home" if game.home == "ASH" else "visitor"
    ours, theirs = ([card.name for card in LEAGUE.skaters if card.team == team] for team in ("ASH", "BAY"))
    tab.goto(f"/league/game?folder={season.name}&game={game.game}")
    finished(tab).get_by_label("Goals 3: Scorer").select_option(ours[0])
    for each in ("visitor", "home"):
        tab.locator(f'[name="{each}.goals"]').fill(str(int(each == side)))
    tab.get_by_label("Goals 3: Time").fill("77:00")
    tab.keyboard.press("Enter")
    expect(tab.locator("td", has=tab.get_by_label("Goals 3: Time"))).to_contain_text("is not minutes and seconds")
    expect(tab.get_by_label("Goals 3: Time")).to_be_focused()
    assert fits_a_phone(tab)
    tab.get_by_label("Goals 3: Time").fill("7:00")
    tab.keyboard.press("Enter")
    expect(tab.locator("#step")).to_contain_text(f"Entered game {game.game}")
    goals = sim.load(season).table("goals", names=True)
    assert goals[["game", "scorer", "time_s"]].values.tolist() == [[game.game, ours[0], 420]]
    tab.get_by_role("link", name="Trade").click()
    for name in (ours[1], theirs[1]):
        finished(tab).get_by_label(name).check()
    tab.get_by_role("button", name="Make the trade").dblclick()
    expect(tab.locator("#step")).to_contain_text(f"{theirs[1]} (BAY) plays for ASH")
    assert list(sim.season.log(season).table.kind) == ["start", "enter", "trade"]


def test_lines_are_set_and_undone_and_the_weekly_page_written(app, season):
    today, lines = (f"/league/{page}?folder={season.name}" for page in ("season", "lines"))
    app.post(lines, **app.finished(lines).form("set_lines") | {"lines[0].line": "3LW"})
    assert sim.season.lines(season, "ASH")["lines"][0]["line"] == "3LW"
    app.post(today, "undo")
    assert sim.season.lines(season, "ASH")["lines"][0]["line"] == LEAGUE.skaters[0].line
    sim.season.odds(season, times=2, quiet=True)  # or the page would play a thousand seasons for them
    page = app.done(today, "download", **{"as": "html"}).page.xpath("//iframe/@src")[0]
    assert "League report" in app.get(page).words


def test_a_correction_that_changes_nothing_keeps_every_figure(app, season):
    sim.season.enter(season, {"game": 12, "visitor": {"goals": 3}, "home": {"goals": 2}, "ending": "OT"})
    sim.season.play(season, games=40)
    before = sim.load(season)
    tables = {name: before.table(name) for name in ("goals", "penalties", "injuries", "attempts", "skater_games")}
    games = before.games
    unusual = (games.game[games.ending == "SO"], tables["injuries"].game, before.goalie_games.query("~started").game)
    for game in {12, *(found.iloc[0] for found in unusual)}:
        address = f"/league/game?folder={season.name}&game={game}"
        assert app.post(address, **app.finished(address).form("enter_game")).status == 303
    after = sim.load(season)
    assert after.games.by_hand.sum() > 2
    for name, table in (tables | {"games": games}).items():
        kept = [column for column in table if "expected" not in column and column not in ("odds", "by_hand")]
        pd.testing.assert_frame_equal(after.table(name)[kept], table[kept], obj=name)


def test_a_game_that_was_played_meanwhile_is_refused_in_the_apps_words(app, season):
    address = f"/league/game?folder={season.name}&game=1"
    typed = app.finished(address).form("enter_game") | {"visitor.goals": "2", "home.goals": "1"}
    sim.season.play(season, games=1)
    refusal = app.post(address, **typed).page.get_element_by_id("faults").text_content()
    assert "has been played already" in refusal and "correct=True" not in refusal


def test_a_game_is_corrected_from_the_score_alone(app, season):
    sim.season.play(season, games=3)
    address = f"/league/game?folder={season.name}&game=2&bare=1"
    app.post(address, **app.finished(address).form("enter_game") | {"visitor.goals": "0", "home.goals": "9"})
    assert sim.load(season).games[["visitor_goals", "home_goals"]].iloc[1].tolist() == [0, 9]


def test_a_stale_tab_does_nothing_and_a_command_at_the_same_time_loses_nothing(app, season):
    address = f"/league/season?folder={season.name}"
    sim.season.play(season, games=2)
    stale = app.finished(address).form("undo")
    sim.season.play(season, games=2)
    assert "The season has moved on" in app.post(address, **stale).words and len(sim.load(season).games) == 4
    with ThreadPoolExecutor() as others:
        commands = [others.submit(sim.season.play, season, games=1) for _ in range(2)]
        app.done(address, "play", far="games", games=1)
    assert all(command.result() for command in commands) and list(sim.load(season).games.game) == list(range(1, 8))


def test_a_sheet_is_handed_out_and_the_commissioner_rules(app, season):
    address, man = f"/league/office?folder={season.name}", LEAGUE.skaters[0].name
    assert "Download game-0005.xlsx" in app.done(address, "hand_out", game=5).words
    app.post(address, "suspend", player=man, games=2)
    app.post(address, "dock", team="BAY", points=3)
    app.post(address, "forfeit", team="BAY")
    app.post(address, "managers", mine=["ASH", "BAY"])
    assert f"hockeysim season rename {season.name} BAY Bees" in app.done(address, "rename", old="BAY", new="Bees").words
    assert list(sim.season.log(season).table.kind[1:]) == ["sheet", "suspend", "dock", "forfeit", "managers", "rename"]
    assert sim.load(season).standings.set_index("team").points["BAY"] == -3


# ---- Words ----


@pytest.mark.parametrize(
    ("message", "in_the_app"),
    [
        (f"a.csv has no goals; say so with {column_option({'HEADER': 'goals'})}", "say so in the list beside it"),
        (
            f"To use it, make the league with {column_option({'PP A': 'pp_assists', 'Yr': 'ignore'})}.",
            "have “PP A” read as power-play assists and “Yr” left out.",
        ),
        (f"Pick one, as with {option('where', {'League': 'A B'})}.", "as with “Only rows whose” League is A B."),
        (f"a.csv is damaged; put it back, or play it again with {OVERWRITE}", "a.csv is damaged; put it back"),
        (f"It keeps a copy. Give each step {option('trust_rules', True)}.", "It keeps a copy."),
        ("first take back that round's games with `season undo`", "that round's games with “Undo”"),
        ("Bees --dash; and so on", "Bees --dash; and so on"),
        ("charts.net_approach.rolls.7", "“Net approach” rolls 7"),
        (f"Make it with {option('config', 'configs/modern.toml')}.", "Make it with “Today's hockey”."),
        (f"It is fitted. Make it with {option('config', 'configs/mine.toml')}.", "It is fitted."),
        ("It is done. Bees --dash won. `season undo` takes this back.", "Bees --dash won. “Undo” takes this back."),
        (f"Add {column_option({'G=A --x': 'goals'})}.", "“G=A --x” read as goals."),
        ("house.csv and 'rules.injuries' are not used", "house.csv and 'rules.injuries' are not used"),
    ],
)
def test_advice_names_the_apps_own_fields_or_is_left_out(message, in_the_app):
    assert for_a_player(message).endswith(in_the_app)


def test_a_rows_name_is_left_as_it_is():
    assert ">house.cats</th>" in as_html([Table.of(["Team", "Points"], [["house.cats", 2]])])


def test_a_deal_that_cannot_be_made_is_refused_beside_its_field(app):
    typed = {"from": "sample", "teams": "40", "name": "Too many", "do": "deal"}
    refused = app.post("/league/draft", **app.get("/league/draft").form("make_teams") | typed)
    assert (
        f"a draft of 40 teams needs {40 * 9} forwards"
        in refused.page.get_element_by_id("make_teams-teams-state")[0].text
    )
    assert refused.form("make_teams")["name"] == "Too many"
