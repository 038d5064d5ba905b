"""A file is read by a plan, which is slow to guess, is checked against the whole, and can be corrected."""

import ast
import datetime
import re

import pytest

from sim.files.plan import Refused, Why
from sim.model.errors import InputError
from sim.model.words import in_python
from tests.importers.four_teams import GAMES, as_games, case, text_of, warned, with_texts
from tests.importers.small_league import said

RIGHT = case("")
HEADER = "Date,Away,Away Score,Home,Home Score,Ending"
ROWS = [",".join(map(str, game)) for game in GAMES]
CUP = ["2024-10-16,ALD,9,BRO,1,", "2024-10-17,CIN,7,DUN,2,", "2024-11-20,ALD,8,CIN,3,", "2024-11-21,BRO,6,DUN,1,"]
SCHEDULE = "\n".join([HEADER, *ROWS])


def with_column(text, header, *cells):
    """The last of `cells` holds for the rest of the rows."""
    top, *rows = text.splitlines()
    return "\n".join([f"{top},{header}", *(f"{row},{cells[min(n, len(cells) - 1)]}" for n, row in enumerate(rows))])


def joined(header, **texts):
    """Several tables in one, told apart by a column."""
    tables = [with_column(text, header, cell).splitlines() for cell, text in texts.items()]
    return "\n".join([tables[0][0], *(row for table in tables for row in table[1:])])


def elsewhere(table):
    """The same table for other men and teams, who played twice as often."""
    text = re.sub(r" (?=\w+,[A-Z]{3},)", " Mac", text_of(table)).replace(",12,", ",24,")
    return re.sub(r"\b(ALD|BRO|CIN|DUN)\b", lambda code: code[0][::-1], text)


def assert_right(season, games=()):
    assert (season.skaters, season.goalies, season.warnings) == (RIGHT.skaters, RIGHT.goalies, ())
    assert as_games(season.schedule) == list(games)


def test_the_plan_is_data(tmp_path):
    text = with_column(f"{SCHEDULE}\n2024-10-16,ALD,,BRO,,Cancelled".replace("ALD", "Alder Bay"), "Rink", "Main")
    *_, plan = with_texts(tmp_path, schedule=text, columns={"Date": "date"}).plans
    meanings = ["date", "visitor", "visitor_goals", "home", "home_goals", "ending", ""]
    assert [column.meaning for column in plan.columns] == meanings
    assert [column.title for column in plan.columns if column.by_user] == ["Date"]
    assert [(rows.why, rows.rows) for rows in plan.left_out] == [(Why.CANCELLED, (26,))]
    assert plan.teams == {"Alder Bay": "ALD", "BRO": "BRO", "CIN": "CIN", "DUN": "DUN"}


def test_a_refusal_has_the_plan_so_far(tmp_path):
    with pytest.raises(Refused) as refusal:
        with_texts(tmp_path, skaters=text_of("skaters").replace("GP", "Ottelut"))
    column = refusal.value.plans[0].columns[3]
    assert (column.title, column.meaning, column.examples[0]) == ("Ottelut", "", "12")


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Link", ["https://example.org/live/1"]),
        ("Broadcast", ["Live", "Live", "Delayed"]),
        ("Rink", ["2nd", "1st", "3rd"]),
        ("Referee", ["SO", "OT", "JA", "PP"]),
        ("Tickets", ["Cancelled", "On sale"]),
        ("Notes", ["Abandoned Puppy Night", "Live", "Shootout for Hunger", "Playoff tickets on sale", "3rd", ""]),
        ("Round", ["1"] * 12 + ["2"]),
        ("Phase", ["1"] * 4 + ["2"]),
        ("Pool", ["A", "P", "E"]),
        ("State", ["OK", "PA", "NV"]),
        ("Venue", ["Playoffs", "Exhibition", "Main"]),
        ("Type", ["Outdoor", "Regular"]),
        ("Type", ["Final"]),
        ("Tournament", ["Harvest Cup", "Winter Cup", ""]),
        ("Status", ["Final", "Final - Teddy Bear Shootout", "Final"]),
    ],
)
def test_a_stray_column_changes_no_game(tmp_path, header, cells):
    assert_right(with_texts(tmp_path, schedule=with_column(SCHEDULE, header, *cells)), GAMES)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Division", ["C"]),
        ("Tier", ["D", "C", "G"]),
        ("Grade", ["G"]),
        ("Group", ["P", "A"]),
        ("Draft", ["2019", "2020"]),
        ("Round", ["1", "3", "2"]),
        ("ID", ["7", "9", "7"]),
        ("Status", ["TOT", "FA"]),
        ("Type", ["Regular", "Sub", "Regular"]),
        ("Type", ["1", "2"]),
        ("League", ["Premier", "PREMIER"]),
    ],
)
def test_a_stray_column_changes_no_player(tmp_path, header, cells):
    assert_right(with_texts(tmp_path, **{t: with_column(text_of(t), header, *cells) for t in ("skaters", "goalies")}))


