"""`hockeysim print-cards`."""

import csv
import shutil
import subprocess
from dataclasses import replace
from unittest import mock

import pytest

import sim
from sim import InputError
from sim.files.config import setup_for
from sim.files.league import read_league
from sim.reports.cards import printed_charts
from tests.places import SAMPLE, hockeysim

LEAGUE = read_league(SAMPLE)
SETUP = setup_for(LEAGUE)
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
    own = {"odds": {"empty_net": 17}}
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
    assert page.locator("script").count() == 0
    assert (page.inner_text("h1"), page.inner_text(".notice")) == (SCRIPT, f"From {SCRIPT}")
    assert "1-17" in page.locator("tr", has_text="empty net").inner_text()


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext on the PATH to read pages with")
@pytest.mark.parametrize("paper", ["Letter", "A4"])
def test_no_card_is_cut_by_a_page_break(page, crowded, tmp_path, paper):
    page.goto(crowded.as_uri())
    page.pdf(path=tmp_path / "cards.pdf", format=paper)
    pages = subprocess.check_output(["pdftotext", tmp_path / "cards.pdf", "-"], encoding="utf-8").split("\f")
    tops, feet = ([text.count(word) for text in pages] for word in ("PP depth", "SH breakaway\n"))
    assert sum(tops) == 21
    assert tops == feet == [text.count("12 DRIVE-ANY4") for text in pages]
    assert [text.count("SPLIT") for text in pages] == [text.count("Assists") for text in pages]


def test_charts_give_the_rolls_of_the_rulebook():
    charts = {chart.title: chart.rows for chart in printed_charts(SETUP.charts, SETUP.settings.rules)}
    assert charts["Penalty"][0] == ["AA", "1-9", "10-11", "12-18", "19-20"]
    assert charts["Penalty"][4] == ["D", "1-19", "20", "none", "none"]
    assert charts["Injury length"] == [("2-9", "RATING"), ("10", "GAME"), ("11", "PERIOD"), ("12", "OK")]
    assert charts["Injured position"][-1] == ("19-20", "G")
    assert charts["Power play"][2] == ["3", "LD is 4+", "BKW-LW", "IN-ANY", "IN-ANY, REB-LW"]
    assert charts["Outcome of a deke or shot"][6][:4] == ["★★★", "none", "none", "1"]
    # Less the two decks and the optional rules' four charts, and with "One die" and the rules in force.
    assert len(charts) == len(SETUP.charts) - 4


def test_the_optional_rules_are_printed_when_they_are_in_force():
    switches = "pull_goalie play_for_the_point shift_chart two_units pull_goalie_chart rest_goalies long_absences"
    dials = {"score_effect": 2, "long_change": 3, "dump_in": 12, "playmakers_first": True}
    dials |= {"goalie_form": True, "matchups": 2, "regulars_play": True, "home_push": -1, "overtime_push": -4}
    rules = SETUP.settings.rules.model_copy(update=dict.fromkeys(switches.split(), True) | dials)
    given = SETUP.charts | {"pull_goalie": {"first": [3, 6, 0], "last": [1, 5, 0]}}
    charts = {chart.title: chart.rows for chart in printed_charts(given, rules)}
    assert charts["Shifts"][0] == ["1", *given["shifts"]["1"]]
    assert charts["Power play"][0][3] == ", ".join(given["two_unit_power_play"]["1"]["strong"])
    assert charts["The push"][0] == ["3+ behind", "up on 1-6", "up on 1-9"]
    assert charts["The push"][4] == ["1 ahead", "down on 1-2", "up on 1"]
    assert charts["Pulling the goalie"] == [["1", "28-30"], ["2", "25-26"], ["3", "none"]]
    assert [rule for rule, _ in charts["Other optional rules"]] == [f"13.{n}" for n in (5, 9, 10, *range(12, 18))]
    assert charts["Other optional rules"][-1][1].endswith("IN becomes OUT on a d20 of 1-4.")
    assert [games for _, games in charts["Absence"]] == given["absence"]["games"]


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
