"""`hockeysim print-cards`."""

import csv
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from lxml import html

import sim
from sim import InputError
from sim.files.config import setup_for
from sim.files.league import read_league
from sim.files.rule_files import read_rule_file
from sim.model import codes, vocabulary
from sim.model.charts import CHARTS, Cell, Keyed, Row
from sim.model.house import house_numbers
from sim.model.settings import FILES, Rules, as_sentence, choices
from sim.model.values import STAR_SPELLINGS
from sim.reports.cards import kit_page
from sim.reports.cards.charts import printed_charts
from sim.reports.cards.example import Example, worked_example
from tests.places import SAMPLE, hockeysim

LEAGUE = read_league(SAMPLE)
SETUP = setup_for(LEAGUE)
DIALS = {"score_effect": 2, "long_change": 3, "dump_in": 12, "matchups": 2, "home_push": -1, "overtime_push": -4}
EVERY_RULE = {name: True for name, value in SETUP.settings.rules if value is False} | DIALS
EVERY_RULE |= {"goal_split_bonus": 1, "shootout": "chart"}
WORDIER = {"shift_chart": False, "two_units": False}  # the rules that these replace take more words
SCRIPT = "<script>alert(1)</script> $x$"
ROWS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
SPILLS = """() => [...document.querySelectorAll('.card, .chart')].filter(card => {
    const edge = card.getBoundingClientRect();
    if (edge.right > document.body.getBoundingClientRect().right + 1) return true;
    return [...card.querySelectorAll('*')].some(part => {
        const box = part.getBoundingClientRect();
        return box.right > edge.right + 0.5 || box.bottom > edge.bottom + 0.5 || part.scrollWidth > box.width + 1;
    });
}).map(card => card.textContent)"""


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """Cards with the longest of everything on them, and of several heights."""
    shots = ("GOALIE RATING+", "X-ANY D PLAYER", "GOAL+ 1-19") * 4
    longest = dict.fromkeys(["outside", "inside", "rebound"], shots[:11]) | {
        "passing": ("DRIVE-ANY4",) * 11,
        "defending": ("ALLOW-DRIVE", "PENALTY 1-19") * 5 + ("TAKE",),
        "point": "POINT**",
        "pim": 9999,
        "pk_depth": 1000,
        "first_game": 2,
    }
    skaters = tuple(
        replace(card, name=f"{SCRIPT} {'W' * 17 * (number % 10)}", **longest)
        for number, card in enumerate(LEAGUE.skaters)
    )
    own = {"odds": {"first_power_play_line": 17}}
    setup = setup_for(replace(LEAGUE, name=SCRIPT, skaters=skaters, notice=f"From {SCRIPT}", charts=own))
    out = tmp_path_factory.mktemp("cards") / "cards.html"
    write_cards(setup, setup.league.teams[:1], out)
    return out


def test_a_card_has_all_that_the_league_file_gives_it(page, tmp_path):
    assert hockeysim("print-cards", SAMPLE, "--team", "ashford anvils", "--out", tmp_path / "a.html").returncode == 0
    page.goto((tmp_path / "a.html").as_uri())
    with (SAMPLE / "skaters.csv").open(encoding="utf-8") as file:
        skaters = [row for row in csv.DictReader(file) if row["team"] == "ASH"]
    assert page.locator(".skater").count() == len(skaters)
    for row in skaters:
        card = page.locator(".skater", has=page.get_by_text(row["name"], exact=True))
        rows = card.locator("tr").evaluate_all(ROWS)
        for roll in range(2, 13):
            printed = rows[roll - 1] + rows[roll + 11][1:]
            columns = ("outside", "inside", "rebound", "passing", "defending")
            assert printed == [str(roll), *(row[f"{column}_{roll}"] for column in columns)]
        ratings = dict(rows[24:])
        assert ratings.pop("Injury") in ("AAA", "AA", "A", "B", "C", "D", "F")
        assert ratings == {
            **{name: row[name.lower()] for name in ("Offense", "Penetration", "Tendency", "Assist", "Penalty", "PIM")},
            "Defense (PK)": f"{row['defense']} ({row['pk_defense'] or row['defense']})",
            "Face-off": row["faceoff"],
            "SH breakaway": row["sh_breakaway"],
            "Point": row["point"] or "no",
            "SHOT": row["shot_stars"] or "blank",
        }
        assert f"Games {row['games']} · Depth {row['depth']} · PP depth {row['pp_depth']}" in card.text_content()
        if row["games"] in ("84", "76"):  # rule 1.3: 82 games of 82, and 74
            at_74 = "AA" if row["positions"] == "D" else "A"
            assert dict(rows[24:])["Injury"] == ("AAA" if row["games"] == "84" else at_74)
    goalie = page.locator(".goalie tr").evaluate_all(ROWS)
    assert goalie[6] == ["7", "GOAL"]
    assert goalie[12:15] == [["Start %", "78"], ["Fatigue", "7"], ["SHOT SAVE", "★"]]