@pytest.mark.parametrize(
    ("header", "others", "cell"),
    [
        *(
            ("Status", "Final", status)
            for status in ("2nd 12:31", "12:31 - 3rd", "End of 1st", "OT 3:10", "P2", "Live", "Suspended", "Pausa")
        ),
        ("Status", "", "2nd Intermission"),
        ("Status", "", "Stopped"),
        ("Status", "Final", "Postponed"),
        ("Current Period", "3", "2"),
        ("", "Final", "2nd 12:31"),
        ("Time", "7:00 PM", "2nd 12:31"),
        ("Notes", "", "In progress"),
        ("Notes", "", "Suspended due to fog"),
        ("Completed", "TRUE", "FALSE"),
    ],
)
def test_a_score_is_final_only_if_nothing_says_otherwise(tmp_path, header, others, cell):
    first, *rest = as_games(with_texts(tmp_path, schedule=with_column(SCHEDULE, header, cell, others)).schedule)
    assert (first[2], first[4], rest) == (None, None, GAMES[1:])


@pytest.mark.parametrize("cell", ["Abandoned", "ABD", "Abandoned (fog)", "Abandoned after 2 periods", "Void"])
@pytest.mark.parametrize(("header", "others"), [("Status", "Final"), ("Notes", "")])
def test_an_abandoned_game_is_no_game(tmp_path, header, others, cell):
    text = with_column("\n".join([HEADER, CUP[0], *ROWS]), header, cell, others)
    assert_right(with_texts(tmp_path, schedule=text), GAMES)


def test_an_ending_may_have_the_time_of_the_goal(tmp_path):
    assert_right(with_texts(tmp_path, schedule=SCHEDULE.replace(",OT", ",OT (2:14)")), GAMES)


def test_the_statistics_show_whether_a_0_0_was_played(tmp_path):
    rows = [row.removesuffix("SO") for row in ROWS]
    season = with_texts(tmp_path, schedule="\n".join([HEADER, "2024-10-16,ALD,0,BRO,0,", *rows]))
    assert [game.home_goals for game in season.schedule].count(None) == 1 and not season.settings
    season = with_texts(tmp_path, schedule="\n".join([HEADER, "2024-10-05,ALD,0,DUN,0,", *rows[1:]]))
    assert season.schedule[0].goalless and season.settings["rules"] == {"shootout": "none"}


@pytest.mark.parametrize("mark", ["x - {}", "y-{}", "{} - x", "(3) {}", "#3 {}", "3. {}", "{} (3)", "{}*", "{} (8-3)"])
def test_marks_beside_a_team(tmp_path, mark):
    team = mark.format("ALD")
    texts = {table: text_of(table).replace("ALD", team) for table in ("skaters", "goalies")}
    teams = f"Team\n{team}\nBRO\nCIN\nDUN"
    assert_right(with_texts(tmp_path, **texts, schedule=SCHEDULE.replace("ALD", team, 5)), GAMES)
    assert_right(with_texts(tmp_path, **texts, teams=teams))


@pytest.mark.parametrize("mark", ["{} (C)", "{} - A", "(C) {}", "x - {}", "x-{}", "* {}", "{} †", "#9 {}", "1. {}"])
def test_marks_beside_a_player(tmp_path, mark):
    text = text_of("skaters").replace("Arlo Ashgrove", mark.format("Arlo Ashgrove"))
    assert_right(with_texts(tmp_path, skaters=text))


