"""The same 24 games in the layouts of many sites. A league's own schedule.csv must read as make-league does."""

import datetime
import json
import warnings

import pytest

from sim.files.schedule import read_schedule
from sim.model.errors import InputError
from sim.model.league import Team
from tests.importers.four_teams import CODES, GAMES, as_games, text_of, warned, with_texts
from tests.importers.small_league import said

TEAMS = [Team(team=code, name=name) for name, code in CODES.items()]
NAMES = {code: name for name, code in CODES.items()}
HEADER = "Date,Away,Away Score,Home,Home Score,Status"
ROWS = [f"{day},{v},{vg},{h},{hg},Final {ending}" for day, v, vg, h, hg, ending in GAMES]


def table(header, row):
    return "\n".join([header, *(row(*game) for game in GAMES)])


def pick(ending, regulation, overtime, shootout):
    return {"": regulation, "OT": overtime, "SO": shootout}[ending]


def by_day(game):
    days = sorted({day for day, *_ in GAMES})
    return json.dumps({"dates": [{"date": str(d), "games": [game(*g) for g in GAMES if g[0] == d]} for d in days]})


def epoch(day):
    return int(datetime.datetime.combine(day, datetime.time(18), datetime.UTC).timestamp())


LAYOUTS = {
    "OT/SO": table(
        "date,visitor,home,visitor_goals,home_goals,OT/SO", lambda d, v, a, h, b, e: f"{d},{v},{h},{a},{b},{e}"
    ),
    "no header on the endings": table("Date,Visitor,G,Home,G,", lambda d, v, a, h, b, e: f"{d},{v},{a},{h},{b},{e}"),
    "as pandas saves it": table(
        ",Date,Visitor,G,Home,G.1,Unnamed: 5", lambda d, v, a, h, b, e: f"7,{d},{v},{a}.0,{h},{b}.0,{e or 'NaN'}"
    ),
    "run together": table(
        "GAMEDATE,HOMETEAM,AWAYTEAM,HOMETEAMSCORE,AWAYTEAMSCORE,OT,SO",
        lambda d, v, a, h, b, e: f"{d},{h},{v},{b},{a},{e == 'OT'},{e == 'SO'}",
    ),
    "ids beside codes": table(
        "game_id,season_id,date_played,home_team,visiting_team,home_goal_count,visiting_goal_count,period,overtime,"
        "shootout,status,final,game_status,home_team_code,visiting_team_code",
        lambda d, v, a, h, b, e: (
            f"9,86,{d},{ord(h[0])},{ord(v[0])},{b},{a},{3 + bool(e)},{int(bool(e))},"
            f"{int(e == 'SO')},4,1,Final {e},{h},{v}"
        ),
    ),
    "a status and an ending": table(
        "Day,Date,Road Team,Score,Home Team,Score,Status,Decided in",
        lambda d, v, a, h, b, e: (
            f"Sat,{d:%b %d %Y},{v},{a},{h},{b},Final,{pick(e, 'Regulation', 'Overtime', 'Shootout')}"
        ),
    ),
    "a type that is the ending": table(
        "date,away,home,goals_away,goals_home,type", lambda d, v, a, h, b, e: f"{d},{v},{h},{a},{b},{e or 'REG'}"
    ),
    "an outcome": table(
        "date_time,away_team,home_team,away_goals,home_goals,outcome",
        lambda d, v, a, h, b, e: f"{d}T00:00:00Z,{v},{h},{a},{b},{'home' if b > a else 'away'} win {e or 'REG'}",
    ),
    "periods": table(
        "timestamp,away,home,away_score,home_score,last_period",
        lambda d, v, a, h, b, e: f"{epoch(d)},{v},{h},{a},{b},{pick(e, 3, 4, 5)}",
    ),
    "in the goals": table("Date,Away,Away Goals,Home,Home Goals", lambda d, v, a, h, b, e: f"{d},{v},{a},{h},{b} {e}"),
    "in one cell": table("Date,Home,Away,Score", lambda d, v, a, h, b, e: f"{d},{h},{v},{b}:{a} {e and f'({e})'}"),
    "teams in one cell": table("When,Game,Result", lambda d, v, a, h, b, e: f"{d},{NAMES[v]} @ {NAMES[h]},{a}-{b} {e}"),
    "two header rows": table(
        ",Away,,Home,,\nDate,Team,Score,Team,Score,Notes", lambda d, v, a, h, b, e: f"{d},{v},{a},{h},{b},{e}"
    ),
    "goals with no headers": table(
        "Date,Visitor,,,Home,,", lambda d, v, a, h, b, e: f"{d},{v},{a},at,{h},{b},{e.lower()}"
    ),
    "scores by period": table(
        "Date,Home,Away,Result,Periods",
        lambda d, v, a, h, b, e: f"{d},{h},{v},{b} - {a},({'; '.join(['1-1'] * pick(e, 3, 4, 5))})",
    ),
    "each date once": "\n".join([HEADER, *(row[10 * (n % 2) :] for n, row in enumerate(ROWS))]),
    "games within days": by_day(
        lambda d, v, a, h, b, e: {
            "gameType": "R",
            "gameDate": f"{d + datetime.timedelta(1)}T00:30:00Z",
            "status": {"abstractGameState": "Final", "statusCode": "7"},
            "teams": {
                side: {"leagueRecord": {"wins": 1, "ot": 1}, "score": goals, "team": {"id": 1, "name": NAMES[team]}}
                for side, team, goals in (("away", v, a), ("home", h, b))
            },
            "linescore": {"currentPeriodOrdinal": e or "3rd", "hasShootout": e == "SO"},
        }
    ),
    "endings in long words": json.dumps(
        [
            {
                "season": 2025,
                "start": f"{d}T16:30:00Z",
                "homeTeam": {"teamName": h, "goals": b, "powerplayGoals": 0},
                "awayTeam": {"teamName": v, "goals": a, "powerplayGoals": 0},
                "finishedType": "ENDED_DURING_"
                + pick(e, "REGULAR_GAME_TIME", "EXTENDED_GAME_TIME", "WINNING_SHOT_COMPETITION"),
                "ended": True,
            }
            for d, v, a, h, b, e in GAMES
        ]
    ),
}
EXTRA_ROWS = [
    "2024-10-16,ALD,,BRO,,Cancelled",
    "2024-10-16,ALD,0,BRO,0,Postponed",
    "2024-10-16,ALD,PPD,BRO,PPD,",
    "2024-09-16,ALD,3,BRO,1,Exhibition",
    "2025-01-16,TBD,,TBD,,Scheduled",
    "2025-01-16,ALD,3,BRO,1,Final\n2025-01-17,ALD,3,BRO,1,Final",
]


