"""Sentences and verdicts, from tables made up to have a known answer."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.intervals import false_share, seasons_of
from sim.analysis.metrics import Metric
from sim.files.config import setup_for
from sim.files.league import read_league
from sim.model.setup import Difference
from sim.studies.comparison.changes import cannot_differ, changes_in, compared_metrics, worth_showing
from sim.studies.comparison.findings import Findings, describe, warnings_about
from sim.studies.intervals import PairedRatios, with_estimates
from tests.files.leagues import small_league
from tests.places import SAMPLE

pytestmark = pytest.mark.usefixtures("without_pictures")

LEAGUE = small_league()
METRICS = compared_metrics({"base": setup_for(LEAGUE)})


def changes_of(figures, seasons=100, metrics=METRICS, fixed=METRICS):
    """`figures` gives some metrics' baseline, mean and margin. The rest do not move from 0.25."""
    rows = []
    for name in metrics:
        baseline, mean, margin = figures.get(name, (0.25, 0.25, 0))
        rows.append(("mine", name, mean, baseline, mean - baseline, mean - baseline - margin, mean - baseline + margin))
    table = pd.DataFrame(rows, columns=["variant", "metric", "mean", "baseline", "difference", "low", "high"])
    return changes_in(with_estimates(table, "difference"), "mine", metrics, seasons, fixed=fixed)


def said(figures, settings, league=LEAGUE):
    setup, baseline = (setup_for(league, {"league": "mine", **given}) for given in (settings, {}))
    return Findings(changes_of(figures), setup, baseline, "base", None).sentences()


def test_gambrills_three_aims_are_answered_first():
    figures = {
        "shootout_conversion": (0.33, 0.63, 0.005),
        "shootout_odds_scissors": (0.1, 0.3, 0),
        "shootout_odds": (0.28, 0.52, 0),
        "shootout_in_doubt_share": (0.4, 0.6, 0.005),
    }
    poor, more, drama, *_ = said(figures, {"rules.shootout": "chart"})
    assert more.startswith("More goals? Yes.")
    assert "63.0% of the time, against 33.0% in base (+30.0 ± 0.5)" in more and "29.5% to 33.7%" in more
    assert poor.startswith("A chance for scissors players? Yes. ") and "30.0% of the time, against 10.0%" in poor
    assert "about half the time: 52.0%" in more
    assert drama.startswith("More drama? Yes. An attempt is still in doubt after the first roll 60.0% of the time")


@pytest.mark.parametrize(
    ("metric", "figures", "answer"),
    [
        ("shootout_conversion", (0.6, 0.5, 0.01), "More goals? No."),
        ("shootout_conversion", (0.5, 0.52, 0.05), "More goals? Too close to call."),
        ("shootout_conversion", (math.nan,) * 3, "More goals? Not known. No game reached a shootout"),
        ("shootout_odds_scissors", (0.1, 0, 0), "scissors players? No."),
        ("shootout_odds_scissors", (0.4, 0.3, 0), "scissors players? Yes, but no better"),
        ("shootout_odds_scissors", (math.nan,) * 3, "no skaters rated ✂"),
        ("shootout_odds", (0.3, 0.4, 0), "less than half the time"),
        ("shootout_odds", (0.3, 0.6, 0), "more than half the time"),
        ("shootout_in_doubt_share", (0.7, 0.6, 0.01), "More drama? No. "),
        ("shootout_comeback_share", (0.1, 0.11, 0.001), "More drama? No, about as much."),
        ("shootout_last_shot_share", (0.6, 0.63, 0.05), "More drama? Too close to call."),
        ("favourite_win_share", (0.6, 0.61, 0.001), "It rewards skill: the stronger team wins 61.0% of all games"),
        ("favourite_win_share", (0.6, 0.59, 0.001), "It rewards luck: "),
        ("favourite_win_share", (0.6, 0.599, 0.004), "up to 0.5 percentage points in its share of all games could"),
        ("goals_per_game", (6, 6.01, 0.03), "A change of up to 0.04 could have been missed."),
        ("points:T2", (90, 89.5, 1), "A change of up to 1.5 in a team's points could have been missed."),
        ("comeback_share", (0.1, 0.2, 0.01), "For excitement: comebacks after two periods from 10.0% to 20.0%"),
    ],
)
def test_the_answers_follow_the_figures(metric, figures, answer):
    assert answer in " ".join(said({metric: figures}, {"rules.shootout": "chart"}))


def test_another_rule_is_not_asked_gambrills_questions():
    sentences = said({"goals_per_game": (6, 5.9, 0.02), "shots_per_game": (60, 50, 1)}, {"rules.fatigue": False})
    assert sentences[:2] == [
        "Goals a game go from 6.00 to 5.90 (-0.10 ± 0.02).",
        "Also changed: shots a game from 60.0 to 50.0.",
    ]


