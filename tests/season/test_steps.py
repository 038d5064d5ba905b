"""Rules 17.1, 17.3 and 17.4: a played game never changes; moves; undo; odds."""

import json
import shutil
from contextvars import copy_context
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
from typer.testing import CliRunner

import sim
from sim.cli.app import app
from sim.files.league import read_league, write_league
from sim.kernel.ongoing import GAME_TABLES
from sim.runs.pool import watcher
from tests.places import PROJECT
from tests.season.leagues import coming, contents, lines, score, tables

SCORE = score(7, 0)


def best_of(folder, table, team):
    rows = sim.load(folder).table(table, names=True)
    return rows[rows.team == team].sort_values("toi_s").name.iloc[-1]


def test_play_that_is_stopped_between_two_games_stores_none_of_them(season):
    def progress(label, done, total):
        if done == 3:
            raise InterruptedError

    before, stopping = contents(season), copy_context()
    stopping.run(watcher.set, SimpleNamespace(progress=progress))
    with pytest.raises(InterruptedError):
        stopping.run(sim.season.play, season, games=5)
    assert contents(season) == before


@pytest.mark.parametrize("kind", ["skater", "goalie"])
def test_17_3_a_trade_changes_no_played_game_and_keeps_a_line_for_each_team(season, halfway, kind):
    name = best_of(season, f"{kind}_seasons", "ASH")
    sim.season.move(season, name.lower(), "bay")
    sim.season.play(season, games=12)
    sim.season.move(season, name, "ASH")
    sim.season.play(season, to_end=True)
    for table in GAME_TABLES:
        before, after = sim.load(halfway).table(table), sim.load(season).table(table)
        pd.testing.assert_frame_equal(after[after.game <= 24], before, check_dtype=False)
    games = lines(season, f"{kind}_games", name).query("game <= 48")
    assert set(games[games.team == "BAY"].game) <= set(range(25, 37))
    assert not set(games[games.team == "ASH"].game) & set(range(25, 37))
    totals = lines(season, f"{kind}_seasons", name).set_index("team")
    for team in ("ASH", "BAY"):
        own = games[games.team == team]
        assert (totals.games[team], totals.toi_s[team]) == (len(own), own.toi_s.sum()) and len(own) > 0
    assert sim.replay(season, 1, 24).to_dict() == sim.replay(halfway, 1, 24).to_dict()
    first = int(games[games.team == "BAY"].game.iloc[0])
    assert name in set(sim.replay(season, 1, first, rolls=True).table(f"{kind}_games").query("team == 'BAY'").name)
    assert name in sim.export(season, season.parent / "sheets").files[1 + (kind == "goalie")].read_text()


def test_an_injury_goes_with_a_traded_man(season):
    """Game 25 is ASH at BAY. Then DUN, which has played a game fewer, plays in games 26, 29, 31 and 32."""
    name = sim.load(season).players.name[coming(season).benches[0].dressed[0]]
    sim.season.enter(season, SCORE | {"injuries": [{"name": name, "games_out": 2}]})
    sim.season.move(season, name, "DUN", depth=1)
    sim.season.play(season, games=6)
    assert lines(season, "skater_games", name).query("game > 25").game.tolist() == [31]


def test_a_man_sits_until_he_is_brought_back(season):
    name = best_of(season, "skater_seasons", "ASH")
    sim.season.move(season, name, "out")
    sim.season.play(season, games=12)
    sim.season.move(season, name, "ASH")
    sim.season.play(season, games=12)
    assert lines(season, "skater_games", name).query("game > 24").game.min() > 36
    assert len(lines(season, "skater_seasons", name)) == 1


@pytest.mark.parametrize(
    ("player", "to", "message"),
    [
        ("Nobody Atall", "BAY", "the nearest are"),
        (0, "XYZ", "`to` 'XYZ' is not a team"),
        (0, "ASH", "with ASH already"),
    ],
)
def test_a_move_that_cannot_be_changes_nothing(season, player, to, message):
    before = contents(season)
    with pytest.raises(sim.InputError, match=message):
        sim.season.move(season, player or best_of(season, "skater_seasons", "ASH"), to)
    assert contents(season) == before