@pytest.mark.parametrize(("header", "ours", "theirs"), [("Kilpailu", "Liiga", "Cup"), ("Game Type", "1", "2")])
def test_a_column_that_explains_the_totals_is_used(tmp_path, header, ours, theirs):
    season = with_texts(tmp_path, schedule=joined(header, **{ours: SCHEDULE, theirs: "\n".join([HEADER, *CUP])}))
    assert_right(season, GAMES)
    assert said(season, f"4 games that the statistics do not cover: {header} is not '{ours}'")


def both(header, ours, theirs, other):
    return {table: joined(header, **{ours: text_of(table), theirs: other(table)}) for table in ("skaters", "goalies")}


def shorter(table):
    return "\n".join(text_of(table).replace(",12,", ",5,").replace(",8,", ",3,").splitlines()[:-1])


NO_SCORES = "\n".join([HEADER, *(f"{day},{visitor},,{home},," for day, visitor, _, home, *_ in GAMES)])
ADVISED = {
    "two leagues": both("League", "Premier A", "Second", elsewhere),
    "two leagues under any header": both("Sarja", "Liiga", "Mestis", elsewhere),
    "two leagues among the skaters only": {"skaters": both("Sarja", "Liiga", "Mestis", elsewhere)["skaters"]},
    "two leagues among the goalies only": {"goalies": both("Sarja", "Liiga", "Mestis", elsewhere)["goalies"]},
    "two sides of each club": both("Side", "Men", "Women", lambda table: text_of(table).replace(" ", " Mac")),
    "a few rows of the playoffs": {
        "skaters": joined("Vaihe", Runko=text_of("skaters"), Jatko="\n".join(shorter("skaters").splitlines()[:5]))
    },
    "a stale status": {"schedule": with_column(SCHEDULE, "Status", "Scheduled")},
    "two seasons": both("Season", "2024-25", "2023-24", shorter),
    "two seasons under any header": both("Kausi", "2024-25", "2023-24", shorter),
    "two numbered seasons": both("Season ID", "8", "7", shorter),
    "two competitions": both("Competition", "Premier", "Trophy", shorter),
    "two competitions under any header": both("Kilpailu", "Liiga", "Cup", shorter),
    "two competitions to come": {
        "schedule": joined("Competition", Premier=NO_SCORES, Trophy=f"{HEADER}\n2024-10-16,ALD,,BRO,,")
    },
    "shots": {"skaters": text_of("skaters").replace("Shots", "Skott")},
    "dates": {"schedule": SCHEDULE.replace("Date", "Datum")},
    "goals": {"schedule": SCHEDULE.replace("Away Score", "Tore G").replace("Home Score", "Tore H")},
    "a status": {"schedule": with_column(f"{SCHEDULE}\n2024-10-16,ALD,,BRO,,", "Tila", *["Final"] * 24, "Cancelled")},
}


@pytest.mark.parametrize("name", ADVISED)
def test_advice_works_when_it_is_followed(tmp_path, name):
    texts, arguments = ADVISED[name], {}
    for _ in range(2):
        try:
            season = with_texts(tmp_path, **texts, **arguments)
            told = " ".join(map(in_python, season.warnings))
        except InputError as error:
            season, told = None, str(error)
        if advice := re.search(r"(columns|where)=(\{.*?\})", told):
            assert not arguments, told
            arguments = {advice[1]: ast.literal_eval(advice[2])}
    assert season and arguments, told
    games = [(d, v, None, h, None, "") for d, v, _, h, *_ in GAMES] if "to come" in name else GAMES
    assert_right(season, games if "schedule" in texts else ())


def test_leagues_that_belong_together(tmp_path):
    season = with_texts(tmp_path, **ADVISED["two leagues"], columns={"League": "ignore"})
    assert len(season.teams) == 8
    assert len(with_texts(tmp_path, **ADVISED["two leagues"], where={"League": ["Premier A", "Second"]}).teams) == 8


