"""Each summary, which reads a part at a time, against the same thing worked out plainly from whole tables."""

import math
import shutil
import subprocess
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import sim
from sim import analysis
from sim.analysis import metrics
from sim.runs.standings import Histogram
from tests.analysis.examples import TRADED, compared
from tests.places import PROJECT, SAMPLE, SHARED, needs_shared

SUMMARIES = [name for name in analysis.__all__ if not name.startswith("plot_")]
OF_PLAYS = ("shot_conversion", "goals_saved", "on_ice_rates", "line_combinations")


def played(run):
    return run.games[(run.games.playoff_round == 0) & run.games.home_shots.notna()]


def regular(run, table):
    return getattr(run, table).merge(played(run)[["season", "game"]])


def assert_ranges(table, by_season, stat):
    """`by_season` has a row for each of the table's, and a column per season."""
    assert list(table[stat]) == approx(list(by_season.mean(axis=1)))
    shares = {"least": 0, "low": 0.05, "median": 0.5, "high": 0.95, "most": 1}
    for column, share in shares.items():
        assert list(table[column]) == list(np.quantile(by_season, share, axis=1, method="inverted_cdf")), column


def test_a_histogram_grows_both_ways_and_counts_empty_seasons():
    histogram = Histogram(2)
    histogram.add_seasons(np.array([1, 1, 1, 4]), np.array([0, 0, 1, 1]), np.array([3, 4, -2, 9]))
    histogram.add_seasons(np.array([5]), np.array([0]), np.array([-11]))
    histogram.fill_with_zeros(4)
    assert list(histogram.mean()) == [(7 - 11) / 4, (9 - 2) / 4]
    assert (list(histogram.spread()["least"]), list(histogram.spread()["most"])) == ([-11, -2], [7, 9])


@pytest.mark.parametrize("name", ["plain", "ties", "kept", "partial", "128 teams"])
def test_points_ranges(example, name):
    run = example(name)
    table = analysis.points_ranges(run)
    assert_ranges(table, run.standings.pivot(index="team", columns="season", values="points").loc[table.team], "points")
    record = ["wins", "losses", "ot_losses", "ties", "goals_for"]
    means = run.standings.groupby("team", observed=True)[record].mean().loc[table.team]
    assert table[record].to_numpy() == approx(means.to_numpy())
    assert table.points.is_monotonic_decreasing


def test_one_season_is_in_the_order_of_its_standings(example):
    run = example("128 teams")  # two games each, so most places go by tiebreakers
    expected = run.standings.query("season == 2").sort_values("league_rank").team
    assert list(analysis.points_ranges(run, seasons=2).team) == list(expected)


def test_playoff_odds_count_a_bye_as_reaching_the_next_round(example):
    run = example("modern")
    odds = analysis.playoff_odds(run).set_index("team")
    assert dict(odds.loc[:, "playoffs":"title"].sum()) == approx(
        {"playoffs": 6, "round_2": 4, "round_3": 2, "title": 1}
    )
    for team, rows in run.standings.groupby("team", observed=True):
        assert odds.playoffs[team] == approx((rows.playoff_round > 0).mean())
        assert odds.title[team] == approx(rows.champion.mean())


@pytest.mark.parametrize(
    ("stat", "table"), [("points", "skater_seasons"), ("plus_minus", "skater_seasons"), ("wins", "goalie_seasons")]
)
def test_leaders_add_a_traded_players_cards_within_each_season(example, stat, table):
    run = example("plain")
    lines = getattr(run, table).merge(run.players[["player_id", "person"]])
    by_season = lines.pivot_table(stat, "person", "season", aggfunc="sum")
    leaders = analysis.leaders(run, stat, top=None)
    assert set(leaders.person) == set(lines.person[lines.games > 0])
    assert_ranges(leaders, by_season.loc[leaders.person], stat)
    assert list(analysis.leaders(run, stat, top=3)[stat]) == approx(list(by_season.mean(axis=1).nlargest(3)))


