"""The sheet, the weekly page, and the summaries of a season that is under way."""

import re
import shutil
import warnings
from dataclasses import replace

import lxml.html
import openpyxl
import pytest

import sim
from sim import analysis
from sim.files.league import league_files, read_league
from sim.files.writer import write_files
from sim.kernel.runtime.events import Roll
from tests.places import column
from tests.season.leagues import kernel_before, score

MARKUP = "=<b>x</b>"


@pytest.fixture(scope="module")
def season(league, tmp_path_factory):
    """Ten games by the computer, one with a score alone, and one with shots but no scorers."""
    folder, plain = tmp_path_factory.mktemp("pages"), read_league(league)
    marked = replace(plain, skaters=tuple(replace(card, name=f"{MARKUP} {card.name}") for card in plain.skaters))
    write_files(folder / "league", league_files(marked))
    sim.season.start(folder / "season", league=folder / "league")
    sim.season.play(folder / "season", games=10)
    sim.season.enter(folder / "season", {"visitor": {"goals": 30}, "home": {"goals": 29}})
    sim.season.enter(folder / "season", {"visitor": {"goals": 4, "shots": 20}, "home": {"goals": 1, "shots": 20}})
    return folder / "season"


def test_the_sheet_is_one_page_with_the_lineups_that_the_computer_would_play(season, league, page, tmp_path):
    season = shutil.copytree(season, tmp_path / "season")
    written = sim.season.sheet(season, out=tmp_path)
    page.goto(written.path.as_uri())
    for paper in ("Letter", "A4"):
        assert page.pdf(format=paper).count(b"/Type /Page\n") == 1
    sim.season.play(season, games=1)
    told = [line["text"] for line in sim.replay(season, 1, 13, rolls=True).to_dict()["rolls"]]
    rows = [row.all_inner_texts() for row in (each.locator("th, td") for each in page.locator(".team tr").all())]
    lines = [
        f"{title}: LW {names[0]}, C {names[1]}, RW {names[2]}" for title, *names in rows if title.startswith("Line")
    ]
    assert lines == [text for text in told if text[:6] in ("Line 1", "Line 2", "Line 3")] and MARKUP in lines[0]
    starters = [row[1].partition(":")[0] for row in rows if row[0] == "Starter"]
    assert starters == [text.partition(" starts in goal")[0] for text in told if " starts in goal" in text]
    assert "19:20" in page.locator(".timing").inner_text()
    book = openpyxl.load_workbook(written.files[1])
    assert book["Skaters"]["B4"].data_type == "s" and book["Goals"].data_validations.count == 7


def test_the_weekly_page_fits_a_phone(season, page, tmp_path):
    sim.season.odds(season, times=20, workers=1, quiet=True)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(sim.report(season, out=tmp_path / "week.html").path.as_uri())
    titles = ["Standings", "Results", "Injured, suspended and tired", "Leaders", "Teams", "Next games", "Odds"]
    assert page.locator("h2").all_inner_texts() == titles
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "by hand" in page.locator("#game-11 summary").inner_text()
    assert MARKUP in page.locator("#skaters").inner_text()
    assert "played 20 times" in page.locator("main").inner_text()
    # No goalie is charged with the 59 goals whose shots nobody counted.
    assert min(float(text) for text in page.locator("#goalies td:nth-child(5)").all_inner_texts()) > 0.7


def test_the_weekly_page_makes_up_no_box_score_and_owns_to_docked_points(season, page, tmp_path):
    season = shutil.copytree(season, tmp_path / "season")
    sim.season.dock(season, "DUN", 3)
    sim.season.odds(season, times=5, workers=1, quiet=True)
    page.goto(sim.report(season, since=0, out=tmp_path / "week.html").path.as_uri())
    assert "Only the score was given" in page.locator("#game-11").text_content()
    assert not page.locator("#game-11 table").count() and "Scoring: none" not in page.locator("#game-12").text_content()
    assert f"rulings: −3 for {sim.load(season).teams.name[2]}." in page.locator("main").inner_text()
    assert not re.search(r"\b(29|30) +0 +\1\b", str(sim.replay(season, 1, 11)))  # shots, saves and goals against