def in_a_league(folder, text):
    (folder / "own.csv").write_text(text, encoding="utf-8")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return as_games(read_schedule(folder / "own.csv", TEAMS, 12)), [str(warning.message) for warning in caught]


def with_rows(folder, rows, header=HEADER):
    return with_texts(folder, schedule="\n".join([header, *rows]))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout):
    season = with_texts(tmp_path, schedule=LAYOUTS[layout])
    assert (as_games(season.schedule), season.warnings) == (GAMES, ())
    assert in_a_league(tmp_path, LAYOUTS[layout])[0] == GAMES


@pytest.mark.parametrize("extra", EXTRA_ROWS)
def test_rows_that_do_not_count(tmp_path, extra):
    assert as_games(with_rows(tmp_path, [*ROWS, extra]).schedule) == GAMES
    games, told = in_a_league(tmp_path, "\n".join([HEADER, *ROWS, extra]))
    assert games == GAMES and any("Left out" in sentence for sentence in told) == ("TBD" not in extra)


@pytest.mark.parametrize("extra", ["2024-11-20,North Stars,9,South Stars,8,Final", "2024-11-20,Tourists,1,BRO,8,Final"])
def test_games_of_teams_outside_the_league(tmp_path, extra):
    season = with_rows(tmp_path, [*ROWS, extra])
    assert as_games(season.schedule) == GAMES and said(season, "1 game of teams outside the league")


@pytest.mark.parametrize(
    ("header", "regular", "other"),
    [("gameType", "2", "4"), ("playoff", "0", "1"), ("Session", "R", "P"), ("game_id", "20240200{:02}", "2024010001")],
)
def test_marks_of_another_stage(tmp_path, header, regular, other):
    rows = [f"{row},{regular.format(number)}" for number, row in enumerate(ROWS)]
    season = with_rows(tmp_path, [*rows, f"2024-11-20,ALD,1,BRO,8,Final,{other}"], f"{HEADER},{header}")
    assert as_games(season.schedule) == GAMES


def test_a_game_type_of_1_may_be_the_regular_season(tmp_path):
    assert as_games(with_rows(tmp_path, [f"{row},1" for row in ROWS], f"{HEADER},Game Type").schedule) == GAMES


def test_a_preseason_that_nothing_marks(tmp_path):
    season = with_rows(tmp_path, ["2024-09-20,ALD,9,BRO,1,Final", "2024-09-20,CIN,0,DUN,8,Final", *ROWS])
    assert as_games(season.schedule) == GAMES and said(season, "2 exhibition games")


@pytest.mark.parametrize("status", ["0,{},0,Postponed", "0,{},0,7:00 pm EST", "1,{},0,In Progress", ",{},,Forfeit"])
def test_a_game_with_no_result_stays_to_be_played(tmp_path, status):
    day, visitor, _, home, *_ = GAMES[-1]
    season = with_rows(tmp_path, [*ROWS[:-1], f"{day},{visitor},{status.format(home)}"])
    assert as_games(season.schedule) == [*GAMES[:-1], (day, visitor, None, home, None, "")]