@pytest.mark.parametrize(
    ("stat", "table", "formula", "step"),
    [
        ("save_pct", "goalie_seasons", "1 - goals_against / shots_against", 0.001),
        ("goals_against_per_60", "goalie_seasons", "3600 * goals_against / toi_s", 0.01),
        ("points_per_60", "skater_seasons", "3600 * points / toi_s", 0.01),
        ("minutes_per_game", "skater_seasons", "toi_s / 60 / games", 0.1),
    ],
)
def test_leaders_in_a_rate_are_regulars_ranked_by_their_totals(example, stat, table, formula, step):
    run = example("plain")
    lines = getattr(run, table).merge(run.players[["player_id", "person"]]).drop(columns="team")
    totals, by_season = lines.groupby("person").sum(), lines.groupby(["person", "season"]).sum().eval(formula)
    regulars = totals[totals.games >= 0.3 * totals.games.max()].eval(formula)
    leaders = analysis.leaders(run, stat, top=None).set_index("person")
    assert dict(leaders[stat]) == approx(dict(regulars)) and (len(regulars) < len(totals) or "goalie" in table)
    assert leaders.index[0] == (regulars.idxmin() if stat == "goals_against_per_60" else regulars.idxmax())
    assert list(leaders.most) == approx(list(by_season.groupby("person").max()[leaders.index]), abs=0.51 * step)


def test_leaders_in_ice_time_have_a_seasons_seconds(example):
    run = example("no box scores")
    lines = run.skater_seasons.merge(run.players[["player_id", "person"]])
    leaders = analysis.leaders(run, "toi_s")
    assert_ranges(leaders, lines.pivot_table("toi_s", "person", "season", aggfunc="sum").loc[leaders.person], "toi_s")


def test_a_traded_player_has_one_row_with_both_teams(example):
    first = analysis.leaders(example("plain")).iloc[0]
    assert (first["name"], first.team) == (TRADED, "ASH/BAY")
    assert first.goals + first.assists == approx(first.points)


def test_plus_minus_has_both_ends_and_nobody_twice(example):
    run = example("plain")
    everyone = list(analysis.plus_minus(run, top=None).person)
    assert list(analysis.plus_minus(run, top=2).person) == everyone[:2] + everyone[-2:]
    assert list(analysis.plus_minus(run, top=len(everyone) - 1).person) == everyone


def seconds_played(run):
    games, goals = played(run), regular(run, "goals").query("period == 4")
    return 3600 * len(games) + 320 * games.ending.isin(["SO", "TIE"]).sum() + goals.time_s.sum()


@pytest.mark.parametrize("name", ["plain", "kept"])
@pytest.mark.parametrize("by", [None, "shot", "position", "empty_net"])
def test_goal_rates_leave_out_shootouts_playoffs_and_kept_scores(example, name, by):
    run = example(name)
    goals, table = regular(run, "goals"), analysis.goal_rates(run, by)
    goals = goals.assign(position=goals.scorer_id.map(run.players.position), empty_net=goals.goalie_id.isna())
    counts = np.array([len(goals)] if by is None else [(goals[by] == kind).sum() for kind in table[by]])
    assert list(table.goals) == list(counts)
    assert list(table.per_game) == approx(counts / len(played(run)))
    assert list(table.per_60) == approx(counts * 3600 / seconds_played(run))


def test_overtime_is_rated_by_the_time_that_was_played(example):
    run = example("plain")
    goals, games = regular(run, "goals"), played(run)
    periods = analysis.goal_rates(run, "period").set_index("period")
    overtime = seconds_played(run) - 3600 * len(games)
    assert periods.per_60["2"] == approx(3 * (goals.period == 2).sum() / len(games))
    assert periods.per_60["OT"] == approx((games.ending == "OT").sum() * 3600 / overtime)

    minutes = analysis.goal_rates(run, "minute").set_index("minute")
    clock = (goals.period - 1) * 1200 + goals.time_s
    assert dict(minutes.goals) == Counter(np.ceil(clock / 60).astype(int))
    last = clock[clock > 3900] - 3900  # eight cards leave twenty seconds for the sixth minute
    assert minutes.per_60[66] == approx(len(last) * 3600 / (last.sum() + 20 * (games.ending == "SO").sum()))


def test_there_is_no_overtime_row_without_overtime(example):
    assert list(analysis.goal_rates(example("ties"), "period").period) == ["1", "2", "3"]
    assert len(analysis.goal_rates(example("ties"), "minute")) == 60


