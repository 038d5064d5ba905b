"""Each lever by itself, as in the table of docs/making-cards.md. Nothing is played: the trials are written by hand."""

from dataclasses import replace

import numpy as np
import pytest

from sim.cardmaker.adjustments import Gaps, Trial, adjust, deserved_worth, likely_worth
from sim.cardmaker.fit import CardMaker, hidden_worth
from sim.cardmaker.levers import fair_passing, first_guess
from sim.model.settings import Rules
from tests.cardmaker.seasons import A_TEAM, FORWARDS, GAMES, GOALIE, SKATER, level_season
from tests.cardmaker.test_columns import goal_odds, odds

MAKER = CardMaker(level_season())
RATES, GOALS = MAKER.rates, A_TEAM * SKATER["goals"]
MINUTES = np.full(2 * A_TEAM, 16.0)
EVERYONE = slice(None)


def trial(table="skaters", who=0, **figures):
    """The level season to the letter, but for these figures of one skater, goalie or team."""
    usual = {
        "skaters": (2 * A_TEAM, SKATER | {"toi_s": 60 * SKATER["minutes"]}),
        "goalies": (4, GOALIE),
        "teams": (2, {"games": GAMES, "goals_against": GOALS, "power_plays": 3 * GAMES, "past_regulation": 16}),
    }
    tables = {name: {k: np.full(size, float(v)) for k, v in each.items()} for name, (size, each) in usual.items()}
    tables["teams"] |= {name: np.full(2, 8.0) for name in ("undecided", "home_edge", "won_by_three")}
    tables["goalies"]["shutouts"] = np.full(4, 2.0)
    tables["shootouts"] = {"attempts": np.array(1000.0), "goals": np.array(325.0)}
    for figure, value in figures.items():
        tables[table][figure][who] = value
    for name, figure in (("skaters", "goals"), ("goalies", "goals_against"), ("teams", "goals_against")):
        tables[name][f"expected_{figure}"] = tables[name][figure]
    return Trial(100, **tables)


def adjusted(played, rates=RATES, gain=1.0, ratings_too=True, start=None, **rules):
    levers = replace(first_guess(rates, False), **start or {})
    adjust(levers, Gaps(rates, Rules(**rules), MAKER.league(levers), played), gain, ratings_too)
    return levers


STILL = adjusted(trial())


def test_a_trial_that_matches_the_season_moves_nothing():
    start = first_guess(RATES, False)
    # Passes follow the trial's ice time, restraint follows plus/minus, and Assist settles on a printed rating.
    for lever in vars(start).keys() - {"passing", "restraint", "assist"}:
        assert getattr(STILL, lever) == pytest.approx(getattr(start, lever), abs=1e-6), lever


@pytest.mark.parametrize(
    ("figure", "lever"),
    [("shots", "on_net"), ("goals", "inside_odds"), ("pp_goals", "pp_bonus"), ("assists", "assist"), ("pim", "fouls")],
)
def test_a_skaters_lever_makes_up_for_his_own_gap(figure, lever):
    """A teammate has what he lacks, so that the totals are right."""
    real = SKATER[figure]
    after = adjusted(trial(who=[0, 1], **{figure: [0.9 * real, 1.1 * real]}))
    short, over, *others = getattr(after, lever) - getattr(STILL, lever)
    assert short > 0 > over and others == pytest.approx([0] * len(others), abs=1e-6)


def test_goals_a_tenth_short_raise_the_odds_by_about_a_ninth_and_the_gain_is_the_share_of_that():
    for gain in (1, 0.5):
        after = adjusted(trial(who=[0, 1], goals=[10.8, 13.2]), gain=gain)
        assert after.inside_odds[0] / STILL.inside_odds[0] == pytest.approx((10 / 9) ** gain, rel=0.01)


def test_all_of_the_leagues_gap_in_goals_is_closed_whatever_the_gain():
    after = adjusted(trial(who=EVERYONE, goals=10.8), gain=0.3)
    assert after.inside_odds / STILL.inside_odds == pytest.approx(10 / 9, rel=0.01)


def test_a_man_off_the_power_play_gets_no_great_bonus():
    assert adjusted(trial(pp_goals=0.1)).pp_bonus[0] < 0.35 < adjusted(trial(pp_goals=0.1), two_units=True).pp_bonus[0]


def test_one_who_cannot_get_his_shots_is_rated_up():
    after = adjusted(trial(shots=60), start={"on_net": np.ones(2 * A_TEAM)})
    assert after.offense[0] > STILL.offense[0] and after.offense[1] == STILL.offense[1]


def test_late_rounds_leave_ratings_alone_and_mend_assists_by_passes():
    after, start = adjusted(trial(assists=18, sh_goals=9), ratings_too=False), first_guess(RATES, False)
    assert (after.assist == start.assist).all() and after.penalty_killing == 0
    assert after.passing_trim[0] > 0 and after.passing_trim[1] == pytest.approx(0)


