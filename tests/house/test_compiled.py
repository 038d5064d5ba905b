"""The shipped rules' effects, and what holds for any rule, at full speed."""

import datetime
import json
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest

import sim
from sim.files.config import setup_for
from sim.files.league import read_league
from sim.kernel.runtime.child import child
from sim.kernel.simulator import Simulator
from sim.model.codes import FIGHT, IN_SHOOTOUT, SURE_THING
from sim.model.house import event_names
from tests.house.shipped import ALL_OFF, FILES, RULES, only
from tests.kernel.random_leagues import random_league
from tests.kernel.referee import check_books
from tests.kernel.tabletop import Tables
from tests.places import SAMPLE
from tests.runs.runs import assert_same_tables

LEAGUE = read_league(SAMPLE)


def play(settings, seasons=60, league=LEAGUE):
    setup = setup_for(league, {"season.playoffs": "none"} | settings)
    rows = {name: table.copy() for name, table in Simulator(setup).play(1, seasons).items()}
    events = rows["house_events"]
    return rows | {name: events["count"][events["event"] == n].sum() for n, name in enumerate(event_names(setup.house))}


def total(rows, figure):
    return rows["games"][f"home_{figure}"].sum() + rows["games"][f"visitor_{figure}"].sum()


def home_wins(games):
    return np.mean(games["home_goals"] > games["visitor_goals"])


@pytest.fixture(scope="module")
def base():
    return play(ALL_OFF)


def test_rules_that_roll_but_change_nothing_move_none_of_the_games_dice(base):
    plain = play({})
    for table in ("goals", "penalties", "injuries", "skater_games"):
        assert np.array_equal(base[table], plain[table]), table


def test_expected_goals_equal_goals_under_a_rule_that_changes_shots():
    """The rule makes one in eight of most shots a goal, whatever the cards said."""
    plain, wild = play(ALL_OFF, seasons=20), play(only(wild=1), seasons=20)
    goals, expected = len(wild["goals"]), (wild["skater_games"]["expected_goals"] / SURE_THING).sum()
    by_chance = math.sqrt(max(goals, len(plain["goals"])))  # the cards' goals vary less than a Poisson count does
    assert abs(goals - expected) < 3 * by_chance < abs(goals - len(plain["goals"])) / 3


def test_referees(base):
    fouls = (
        np.isin(base["penalties"]["kind"], range(4)).sum() - np.isin(base["penalties"]["kind"], [1, FIGHT]).sum() / 2
    )
    lenient, strict = play(only("lenient_odds")), play(only("strict_odds"))
    assert lenient["fouls_let_go"] / fouls == pytest.approx(2 / 6 * 6 / 20, abs=0.01)
    assert total(lenient, "pp_chances") < 0.93 * total(base, "pp_chances") and not lenient["soft_calls"]
    assert total(strict, "pp_chances") > total(base, "pp_chances") + 0.6 * strict["soft_calls"] > 0


def test_momentum_gives_the_team_that_scored_more_of_the_quick_goals(base):
    def same_team_again(goals):
        one, then = goals[:-1], goals[1:]
        quick = (
            (one["game"] == then["game"]) & (one["period"] == then["period"]) & (then["time_s"] - one["time_s"] < 120)
        )
        return np.mean((one["team"] == then["team"])[quick])

    assert same_team_again(play(only("momentum_cards"))["goals"]) > same_team_again(base["goals"]) + 0.05


def test_a_winning_streak_changes_only_games_that_follow_three_wins(base):
    games, usual = play(only("streak_bonus"), seasons=4)["games"], base["games"]
    gains = []
    for season in range(1, 5):
        running, diverged = [0] * len(LEAGUE.teams), False
        for game, as_usual in zip(games[games["season"] == season], usual[usual["season"] == season], strict=True):
            hot = [side for side in ("home", "visitor") if running[game[side]] >= 3]
            assert diverged or hot or game == as_usual
            diverged |= game != as_usual  # injuries and fatigue then differ too
            gains += [game[f"{side}_faceoff_wins"] - as_usual[f"{side}_faceoff_wins"] for side in hot if len(hot) == 1]
            won = game["home_goals"] > game["visitor_goals"]
            for team, wins in ((game["home"], won), (game["visitor"], not won)):
                running[team] = (running[team] + 1) * wins
    assert np.mean(gains) > 3 * np.std(gains) / math.sqrt(len(gains)) > 0