def test_injuries_are_told_with_their_net_loss_and_why():
    """Each team has 15 regulars."""
    figures = {"games_lost_per_team": (26, 0, 0.5), "games_per_regular": (70.4, 70.5, 0.02)}
    told = said(figures, {"rules.injuries": False})[1]
    assert "0.0 man-games, against 26.0 in base" in told and "regulars is +1.5 ± 0.3 games" in told
    assert "already count his real injuries" in told


@pytest.mark.parametrize(
    ("fitted", "settings", "told"),
    [
        ({}, {"rules.pull_goalie": True}, "those of this variant (in rules.pull_goalie)"),
        ({"pull_goalie": True}, {"rules.pull_goalie": True}, "those of base (in rules.pull_goalie)"),
        ({"dump_in": 1}, {"rules.dump_in": 2, "rules.play_for_the_point": True}, "those of this variant ("),
        ({"score_effect": 1}, {"rules.score_effect": 2}, "those of this variant and base ("),
        ({}, {"charts.odds.penalty_shot": 20}, "(in charts.odds.penalty_shot)"),
        ({"pull_goalie": True}, {"moves": [{"player": "Rémi T0 F1", "to": "T1"}]}, None),
        ({}, {"rules.shootout": "chart"}, None),
        (None, {"rules.pull_goalie": True}, None),
    ],
)
def test_a_change_in_scoring_is_told_with_the_rules_that_the_cards_were_fitted_under(fitted, settings, told):
    sentences = " ".join(said({"goals_per_game": (6, 6.4, 0.02)}, settings, replace(LEAGUE, fitted_under=fitted)))
    assert told in sentences if told else "fitted" not in sentences


@pytest.mark.parametrize(
    ("settings", "fixed", "free"),
    [
        ({"rules.shootout": "chart"}, "goals_per_game shootout_share", "title_odds:T0 comeback_share points:T0"),
        ({"rules.shootout": "none"}, "goals_per_game overtime_share", "tie_share points_per_team"),
        ({"season.best_of": 1}, "playoff_odds:T0 favourite_win_share", "title_odds:T0 series_length"),
        ({"season.points.win": 3}, "home_win_share", "points_spread playoff_odds:T0"),
        ({"rules.fatigue_game_goals": 99}, "tie_share", "goals_per_game title_odds:T0"),
    ],
)
def test_only_what_cannot_differ_is_the_same(settings, fixed, free):
    changes = changes_of({}, fixed=cannot_differ(setup_for(LEAGUE, settings), setup_for(LEAGUE), METRICS))
    assert {changes[name].verdict for name in fixed.split()} == {"same"}
    assert {changes[name].verdict for name in free.split()} == {"unclear"}


def test_a_trade_is_told_for_both_teams_whether_or_not_it_is_clear():
    figures = {"points:T1": (80, 86, 1), "playoff_odds:T1": (0.4, 0.6, 0.05), "points:T0": (90, 89, 2)}
    gains, loses, *_ = said(figures, {"moves": [{"player": "Rémi T0 F1", "to": "T1"}]})
    assert gains.startswith("Town 1 (T1): +6.0 ± 1.0 points a season; playoff odds from 40.0% to 60.0% (+20.0 ± 5.0)")
    assert loses.startswith("Town 0 (T0): -1.0 ± 2.0 points")
    assert "luck" in loses and "luck" not in gains


@pytest.mark.parametrize("seasons", [2, 4, 30])
def test_luck_alone_seldom_names_one_of_32_teams(seasons):
    dice, trials, named, outside = np.random.default_rng(seasons), 150, 0, 0
    metrics = {f"points:{n}": Metric(f"points:{n}", "", "teams", headline=False) for n in range(32)}
    for _ in range(trials):
        points = 90 + dice.integers(-3, 4, (2, seasons, 32))
        pair = PairedRatios(32)
        pair.add(*np.stack([points, np.ones_like(points), np.zeros_like(points)], axis=3))
        table = pd.DataFrame({"variant": "mine", "metric": list(metrics), **pair.estimates()._asdict()})
        named += bool(worth_showing(changes_in(table, "mine", metrics, seasons), []))
        outside += ((table.low > 0) | (table.high < 0)).any()
    assert outside / trials > 0.6  # taking each interval at its word would name one most times
    assert named / trials < 0.1


@pytest.mark.parametrize("metric", ["home_win_share", "shootout_conversion_shot:2", "points:T0"])
@pytest.mark.parametrize(("errors", "verdict"), [(2.3, "unclear"), (4.5, "changed")])
def test_every_kind_of_figure_allows_for_how_many_were_looked_at(metric, errors, verdict):
    """A change of 2.3 standard errors comes by luck once in 47 looks, and one of 4.5 once in 150,000."""
    figures = dict.fromkeys(METRICS, (0.25, 0.25, 0.0196)) | {metric: (0.25, 0.25 + errors / 100, 0.0196)}
    change = changes_of(figures, seasons=10_000)[metric]
    assert change.low > 0 and change.verdict == verdict


