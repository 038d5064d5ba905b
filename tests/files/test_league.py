import datetime
from dataclasses import replace

import openpyxl
import pytest

from sim.files.league import read_league, write_league
from sim.model.errors import InputError
from sim.model.league import Fixture
from tests.files.leagues import edit, rows_of, save_rows, small_league, teams_of
from tests.places import SHARED, needs_shared


def refusal(folder):
    with pytest.raises(InputError) as raised:
        read_league(folder)
    return str(raised.value)


def test_a_league_reads_back_as_it_was_written(tmp_path):
    plain = small_league()
    coached = {"line": "1C", "pk_depth": 2, "shootout_order": 1, "first_game": 2, "last_game": 7}
    rated = {"pk_defense": 5, "point": "POINT**", "injury": "AA", "sh_breakaway": 3}
    star = replace(plain.skaters[0], name='=Roy, "Jr"', real={"goals": 50, "plus_minus": -1 / 3}, **coached, **rated)
    league = replace(
        plain,
        teams=(replace(plain.teams[0], name="@Home", real={"points": 99}), *plain.teams[1:]),
        skaters=(star, *plain.skaters[1:]),
        schedule=(
            Fixture(
                visitor="T0", home="T1", date=datetime.date(2026, 1, 2), visitor_goals=0, home_goals=1, ending="SO"
            ),
            Fixture(visitor="T2", home="T3"),
        ),
        settings={"season": {"best_of": [3], "points": {"win": 3}}, "rules": {"shootout": "none"}},
        charts={"outcome": {"★": [1] * 9}},
        notice="Ours.\n",
    )
    write_league(league, tmp_path)
    assert read_league(tmp_path) == league
    write_league(plain, tmp_path)
    assert read_league(tmp_path) == plain


@needs_shared
def test_the_sample_league():
    league = read_league(SHARED / "leagues/sample")
    assert [len(part) for part in (league.teams, league.skaters, league.goalies, league.schedule)] == [8, 168, 18, 336]
    first = league.skaters[0]
    assert (first.positions, first.shot_stars, first.outside[0]) == (("C", "LW"), 2.5, "GOAL+ 1-13")


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t")])
def test_cards_that_have_been_through_a_spreadsheet(folder, encoding, separator):
    def retyped(cell):
        return f"{cell},0" if cell.isdigit() else cell.replace(".", ",").replace("-", "–") if cell[:1] != "-" else cell

    for name in ("skaters.csv", "goalies.csv"):
        header, *body = rows_of(folder / name)
        as_typed = [column in ("name", "person") for column in header]
        body = [[c if keep else f" {retyped(c).lower()} " for c, keep in zip(r, as_typed, strict=True)] for r in body]
        header = [column.upper().replace("_", " ") for column in header]
        rows = [["My cards"], [], [*header, "Notes"], *body[:3], [""] * 9, *body[3:]]
        (folder / name).unlink()
        save_rows(folder / name.upper(), rows, encoding, delimiter=separator)
    book = openpyxl.Workbook()
    for row in [["Team"], *rows_of(folder / "teams.csv")]:
        book.active.append(row)
    book.save(folder / "teams.xlsx")
    (folder / "teams.csv").unlink()
    assert read_league(folder) == small_league()


@pytest.mark.parametrize(
    ("written", "rating"),
    [
        ("✂✂", -1),
        ("✂\ufe0f", -0.5),
        ("", 0),
        ("☆", 0.5),
        ("★", 1),
        ("☆☆", 1.5),
        ("★☆", 1.5),
        ("★★☆", 2.5),
        ("2,5", 2.5),
    ],
)
def test_stars(folder, written, rating):
    edit(folder / "skaters.csv", 2, shot_stars=written)
    assert read_league(folder).skaters[0].shot_stars == rating


@pytest.mark.parametrize(
    ("file", "column", "value", "advice"),
    [
        ("skaters.csv", "offense", "5", "from 1 to 4"),
        ("skaters.csv", "defense", "0", "from 1 to 5"),
        ("skaters.csv", "games", "2.5", "whole number"),
        ("skaters.csv", "pim", "1,000", "could be 1 or 1000"),
        ("skaters.csv", "assist", "10*", "0 to 9, with or without a *"),
        ("skaters.csv", "positions", "C/G", "LW, C, RW or D"),
        ("skaters.csv", "shot_stars", "??", "turned into ? when the file was saved; write a number from -1 to 3"),
        ("skaters.csv", "shot_stars", "1.25", "in halves"),
        ("skaters.csv", "outside_7", "GOAL 1-21", "1-1 to 1-20"),
        ("skaters.csv", "inside_2", "GOAL 11-3", "rule 6.1"),
        ("skaters.csv", "rebound_12", "FACEOFF", "rule 6.1"),
        ("skaters.csv", "passing_3", "IN-SELF", "teammate"),
        ("skaters.csv", "defending_3", "TAKE-REB", "rule 4.3"),
        ("skaters.csv", "team", "T11", "did you mean T1?"),
        ("skaters.csv", "line", "1LD", "a forward; he can play LW, C or RW"),
        ("goalies.csv", "roll_5", "GOAL+", "rule 6.4"),
        ("goalies.csv", "save_stars", "✂", "from 0 to 3"),
        ("goalies.csv", "start_pct", "101", "0 to 100"),
        ("teams.csv", "team", "t0", "also in row 2"),
    ],
)
def test_a_bad_cell_is_named_with_what_would_be_right(folder, file, column, value, advice):
    edit(folder / file, 3, **{column: value})
    message = refusal(folder)
    assert message.startswith(f"{folder / file}, row 3, column {column}: '{value}' ")
    assert advice in message


