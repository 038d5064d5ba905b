import io

import matplotlib
import pytest
from matplotlib.figure import Figure
from pytest import approx

import sim
from sim import analysis
from tests.analysis.examples import ODD_NAMES, compared


def drawn(plot, *args, **options):
    return plot(*args, ax=Figure().subplots(), **options)


def rows(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


@pytest.mark.parametrize(
    ("name", "args", "stat"),
    [
        ("points_ranges", (), "points"),
        ("leaders", ("goals",), "goals"),
        ("leaders", ("shutouts",), "shutouts"),
        ("plus_minus", (), "plus_minus"),
        ("games_lost", (), "games_lost"),
    ],
)
def test_a_range_plot_puts_each_mean_and_range_on_its_own_row(example, name, args, stat):
    table = getattr(analysis, name)(example("plain"), *args)
    ax = drawn(getattr(analysis, f"plot_{name}"), example("plain"), *args)
    assert rows(ax) == list(table["name"])
    assert ax.yaxis_inverted()
    assert list(ax.lines[-1].get_xdata()) == list(table[stat])
    bands = [(start[0], end[0]) for start, end in ax.collections[0].get_segments()]
    assert bands == list(zip(table.low, table.high, strict=True))


@pytest.mark.parametrize("by", ["period", "minute", "strength", "shot", "venue", "score_state"])
def test_bars_are_as_high_as_their_rates(example, by):
    table = analysis.goal_rates(example("plain"), by)
    ax = drawn(analysis.plot_goal_rates, table)
    column = "per_60" if by in ("period", "minute", "score_state", "strength") else "per_game"
    assert [bar.get_height() for bar in ax.patches] == list(table[column])


def test_empty_nets_are_stacked_apart_from_the_scores_effect(example):
    table = analysis.goal_rates(example("modern"), "score_state")
    heights = [bar.get_height() for bar in drawn(analysis.plot_goal_rates, table).patches]
    assert heights == approx([*(table.per_60 - table.empty_net_per_60), *table.empty_net_per_60])
    table = analysis.goal_rates(example("modern"), ["venue", "score_state"])
    home = drawn(analysis.plot_goal_rates, table).lines[0].get_ydata()
    assert list(home) == approx(list((table.per_60 - table.empty_net_per_60)[:7]))


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("shot_conversion", "odds"),
        ("goals_above_expected", "luck"),
        ("goals_saved", "goals_saved"),
        ("on_ice_rates", "expected_against"),
        ("line_combinations", "expected_against"),
    ],
)
def test_the_plots_of_plays_show_their_frames(example, name, column):
    table = getattr(analysis, name)(example("modern"))
    assert list(drawn(getattr(analysis, f"plot_{name}"), table).lines[-1].get_xdata()) == list(table[column])


def test_several_keys_are_drawn_as_lines(example):
    table = analysis.goal_rates(example("plain"), ["venue", "score_state"])
    lines = {line.get_label(): list(line.get_ydata()) for line in drawn(analysis.plot_goal_rates, table).lines}
    assert lines == {"Home": list(table.per_60[:7]), "Away": list(table.per_60[7:])}
    with pytest.raises(sim.InputError, match="would need 8 lines"):
        drawn(analysis.plot_goal_rates, example("plain"), ["team", "minute"])


def test_the_other_plots_show_their_frames(example):
    run = example("plain")
    odds, fatigue, rates = analysis.playoff_odds(run), analysis.fatigue_rates(run), analysis.goal_rates(run)
    assert [bar.get_width() for bar in drawn(analysis.plot_playoff_odds, odds).patches] == [*odds.playoffs, *odds.title]
    heights = [bar.get_height() for bar in drawn(analysis.plot_fatigue_rates, fatigue).patches]
    assert heights == [fatigue.per_shot[0], fatigue.if_fresh[1], fatigue.per_shot[1]]
    heights = [bar.get_height() for bar in drawn(analysis.plot_goal_rates, run).patches]
    assert heights == [rates.per_game[0], rates.per_60[0]]

    scores, ax = analysis.final_scores(run), drawn(analysis.plot_final_scores, run)
    across, up = (
        [int(label.get_text()) for label in labels] for labels in (ax.get_xticklabels(), ax.get_yticklabels())
    )
    cell = (across.index(scores.winner[0]) + 0.5, up.index(scores.loser[0]) + 0.5)
    assert [text.get_text() for text in ax.texts if text.get_position() == cell] == [f"{100 * scores.share[0]:.1f}"]

    margins, ax = analysis.score_distribution(run, "margin"), drawn(analysis.plot_score_distribution, run, "margin")
    assert (ax.patches[1].get_height(), ax.lines[0].get_ydata()[1]) == (margins.share[1], margins.poisson[1])

    cards = analysis.real_against_simulated(example("odd names"))
    across, up = drawn(analysis.plot_real_against_simulated, cards, stat="goals").lines[0].get_data()
    assert (list(across), list(up)) == (list(cards.real_goals), list(cards.goals))


def test_variants_are_plotted_by_level_or_by_change(tmp_path):
    comparison = compared(tmp_path, {"base": {}, "_chart": {"rules": {"shootout": "chart"}}}, seasons=3)
    ax = drawn(analysis.plot_by_variant, comparison, "shootout_odds_shot")
    assert [text.get_text().strip() for text in ax.get_legend().get_texts()] == ["base", "_chart"]
    assert rows(ax)[-1] == "★★★"
    own = comparison.table.set_index(["variant", "metric"]).loc["_chart", "shootout_conversion"]
    ax = drawn(analysis.plot_by_variant, comparison, "shootout_conversion", change=True)
    assert rows(ax) == ["_chart"]
    assert list(ax.collections[0].get_segments()[0][:, 0]) == approx([own.low, own.high])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name",
    ["league_rates", "goal_rates", "fatigue_rates", "score_distribution", "final_scores", "leaders", "games_lost"],
)
def test_a_run_in_which_no_game_was_played_is_plotted_without_complaint(example, name):
    getattr(analysis, f"plot_{name}")(example("all kept"), ax=(figure := Figure()).subplots())
    figure.savefig(picture := io.BytesIO())
    assert picture.getvalue().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text(example):
    ax = drawn(analysis.plot_points_ranges, example("odd names"))
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    assert f">{ODD_NAMES[1]}</text>" in svg.getvalue()
    assert "<script>" not in svg.getvalue()


def test_a_plot_makes_its_own_figure_and_leaves_matplotlibs_settings_alone(example):
    matplotlib.use("agg")
    from matplotlib import pyplot

    before = dict(matplotlib.rcParams)
    ax = analysis.plot_leaders(example("plain"), top=3)
    assert ax.figure is pyplot.gcf()
    assert dict(matplotlib.rcParams) == before
    pyplot.close(ax.figure)


def test_the_wrong_frame_is_explained(example):
    with pytest.raises(sim.InputError, match="a whole frame from leaders"):
        analysis.plot_leaders(example("plain").games)
    with pytest.raises(sim.InputError, match="no real 'gaols' to plot; did you mean goals"):
        drawn(analysis.plot_real_against_simulated, example("odd names"), stat="gaols")