@pytest.mark.parametrize("shift_chart", [False, True])
def test_too_many_pluses_loosen_his_checking(shift_chart):
    played, level = trial(who=[0, 1], plus_minus=[10, -10]), adjusted(trial(), shift_chart=shift_chart)
    plus, minus, *_ = adjusted(played, shift_chart=shift_chart).looseness - level.looseness
    assert plus > 0 > minus


def test_one_who_is_worth_too_little_is_tightened():
    hidden = np.zeros(2 * A_TEAM)
    hidden[:2] = -0.02, 0.02
    level, after = (adjusted(trial(), start={"hidden_worth": each}, shift_chart=True) for each in (0 * hidden, hidden))
    assert after.looseness[0] < level.looseness[0]
    assert after.looseness[1] > level.looseness[1]


def test_under_matchups_defense_ratings_and_penalty_killing_follow_plus_minus():
    after = adjusted(trial(who=[0, 1], plus_minus=[30, -10]), matchups=2)
    assert after.defense[0] < 0 < after.defense[1] and after.team_killing[0] > 0 > after.team_killing[1]
    assert not adjusted(trial(who=[0, 1], plus_minus=[30, -10])).defense.any()


def test_too_many_wins_by_three_have_goalies_pulled_sooner():
    rates = replace(RATES, won_by_three=0.1)
    assert adjusted(trial("teams", ..., won_by_three=10), rates).early_pull > adjusted(trial(), rates).early_pull == 0


@pytest.mark.parametrize(("form", "big_save", "score_effect"), [(0.25, 10, 0), (0, 0, 0), (-0.125, 0, 3)])
def test_more_shutouts_come_from_big_saves_and_fewer_from_the_score_effect(form, big_save, score_effect):
    numbers = replace(STILL, form=form).numbers()
    assert (numbers["big_save"], numbers["score_effect"]) == (big_save, score_effect)


def test_a_team_that_allows_too_few_is_loosened():
    tight, loose = adjusted(trial("teams", goals_against=0.9 * GOALS)).team_allows - STILL.team_allows
    assert tight > 0 > loose


def test_a_goalie_is_fitted_against_the_other_goalies():
    stingy, *others = adjusted(trial("goalies", goals_against=90)).goalie_odds
    assert stingy > 0.3 > max(others) and np.mean([stingy, *others]) == pytest.approx(0.3, abs=0.002)
    assert adjusted(trial("goalies", EVERYONE, goals_against=90)).goalie_odds == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("table", "figure", "real", "lever", "sign"),
    [
        ("teams", "power_plays", 3 * GAMES, "severity", -1),
        ("skaters", "sh_goals", 1, "penalty_killing", 1),
        ("skaters", "pp_goals", 2, "power_play", 1),
        ("shootouts", "goals", 325, "one_on_one", 1),
        ("teams", "past_regulation", 16, "point_cards", 1),
        ("teams", "undecided", 8, "overtime_push", -1),
        ("teams", "home_edge", 8, "home_push", 1),
        ("goalies", "shutouts", 2, "form", 1),
    ],
)
def test_a_leagues_lever_makes_up_for_its_gap(table, figure, real, lever, sign):
    rates = replace(RATES, past_regulation=16 / GAMES, undecided=0.1, home_edge=0.1, shutouts=0.05)
    short, level, over = (
        sign * getattr(adjusted(trial(table, ..., **{figure: share * real}), rates), lever) for share in (0.9, 1, 1.1)
    )
    assert short > level == pytest.approx(sign * getattr(STILL, lever)) and level > over


def test_empty_net_goals_are_those_that_no_goalie_is_charged_with():
    """The trial has 4 of every 108 goals, and the season had 6."""
    after = adjusted(trial("goalies", EVERYONE, goals_against=104), replace(RATES, empty_net=6 / 108))
    assert after.empty_net / STILL.empty_net == pytest.approx(6 / 4, rel=0.03)


def written(**levers):
    """The league from the first guess, with everyone's lever at the value given."""
    start = first_guess(RATES, False)
    return MAKER.league(replace(start, **{name: 0 * getattr(start, name) + to for name, to in levers.items()}))


def allowed(league):
    return odds(league.skaters[0].defending, *(f"ALLOW-{kind}" for kind in ("BKW", "IN", "DRIVE", "OUT")))


def close_in(league):
    return odds(league.skaters[0].passing, "REB-LW", "REB-RW", "IN-LW", "IN-RW")