def test_goal_rates_by_team_need_box_scores_only_for_minutes(example):
    run = example("plain")
    table = analysis.goal_rates(run, "team").set_index("team")
    assert dict(table.goals) == dict(regular(run, "goals").team.value_counts())
    assert dict(table.against) == dict(run.goalie_seasons.groupby("team", observed=True).goals_against.sum())
    assert list(table.per_game) == approx(list(table.goals / (84 * 20)))
    assert (table.goals * 3600 / table.per_60).sum() == approx(2 * seconds_played(run))
    brief = analysis.goal_rates(example("no box scores"), "team").set_index("team")
    assert brief.per_game.equals(table.per_game)
    assert brief.per_60.isna().all()


def by_lead(run):
    """Each game walked through goal by goal: goals and seconds by team, venue, lead and period."""
    scored, spent = Counter(), Counter()
    goals = dict(iter(regular(run, "goals").groupby(["season", "game"])))
    for game in played(run).itertuples():
        own = goals.get((game.season, game.game))
        times = [] if own is None else list(zip((own.period - 1) * 1200 + own.time_s, own.team, strict=True))
        length = 3600 if game.ending == "REG" else times[-1][0] if game.ending == "OT" else 3920
        for team, venue in ((game.home, "home"), (game.visitor, "away")):
            lead = since = 0
            for time, scorer in [*times, (length, None)]:
                cell = (team, venue, max(-3, min(3, lead)))
                for number, period in enumerate(["1", "2", "3", "OT"]):
                    spent[(*cell, period)] += max(0, min(time, 1200 * (number + 1)) - max(since, 1200 * number))
                    scored[(*cell, period)] += scorer == team and number == (time - 1) // 1200
                lead, since = lead + (1 if scorer == team else -1), time
    return pd.DataFrame({"goals": scored, "seconds": spent}).rename_axis(["team", "venue", "score_state", "period"])


def test_goal_rates_by_score_are_per_60_minutes_with_that_score(example):
    run = example("kept")
    walked = by_lead(run)
    for keys in (["score_state"], ["venue"], ["period", "score_state"], ["score_state", "team", "venue"]):
        table = analysis.goal_rates(run, keys)
        expected = table[keys].merge(walked.groupby(keys).sum().reset_index(), how="left").fillna(0)
        assert list(table.goals) == list(expected.goals)
        assert list(table.per_60) == approx(list(3600 * expected.goals / expected.seconds), nan_ok=True)
    assert list(analysis.goal_rates(run, "score_state").score_state) == [-3, -2, -1, 0, 1, 2, 3]


@pytest.mark.parametrize("keys", [[], ["team"], ["period"], ["venue", "period", "team"]])
def test_each_strength_is_divided_by_its_own_time(example, keys):
    """The rates come from the penalties, and are held to the kernel's own log of shifts."""
    run, keys = example("modern"), [*keys, "strength"]

    def rows(table):
        found = regular(run, table).merge(run.games[["season", "game", "home"]])
        period, venue = found.period.astype(str).replace("4", "OT"), np.where(found.team == found.home, "home", "away")
        return found.assign(period=period, venue=venue).astype({"team": str, "strength": str})

    table = analysis.goal_rates(run, keys).query("strength != 'PS'").set_index(keys)
    goals = rows("goals").groupby(keys).size().reindex(table.index, fill_value=0)
    seconds = rows("shifts").groupby(keys).duration_s.sum().reindex(table.index)
    assert list(table.per_60) == approx(list(3600 * goals / seconds), nan_ok=True)
    if keys == ["team", "strength"]:
        killing = table.xs("PP", level="strength")
        assert list(killing.against_per_60) == approx(list(3600 * killing.against / seconds.xs("SH", level=1)))


def test_time_at_a_strength_is_split_by_the_score_too(example):
    run = example("modern")
    both = analysis.goal_rates(run, ["score_state", "strength"]).query("strength != 'PS'")
    by_score, by_strength = analysis.goal_rates(run, "score_state"), analysis.goal_rates(run, "strength")[:3]
    hours = both.goals / both.per_60
    assert list(hours.groupby(both.score_state).sum()) == approx(list(by_score.goals / by_score.per_60))
    assert list(hours.groupby(both.strength).sum()) == approx(list(by_strength.goals / by_strength.per_60))