def test_the_decks_are_numbered_as_a_replay_numbers_them(page, crowded):
    page.goto(crowded.as_uri())
    for deck in ("action", "split"):
        cards = SETUP.charts[f"{deck}_deck"]["cards"]
        printed = page.locator(f".card.{deck}").all_inner_texts()
        for number, (card, text) in enumerate(zip(cards, printed, strict=True), 1):
            lines = text.split("\n")
            assert lines[:2] == [deck.upper(), str(number)]
            assert [line for line in lines if line in card.values()] == [v for v in card.values() if v is not True]
            assert ("INJURY" in text, "ONE ASSIST" in text) == ("injury" in card, "one_assist" in card)


def test_nothing_spills_and_text_stays_text(page, crowded):
    page.goto(crowded.as_uri())
    page.emulate_media(media="print")
    assert page.evaluate(SPILLS) == []
    assert page.locator("#scoresheet").bounding_box()["height"] <= 259 / 25.4 * 96  # one page of Letter
    assert page.locator("script").count() == 0
    assert (page.inner_text("h1"), page.inner_text(".notice")) == (SCRIPT, f"From {SCRIPT}")
    assert "On 1-17 the best three forwards" in page.inner_text("#sequence")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext on the PATH to read pages with")
@pytest.mark.parametrize("paper", ["Letter", "A4"])
def test_no_card_is_cut_by_a_page_break(page, crowded, tmp_path, paper):
    page.goto(crowded.as_uri())
    page.pdf(path=tmp_path / "cards.pdf", format=paper)
    text = subprocess.check_output(["pdftotext", tmp_path / "cards.pdf", "-"], encoding="utf-8")
    pages = text[text.index("Action deck:") :].split("\f")
    tops, feet = ([text.count(word) for text in pages] for word in ("PP depth", "SH breakaway\n"))
    assert sum(tops) == 21
    assert tops == feet == [text.count("12 DRIVE-ANY4") for text in pages]
    assert [text.count("SPLIT") for text in pages] == [text.count("Assists") for text in pages]


def test_charts_give_the_rolls_of_the_rulebook():
    charts = {chart.title: chart.rows for chart in printed_charts(with_rules(shootout="chart"))}
    assert charts["Penalty"][0] == ["AA", "1-9", "10-11", "12-18", "19-20"]
    assert charts["Penalty"][4] == ["D", "1-19", "20", "none", "none"]
    assert charts["Injury length"] == [("2-9", "RATING"), ("10", "GAME"), ("11", "PERIOD"), ("12", "OK")]
    assert charts["Injured position"][-1] == ("19-20", "G")
    assert charts["Power play"][2] == ["3", "LD is 4+", "BKW-LW", "IN-ANY", "IN-ANY, REB-LW"]
    assert charts["Outcome of a deke or shot"][6][:4] == ["★★★", "none", "none", "1"]