def test_undo_takes_back_each_kind_of_step_and_keeps_it(season):
    before, star = tables(season), best_of(season, "skater_seasons", "ASH")
    sim.season.enter(season, SCORE)
    entered = sim.load(season).goalie_games
    sim.season.enter(season, score(1, 2, game=3), correct=True)
    sim.season.dock(season, "ASH", 2)
    sim.season.rename(season, "ASH", "Ashes")
    sim.season.move(season, star, "BAY")
    sim.season.play(season, games=5)
    for _ in range(6):
        sim.season.undo(season)
    kept = sorted((season / "undone").iterdir())
    assert tables(season) == before and len(kept) == 6
    assert [game["game"] for game in json.loads(kept[0].read_text())["games"]] == [26, 27, 28, 29, 30]
    sim.season.enter(season, kept[-1])
    assert sim.load(season).goalie_games.equals(entered)
    log = sim.season.log(season).table
    assert log.kind[log.undone == ""].tolist() == ["start", "play", *["undo"] * 6, "enter"]


def test_neither_a_run_nor_a_new_season_may_replace_it(season, league):
    before = contents(season)
    for flag in ("overwrite", "resume"):
        with pytest.raises(sim.InputError, match="holds a league's season"):
            sim.run(league=league, out=season, seasons=1, **{flag: True})
    with pytest.raises(sim.InputError, match="already holds a season"):
        sim.season.start(season, league=league)
    assert contents(season) == before


def test_17_4_odds_start_from_today_on_other_dice(season):
    """With one game left, a team ends on its points so far and up to two more, and that game's result is not known."""
    sim.season.play(season, games=23)
    teams = sim.season.odds(season, times=200, workers=2, quiet=True).table.set_index("team")
    assert teams.equals(sim.season.odds(season, times=200, workers=1, quiet=True).table.set_index("team"))
    assert (teams.least - teams.points_now).to_dict() == dict.fromkeys(teams.index, 0)
    assert (teams.most - teams.points_now).to_dict() == {"ASH": 0, "BAY": 0, "DUN": 2, "HIL": 2}
    assert teams.title.sum() == pytest.approx(1) and teams.title.max() < 1


def test_kept_results_are_passed_over(league, tmp_path):
    scored = shutil.copytree(league, tmp_path / "league")
    schedule = pd.read_csv(scored / "schedule.csv")
    schedule.loc[[0, 1, 3], ["visitor_goals", "home_goals"]] = 9, 8
    schedule.to_csv(scored / "schedule.csv", index=False)
    folder = tmp_path / "season"
    assert sim.season.start(folder, league=scored, settings={"season.keep_results": True}).next_game["game"] == 3
    assert sim.season.enter(folder, SCORE).next_game["game"] == 5
    assert sim.replay(folder, 1, 4).to_dict()["kept"]
    sim.season.undo(folder)
    assert sim.load(folder).games.game.tolist() == [1, 2, 4]


def test_house_rules_run_only_when_trusted_and_count_games_played_by_hand(league, tmp_path, monkeypatch):
    monkeypatch.setenv("HOCKEYSIM_INTERPRET", "1")
    folder, rule = tmp_path / "season", tmp_path / "winning-streak.py"
    rule.write_text((PROJECT / "configs/rules/winning-streak.py").read_text() + "assert True\n")  # beyond the language
    assert "trust_rules=True" in str(sim.season.start(folder, league=league, settings={"rules.house": [str(rule)]}))
    with pytest.raises(sim.InputError, match="trust_rules=True"):
        sim.season.enter(folder, SCORE)
    for _ in range(2):
        sim.season.enter(folder, SCORE, trust_rules=True)
    page = sim.season.sheet(folder, out=tmp_path, trust_rules=True).path.read_text(encoding="utf-8")
    assert "wins_running of ASH is 2" in page
    with pytest.warns(UserWarning, match="no odds"):
        sim.report(folder)
    assert {row["team"]: row["value"] for row in sim.replay(folder, 1, 2).to_dict()["house"]} == {"ASH": 2, "DUN": 0}
    sim.season.enter(folder, score(0, 1, game=1), correct=True, trust_rules=True)
    assert {it.team: count for it, count in coming(folder, 4).counts.items()} == {"ASH": 1, "BAY": 1}