def test_repeats_count_once_unless_the_totals_make_them_a_doubleheader(tmp_path):
    assert as_games(with_rows(tmp_path, ROWS + ROWS).schedule) == GAMES
    rows = [f"{day},{visitor},{home}" for day, visitor, _, home, *_ in GAMES]
    again = next(at for at in range(1, 24) if rows[at][10:] == rows[0][10:])
    rows[again] = rows[0]
    assert len(with_rows(tmp_path, rows, "Date,Away,Home").schedule) == 24


def test_utc_that_only_the_hours_give_away(tmp_path):
    def row(day, visitor, _, home, *others):
        when = f"{day} 23:00" if visitor == "ALD" else f"{day + datetime.timedelta(1)} 02:30"
        return f"{when},{visitor},{home}"

    season = with_texts(tmp_path, schedule=table("Date,Away,Home", row))
    assert [game.date for game in season.schedule] == [game[0] for game in GAMES] and warned(
        season, "seem to be in UTC"
    )


@pytest.mark.parametrize(
    ("header", "row", "warning", "columns"),
    [
        (
            "Date,Away,Home,Tore A,Tore H,OT",
            "{0},{1},{3},{2},{4},{5}",
            "'Tore A'",
            {"Tore A": "away goals", "tore h": "home_goals"},
        ),
        ("Date,Away,Home,Ergebnis,OT", "{0},{1},{3},{2}-{4},{5}", "{'Ergebnis': 'score'}", {"Ergebnis": "score"}),
        ("Sold,Held,Away,Home,Score,OT", "{0},{0},{1},{3},{2}-{4},{5}", "{'Held': 'date'}", {"Held": "date"}),
    ],
)
def test_a_column_that_looks_useful_is_pointed_out_and_can_be_named(tmp_path, header, row, warning, columns):
    text = table(header, row.format)
    assert warned(with_texts(tmp_path, schedule=text), warning)
    season = with_texts(tmp_path, schedule=text, columns=columns)
    assert (as_games(season.schedule), season.warnings) == (GAMES, ())


def test_dates_without_years_and_scores_without_sides_are_not_guessed(tmp_path):
    text = table("Date,Away,Home,Score", lambda d, v, a, h, b, e: f"{d:%a %b %d},{v},{h},{max(a, b)}-{min(a, b)}")
    season = with_texts(tmp_path, schedule=text)
    assert {(game.date, game.home_goals) for game in season.schedule} == {(None, None)}
    assert warned(season, "whole dates") and warned(season, "winner first")


def test_scores_in_words_are_pointed_out(tmp_path):
    text = table("Date,Away,Home,Result", lambda d, v, a, h, b, e: f'{d},{v},{h},"{h} {b}, {v} {a} {e}"')
    assert warned(with_texts(tmp_path, schedule=text), "Column 'Result' of schedule.csv holds no scores such as 5-2")


def test_a_calendar_year_is_no_season(tmp_path):
    later = [row.replace("2024-12-21", "2025-01-04") for row in ROWS]
    earlier = [row.replace("2024", "2023").replace("2025", "2024") for row in later]
    text = "\n".join([f"Year,{HEADER}", *(f"{row[:4]},{row}" for row in earlier + later)])
    assert [game[1:] for game in as_games(with_texts(tmp_path, "2024-25", schedule=text).schedule)] == [
        game[1:] for game in GAMES
    ]


def test_a_game_whose_cells_are_like_headers_is_a_game(tmp_path):
    text = table(
        "Date,Away,Home,Score,Status,Ending,Site", lambda d, v, a, h, b, e: f"{d},{v},{h},{a}-{b},Final,{e},Home"
    )
    assert as_games(with_texts(tmp_path, schedule=text).schedule) == GAMES


def test_games_under_another_header_are_not_lost_in_silence(tmp_path):
    assert warned(with_rows(tmp_path, [*ROWS[:12], "Date,Home,G,Away,G,OT", *ROWS[12:]]), "row 14: the header changes")


def test_only_playoffs_is_the_cause_given(tmp_path):
    with pytest.raises(InputError, match="only playoff or exhibition rows"):
        with_rows(tmp_path, [f"{row},Playoffs" for row in ROWS], f"{HEADER},Game Type")


def test_our_own_schedule_is_never_second_guessed(tmp_path):
    rows = ["2024-10-05,ALD,BRO,0,0,", "2024-10-05,CIN,DUN,0,0,"] * 2
    games, told = in_a_league(tmp_path, "\n".join(["date,visitor,home,visitor_goals,home_goals,ending", *rows]))
    assert ([game[2] for game in games], told) == ([0] * 4, [])


def test_standings_show_3_2_1_points(tmp_path):
    season = with_texts(tmp_path, schedule=text_of("schedule"), teams="Team,PTS\nALD,13\nBRO,29\nCIN,15\nDUN,15")
    assert season.settings["season"]["points"]["win"] == 3 and season.teams[1].real["points"] == 29
    assert not with_texts(
        tmp_path, schedule=text_of("schedule"), teams="Team,PTS\nALD,10\nBRO,21\nCIN,11\nDUN,11"
    ).settings