def test_the_optional_charts_are_printed_when_they_are_in_force():
    given = SETUP.charts | {"pull_goalie": {"first": [3, 6, 0], "last": [1, 5, 0]}}
    charts = {chart.title: chart.rows for chart in printed_charts(replace(with_rules(**EVERY_RULE), charts=given))}
    assert charts["Shifts"][0] == ["1", *given["shifts"]["1"]]
    assert charts["Power play"][0][2] == ", ".join(given["two_unit_power_play"]["1"]["strong"])
    assert charts["The push"][0] == ["3+ behind", "up on 1-6", "up on 1-9"]
    assert charts["The push"][4] == ["1 ahead", "down on 1-2", "up on 1"]
    assert charts["Pulling the goalie"] == [["1", "28-30"], ["2", "25-26"], ["3", "none"]]
    assert [games for _, games in charts["Absence"]] == given["absence"]["games"]
    # Less the two decks, the other power play and the odds, which are in the sequence; with "One die" and the push.
    assert len(charts) == len(SETUP.charts) - 2


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext on the PATH to read pages with")
@pytest.mark.parametrize(
    ("rules", "papers"),  # the text is as wide on both, and Letter is the shorter
    [({}, ["Letter"]), (EVERY_RULE, ["Letter"]), (EVERY_RULE | WORDIER, ["Letter", "A4"])],
    ids=["usual", "every rule", "longest"],
)
def test_the_sequence_takes_two_pages_and_the_key_and_the_example_one_each(page, tmp_path, rules, papers):
    coached = replace(LEAGUE.skaters[0], line="1LW", pk_depth=1, shootout_order=1)
    setup = replace(with_rules(**rules), league=replace(LEAGUE, skaters=(coached, *LEAGUE.skaters[1:])))
    page.set_content(kit_page(setup, ()).decode().partition('<section id="charts">')[0])
    for paper in papers:
        page.pdf(path=tmp_path / "kit.pdf", format=paper, page_ranges="3-5")
        pages = subprocess.check_output(["pdftotext", tmp_path / "kit.pdf", "-"], encoding="utf-8").split("\f")
        titles = ["Key to the cards", "A few cards", "From game to game"]
        assert [text[: len(title)] for text, title in zip(pages, titles, strict=False)] == titles


def test_the_sequence_gives_the_numbers_in_force():
    charts = SETUP.charts | {"odds": {"penalty_shot": 2, "first_power_play_line": 15, "empty_net": 9, "big_save": 7}}
    rules = EVERY_RULE | {"overtime_cards": 5, "pull_goalie_chart": False, "pull_goalie_cards": 4}
    sequence = words(kit(replace(with_rules(**rules, fatigue_period_goals=0), charts=charts)), "sequence")
    for sentence in (
        "On 1-2 he is hauled down",
        "On 1-15 the best four forwards",
        "which scores on 1-9",
        "On 1-7 it is a save",
        "Line 1 and pair 1 play the first 3 cards",  # rule 11.1: half of 5, rounded up
        "trails by one or two when card 27 or a later one",  # the last 4 of 30
        "is level when card 21 or a later one",  # the last 10
        "on 1-12 it is dumped in",
        "Take off 1 for the home team",
        "becomes OUT on a d20 of 1-4",
        "once he has allowed 6 in the game.",
        "On a penalty shot, read the shooter's Reb/Bkwy",
        "In a shootout, roll 2d6 on Net approach",
        "each team sends its first shooter every time",
    ):
        assert sentence in sequence


def test_rules_that_are_off_are_left_out():
    switches = [name for name, value in SETUP.settings.rules if value is True]
    bare = kit(with_rules(**dict.fromkeys(switches, False), shootout="none"))
    usual, every = kit(SETUP), kit(with_rules(**EVERY_RULE))
    optional = ("push", "press", "Empty net", "Shifts", "on his game", "dumped in", "Net approach", "four forwards")
    standard = ("njur", "atigue", "Shootout", "Bench shifts", "POINT*", "Breakaway", "etaliat", "Line order")
    text = {page: words(page, "sequence") + words(page, "charts") for page in (bare, usual, every)}
    assert [word for word in optional if word in text[usual] or word not in text[every]] == []
    assert [word for word in standard if word in text[bare] or word not in text[usual]] == []


@pytest.mark.parametrize("name", [name for name in Rules.model_fields if name not in FILES])
def test_every_setting_changes_what_a_player_is_told_and_is_a_sentence(name):
    rules = with_rules(**EVERY_RULE | WORDIER | {"pull_goalie_chart": False}).settings.rules.model_dump()
    other = next(value for value in reversed(choices(Rules, name)) if value != rules[name])
    before, after = told(**rules), told(**rules | {name: other})
    assert before != after
    said = as_sentence(f"rules.{name}", other)
    assert re.fullmatch(r"[A-Z][^=_{}]+ [^=_{}]+\.", said)
    assert not said.startswith("The number for")  # which is for a rule file's


