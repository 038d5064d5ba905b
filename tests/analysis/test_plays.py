"""The summaries of expected goals, shots and shifts, against the same things worked out plainly from whole tables."""

import shutil

import pandas as pd
import pytest
from pytest import approx

import sim
from sim import analysis
from tests.places import PROJECT, SAMPLE

PLACES = ["lw_id", "c_id", "rw_id", "ld_id", "rd_id"]


@pytest.fixture
def run(example):
    return example("modern")


def regular(run, table):
    return getattr(run, table).merge(run.games.query("playoff_round == 0")[["season", "game"]])


def test_conversion_has_penalty_shots_and_empty_nets_apart(run):
    shots, table = regular(run, "shots"), analysis.shot_conversion(run).set_index("shot")
    kind = shots.shot.astype(str).mask(shots.strength == "PS", "PS").mask(shots.goalie_id.isna(), "EN")
    assert dict(table.conversion) == approx(dict((shots.result == "GOAL").groupby(kind).mean()))
    assert dict(table.odds) == approx(dict(shots.odds.groupby(kind).mean()))
    assert table.on_goal.sum() == run.skater_seasons.shots.sum()
    assert analysis.shot_conversion(run, "PP").goals.sum() == run.skater_seasons.pp_goals.sum()


@pytest.mark.parametrize(("by", "key"), [("player", "person"), ("team", "team")])
def test_luck_is_goals_less_the_odds_of_the_shots(run, by, key):
    shots = regular(run, "shots").assign(person=lambda shots: shots.shooter_id.map(run.players.person))
    luck = ((shots.result == "GOAL") - shots.odds).groupby([shots[key].astype(str), shots.season]).sum().unstack()
    table = analysis.goals_above_expected(run, by, top=None).set_index(key)
    assert dict(table.luck) == approx(dict(luck.fillna(0).mean(axis=1)))
    assert dict(table.most) == approx(dict(luck.fillna(0).max(axis=1)), abs=0.051)
    assert table.expected_goals.is_monotonic_decreasing


def test_an_older_run_is_told_how_to_get_expected_goals():
    with pytest.raises(sim.InputError, match=r"no expected goals.*resume=True"):
        analysis.goals_above_expected(sim.load(PROJECT / "tests/released/format-1/stored/base"))


def test_goals_saved_follow_the_goalies_cards_and_add_up_to_nothing(run, tmp_path):
    table = analysis.goals_saved(run, top=None)
    assert table.expected_saved.sum() == approx(0, abs=1e-6) and table.expected_saved.max() > 10
    lines = run.goalie_seasons.merge(run.players[["player_id", "person"]]).groupby("person")
    for column in ("shots_against", "goals_against", "expected_goals_against"):
        assert list(table[column]) == approx(list(lines[column].sum()[table.person] / 3))

    # Where all have the same card and never tire, none is better than average, whatever shots his team allows.
    file = shutil.copytree(SAMPLE, tmp_path / "league") / "goalies.csv"
    cards = pd.read_csv(file, dtype=str, keep_default_na=False)
    ratings = [column for column in cards if column.startswith("roll") or "stars" in column]
    cards.assign(**cards.loc[0, ratings]).to_csv(file, index=False)
    settings = {"detail": "plays", "rules.fatigue": False}
    alike = sim.run(league=file.parent, seasons=1, out=tmp_path / "run", settings=settings, quiet=True)
    assert list(analysis.goals_saved(alike, top=None).expected_saved) == approx([0] * len(cards), abs=1e-6)


@pytest.mark.parametrize(("strength", "theirs"), [("EV", "EV"), ("SH", "PP")])
def test_on_ice_rates_and_lines(run, strength, theirs):
    shots, shifts = regular(run, "shots"), regular(run, "shifts").query("strength == @strength")

    def plainly(cards, places):
        def on(rows, prefix=""):
            return rows[rows[[prefix + place for place in places]].isin(cards).sum(axis=1) == len(cards)]

        hours = on(shifts).duration_s.sum() / 3600
        ours, against = on(shots[shots.strength == strength]), on(shots[shots.strength == theirs], "opponent_")
        return approx([60 * hours / 3, ours.odds.sum() / hours, (against.result == "GOAL").sum() / hours])

    columns, ids = ["minutes", "expected_for", "goals_against"], run.players.set_index("name").player_id
    skaters = analysis.on_ice_rates(run, strength, top=None)
    best = skaters[~skaters.team.str.contains("/")].iloc[0]
    assert list(best[columns]) == plainly([ids[best["name"]]], PLACES)
    assert skaters.minutes.sum() == approx(shifts.duration_s.sum() / 60 / 3 * (5 if strength == "EV" else 4))
    for of, places in (("forwards", PLACES[:3]), ("defensemen", PLACES[3:])):
        lines = analysis.line_combinations(run, of, strength, top=None)
        line = lines[~lines.team.isin(["ASH", "BAY"])].iloc[0]  # those two share a traded player's name
        assert list(line[columns]) == plainly(list(ids[line.skaters.split(", ")]), places)
        assert lines.minutes.sum() == approx(shifts.duration_s.sum() / 60 / 3)


def test_a_chosen_season_is_summarised_alone(run):
    goals = run.goalie_seasons.query("season == 2").goals_against.sum()
    assert analysis.goals_saved(run, top=None, seasons=2).goals_against.sum() == goals


def test_a_run_with_no_game_played_has_no_plays_to_show(tmp_path, example):
    settings = {"detail": "plays", "season.keep_results": True}
    run = sim.run(league=example("all kept").folder / "league", seasons=1, out=tmp_path, settings=settings, quiet=True)
    for name in ("shot_conversion", "goals_above_expected", "goals_saved", "on_ice_rates", "line_combinations"):
        assert getattr(analysis, name)(run).empty, name
    assert analysis.leaders(run, "save_pct").empty