def test_an_older_runs_power_plays_last_two_minutes_too():
    run = sim.load(PROJECT / "tests/released/6b2dfbf/run")
    games = played(run)
    goals, chances = (
        games[f"home_{name}"].sum() + games[f"visitor_{name}"].sum() for name in ("pp_goals", "pp_chances")
    )
    # The few that the end of a game cuts short are a little less.
    assert 1 <= analysis.goal_rates(run, "strength").per_60[1] / (30 * goals / chances) < 1.03


def test_goals_by_score_have_their_empty_nets_apart(example):
    run = example("modern")
    table, split = analysis.goal_rates(run, "score_state"), analysis.goal_rates(run, ["score_state", "empty_net"])
    assert list(table.empty_net_per_60) == approx(list(split.per_60[split.empty_net]))
    assert table.empty_net_goals.sum() == regular(run, "goals").goalie_id.isna().sum()
    assert list(table.score_state[table.empty_net_goals > 0]) == [1, 2]  # rule 13.2


def test_goal_rates_by_several_keys_add_up_to_those_by_one(example):
    run = example("plain")
    both = analysis.goal_rates(run, ["strength", "period"])
    assert list(both.strength[:5]) == ["EV"] * 4 + ["PP"] and list(both.period[:5]) == ["1", "2", "3", "OT", "1"]
    assert list(both.groupby("period").per_game.sum()) == approx(list(analysis.goal_rates(run, "period").per_game))
    games = played(run).assign(won=lambda games: games.home_goals > games.visitor_goals)
    at_home = (games.home_goals - (games.won & (games.ending == "SO"))).mean()
    for name in ("plain", "no box scores"):
        assert analysis.goal_rates(example(name), "venue").set_index("venue").per_game["home"] == approx(at_home)


def test_league_rates(example):
    run = example("kept")
    games, goals = played(run), regular(run, "goals")
    shots, chances = (games[f"home_{name}"].sum() + games[f"visitor_{name}"].sum() for name in ("shots", "pp_chances"))
    assert dict(analysis.league_rates(run).set_index("rate").value) == approx(
        {
            "goals_per_game": len(goals) / len(games),
            "shots_per_game": shots / len(games),
            "shooting_share": len(goals) / shots,
            "power_plays_per_game": chances / len(games),
            "power_play_conversion": (goals.strength == "PP").sum() / chances,
            "home_win_share": (games.home_goals > games.visitor_goals).mean(),
            "past_regulation_share": (games.ending != "REG").mean(),
            "shootout_share": (games.ending == "SO").mean(),
            "shootout_conversion": run.attempts.query("kind == 'shootout'").goal.mean(),
        }
    )


def test_a_rate_that_cannot_be_measured_is_null(example):
    assert math.isnan(analysis.league_rates(example("ties")).set_index("rate").value["shootout_conversion"])
    assert analysis.league_rates(example("all kept")).value.isna().all()


@needs_shared
def test_the_nhl_figures_are_the_published_ones():
    rates = pd.read_csv(SHARED / "data" / "nhl-rates.csv", index_col=0)
    rows = "goals shots shooting_pct pp_opps pp_pct home_win_pct past_regulation_pct shootout_pct so_conv_pct"
    for (rate, quoted), row in zip(metrics.RANGES.items(), rows.split(), strict=True):
        seasons = rates.loc[row] * (2 if rate.endswith("per_game") else 0.01)
        assert quoted == approx((seasons.min(), seasons.max())), rate


def test_fatigue_is_judged_before_each_shot(example):
    run = example("plain")
    table, goals = analysis.fatigue_rates(run).set_index("goalie"), regular(run, "goals")
    assert list(table.goals) == [(~goals.goalie_fatigued).sum(), goals.goalie_fatigued.sum()]
    assert table.shots.sum() == run.goalie_seasons.shots_against.sum()
    lines = regular(run, "goalie_games").groupby("player_id").sum(numeric_only=True)
    fresh = (lines.goals_against - lines.fatigued_goals) / (lines.shots_against - lines.fatigued_shots)
    assert table.if_fresh["fatigued"] == approx(np.average(fresh, weights=lines.fatigued_shots))