def test_settings_and_a_rule_files_numbers_are_sentences_and_the_file_is_not_run(tmp_path):
    rule = tmp_path / "refs.py"
    rule.write_text(
        f'"""A foul is let go on a d20 within `lenient_odds`."""\nopen({str(tmp_path / "ran")!r}, "w")\n'
        "lenient_odds = number(6, 0, 20)\nstrict_odds = number(7, 0, 20)\n"
    )
    settings = {"rules.house": [rule], "house.lenient_odds": 9, "rules.injuries": False, "rules.overtime_cards": 0}
    with mock.patch("sim.kernel.builds.Compiled", side_effect=AssertionError("a compile")):
        sim.print_cards(SAMPLE, tmp_path / "kit.html", teams="ASH", settings=settings | {"rules.shootout": "chart"})
    page = html.fromstring((tmp_path / "kit.html").read_text(encoding="utf-8"))
    assert not (tmp_path / "ran").exists()
    assert "without your own house rules" in words(page, "example")
    assert page.xpath("//p[@class='house']/text()") == [
        "A foul is let go on a d20 within lenient odds (here 9).",
        "The number for strict odds is 7.",
    ]
    assert page.xpath("//ul[@id='settings']/li/text()") == [
        "Shootouts are read on the shootout chart.",
        "There is no overtime in the regular season.",
        "The rule “Injuries” is not played.",
    ]
    assert not re.findall(r"\w_\w| = ", page.body.text_content())


@pytest.mark.parametrize(
    ("rules", "lengths", "told_of"),
    [
        (["referees"], [], []),
        (["majors"], [["Double minor", 4, 6], ["Major", 5, 8]], ["two power plays", "of 8 cards", "three cards at a"]),
        (["fight-limit", "penalty-shots"], [["Ejection", 10, "all"], ["Penalty shot", 0, 0]], ["It waits", "fouled"]),
    ],
)
def test_other_penalties_are_printed_only_where_a_rule_file_names_them(rules, lengths, told_of):
    setup = replace(SETUP, house=tuple(read_rule_file(Path(rule), trusted=False) for rule in rules))
    setup = replace(setup, settings=setup.settings.model_copy(update={"house": house_numbers(setup.house, {})}))
    (chart,) = (chart for chart in printed_charts(setup) if chart.title == "Penalty length")
    assert chart.rows[6:] == lengths  # rule 18.1, after the six of part 8
    page = kit(setup)
    called_for = words(page, "season").partition("can call for")[2]
    every = ("two power plays", "of 8 cards", "three cards at a", "It waits", "fouled")
    assert [phrase for phrase in every if phrase in called_for] == told_of
    assert [kind for kind, *_ in lengths if kind not in words(page, "key")] == []


def terms(texts):
    """Such as X, ANY, D and PLAYER from X-ANY D PLAYER. A number needs no explaining."""
    return {term for text in texts for term in re.split(r"[-\s,/:·]+", text) if not re.fullmatch(r"\d*", term)}


def cells_allowed(shape):
    if isinstance(shape, Cell):
        return [value for value in shape.allowed if isinstance(value, str)]
    inner = [shape.cell] if isinstance(shape, Row) else shape.cells.values() if isinstance(shape, Keyed) else []
    return [value for part in {id(part): part for part in inner}.values() for value in cells_allowed(part)]


def test_the_key_has_every_word_and_sign_that_can_be_on_a_card_or_a_chart():
    coached = replace(LEAGUE.skaters[0], line="1", pk_depth=1, shootout_order=1, first_game=2, last_game=9)
    setup = replace(with_rules(**EVERY_RULE), league=replace(LEAGUE, skaters=(coached, *LEAGUE.skaters[1:])))
    page = kit(setup, LEAGUE.teams[:1])
    explained = terms(page.xpath("//section[@id='key']//*[self::dt or self::b]/text()"))
    tables = [table for name, table in vars(vocabulary).items() if name.isupper() and isinstance(table, dict)]
    results = [word for table in tables for word in table]
    ratings = [*vocabulary.INJURY_RATINGS, *codes.PENALTY_RATINGS, *codes.POINT_RATINGS, *STAR_SPELLINGS.values()]
    on_charts = [word for word in cells_allowed(CHARTS) if word != "4s"]  # it is printed as "2 or more rated 4+"
    labels = page.xpath("//article//th/text() | //article//span/text() | //article/p[@class='mark']/text()")
    labels += page.xpath("//article[contains(@class, 'player')]/p[2]/text()")
    penalties = [row[0] for chart in printed_charts(setup) if chart.title == "Penalty length" for row in chart.rows]
    needed = terms([*results, *ratings, *on_charts, *labels, *penalties])
    assert {"FACEOFF*", "ALLOW", "SUP", "DEKE", "✂✂", "Shooter", "ONLY", "Retaliation"} < needed
    assert needed - explained == set()


