import numpy as np
import pytest
from scipy import stats

from benchmarks.intervals import coverage, long_run
from sim.runs.standings import odds_interval
from sim.studies.intervals import PairedRatios, Ratios, paired_odds_interval, widening


def with_luck(ratios, luck=0):
    ratios = np.array(ratios, float)
    return np.concatenate([ratios, np.broadcast_to(luck, ratios.shape[:-1])[..., None]], axis=-1)


def estimates(variant, baseline, fewest=0, at_once=1000):
    """Of one metric, from each season's (numerator, denominator)."""
    variant, baseline = (with_luck(side)[:, None] for side in (variant, baseline))
    pair = PairedRatios(1)
    for first in range(0, len(variant), at_once):
        pair.add(variant[first : first + at_once], baseline[first : first + at_once])
    return [column[0] for column in pair.estimates(fewest)[:5]]


def test_a_rate_is_a_ratio_of_totals():
    mean, baseline, difference, *_ = estimates([(1, 1), (9, 99)], [(0, 10), (2, 30)])
    assert (mean, baseline, difference) == pytest.approx((0.1, 0.05, 0.05))


@pytest.mark.parametrize("at_once", [1, 4, 1000])
def test_with_a_fixed_denominator_it_is_the_paired_t_interval(at_once):
    ours, theirs = [93, 101, 88, 97, 110, 95], [90, 99, 89, 91, 104, 95]
    expected = stats.ttest_rel(ours, theirs).confidence_interval()
    *_, low, high = estimates([(n, 1) for n in ours], [(n, 1) for n in theirs], at_once=at_once)
    assert (low, high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("seasons", [5, 20, 100])
def test_intervals_cover_a_known_difference_95_times_in_100(seasons):
    dice, trials = np.random.default_rng(seasons), 4000
    # Seasons differ in attempts and in how easy they are, and both variants share that luck.
    tries = dice.poisson(dice.uniform(40, 160, (seasons, trials)))
    more_tries = tries + dice.poisson(20, tries.shape)
    ease = dice.normal(0, 0.04, tries.shape)
    pair = PairedRatios(trials)
    pair.add(
        with_luck(np.stack([dice.binomial(more_tries, 0.5 + ease), more_tries], axis=2)),
        with_luck(np.stack([dice.binomial(tries, 0.3 + ease), tries], axis=2)),
    )
    found = pair.estimates()
    assert np.mean((found.low <= 0.2) & (found.high >= 0.2)) == pytest.approx(0.95, abs=0.015)


def test_an_interval_of_odds_holds_the_truth_at_least_93_times_in_100():
    """Exactly. Coverage is at its lowest just outside some interval's end, so those are the odds that are tried."""
    for seasons in (*range(20, 121), 300, 1000):
        wins = np.arange(seasons + 1)
        low, high = odds_interval(wins, seasons)
        odds = np.concatenate([low - 1e-9, high + 1e-9]).clip(0.01, 0.99)
        fewest, most = np.searchsorted(high, odds), np.searchsorted(low, odds, "right") - 1
        assert (stats.binom.cdf(most, seasons, odds) - stats.binom.cdf(fewest - 1, seasons, odds)).min() >= 0.93
    expected = stats.binomtest(81, 263).proportion_ci(method="wilsoncc")
    assert odds_interval(np.array(81), 263) == pytest.approx(tuple(expected), abs=1e-5)


@pytest.mark.parametrize("seasons", [20, 21, 25, 30, 50, 100])
def test_an_interval_of_a_change_in_odds_holds_the_truth_at_least_93_times_in_100(seasons):
    """Exactly, for any chance that a season is gained and any that it is lost, so however the dice are shared."""
    gains, losses = np.array([(a, b) for a in range(seasons + 1) for b in range(seasons + 1 - a)]).T
    low, high = paired_odds_interval(gains - losses, gains + losses, np.array(seasons))
    for gain in np.linspace(0, 0.99, 100):
        loss = (1 - gain) * np.array([0, 0.01, 0.03, 0.1, 0.3, 0.6, 0.99, 1])[:, None]
        given_gains = stats.binom.pmf(losses, seasons - gains, loss / (1 - gain))
        covers = (low <= gain - loss) & (gain - loss <= high)
        assert ((given_gains * covers) @ stats.binom.pmf(gains, seasons, gain)).min() >= 0.93


def test_odds_are_paired_by_season():
    variant, baseline = ([[[n < wins, 1, 0]] for n in range(100)] for wins in (60, 50))
    pair = PairedRatios(1)
    pair.add(np.array(variant, float), np.array(baseline, float))
    found = pair.estimates(odds=True)
    assert 0.02 < found.low[0] < 0.1 < found.high[0] < 0.18  # apart, the two would give 0.1 ± 0.14


def test_the_same_seasons_differ_by_exactly_nothing():
    seasons = [(8123, 1311), (7999, 1307), (8200, 1313)]
    assert estimates(seasons, seasons)[2:] == [0, 0, 0]


def test_one_season_has_no_interval():
    *figures, low, high = estimates([(3, 4)], [(1, 4)])
    assert figures == [0.75, 0.25, 0.5]
    assert np.isnan([low, high]).all()


def test_nothing_over_nothing_is_null():
    mean, baseline, *rest = estimates([(0, 0), (0, 0)], [(1, 2), (2, 2)])
    assert baseline == 0.75
    assert np.isnan([mean, *rest]).all()


def test_a_few_attempts_that_all_score_are_not_a_certainty():
    assert np.isnan(estimates([(2, 2), (1, 1)], [(0, 1), (0, 2)], fewest=30)[3:]).all()
    assert np.isnan(estimates([(40, 50), (0, 0), (0, 0)], [(9, 30), (8, 30), (7, 30)])[3:]).all()


def lucky_seasons(seasons):
    """Points and games for each of two variants, and their luck."""
    dice = np.random.default_rng(seasons)
    luck = dice.integers(-20, 21, (2, seasons, 1))
    points = luck + dice.integers(85, 95, luck.shape)
    return with_luck(np.stack([points, np.ones_like(points)], axis=3), luck)


def test_an_estimate_is_where_the_line_of_least_squares_has_no_luck():
    variant, baseline = lucky_seasons(25)
    pair, alone = PairedRatios(1), Ratios.empty(1)
    pair.add(variant, baseline)
    alone.add(variant)
    found = pair.estimates()
    paired = found.estimate, found.estimate_high - found.estimate
    for seasons, figures in ((variant - baseline, paired), (variant, alone.of_means().without_luck())):
        line = stats.linregress(seasons[:, 0, 2], seasons[:, 0, 0])
        assert np.ravel(figures) == pytest.approx([line.intercept, stats.t.ppf(0.975, 23) * line.intercept_stderr])


@pytest.mark.parametrize(("seasons", "with_any"), [(1, 1), (9, 9), (50, 9), (50, 0)])
def test_with_too_few_seasons_of_luck_the_estimate_is_the_plain_figure(seasons, with_any):
    both, pair = lucky_seasons(seasons), PairedRatios(1)
    both[:, with_any:, :, 2] = 0
    pair.add(*both)
    found = pair.estimates()
    assert np.array_equal(found[2:5], found[5:], equal_nan=True)


def test_estimates_hold_a_long_runs_plain_figures_93_to_97_times_in_100():
    base, changed = (long_run(4000, {"rules.zone_faceoff_shot": played}, games=56) for played in (True, False))
    for runs in ((base, None), (changed, base)):
        assert coverage(*runs, seasons=20, trials=4000) == pytest.approx(0.95, abs=0.02)


def test_more_looks_need_wider_intervals():
    assert widening(10**7, 0.05) == 1
    assert widening(10**7, 0.01) == pytest.approx(2.5758 / 1.96, abs=1e-3)