def test_the_weekly_pages_figures_are_those_of_the_tables(season, page, tmp_path):
    odds = sim.season.odds(season, times=20, workers=1, quiet=True).table.set_index("name")
    page.goto(sim.report(season, out=tmp_path / "week.html").path.as_uri())
    run = sim.load(season)
    teams = run.standings.merge(run.teams).set_index("name")
    for table in (each.get_attribute("id") for each in page.locator("table[id^=standings]").all()):
        shown = teams.loc[column(page, table, "Team")]
        assert shown.points.is_monotonic_decreasing
        for heading, name in {
            "GP": "games",
            "Pts": "points",
            "W": "wins",
            "L": "losses",
            "GA": "goals_against",
        }.items():
            assert column(page, table, heading) == [str(figure) for figure in shown[name]]

    names, latest = run.teams.set_index("team").name, run.games[::-1]
    for game, title in zip(latest.itertuples(), page.locator("#results summary b").all_inner_texts(), strict=True):
        assert title.startswith(f"{names[game.visitor]} at {names[game.home]}: {game.visitor_goals}–{game.home_goals}")
    for scorer in run.table("goals", names=True).query("game == 10").scorer:
        assert scorer in page.locator("#game-10 summary").inner_text()

    skaters = run.skater_seasons.merge(run.players, on="player_id").set_index("name")
    shown = skaters.loc[column(page, "skaters", "Skater")]
    assert list(shown.points) == list(skaters.points.nlargest(len(shown)))
    for heading, name in {"Pts": "points", "G": "goals", "A": "assists", "GP": "games"}.items():
        assert column(page, "skaters", heading) == [str(figure) for figure in shown[name]]

    lines = run.goalie_games.merge(run.players, on="player_id")
    every, counted = (
        own.groupby("name").sum(numeric_only=True).loc[column(page, "goalies", "Goalie")]
        for own in (lines, lines[lines.game != 11])  # nobody counted that game's shots
    )
    saved = (counted.shots_against - counted.goals_against) / counted.shots_against
    assert list(map(float, column(page, "goalies", "Sv%"))) == pytest.approx(list(saved), abs=0.00051)
    average = every.goals_against / (every.toi_s / 3600)
    assert list(map(float, column(page, "goalies", "GAA"))) == pytest.approx(list(average), abs=0.0051)

    shown = odds.loc[column(page, "odds", "Team")]
    assert column(page, "odds", "Final") == [f"{points:.1f}" for points in shown.points]
    assert column(page, "odds", "Pts") == [str(points) for points in teams.points[shown.index]]


def test_the_weekly_page_has_what_is_new_and_what_is_owed(league, page, tmp_path):
    """ASH wins at BAY and at DUN, and loses at home to BAY in overtime. Game 3, at HIL, is late."""
    folder = tmp_path / "season"
    sim.season.start(folder, league=league, mine=["ASH", "HIL"], settings={"season.playoff_teams": 2})
    ash, bay = (sim.season.lines(folder, team)["lines"] for team in ("ASH", "BAY"))
    in_goal = {"goalie_games": [{"name": ash[-1]["name"]}]}
    sim.season.enter(folder, score(1, 0, **in_goal))
    sim.report(folder)
    sim.season.enter(folder, score(7, 6, **in_goal))
    hurt = [{"name": ash[0]["name"], "games_out": 3}]
    sim.season.enter(folder, score(2, 1, game=4, ending="OT", injuries=hurt, **in_goal))
    sim.season.trade(folder, ash[1]["name"], bay[1]["name"])
    sim.season.suspend(folder, bay[0]["name"], 2)
    for since, games in ((None, "42"), (None, "42"), (0, "421")):
        page.goto(sim.report(folder, since=since).path.as_uri())
        shown = [each.get_attribute("id") for each in page.locator("#results details").all()]
        assert shown == [f"game-{game}" for game in games]
    names = sim.load(folder).teams.set_index("team").name
    cells = (each.locator("th, td").all_inner_texts() for each in page.locator(".standings tbody tr").all())
    rows = {row[0]: row[-5:-2] for row in cells}
    assert rows[names["ASH"]] == ["OT1", "0–0–1", "2–0–0"] and rows[names["BAY"]] == ["W1", "0–1–0", "1–0–0"]
    assert page.locator("tr.cut th").all_inner_texts() == [names["BAY"]]
    assert (column(page, "owed", "Game"), column(page, "owed", "Owed by")) == (["3"], ["ASH, HIL"])
    absent = dict(zip(column(page, "injuries", "Player"), column(page, "injuries", "He is"), strict=True))
    assert [absent[man["name"]] for man in (ash[0], bay[0], ash[-1])] == [
        "hurt for 3 games",
        "suspended for 2 games",
        "tired after 3 in a row",
    ]
    assert f"{ash[1]['name']} (ASH) plays for BAY" in page.locator("#news").inner_text()
    assert ash[1]["name"] in page.locator("#teams details", has_text=names["BAY"]).text_content()