def test_fatigue_shows_no_effect_where_it_has_none(tmp_path):
    """By rule 9.4, fatigue does nothing to a card without FACEOFF*."""
    goalies = shutil.copytree(SAMPLE, tmp_path / "league") / "goalies.csv"
    goalies.write_text(goalies.read_text("utf-8").replace("FACEOFF*", "FACEOFF"), "utf-8")
    run = sim.run(league=goalies.parent, seasons=60, out=tmp_path / "run", workers=1, quiet=True)
    tired = analysis.fatigue_rates(run).iloc[1]
    error = math.sqrt(tired.if_fresh * (1 - tired.if_fresh) / tired.shots)
    assert abs(tired.per_shot - tired.if_fresh) < 4 * error
    naive = run.goalie_games.query("fatigued")
    assert naive.goals_against.sum() / naive.shots_against.sum() > tired.if_fresh + 20 * error


def test_score_distributions_stop_at_sixty_minutes(example):
    run = example("kept")
    games, goals = played(run), regular(run, "goals").query("period <= 3")
    scored = Counter(zip(goals.season, goals.game, goals.team, strict=True))
    home, away = (
        np.array([scored[key] for key in zip(games.season, games.game, games[side], strict=True)])
        for side in ("home", "visitor")
    )
    for of, values in {"team_goals": [*home, *away], "total_goals": home + away, "margin": abs(home - away)}.items():
        assert list(analysis.score_distribution(run, of).share) == approx(np.bincount(values) / len(values))

    rate = len(goals) / len(games) / 2
    chance = [math.exp(-rate) * rate**n / math.factorial(n) for n in range(40)]
    assert analysis.score_distribution(run).poisson[2] == approx(chance[2])
    assert analysis.score_distribution(run, "total_goals").poisson[1] == approx(2 * chance[0] * chance[1])
    margins = analysis.score_distribution(run, "margin").poisson
    assert list(margins[:2]) == approx([np.dot(chance, chance), 2 * np.dot(chance[1:], chance[:-1])])


@pytest.mark.parametrize("name", ["plain", "ties"])
def test_final_scores(example, name):
    games, table = played(example(name)), analysis.final_scores(example(name))
    scores = Counter((max(pair), min(pair)) for pair in zip(games.home_goals, games.visitor_goals, strict=True))
    assert {(row.winner, row.loser): row.games for row in table.itertuples()} == scores
    assert table.share[0] == approx(max(scores.values()) / len(games))


@pytest.mark.parametrize("name", ["plain", "kept"])
@pytest.mark.parametrize(("by", "key"), [("team", "team"), ("player", "person")])
def test_games_lost_end_with_the_regular_season(example, name, by, key):
    run = example(name)
    games, table = played(run), analysis.games_lost(run, by)
    lost = pd.DataFrame(0, table[key], run.seasons)
    hurt = regular(run, "injuries").merge(run.players[["player_id", "person"]])
    for injury in hurt[hurt.games_out > 0].itertuples():
        own = (games.season == injury.season) & ((games.home == injury.team) | (games.visitor == injury.team))
        lost.loc[getattr(injury, key), injury.season] += min(injury.games_out, (games.game[own] > injury.game).sum())
    assert 0 < lost.sum().sum() < hurt.games_out.sum()
    assert_ranges(table, lost, "games_lost")
    assert table.injuries.sum() == approx((hurt.length != "OK").sum() / len(run.seasons))


def test_a_man_hurt_again_while_playing_hurt_loses_no_game_twice(example, tmp_path):
    run = sim.load(shutil.copytree(example("one season").folder, tmp_path / "run"))
    own = run.games.query("playoff_round == 0 and (home == 'ASH' or visitor == 'ASH')").game.to_list()
    injuries = {"game": [own[0], own[2], own[3], own[-3]], "games_out": [10, 2, 10, 30]}
    file = next((run.folder / "injuries").iterdir())
    run.injuries.head(4).assign(**injuries, team=pd.Categorical(["ASH"] * 4), player_id=0).to_parquet(file)
    # His team's games 2 to 14, and the last two.
    assert analysis.games_lost(run).set_index("team").games_lost["ASH"] == 13 + 2


