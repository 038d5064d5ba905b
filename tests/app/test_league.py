from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from playwright.sync_api import expect

import sim
from sim.files.league import read_league
from tests.app.running import finished, fits_a_phone
from tests.places import SAMPLE

LEAGUE = read_league(SAMPLE)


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
    tab.get_by_label(LEAGUE.name).check()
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
    expect(tab.locator("#outcome")).to_contain_text("The season is over", timeout=120_000)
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