def test_the_example_is_the_engines_and_can_be_followed_on_the_printed_cards():
    setup = with_rules(long_change=20, home_push=20)
    example = worked_example(setup, LEAGUE.teams[2:4])
    cards = {(card.name, card.team): card for card in LEAGUE.players}
    columns = {"Reb/Bkwy": "rebound", "Defense": "defending", "in goal": "rolls"}
    drawn = read = 0
    for line in example.lines:
        if line.kind == "card":
            drawn += 1
            card = setup.charts["action_deck"]["cards"][int(line.dice.split()[1]) - 1]
            assert re.search(r"\): ([A-Z\d-]+)", line.text)[1] in card.values()
        elif found := re.match(r"(.+?) \((\w+) ?\w*\), ([\w/ ]+): (.+?)\.", line.text):
            read += 1
            name, team, column, result = found.groups()
            assert team in (LEAGUE.teams[2].team, LEAGUE.teams[3].team)
            total = int(line.dice.partition("=")[2])
            assert getattr(cards[name, team], columns.get(column, column.lower()))[total - 2] == result
    assert 3 <= drawn <= 6 and read >= 3
    assert "GOAL" in [line.dice for line in example.lines]
    assert any("the push needs 20 or less" in line.text for line in example.lines)
    carrier = re.search(r"for (.+) \(\w+ (\w+)\)", example.lines[2].text)
    assert f"{carrier[2]} {carrier[1]}" in example.lines[0].text + example.lines[1].text


def test_the_scoresheet_is_blank_and_has_the_timing_chart():
    sheet = kit(SETUP).get_element_by_id("scoresheet")
    timing = [cell.text_content() for cell in sheet.xpath(".//table[@class='blank timing']//td")]
    assert (len(timing), timing[0], timing[10], timing[29]) == (30, "1 0:00", "11 6:40", "30 19:20")
    assert [cell.text_content() for cell in sheet.iter("td") if cell.text_content()] == timing


def test_only_its_own_page_is_written_over(tmp_path):
    out = tmp_path / "cards.html"
    out.write_text("mine")
    with pytest.raises(InputError, match="overwrite=True"):
        write_cards(SETUP, LEAGUE.teams[:1], out)
    assert out.read_text() == "mine"
    write_cards(SETUP, LEAGUE.teams[:1], out, overwrite=True)
    sim.print_cards(SAMPLE, out)
    assert out.read_text(encoding="utf-8").count('class="card player') == len(LEAGUE.players)


def test_bad_arguments(tmp_path):
    with pytest.raises(InputError, match="did you mean ASH"):
        sim.print_cards(SAMPLE, tmp_path / "cards.html", teams="ASHH")
    with pytest.raises(InputError, match="for a PDF"):
        write_cards(SETUP, LEAGUE.teams, tmp_path / "cards.pdf")


def write_cards(setup, teams, out, overwrite=False):
    """Of a setup in memory, whose names may be ones that no file could hold."""
    with mock.patch("sim.reports.cards.Config", **{"return_value.setup.return_value": setup}):
        sim.print_cards("any", out, teams=[team.team for team in teams], overwrite=overwrite)


def kit(setup, teams=()):
    """Without the example, which takes a game to make."""
    with mock.patch("sim.reports.cards.worked_example", return_value=Example("1st", "", [])):
        return html.fromstring(kit_page(setup, teams).decode())


def words(page, section):
    return " ".join(page.get_element_by_id(section).text_content().split())


def told(**rules):
    """How to play, without the list of settings."""
    page = kit(with_rules(**rules))
    return words(page, "sequence") + words(page, "season").partition("How this differs")[0]


def with_rules(**rules):
    changed = SETUP.settings.rules.model_copy(update=rules)
    return replace(SETUP, settings=SETUP.settings.model_copy(update={"rules": changed}))