def test_the_allowance_covers_every_variant_and_goals_too():
    """2.2 standard errors would pass alone, and 2.9 would pass among four figures but not among forty."""
    for variants, errors, verdict in ((1, 2.2, "unclear"), (1, 2.9, "changed"), (10, 2.9, "unclear")):
        rows = [(n, name, 1, 1, 0, -1.96, 1.96) for n in range(variants) for name in METRICS]
        table = pd.DataFrame(rows, columns=["variant", "metric", "mean", "baseline", "difference", "low", "high"])
        table = table.astype({"difference": float})
        table.loc[0, ["difference", "low", "high"]] = errors, errors - 1.96, errors + 1.96
        assert changes_in(with_estimates(table, "difference"), 0, METRICS, 10_000)["goals_per_game"].verdict == verdict


@pytest.mark.slow
def test_dice_alone_give_a_finding_in_at_most_one_comparison_in_twenty():
    setup = setup_for(read_league(SAMPLE))
    assert false_share(setup, seasons_of(setup, 400), seasons=30, variants=2, trials=600) <= 0.05


def test_with_three_point_wins_teams_are_judged_by_rank():
    figures = {f"points:T{n}": (90, 125, 0.5) for n in range(4)} | {"rank:T3": (3, 2.5, 0.1)}
    *_, scale, teams = said(figures, {"season.points.win": 3})
    assert "judged by rank and playoff odds" in scale
    assert teams == "Some teams gain or lose by more than luck: T3 rank -0.5 ± 0.1. A lower rank is better."


def test_a_change_in_the_playoffs_is_told():
    sentences = said({"series_length": (5.8, 4.1, 0.05)}, {"season.best_of": 5})
    assert "The playoffs change: games a series from 5.80 to 4.10 (-1.70 ± 0.05)." in sentences


def test_shorter_series_are_judged_by_their_upsets():
    sentences = " ".join(said({"upset_share": (0.4, 0.46, 0.01)}, {"season.best_of": 1}))
    assert "It rewards luck in the playoffs: the lower-placed team wins 46.0% of series, against 40.0%" in sentences


def test_ones_own_chart_is_not_graded_on_gambrills_aims():
    own = {"rules.shootout": "chart", "charts.net_approach.rolls.7": "SAVE"}
    sentences = " ".join(said({"shootout_conversion": (0.33, 0.46, 0.005)}, own))
    assert "shooters score 46.0% of the time" in sentences and "?" not in sentences


def test_a_chart_that_is_never_read_gets_a_hint():
    own = {"charts.net_approach.rolls.7": "SAVE"}
    variants = {"base": {}, "unread": own, "read": own | {"rules.penalty_shot": "chart"}}
    assert warnings_about({name: setup_for(LEAGUE, given) for name, given in variants.items()}) == [
        'Variant unread changes charts.net_approach, which its games never read. Add rules.shootout = "chart".'
    ]


def test_conversion_is_shown_by_shot_rating():
    figures = {"shootout_conversion": (0.3, 0.6, 0.01), "shootout_conversion_shot:2": (0.3, 0.4, 0.2)}
    assert [change.metric.name for change in worth_showing(changes_of(figures), [])] == list(figures)


def test_a_team_that_really_moves_is_named():
    figures = {f"points:T{n}": (90, 90.2, 0.5) for n in range(3)} | {"points:T3": (90, 88, 0.5)}
    assert "by more than luck: T3 points -2.0 ± 0.5." in said(figures, {"rules.fatigue": False})[-1]


def test_small_figures_are_not_rounded_away():
    shots = METRICS["shots_per_game"]
    assert shots.show_both(57.51, 57.48) == ("57.51", "57.48")
    assert shots.show_change(-0.03, -0.01) == "-0.03 ± 0.02"
    assert (shots.show_change(0, 0), shots.show(math.nan), replace(shots, share=True).show(1e-5)) == (
        "0",
        "n/a",
        "<0.1%",
    )


def test_differences_are_written_as_in_a_config():
    assert describe(Difference("rules.fatigue", True, False)) == "rules.fatigue: true → false"
    assert describe(Difference("season.keep_until", None, "2026-01-15")).endswith("not set → 2026-01-15")
    move = {"player": "Bo", "to": "T1", "depth": 2}
    assert describe(Difference("moves", [], [move])) == "moves: none → Bo to T1 at depth 2"
    rolls = ["SAVE"] * 11
    difference = Difference("charts.net_approach.rolls", rolls, [*rolls[1:], "GOAL"])
    assert describe(difference) == "charts.net_approach.rolls.12: SAVE → GOAL"