@pytest.mark.parametrize(
    ("lever", "low", "high", "printed"),
    [
        ("on_net", 0.5, 0.9, lambda made: -odds(made.skaters[0].inside, "LOSE")),
        ("on_net", 1.0, 1.25, lambda made: odds(made.skaters[0].defending, "TAKE-IN", "TAKE-OUT", "TAKE-DRIVE")),
        ("inside_odds", 0.05, 0.1, lambda made: goal_odds(made.skaters[0].inside, "")),
        ("pp_bonus", 0.1, 0.5, lambda made: goal_odds(made.skaters[0].inside, "+")),
        ("one_on_one", 0.2, 0.3, lambda made: odds(made.skaters[0].rebound, "X-REB")),
        ("offense", 2, 3, lambda made: made.skaters[0].offense),
        ("passing", 0.4, 1.2, close_in),
        ("passing_trim", 0, 0.5, close_in),
        ("looseness", -0.5, 0.5, allowed),
        ("looseness", 1, 2, lambda made: -close_in(made)),
        ("defense", -1, 1, lambda made: made.skaters[0].defense),
        ("team_killing", -1, 1, lambda made: made.skaters[0].pk_defense or made.skaters[0].defense),
        ("team_allows", 0.3, 0.7, allowed),
        ("team_allows", 0.3, 0.7, lambda made: odds(made.goalies[0].rolls, "REBOUND", "FACEOFF")),
        ("goalie_odds", 0.25, 0.35, lambda made: odds(made.goalies[0].rolls, "GOAL")),
        ("fouls", 0.2, 0.6, lambda made: odds(made.skaters[0].defending, "PENALTY")),
        ("severity", -1, 1, lambda made: ["D", "C", "B", "A", "AA"].index(made.skaters[0].penalty)),
        ("penalty_killing", -2, 0, lambda made: made.skaters[0].pk_defense or made.skaters[0].defense),
        ("penalty_killing", 0, 2, lambda made: made.skaters[0].sh_breakaway),
    ],
)
def test_a_lever_moves_its_part_of_the_card(lever, low, high, printed):
    assert printed(written(**{lever: low})) < printed(written(**{lever: high}))


@pytest.mark.parametrize(
    ("assist", "step", "passing", "printed"),
    [(4.4, 1, 1, (4, False)), (4.4, 0.5, 1, (5, True)), (4.9, 0.5, 1, (5, False)), (4.1, 1, 2.3, (5, False))],
)
def test_half_an_assist_rating_is_the_next_with_a_star(assist, step, passing, printed):
    card = written(assist=assist, assist_step=step, passing=passing).skaters[0]
    assert (card.assist, card.assist_star) == printed


def test_a_playmaker_passes_better_than_a_scorer():
    rates = CardMaker(level_season({0: {"assists": 30}, 1: {"goals": 22}})).rates
    playmaker, scorer, usual, *_ = fair_passing(rates, MINUTES)
    assert playmaker > usual > scorer


def test_a_point_is_worth_a_quarter_of_a_goal_a_plus_a_third_and_a_defenseman_gets_seven_tenths():
    """OAK's mean plus/minus is 1."""
    worth = GAMES * deserved_worth(CardMaker(level_season({0: {"plus_minus": A_TEAM}})).rates)
    assert worth[[0, 1, A_TEAM, A_TEAM + FORWARDS]].tolist() == pytest.approx(
        [32 / 4 + (18 - 0.3) / 3, 32 / 4 - 0.3 / 3, 32 / 4, 0.7 * 32 / 4]
    )


@pytest.mark.parametrize(
    ("lever", "sign"), [("passing", 1), ("inside_odds", 1), ("looseness", -1), ("fouls", -1), ("offense", -1)]
)
def test_a_card_is_valued_by_what_is_printed_on_it(lever, sign):
    levers = first_guess(RATES, False)
    before = likely_worth(RATES, MAKER.league(levers), MINUTES)[0]
    more = getattr(levers, lever) + (np.arange(2 * A_TEAM) == 0) * (0.2 if lever == "inside_odds" else 1)
    assert sign * (likely_worth(RATES, MAKER.league(replace(levers, **{lever: more})), MINUTES)[0] - before) > 0


def test_sitting_a_man_out_shows_the_worth_that_his_card_hides():
    """OAK's goal difference falls by 16 without its second skater, who sits in the same turn as ELM's first."""

    def hidden(fall):
        def play(league, seasons):
            return replace(trial(), teams={"expected_difference": np.array([-fall * league.skaters[1].sits_out, 0])})

        return hidden_worth(RATES, replace(written(), forwards=FORWARDS - 1), play)

    # With two teams half of the fall counts, and a tenth of that is luck. The two men share what is left.
    expected = np.zeros(2 * A_TEAM)
    expected[[1, A_TEAM]] = np.array([0.5, -0.5]) * 16 / 2 * 0.9 / GAMES
    assert hidden(16) - hidden(0) == pytest.approx(expected)