def test_a_team_that_played_yesterday_wins_less():
    start, made = datetime.date(2026, 1, 1), setup_for(read_league("builtin"))  # the rule is sized for made cards
    dated = [replace(game, date=start + datetime.timedelta(n // 7)) for n, game in enumerate(made.to_play)]
    last, tired = {}, []
    for game in dated:
        tired.append([(game.date - last.get(team, datetime.date.min)).days <= 1 for team in (game.visitor, game.home)])
        last |= {game.visitor: game.date, game.home: game.date}
    league, tired = replace(made.league, schedule=tuple(dated)), np.tile(tired, (50, 1))
    played, usual = (play(settings, 50, league) for settings in (only("tired_odds"), ALL_OFF))
    assert played["second_nights"] == tired.sum()
    for who, change in (([True, False], 0.08), ([False, True], -0.08), ([False, False], 0)):  # as in the NHL
        those = (tired == who).all(axis=1)
        assert home_wins(played["games"][those]) - home_wins(usual["games"][those]) == pytest.approx(change, abs=0.035)


def test_with_no_dates_nobody_played_yesterday_and_it_says_so(base):
    assert np.array_equal(play(only("tired_odds"))["games"], base["games"])
    assert any("back-to-back.py reads dates" in note for note in setup_for(LEAGUE, ALL_OFF).notes)


def test_enforcers_fight_half_as_often_again_with_no_change_in_power_plays(base):
    def started_by_enforcers(rows):
        offenders = rows["penalties"][rows["penalties"]["kind"] == FIGHT]["player_id"][::2]
        return sum(LEAGUE.skaters[who].penalty in ("AA", "A") for who in offenders)

    played = play(only("grudge_odds"))
    assert started_by_enforcers(played) / started_by_enforcers(base) == pytest.approx(1.5, abs=0.06)
    assert total(played, "pp_chances") / total(base, "pp_chances") == pytest.approx(1, abs=0.01)


def test_home_ice_grows_with_its_bonus(base):
    shares = [home_wins(rows["games"]) for rows in (base, play(only(home_bonus=4)), play(only(home_bonus=12)))]
    assert shares[0] + 0.02 < shares[1] < shares[2] - 0.04


def test_the_chart_as_a_house_rule_converts_as_the_chart_does():
    ours, built_in = (play(settings, 300)["attempts"] for settings in (ALL_OFF, {"rules.shootout": "chart"}))
    ours, built_in = (rows[rows["kind"] == IN_SHOOTOUT] for rows in (ours, built_in))
    assert ours["goal"].mean() == pytest.approx(built_in["goal"].mean(), abs=3 * math.sqrt(0.5 / len(ours)))
    assert np.array_equal(*(rows[rows["number"] <= 4]["shooter_id"] for rows in (ours, built_in)))


@pytest.mark.parametrize("seed", range(15))
def test_whatever_a_rule_answers_the_books_balance(seed):
    league, settings = random_league(seed)
    setup = setup_for(league, settings | {"rules.house": FILES, "house.wild": 1})
    both, alone = Simulator(setup).play(1, 2), Simulator(setup).play(2, 1)
    for name, rows in both.items():
        assert np.array_equal(rows[rows["season"] == 2], alone[name]), name
    check_books(Tables(alone, setup))


@pytest.mark.parametrize("seed", [0, 5])
def test_interpreted_with_every_index_checked_a_rule_gives_the_same_tables(seed):
    league, settings = random_league(seed, teams=2, what_ifs=False)
    days = [datetime.date(2024, 2, 28) + datetime.timedelta(day) for day in (0, 1, 3)]
    league = replace(league, schedule=tuple(replace(setup_for(league).to_play[0], date=day) for day in days))
    setup = setup_for(league, settings | {"rules.house": FILES, "house.wild": 1, "season.best_of": 1})
    compiled, plain = Simulator(setup).play(1, 1), Simulator(setup, interpret=True).play(1, 1)
    assert {name: rows.tolist() for name, rows in compiled.items()} == {
        name: rows.tolist() for name, rows in plain.items()
    }
    assert compiled["house_events"]["playoff_count"].sum() > 0


def test_a_run_keeps_its_rules_and_resumes_only_with_the_same_ones(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "league")
    files = [shutil.copy(file, tmp_path) for file in FILES]

    def run(out, seasons, **options):
        settings = {"rules.house": files, "house.home_bonus": 5} | options.pop("settings", {})
        return sim.run(league=folder, seasons=seasons, out=tmp_path / out, settings=settings, quiet=True, **options)

    first = run("extended", 1)
    assert (first.folder / "rules/momentum.py").read_text() == (tmp_path / "momentum.py").read_text()
    assert json.loads((first.folder / "run.json").read_text())["settings"]["house"]["momentum_cards"] == 3
    assert first.house_events.query("event == 'soft_calls'")["count"].sum() > 0
    with pytest.raises(sim.InputError, match=r"house\.home_bonus was 5 and is now 6"):
        run("extended", 2, resume=True, settings={"house.home_bonus": 6})
    assert_same_tables(run("extended", 2, resume=True).folder, run("whole", 2).folder)
    sim.run(league=folder, seasons=1, out=tmp_path / "whole", overwrite=True, quiet=True)
    assert not (tmp_path / "whole/rules").exists()


def test_a_division_by_zero_stops_the_run_with_its_file_and_line(tmp_path):
    settings = {"rules.house": FILES, "house.divisor": 0}
    with pytest.raises(sim.InputError, match=r"wild\.py, line \d+: this divides by zero\n.*wild // divisor"):
        sim.run(league=SAMPLE, seasons=1, out=tmp_path / "run", settings=settings, quiet=True)


def test_a_file_plays_the_same_beside_any_others_and_only_an_edited_one_is_compiled(base, tmp_path, monkeypatch):
    asked, ask = [], child.ask

    def spy(task, program, *given, **options):
        asked.append((task.partition(":")[2], program.file.name))
        return ask(task, program, *given, **options)

    monkeypatch.setattr(child, "ask", spy)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    among_all = play(only("grudge_odds", "momentum_cards"), 2)
    fights, momentum = (shutil.copy(RULES / name, tmp_path) for name in ("fights.py", "momentum.py"))
    for files in ([fights, momentum], [momentum, fights]):
        played = play({"rules.house": files}, 2)
        assert played["grudge_fights"] == among_all["grudge_fights"] > 0
        assert all(np.array_equal(played[table], among_all[table]) for table in ("goals", "penalties"))
    assert not asked

    (tmp_path / "fights.py").write_text((RULES / "fights.py").read_text().replace("roll(20) <=", "roll(20) + 20 <="))
    assert play({"rules.house": files}, 2)["grudge_fights"] == 0
    assert asked == [("check_types", "fights"), ("compile_rules", "fights")]


def test_after_a_rule_has_failed_the_same_simulator_plays_on():
    simulator = Simulator(setup_for(LEAGUE, ALL_OFF))
    usual, numbers = simulator.play(1, 1), simulator.table[0]["house"]["numbers"]
    kept, numbers[:] = numbers.copy(), 0
    with pytest.raises(sim.InputError, match="this divides by zero"):
        simulator.play(1, 1)
    numbers[:] = kept
    assert np.array_equal(simulator.play(1, 1)["games"], usual["games"])