def test_rates_leave_out_the_games_that_lack_their_figures(season):
    run = sim.load(season)
    assert analysis.goal_rates(run).per_game[0] == pytest.approx(len(run.goals) / 10)
    rates = analysis.league_rates(run).set_index("rate").value
    first_ten = run.games.head(10)
    assert rates["power_plays_per_game"] == pytest.approx(
        (first_ten.home_pp_chances + first_ten.visitor_pp_chances).mean()
    )


def test_every_summary_works_before_the_first_game_and_after_some(season, league, tmp_path):
    sim.season.start(tmp_path / "new", league=league)
    others = ("plot_", "by_variant", "real_against", "shot_conversion", "goals_saved", "on_ice", "line_comb")
    for folder in (season, tmp_path / "new"):
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            for name in (name for name in analysis.__all__ if not name.startswith(others)):
                getattr(analysis, name)(sim.load(folder))
        assert ["is not over" in str(warning.message) for warning in said] == [True]
    with pytest.raises(sim.InputError, match="keeps only its box scores"):
        analysis.goals_saved(sim.load(season))


def test_games_by_hand_count_in_a_rate_only_as_far_as_their_sheets_allow(season, tmp_path):
    run, folder = sim.load(season), tmp_path / "season"
    assert analysis.goals_above_expected(run, "team", top=None).goals.sum() == len(run.goals)
    assert analysis.leaders(run, "save_pct", top=None).save_pct.min() > 0.7

    sim.season.start(folder, league=season / "league")
    sheet = sim.replay(season, 1, 1).to_dict()
    sim.season.enter(folder, sheet | {"penalties": [row | {"time_s": None} for row in sheet["penalties"]]})
    rates, chances = analysis.goal_rates(sim.load(folder), "strength"), sheet["home"]["pp_chances"]
    at_even_strength = analysis.goal_rates(sim.load(folder)).eval("goals / per_60")[0] * 60
    at_even_strength -= 2 * (chances + sheet["visitor"]["pp_chances"])
    assert rates.per_60[0] == pytest.approx(60 * rates.goals[0] / (2 * at_even_strength)) and rates.goals[0] > 0
    assert analysis.goal_rates(sim.load(folder), ["strength", "period"]).goals.sum() == 0


def test_under_the_shift_chart_the_sheet_has_the_shifts_that_the_game_would(league, tmp_path):
    folder = tmp_path / "season"
    sim.season.start(folder, league=league, settings={"rules.shift_chart": True, "rules.two_units": True})
    text = sim.season.sheet(folder, out=tmp_path).path.read_text(encoding="utf-8")
    assert text.count("<th>Line 4</th>") == text.count("<th>PK 2</th>") == 2
    rolls = [event for event in kernel_before(folder).watch(1, 1)[1] if event["what"] == Roll.SHIFTS]
    printed = re.findall(r'<th>(?:1st|2nd|3rd)</th><td colspan="3">(.*?)</td>', text)
    for shifts, roll in zip(printed, [*rolls[0:6:2], *rolls[1:6:2]], strict=True):
        # This league dresses 11 and 5, so others take the shifts of line 4's RW and pair 3's RD.
        chart = ", ".join(sim.load(folder).setup.charts["shifts"][str(roll["value"])])
        assert re.fullmatch(re.sub(r"4(?=-)|(?<=-\d)3", lambda _: r"([123]|\([\w ]+\))", chart), shifts)


def test_a_managers_power_play_is_printed_on_the_cards_as_a_rank(season, tmp_path):
    season = shutil.copytree(season, tmp_path / "season")
    name = sim.season.lines(season, "ASH")["lines"][8]["name"]
    sim.season.enter(season, {"team": "ASH", "lines": [{"name": name, "pp_depth": 1}]})
    cards = lxml.html.parse(sim.print_cards(season, tmp_path / "cards.html", teams="ASH").path)
    depths = {
        card.findtext(".//h3"): int(re.search(r"PP depth (\S+)", card.findall("p")[1].text)[1])
        for card in cards.getroot().find_class("skater")
    }
    assert depths.pop(name) == 1 < min(depths.values())


def test_the_weekly_page_keeps_a_teams_code_whole(league, tmp_path):
    spaced = shutil.copytree(league, tmp_path / "league")
    for file in spaced.glob("*.csv"):
        file.write_bytes(re.sub(rb"\bASH\b", b"ST L", file.read_bytes()))
    sim.season.start(season := tmp_path / "season", league=spaced, mine=["ST L", "BAY"])
    sim.season.play(season, games=1, skip_mine=True)
    sim.season.odds(season, times=2, workers=1, quiet=True)
    owed = lxml.html.parse(sim.report(season).path).xpath('//*[@id="owed"]//td[last()]/text()')
    assert owed[:2] == ["ST L, BAY", "ST L"]
