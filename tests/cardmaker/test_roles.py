"""Each rating that needs no trial, by itself. What it comes from is in the table of docs/making-cards.md."""

import pytest

from sim.cardmaker.rates import real_rates
from sim.cardmaker.ratings import goalie_cards, roles, skater_cards
from sim.files.charts import full_charts
from sim.model.settings import Rules
from tests.cardmaker.seasons import A_TEAM, FORWARDS, GAMES, level_season

CHARTS = full_charts()


def places(changes, **rules):
    return roles(real_rates(level_season(changes)), Rules(**rules), CHARTS)


def cards(changes):
    season = level_season(changes)
    return skater_cards(season, real_rates(season), places(changes), CHARTS)


def goalies(changes):
    season = level_season(goalies=changes)
    return goalie_cards(season, real_rates(season))


@pytest.mark.parametrize(
    ("figure", "more", "less"), [("assists", 30, 10), ("minutes", 1600, 900), ("plus_minus", 10, -10)]
)
@pytest.mark.parametrize("shift_chart", [False, True])
def test_depth_follows_points_ice_time_and_plus_minus(figure, more, less, shift_chart):
    depth = places({7: {figure: more}, 2: {figure: less}}, shift_chart=shift_chart).depth[:FORWARDS]
    assert (depth.idxmin(), depth.idxmax()) == (7, 2)


def test_with_the_shift_chart_ice_time_comes_before_points():
    scorer_and_checker = {3: {"goals": 30}, 8: {"minutes": 20 * GAMES}}
    assert places(scorer_and_checker).depth[:FORWARDS].idxmin() == 3
    assert places(scorer_and_checker, shift_chart=True).depth[:FORWARDS].idxmin() == 8


def test_one_who_hardly_played_is_last_by_depth():
    same_rates = {"games": 20, "minutes": 320, "goals": 3, "assists": 5}
    assert places({0: same_rates}).depth[:FORWARDS].idxmax() == 0


def test_pp_depth_goes_by_power_play_points_and_with_two_units_mostly_by_goals():
    changes = {4: {"pp_goals": 8}, 9: {"pp_assists": 14}, 1: {"assists": 40}}
    assert places(changes).pp_depth[[9, 4, 1]].tolist() == [1, 2, 3]
    assert places(changes, two_units=True).pp_depth[[4, 9, 1]].tolist() == [1, 2, 3]


def test_two_units_have_four_killers_of_each_group():
    """Rule 13.5: two units of two forwards and two defensemen. The next two are spares, and the rest never kill."""
    ratings = places({11: {"sh_goals": 9}, 17: {"sh_assists": 12}}, two_units=True).pk_defense.clip(upper=3)
    assert sorted(ratings[:FORWARDS]) == [1] * 6 + [2] * 2 + [3] * 4
    assert sorted(ratings[FORWARDS:A_TEAM]) == [2] * 2 + [3] * 4
    assert ratings[11] == ratings[17] == 3


def test_a_killer_who_misses_half_the_games_makes_room_for_another():
    changes = {number: {"sh_goals": 2 * number, "goals": 40} for number in range(FORWARDS)}
    changes[11] = changes[10] = {"games": GAMES // 2, "minutes": 8 * GAMES, "sh_goals": 15, "goals": 20}
    assert (places(changes, two_units=True).pk_defense[:FORWARDS] >= 3).sum() == 5


def test_ice_time_that_nothing_explains_marks_a_killer():
    assert places({9: {"minutes": 24 * GAMES}}, two_units=True).pk_defense[9] >= 3
    assert places({}, two_units=True).pk_defense[9] < 3


@pytest.mark.parametrize(
    ("rating", "figure", "most", "least", "ratings"),
    [
        ("defense", "plus_minus", 30, -30, (5, 1)),
        ("penetration", "assists", 60, 2, (4, 1)),
        ("tendency", "shots", 60, 300, (4, 1)),
        ("shot_stars", "goals", 50, 3, (2.5, -0.5)),  # the ends of 36 men are 1.9 deviations out, at 0.8 stars each
    ],
)
def test_the_best_and_the_worst_get_the_ends_of_a_rating(rating, figure, most, least, ratings):
    best, worst, *_ = cards({0: {figure: most}, 1: {figure: least}})
    assert (getattr(best, rating), getattr(worst, rating)) == ratings


def test_short_handed_points_raise_defense_and_scoring_explains_plus_minus():
    killer, scorer, *_ = cards({0: {"sh_assists": 5}, 1: {"assists": 60}})
    assert (killer.defense, scorer.defense) == (5, 1)


def test_the_median_regular_has_one_star_and_a_shootout_record_counts():
    good, poor, usual, *_ = cards({n: {"shootout_attempts": 10, "shootout_goals": 8 - 8 * n} for n in (0, 1)})
    assert poor.shot_stars < usual.shot_stars == 1 < good.shot_stars


def test_face_offs_go_by_draws_taken_and_won():
    draws = {1: (600, 400), 2: (450, 550), 3: (30, 10), FORWARDS: (600, 400)}
    made = cards({number: {"faceoff_wins": won, "faceoff_losses": lost} for number, (won, lost) in draws.items()})
    assert [made[number].faceoff for number in draws] == [2, 1, 0, 0]


def test_without_draws_face_offs_go_by_position_and_points():
    assert [card.faceoff for card in cards({0: {"goals": 40}, 1: {"goals": 40}})[:4]] == [2, 0, 0, 1]


def test_a_forward_plays_the_point_as_far_as_he_outscores_the_second_defenseman():
    """That man has 6 power-play points, and the first defenseman's do not matter."""
    assists = {0: 18, 1: 10, 2: 7, 3: 4, FORWARDS: 19}
    made = cards({number: {"pp_assists": count} for number, count in assists.items()})
    assert [made[number].point for number in assists] == ["POINT", "POINT**", "POINT*", "", ""]


def test_injury_goes_by_the_games_that_he_missed():
    iron_man, often_hurt, *_ = cards({1: {"games": 20}})
    assert (iron_man.injury, often_hurt.injury) == ("AAA", "F")


def test_a_goalies_starts_give_his_share_and_how_soon_he_tires():
    """A run of starts averages 3 games for one who starts 3 in 4, and a third of a game for the other."""
    first, second, *_ = goalies({0: {"starts": 60}, 1: {"starts": 20}})
    assert (first.start_pct, second.start_pct) == (75, 25)
    assert (first.fatigue, second.fatigue) == (pytest.approx(1 + 2.5 * 3, abs=0.5), round(1 + 2.5 / 3))


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"goals_against": 80}, {"goals_against": 130}),
        ({"shootout_attempts": 30, "shootout_goals": 2}, {"shootout_attempts": 30, "shootout_goals": 20}),
    ],
)
def test_shot_save_follows_saves_and_the_median_goalie_has_a_star_and_a_half(better, worse):
    best, worst, usual, _ = goalies({0: better, 1: worse})
    assert worst.save_stars < usual.save_stars == 1.5 < best.save_stars
