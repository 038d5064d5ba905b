"""Chart entries given as settings."""

import pytest

import sim
from sim.files.charts import full_charts
from sim.files.config import Config, parse_assignment, setup_for
from sim.files.league import read_league, write_league
from sim.model.charts import cells_in, name_of
from tests.files.leagues import small_league
from tests.places import SAMPLE, read_variants

LEAGUE, USUAL = small_league(), full_charts()


def changed(*assignments, league=LEAGUE, config=None):
    charts = setup_for(league, dict(map(parse_assignment, assignments)), config).charts
    usual = cells_in(USUAL)
    return {place: value for place, value in cells_in(charts).items() if usual.get(place) != value}


@pytest.mark.parametrize(
    ("assignment", "cells"),
    [
        ("charts.odds.empty_net=14", {("odds", "empty_net"): 14}),
        ("Charts.Odds.Empty-Net = 0", {("odds", "empty_net"): 0}),
        ("charts.odds={ empty_net = 14 }", {("odds", "empty_net"): 14}),
        ("charts.net_approach.rolls.7=save", {("net_approach", "rolls", 5): "SAVE"}),
        ("charts.net_approach.rolls[12]=GOAL", {("net_approach", "rolls", 10): "GOAL"}),
        ("charts.outcome.★★★.★=1", {("outcome", "★★★", 4): 1}),
        ('charts.outcome."1.5".-1=0', {("outcome", "☆☆", 0): 0}),
        ("charts.tendency.tries=[2, 5, 9, 14]", {("tendency", "tries", 3): 14}),
        ("charts.power_play.2.weak.1=in-c", {("power_play", "2", "weak", 0): "IN-C"}),
        ("charts.power_play.3.short_handed=false", {("power_play", "3", "short_handed"): False}),
        ("charts.action_deck.cards.1.home=IN-ANY", {("action_deck", "cards", 0, "home"): "IN-ANY"}),
        ("charts.action_deck.cards.12={ play = 'PASS' }", {("action_deck", "cards", 11, "play"): "PASS"}),
        ("charts.action_deck.cards.12.injury=no", {("action_deck", "cards", 11, "injury"): False}),
    ],
)
def test_only_what_is_named_changes(assignment, cells):
    assert changed(assignment) == cells
    assert full_charts() == USUAL


def test_every_cell_can_be_given_by_its_own_name():
    assert setup_for(LEAGUE, {name_of(place): value for place, value in cells_in(USUAL).items()}).charts == USUAL


def test_a_cell_goes_over_its_row_its_file_and_the_leagues_own(tmp_path):
    (tmp_path / "chart.toml").write_text("tendency.tries = [1, 1, 9, 13]")
    (tmp_path / "config.toml").write_text("rules.charts = 'chart.toml'\n[charts]\ntendency.tries.2 = 3")
    first, second = ("tendency", "tries", 0), ("tendency", "tries", 1)
    assert changed(config=tmp_path / "config.toml") == {first: 1, second: 3}
    assert changed("charts.tendency.tries=[1, 1, 9, 13]", "charts.tendency.tries.2=4") == {first: 1, second: 4}
    own = small_league(charts={"tendency": {"tries": [0, 5, 9, 13]}})
    assert changed("charts.tendency.tries.2=4", league=own) == {first: 0, second: 4}
    assert Config(None, {"settings": {"charts.tendency.tries.2": 4}}).charts(own.charts) == {
        "tendency": {"tries": [0, 4, 9, 13]}
    }


def test_a_variant_and_a_league_may_give_entries(tmp_path):
    write_league(LEAGUE, tmp_path)
    with (tmp_path / "league.toml").open("a") as file:
        file.write("\n[charts.odds]\nempty_net = 3\n")
    assert read_league(tmp_path).charts == {"odds": {"empty_net": 3}}
    given = {"league": tmp_path, "variants.a": {}, "variants.b.charts.odds.empty_net": 4}
    assert [setup.charts["odds"]["empty_net"] for setup in read_variants(None, given).values()] == [3, 4]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("charts.odds.empty_net=21", "charts.odds.empty_net = 21 is not a whole number from 0 to 20"),
        ("charts.odds.emty_net=1", "did you mean empty_net"),
        ("charts.odds=3", "is not a table"),
        ("charts.odds.empty_net.1=3", "is a single value"),
        ("charts.net_approach.rolls.1=SAVE", "from 2 to 12"),
        ("charts.outcome.1.5.2=3", "'5' is not ✂✂"),
        ("charts.split_deck.cards.41.injury=true", "that list has 40 entries"),
        ("charts.action_deck.cards.1.play=false", "is not a play"),
        ("charts.penalty.aa.minor=1", "penalty.AA adds up to 12"),
        ("charts=mine.toml", "did you mean rules.charts"),
    ],
)
def test_a_wrong_entry_is_explained(assignment, message):
    with pytest.raises(sim.InputError, match=message):
        changed(assignment)


def test_a_run_plays_stores_and_resumes_its_entries(tmp_path):
    def play(seasons, **entries):
        return sim.run(league=SAMPLE, out=tmp_path, seasons=seasons, settings=entries, resume=True, quiet=True)

    never = {"charts.odds.penalty_shot": 0}
    play(1, **never)
    with pytest.raises(sim.InputError, match="penalty_shot was 0 and is now 1"):
        play(3)
    run = play(3, **never)
    assert run.setup.charts["odds"]["penalty_shot"] == 0 and set(run.attempts.kind) == {"shootout"}