def test_the_commands(season, tmp_path):
    def command(name, *words):
        done = CliRunner().invoke(app, ["season", name, str(season), *map(str, words)], catch_exceptions=False)
        return " ".join(done.output.split())

    star, other = (best_of(season, "skater_seasons", team) for team in ("ASH", "BAY"))
    assert "--skip-mine plays the other teams' games" in command("play")
    assert "Played 2 games." in command("play", "--games", 2, "--skip-mine")
    assert "game-0027.xlsx" in command("sheet", "--team", "HIL", "--out", tmp_path)
    (tmp_path / "game.json").write_text(json.dumps(SCORE))
    assert "7–0*" in command("enter", tmp_path / "game.json", "--game", 27)
    assert "to 7–0" in command("enter", tmp_path / "game.json", "--game", 1, "--correct")
    assert "sits out" in command("move", star, "--to", "out")
    assert f"Took back: {star} (ASH) sits out" in command("undo")
    assert f"{other} (BAY) plays for DUN" in command("trade", "--to", f"{other}=DUN")
    assert "lines-ASH.xlsx and lines-HIL.xlsx" in command("teams", "--out", tmp_path)
    assert "Played by hand: BAY" in command("managers", "bay")
    assert "is now Bay Rum" in command("rename", "BAY", "Bay Rum")
    assert "DUN forfeited game 26" in command("forfeit", "DUN")
    assert "DUN is given 1 point" in command("dock", "DUN", "--points", -1)
    assert "suspended for 2 games" in command("suspend", star, "--games", 2)
    assert "forfeit" in command("fixtures", "--played") and "undone" in command("log")
    assert "played 5 times" in command("odds", "--times", 5)


def test_the_goalie_who_started_by_hand_rests_the_next_night_even_after_a_move(league, tmp_path):
    """ASH plays games 1 and 2 on one day, and game 3 on the next. The trade shifts its goalies' places."""
    folder = tmp_path / "season"
    sim.season.start(folder, league=league, settings={"rules.rest_goalies": True, "rules.goalie_usage": False})
    goalies = sorted(sim.load(folder).setup.league.goalies, key=lambda card: -card.start_pct)
    first, second = (card.name for card in goalies if card.team == "ASH")
    sim.season.play(folder, games=1)
    sim.season.enter(folder, SCORE | {"goalie_games": [{"name": second}]})
    assert coming(folder).benches[0].starter == lines(folder, "goalie_seasons", first).player_id.item()
    sim.season.move(folder, first, "HIL")
    sim.season.move(folder, [card.name for card in goalies if card.team == "BAY"][-1], "ASH")
    sim.season.play(folder, games=1)
    assert not lines(folder, "goalie_games", second).query("game == 3").started.any()


def test_17_7_a_suspension_goes_with_a_traded_man_who_has_two_cards(league, tmp_path):
    """ASH plays games 1 to 3, and BAY games 1 and 4 to 6. The card that a trade moves is his other one."""
    cards = read_league(league)
    first = min((card for card in cards.skaters if card.team == "ASH"), key=lambda card: card.depth)
    later = replace(first, team="DUN", first_game=20, line="")
    skaters = [replace(card, games=19, last_game=19) if card is first else card for card in cards.skaters]
    write_league(replace(cards, skaters=(*skaters, later)), tmp_path / "league")
    sim.season.start(folder := tmp_path / "season", league=tmp_path / "league", settings={"rules.skater_usage": False})
    sim.season.suspend(folder, first.name, 2)
    sim.season.move(folder, first.name, "BAY", depth=1)
    sim.season.play(folder, games=5)
    assert lines(folder, "skater_games", first.name).game.tolist() == [5]
