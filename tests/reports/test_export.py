"""`hockeysim export`."""

import csv
import datetime
import shutil
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

import sim
from sim import export
from sim.files.league import read_league, write_league
from sim.reports.spreadsheet import sheets_of
from tests.places import PROJECT, SAMPLE, hockeysim

NAMES = ["=1+1", "+Plus", "-Minus", "@SUM(A1)", "#N/A"]
OPENING_DAY = datetime.date(2025, 10, 7)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The sample, with dates, a notice, a kept game, names like formulas, and one man on two teams."""
    league, folder = read_league(SAMPLE), tmp_path_factory.mktemp("export")
    skaters = [replace(card, name=name) for card, name in zip(league.skaters, NAMES, strict=False)]
    skaters += league.skaters[len(NAMES) :]
    skaters[30] = replace(skaters[30], person=skaters[0].person)
    games = [replace(game, date=OPENING_DAY + datetime.timedelta(n // 4)) for n, game in enumerate(league.schedule)]
    games[0] = replace(games[0], home_goals=2, visitor_goals=1)
    teams = (replace(league.teams[0], name="=Anvils"), *league.teams[1:])
    league = replace(league, teams=teams, skaters=tuple(skaters), schedule=tuple(games), notice="Credit the\nsource.")
    write_league(league, folder / "league")
    settings = {"season.keep_results": True, "detail": "seasons"}
    return sim.run(league=folder / "league", seasons=60, out=folder / "run", settings=settings, quiet=True)


@pytest.mark.parametrize("season", [None, 59])
def test_figures_are_those_that_pandas_finds(run, season):
    assert len(list(run.parts("standings"))) > 1
    sheets, seasons = sheets_of(run, season), 1 if season else 60
    teams = run.table("standings", seasons=season).groupby("team", observed=True)
    standings = sheets["Standings"].set_index("Code")
    assert standings["Points"].to_dict() == pytest.approx(teams.points.mean().to_dict(), abs=0.0051)
    if season:
        assert (standings["Playoffs"] == "Champion").to_dict() == teams.champion.any().to_dict()
    else:
        assert standings["Title %"].to_dict() == pytest.approx((100 * teams.champion.mean()).to_dict(), abs=0.0051)

    traded = run.table("skater_seasons", seasons=season).query("player_id in (0, 30)")
    row = sheets["Skaters"].set_index("Player").loc["=1+1"]
    assert row["Team"] == "ASH/BAY"
    for heading, column in {"Goals": "goals", "Points": "points", "Plus/minus": "plus_minus", "Shots": "shots"}.items():
        assert row[heading] == pytest.approx(traded[column].sum() / seasons, abs=0.0051)
    assert row["Minutes a game"] == pytest.approx(traded.toi_s.sum() / 60 / traded.games.sum(), abs=0.0051)
    part_timer = run.table("skater_seasons", seasons=season).query("player_id == 4")
    minutes = sheets["Skaters"].set_index("Player").loc[NAMES[4], "Minutes a game"]
    assert minutes == pytest.approx(part_timer.toi_s.sum() / 60 / part_timer.games.sum(), abs=0.0051)

    goalie = run.players.query("position == 'G'").iloc[0]
    his = run.table("goalie_seasons", seasons=season).query(f"player_id == {goalie.player_id}").sum(numeric_only=True)
    row = sheets["Goalies"].set_index(["Player", "Team"]).loc[goalie["name"], goalie.team]
    assert row["Save percentage"] == round(1 - his.goals_against / his.shots_against, 3)
    assert row["Goals-against average"] == round(3600 * his.goals_against / his.toi_s, 2)
    assert ("Games" in sheets) == bool(season)


def test_a_workbook_has_text_dates_and_blanks(run, tmp_path):
    done = hockeysim("export", run.folder, "--season", 2, "--out", tmp_path / "new" / "league.xlsx")
    assert done.returncode == 0
    book = openpyxl.load_workbook(tmp_path / "new" / "league.xlsx")
    assert book.sheetnames == ["Standings", "Skaters", "Goalies", "Games", "About"]
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row if isinstance(cell.value, str)]
    assert {cell.data_type for cell in cells} == {"s"}
    assert {cell.value for cell in cells} > {*NAMES, "=Anvils", "Credit the source."}
    kept = [cell.value for cell in book["Games"][2]]
    assert kept[1].date() == OPENING_DAY
    assert kept[2:10] == ["Regular season", "Hillcrest Hawks", 1, "=Anvils", 2, "Regulation", None, None]
    assert book["Games"].max_row == 1 + len(run.table("games", seasons=2))


def test_csv_files_open_in_a_spreadsheet(run, tmp_path):
    for file in export(run, tmp_path, season=2).files:
        with file.open(encoding="utf-8-sig", newline="") as text:
            for cell in (cell for row in csv.reader(text) for cell in row):
                assert not cell.startswith(tuple("=+-@")) or cell[1:].isdigit()
                assert cell not in ("nan", "NaT", "None")
    assert (tmp_path / "skaters.csv").read_bytes().startswith(b"\xef\xbb\xbf")  # without it, Excel garbles accents
    assert "'=1+1" in pd.read_csv(tmp_path / "skaters.csv").Player.tolist()
    assert (tmp_path / "games.csv").read_text().splitlines()[1].startswith("1,2025-10-07,")


def test_a_run_of_one_season_without_playoffs_has_its_games(tmp_path):
    run = sim.run(league=SAMPLE, seasons=1, out=tmp_path, settings={"season.playoffs": "none"}, quiet=True)
    sheets = sheets_of(run)
    assert len(sheets["Games"]) == 336
    assert sheets["Standings"].columns[-1] == "League rank"


def test_a_league_folder_is_not_written_over(run, tmp_path):
    league = shutil.copytree(SAMPLE, tmp_path / "league")
    before = {file: file.read_bytes() for file in league.iterdir()}
    with pytest.raises(sim.InputError, match="is a league folder"):
        export(run, league)
    assert {file: file.read_bytes() for file in league.iterdir()} == before


def test_an_export_is_replaced_until_someone_has_saved_it(run, tmp_path):
    out = tmp_path / "league.xlsx"
    for target in (out, out, tmp_path, tmp_path):
        assert all(file.exists() for file in export(run, target).files)
    book = openpyxl.load_workbook(out)
    book.create_sheet("Mine")
    book.properties.lastModifiedBy = "A league mate"
    book.save(out)
    with pytest.raises(sim.InputError, match="overwrite=True"):
        export(run, out)
    export(run, out, overwrite=True)
    assert "Mine" not in openpyxl.load_workbook(out).sheetnames


@pytest.mark.parametrize(
    ("out", "season", "message"),
    [("a.csv", None, "neither a workbook"), ("file/in", None, "cannot write in"), ("a.xlsx", 61, "no season 61")],
)
def test_bad_arguments_write_nothing(run, tmp_path, out, season, message):
    (tmp_path / "file").touch()
    with pytest.raises(sim.InputError, match=message):
        export(run, tmp_path / out, season=season)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("season", [None, 2])
def test_a_comparison_has_its_changes_and_every_variants_rows(tmp_path, season):
    comparison = sim.load(PROJECT / "tests/released/format-1/stored")
    book = pd.read_excel(export(comparison, tmp_path / "both.xlsx", season=season), sheet_name=None)
    assert list(book) == ["Comparison", "Standings", "Skaters", "Goalies", *["Games"] * bool(season), "About"]
    stored = comparison.table.query("variant == 'mine'").set_index("metric")
    goals = book["Comparison"].set_index("Metric").loc["goals_per_game"]
    assert (goals.Variant, goals.Change) == ("mine", pytest.approx(stored.difference["goals_per_game"]))
    rows = book["Standings"]
    for name, run in comparison.runs.items():
        points = run.table("standings", seasons=season).groupby("team", observed=True).points.mean()
        assert rows[rows.Variant == name].set_index("Code").Points.to_dict() == points.to_dict()
    assert "Differs in" in set(book["About"]["About this export"])