def test_rows_that_are_no_players_make_no_teams(tmp_path):
    rows = [f"Zed Zee{n},{team},C,3,0,0,0,1" for n, team in enumerate(["All Teams", "Traded", "---", "2 Teams"])]
    rows += ["ALD Total,ALD,,12,37,60,50,400", "Opponents,ALD,,12,44,60,50,400"]
    assert_right(with_texts(tmp_path, skaters=text_of("skaters") + "\n".join(rows)))
    with pytest.raises(InputError, match="row 2: Arlo Ashgrove's team has 1 skater and no goalie"):
        with_texts(tmp_path, skaters=text_of("skaters").replace("ALD", "ADL", 1))


def test_a_pick_of_rows_holds_for_the_teams_in_other_files(tmp_path):
    texts = ADVISED["two leagues among the skaters only"] | {"schedule": f"{SCHEDULE}\n2024-10-16,DLA,1,ORB,2,"}
    texts["goalies"] = text_of("goalies") + elsewhere("goalies").partition("\n")[2]
    assert_right(with_texts(tmp_path, **texts, where={"sarja": "LIIGA"}), GAMES)


@pytest.mark.parametrize(
    ("where", "message"), [({"Pos": "X"}, "that column holds 'C', 'LW'"), ({"Tier": "A"}, "no file has the header")]
)
def test_a_pick_of_no_rows_is_refused(tmp_path, where, message):
    with pytest.raises(InputError, match=message):
        with_texts(tmp_path, where=where)


def test_dates_without_years_get_no_advice_to_read_them(tmp_path):
    season = with_texts(tmp_path, schedule=re.sub(r"2024-(\d\d)-", r"\1/", SCHEDULE))
    assert warned(season, "whole dates") and not warned(season, "columns=")


@pytest.mark.parametrize(
    ("header", "written"),
    [
        ("Date UTC", "{0.month}/{0.day}/{0.year} {0.hour}:{0:%M}"),
        ("Date UTC", "{0:%m/%d/%Y %I:%M %p}"),
        ("Date (GMT)", "{0:%d/%m/%Y %I:%M:%S\u202f%p}"),
        ("DateTimeUTC", '"{0:%b %d, %Y %I:%M%p}"'),
        ("Date", "{0:%Y-%m-%d %H:%M} UTC"),
        ("Date", "{0:%m/%d/%Y %I:%M %p}"),
        ("Date UTC,Time", "{0:%Y-%m-%d,%I:%M %p}"),
        ("Date,Time UTC", "{1},{0:%H:%M}"),
        ("Date UTC", "{2}"),
    ],
)
def test_times_in_utc(tmp_path, header, written):
    """Evening games in the Americas, of which the second starts at midnight in UTC."""
    rows = [f"{header},Away,Home"]
    for number, (day, visitor, _, home, *_) in enumerate(GAMES):
        start = datetime.datetime.combine(day, datetime.time()) + datetime.timedelta(hours=(17, 24, 26.5)[number % 3])
        serial = (start - datetime.datetime(1899, 12, 30)) / datetime.timedelta(1)
        rows.append(f"{written.format(start, day, f'{serial:.11g}')},{visitor},{home}")
    assert [game.date for game in with_texts(tmp_path, schedule="\n".join(rows)).schedule] == [g[0] for g in GAMES]


def test_a_plain_date_is_in_utc_if_teams_would_play_twice_on_it(tmp_path):
    rows = ["2024-10-06,01:00,ALD,BRO", "2024-10-06,20:00,BRO,ALD", "2024-10-06,20:00,CIN,DUN"]
    season = with_texts(tmp_path, schedule="\n".join(["Date,Time UTC,Away,Home", *rows]))
    assert [game.date.day for game in season.schedule] == [5, 6, 6]


def test_local_times_stay_on_their_days(tmp_path):
    rows = [row.replace(",", f" {('12:30 PM', '1:00 PM', '7:00 PM')[n % 3]},", 1) for n, row in enumerate(ROWS)]
    assert_right(with_texts(tmp_path, schedule="\n".join([HEADER, *rows])), GAMES)