@pytest.mark.parametrize("name", sorted(set(SUMMARIES) - {"by_variant", "real_against_simulated", *OF_PLAYS}))
def test_chosen_seasons_are_summarised_like_a_run_of_them(example, name):
    summary = getattr(analysis, name)
    pd.testing.assert_frame_equal(summary(example("plain"), seasons=1), summary(example("one season")))


def test_sorting_a_runs_own_frames_does_not_disturb_a_summary(example):
    run = example("plain")
    run.teams, run.players = run.teams.sort_values("name", ascending=False), run.players.sort_values("name")
    assert analysis.points_ranges(run).equals(analysis.points_ranges(example("plain")))
    assert analysis.leaders(run).equals(analysis.leaders(example("plain")))


def test_memory_does_not_grow_with_the_seasons(example):
    def peak(seasons):
        tracemalloc.start()
        for by in ("minute", "team"):
            analysis.goal_rates(run, by, seasons=seasons)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    run = example("plain")
    peak(1)  # imports
    assert peak(range(1, 21)) < 1.2 * peak(range(1, 10))


@pytest.mark.parametrize(
    ("name", "call", "message"),
    [
        ("no box scores", lambda run: analysis.goal_rates(run, "period"), 'no goals.*detail = "seasons"'),
        ("no box scores", analysis.fatigue_rates, 'no goalie_games.*detail = "box"'),
        ("plain", analysis.goals_saved, 'no shots.*detail = "plays"'),
        ("modern", lambda run: analysis.on_ice_rates(run, "PS"), "use EV, PP or SH"),
        ("no box scores", analysis.games_lost, "no injuries"),
        ("ties", analysis.playoff_odds, 'playoffs = "none"'),
        ("plain", lambda run: analysis.goal_rates(run, "periods"), "did you mean period"),
        ("plain", lambda run: analysis.goal_rates(run, ["team", "team"]), "a key twice"),
        ("plain", lambda run: analysis.leaders(run, "gaols"), "did you mean goals"),
        ("plain", lambda run: analysis.leaders(run, 5), "no leaders in 5"),
        ("plain", lambda run: analysis.leaders(run, top=0), "top = 0"),
        ("plain", lambda run: analysis.games_lost(run, "coach"), "use team or player"),
        ("plain", lambda run: analysis.score_distribution(run, "margins"), "did you mean margin"),
        ("plain", lambda run: analysis.leaders(run, seasons=21), "no season 21"),
        ("plain", lambda run: analysis.leaders(run.games), "needs a run.*not a DataFrame"),
        ("plain", analysis.by_variant, "needs a comparison"),
    ],
)
def test_what_cannot_be_done_is_explained(example, name, call, message):
    with pytest.raises(sim.InputError, match=message):
        call(example(name))


def test_by_variant_picks_metrics_and_their_families(tmp_path):
    comparison = compared(tmp_path, {"base": {}, "chart": {"rules": {"shootout": "chart"}}}, seasons=3)
    table = analysis.by_variant(comparison, "shootout_conversion", "points")
    assert list(table.metric.unique()) == ["shootout_conversion", *("points:" + comparison.runs["base"].teams.team)]
    same = table.merge(comparison.table, on=["variant", "metric"])
    assert len(same) == 18
    assert same.difference_x.equals(same.difference_y)
    with pytest.raises(sim.InputError, match="did you mean points"):
        analysis.by_variant(comparison, "pionts")


def test_the_public_names_stay_and_load_nothing_until_they_are_used():
    assert {
        *("league_rates", "goal_rates", "fatigue_rates", "score_distribution", "final_scores", "points_ranges"),
        *("playoff_odds", "leaders", "plus_minus", "games_lost", "real_against_simulated", "by_variant"),
        *("goals_above_expected", *OF_PLAYS),
    } == set(SUMMARIES)
    assert all(callable(getattr(analysis, prefix + name)) for name in SUMMARIES for prefix in ("", "plot_"))
    code = "import sys, sim.analysis; sys.exit(any(name in sys.modules for name in ('pandas', 'matplotlib')))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