def test_the_faults_of_all_files_come_at_once(folder):
    edit(folder / "skaters.csv", 9, offense="")
    edit(folder / "skaters.csv", 4, passing_2="x", first_game="5", last_game="4")
    edit(folder / "goalies.csv", 2, fatigue="-1")
    (folder / "league.toml").write_text("format = 2\nseason_games = 10")
    expected = ["newer version", "row 4, column passing_2", "before his first_game", "offense: a blank", "fatigue"]
    assert all(part in line for part, line in zip(expected, refusal(folder).splitlines(), strict=True))


def test_two_men_share_a_place_only_at_different_times_or_on_the_bench(folder):
    for row, line in ((2, "1 c"), (3, "1C"), (4, "4LW"), (5, "4LW"), (17, "1C")):
        edit(folder / "skaters.csv", row, line=line)
    edit(folder / "skaters.csv", 2, last_game="5")
    edit(folder / "skaters.csv", 3, first_game="5")
    assert "row 3, column line: '1C' is already the place of Rémi T0 F1 in row 2" in refusal(folder)
    edit(folder / "skaters.csv", 3, first_game="6")
    assert [skater.line for skater in read_league(folder).skaters[:5]] == ["1C", "1C", "4LW", "4LW", ""]


def test_blank_persons_are_kept_distinct(folder):
    for row, person in ((2, ""), (3, ""), (4, "T0:Aho")):
        edit(folder / "skaters.csv", row, name="Aho", person=person)
    assert [skater.person for skater in read_league(folder).skaters[:3]] == ["T0:Aho 2", "T0:Aho 3", "T0:Aho"]


def test_start_shares_written_as_fractions_are_not_misread(folder):
    for row in range(2, 10):
        edit(folder / "goalies.csv", row, start_pct="0.5")
    assert "looks like a fraction" in refusal(folder)


def test_real_figures(folder):
    header = ["team", "Real Minutes", "real_share", "real_city"]
    rows = [["T0", "2,153", "0,5", "Oslo"], ["T1", "--", "1,250", ""], ["T2"], ["T3"]]
    save_rows(folder / "teams.csv", [header, *rows])
    assert [team.real for team in read_league(folder).teams[:2]] == [{"minutes": 2153, "share": 0.5}, {"share": 1.25}]
    edit(folder / "teams.csv", 3, real_share="4.920,5")
    assert read_league(folder).teams[1].real == {"share": 4920.5}
    edit(folder / "teams.csv", 3, real_share="lots")
    assert "row 3, column real_share: 'lots' is not a number" in refusal(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [rows[0], *rows[3:]], "T0 has 8 forwards in skaters.csv; a team needs 9"),
        (lambda rows: rows[:-2], "T3 has 3 defensemen"),
        (lambda rows: rows + [rows[1]] * 84, "T0 has 101 players; the limit is 100"),
        (lambda rows: [[c.replace("offense", "offence") for c in r] for r in rows], "should 'offence' be offense?"),
        (lambda rows: [[*rows[0], "Depth"], *rows[1:]], "two columns are called depth"),
        (lambda rows: [*rows, [*rows[1], "extra"]], "headers; put quotes round any cell"),
        (lambda rows: [*rows, ["Total"]], "more cells are wrong; is it a stray row"),
        (lambda rows: [], "is empty"),
    ],
)
def test_a_table_of_the_wrong_shape(folder, change, message):
    save_rows(folder / "skaters.csv", change(rows_of(folder / "skaters.csv")))
    assert message in refusal(folder)


def test_folders_that_hold_no_league(folder):
    assert "there is no such folder" in refusal(folder / "nowhere")
    assert "it has no league.toml or teams.csv" in refusal(folder.parent)
    save_rows(folder / "teams.csv", [["team"], *([team.team] for team in teams_of([129]))])
    assert "over the limit of 128" in refusal(folder)


def test_games_are_in_date_order_then_file_order(folder):
    (folder / "schedule.csv").write_text(
        "Date,Away,Home,visitor_goals,home_goals,ending\n"
        ",T0,T3\n14/1/2026,t3,Town 2\n2/1/2026,T1,T0,3,2,2ot\n14/1/2026,T0,T1\n"
    )
    first, *others = read_league(folder).schedule
    day = datetime.date(2026, 1, 2)
    assert first == Fixture(visitor="T1", home="T0", date=day, visitor_goals=3, home_goals=2, ending="OT")
    assert [game.home for game in others] == ["T2", "T1", "T3"]


@pytest.mark.parametrize(
    ("games", "message"),
    [
        ("T2,T2", "row 3, column home: 'T2' is also the visitor"),
        ("T2,T3,1", "row 3, column home_goals: a blank is half a score"),
        ("T2,T3,1,1,SO", "'SO' cannot end 1-1"),
        ("T2,T3,1,2,W", "'W' is not blank, OT or SO"),
        ("T2,T3,,,,soon", "column date, row 3: 'soon' is not a date"),
        ("T2,T1", "T3 has 0 games"),
        pytest.param("T2,T3\n" * 1001, "T2 has 1,001 games", id="too long"),
    ],
)
def test_a_bad_schedule(folder, games, message):
    (folder / "schedule.csv").write_text(f"visitor,home,visitor_goals,home_goals,ending,date\nT0,T1\n{games}")
    assert message in refusal(folder)
