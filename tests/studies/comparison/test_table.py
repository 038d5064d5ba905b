"""comparison.parquet against plain pandas on the runs, and against what the rules make certain."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sim
from sim.analysis.counts import count_seasons, ratios_of, stored_rows
from sim.analysis.metrics import metrics_for
from sim.analysis.odds import chart_odds, first_rolls
from sim.files.config import read_setup
from sim.files.league import read_league, write_league
from sim.kernel.simulator import Simulator
from sim.model.league import Fixture
from sim.model.settings import Rules
from sim.model.tables import TABLES
from sim.runs.results import Scan
from sim.studies.intervals import ESTIMATES, PairedRatios
from tests.files.leagues import small_league, teams_of
from tests.places import PROJECT, SAMPLE

pytestmark = pytest.mark.usefixtures("without_pictures")

SEASONS = 60  # more than one part, and more than one block
VARIANTS = {
    "base": {},
    "twin": {},
    "chart": {"rules": {"shootout": "chart"}},
    "both": {"rules": {"shootout": "chart", "penalty_shot": "chart"}},
    "ties": {"rules": {"shootout": "none", "overtime_cards": 0}, "season": {"playoffs": "none"}, "detail": "seasons"},
    "healthy": {"rules": {"injuries": False, "fatigue": False}},
    "short": {"season": {"games": 20}},  # its parts are cut at other seasons
}


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    out = tmp_path_factory.mktemp("comparison")
    league = tmp_path_factory.mktemp("league")
    write_league(replace(read_league(SAMPLE), schedule=()), league)
    with pytest.warns(UserWarning, match="twin does not differ from base"):
        return sim.compare(league=league, seasons=SEASONS, out=out, settings={"variants": VARIANTS}, quiet=True)


def rows(comparison, variant):
    return comparison.table[comparison.table.variant == variant].set_index("metric").drop(columns="variant")


def regular(run, table):
    games = run.games[run.games.playoff_round == 0]
    return run.table(table).merge(games[["season", "game"]])


def first_choices(run):
    cards = pd.DataFrame(map(vars, run.setup.league.players))
    return cards.dropna(subset="start_pct").groupby("team").start_pct.idxmax()


def stored_ratios(run, metrics):
    return np.concatenate([ratios_of(metrics, count_seasons(run.setup, rows)) for rows in stored_rows(Scan(run))])


def test_the_kernels_rows_give_the_same_counts_as_a_stored_run(comparison):
    run = comparison.runs["both"]
    metrics = metrics_for([run.setup]).values()
    counts = count_seasons(run.setup, Simulator(run.setup).play(1, SEASONS))
    assert np.array_equal(ratios_of(metrics, counts), stored_ratios(run, metrics))
    assert all({metric.above, metric.below} <= set(counts) for metric in metrics if metric.group != "odds")


def test_a_notebook_is_shown_the_findings_and_a_table(comparison):
    shown = sim.load(comparison.folder)._repr_html_()
    assert "<h4>chart against base</h4>" in shown and "More goals? Yes." in shown
    assert ">Shootout conversion</td>" in shown


def test_the_file_has_a_row_for_each_variant_and_metric(comparison):
    table = pd.read_parquet(comparison.folder / "comparison.parquet")
    assert list(table) == ["variant", "metric", "mean", "baseline", "difference", "low", "high", *ESTIMATES]
    assert list(table.variant.unique()) == list(comparison.runs) == list(VARIANTS)
    assert len(table) == len(VARIANTS) * len(comparison.metrics) == len(table.drop_duplicates(["variant", "metric"]))
    pd.testing.assert_frame_equal(sim.load(comparison.folder).table, table)


@pytest.mark.parametrize("variant", ["both", "short"])
def test_the_games_figures_are_those_of_the_run(comparison, variant):
    run = comparison.runs[variant]
    games, goalies, injuries = (regular(run, table) for table in ("games", "goalie_games", "injuries"))
    goals = regular(run, "goals")
    chances = (games.home_pp_chances + games.visitor_pp_chances).sum()
    expected = {
        "goals_per_game": len(goals) / len(games),
        "shots_per_game": run.skater_seasons.shots.sum() / len(games),
        "power_plays_per_game": chances / len(games),
        "power_play_conversion": (goals.strength == "PP").sum() / chances,
        "short_handed_goals_per_game": (goals.strength == "SH").sum() / len(games),
        "penalty_minutes_per_game": regular(run, "penalties").minutes.sum() / len(games),
        "injuries_per_game": len(injuries) / len(games),
        "games_lost_per_team": sim.analysis.games_lost(run).games_lost.mean(),
        "shooting_share": len(goals) / run.skater_seasons.shots.sum(),
        "past_regulation_share": (games.ending != "REG").mean(),
        "fatigued_start_share": goalies[goalies.started].began_fatigued.mean(),
        "fatigued_goalie_share": goalies.fatigued.mean(),
        "home_win_share": (games.home_goals > games.visitor_goals).mean(),
        "overtime_share": (games.ending != "REG").mean(),
        "shootout_share": (games.ending == "SO").mean(),
        "one_goal_share": ((games.home_goals - games.visitor_goals).abs() == 1).mean(),
        "shutout_share": 1 - (goals.groupby(["season", "game"]).team.nunique() == 2).sum() / len(games),
        "backup_start_share": 1 - goalies[goalies.started].player_id.isin(first_choices(run)).mean(),
        "points_per_team": run.standings.points.mean(),
    }
    for team, seasons in run.standings.groupby("team", observed=True):
        expected[f"points:{team}"] = seasons.points.mean()
        expected[f"rank:{team}"] = seasons.league_rank.mean()
        expected[f"playoff_odds:{team}"] = (seasons.playoff_round > 0).mean()
        expected[f"title_odds:{team}"] = seasons.champion.mean()
    assert rows(comparison, variant)["mean"][list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["shootout", "penalty_shot"])
def test_the_one_on_one_figures_are_those_of_the_run(comparison, kind):
    run, players = comparison.runs["both"], read_league(SAMPLE).players
    attempts = regular(run, "attempts").query("kind == @kind")
    on_defense = run.players.position[attempts.shooter_id].to_numpy() == "D"
    split = attempts.approach.value_counts(normalize=True)
    expected = {
        "conversion": attempts.goal.mean(),
        "conversion_defensemen": attempts.goal[on_defense].mean(),
        "automatic_goal_share": split["GOAL"],
        "automatic_save_share": split["SAVE"],
        "deke_share": split["DEKE"],
        "shot_share": split["SHOT"],
    }
    for card, column in (("shot", "shooter_id"), ("save", "goalie_id")):
        ratings = np.array([getattr(players[player], f"{card}_stars") for player in attempts[column]])
        expected |= {f"conversion_{card}:{r:g}": mean for r, mean in attempts.goal.groupby(ratings).mean().items()}
    if kind == "shootout":
        rounds = (attempts.groupby(["season", "game"]).number.max() + 1) // 2
        expected |= {"rounds": rounds.mean(), "extra_rounds_share": (rounds > 3).mean()}
    means = rows(comparison, "both")["mean"]
    assert {name: means[f"{kind}_{name}"] for name in expected} == pytest.approx(expected, nan_ok=True)


def test_the_playoff_figures_are_those_of_the_run(comparison):
    run = comparison.runs["both"]
    games, standings = run.games.query("playoff_round > 0"), run.standings.set_index(["season", "team"])
    finish, upsets = {row.Index: row for row in standings.itertuples()}, []
    for season, home, visitor in {(g.season, *sorted((g.home, g.visitor))) for g in games.itertuples()}:
        higher, lower = sorted((finish[season, home], finish[season, visitor]), key=lambda row: row.league_rank)
        upsets.append(lower.champion or lower.playoff_round > higher.playoff_round)
    starts = run.goalie_games.query("started").merge(games[["season", "game"]])
    expected = {
        "playoff_goals_per_game": len(run.goals.merge(games[["season", "game"]])) / len(games),
        "playoff_overtime_share": (games.ending == "OT").mean(),
        "series_length": len(games) / len(upsets),
        "upset_share": np.mean(upsets),
        "playoff_backup_start_share": 1 - starts.player_id.isin(first_choices(run)).mean(),
        "best_team_title_share": standings.query("league_rank == 1").champion.mean(),
    }
    assert rows(comparison, "both")["mean"][list(expected)].to_dict() == pytest.approx(expected)
    assert rows(comparison, "ties")["mean"][list(expected)].isna().all()


def test_the_excitement_figures_are_those_of_the_run(comparison):
    run = comparison.runs["both"]
    games, lead_changes = regular(run, "games"), 0
    goals = regular(run, "goals").merge(games[["season", "game", "home"]])
    goals["step"] = np.where(goals.team.astype(str) == goals.home.astype(str), 1, -1)
    last_leader, leads = {}, Counter()
    for *game, step in zip(goals.season, goals.game, goals.step, strict=True):
        leads[game := tuple(game)] += step
        if leader := np.sign(leads[game]):
            lead_changes += last_leader.get(game) == -leader
            last_leader[game] = leader
    games = games.set_index(["season", "game"])
    after_two, late = (
        goals.query(until).groupby(["season", "game"]).step.sum().reindex(games.index, fill_value=0)
        for until in ("period < 3", "period < 3 or (period == 3 and time_s < 15 * 60)")
    )
    expected = {
        "lead_changes_per_game": lead_changes / len(games),
        "comeback_share": ((games.home_goals > games.visitor_goals) == (after_two < 0))[after_two != 0].mean(),
        "close_finish_share": (late.abs() < 2).mean(),
    }
    assert rows(comparison, "both")["mean"][list(expected)].to_dict() == pytest.approx(expected)


def test_the_drama_figures_are_those_of_the_run(comparison):
    run = comparison.runs["both"]
    attempts, cards = regular(run, "attempts").query("kind == 'shootout'"), run.setup.league.players
    endings = []
    for _, scored in attempts.groupby(["season", "game"]).goal:
        first, second = np.cumsum(scored.to_numpy()[::2]), np.cumsum(scored.to_numpy()[1::2])
        leads = first[: len(second)] - second
        endings.append((len(scored) >= 6, (leads < 0).any() if first[-1] > second[-1] else (leads > 0).any()))
    pairs = [
        (cards[a].shot_stars, cards[b].save_stars) for a, b in zip(attempts.shooter_id, attempts.goalie_id, strict=True)
    ]
    # A sure save on the outcome chart leaves the 7 alone to score, and a sure goal all but the 2 and the 6.
    sure = {pair: chart_odds(run.setup.charts, *pair) * 6 in (1, 5) for pair in set(pairs)}
    expected = dict(zip(("shootout_last_shot_share", "shootout_comeback_share"), np.mean(endings, axis=0), strict=True))
    expected["shootout_in_doubt_share"] = (
        attempts.approach.isin(["DEKE", "SHOT"]) & ~np.array([sure[p] for p in pairs])
    ).mean()
    assert rows(comparison, "both")["mean"][list(expected)].to_dict() == pytest.approx(expected)


def test_the_first_roll_on_a_card_is_an_easy_save_an_easy_goal_or_in_doubt():
    """From 2 to 12: X-RD, GOALIE RATING, LOSE, X, GOAL, X-ANY D, GOALIE RATING+, X-REB, GOAL+, GOAL 1-7, GOAL+ 1-13."""
    forward, *_, defenseman = small_league().skaters
    assert first_rolls(forward, Rules()) == [1 + 3 + 4 + 6, 5 + 4 + 3, 2 + 5 + 2 + 1]
    assert first_rolls(defenseman, Rules()) == [1 + 3 + 4 + 6 + 5 + 3 + 1, 5 + 4, 2 + 2]


def test_the_favourite_has_more_points_in_the_baselines_earlier_seasons(comparison):
    points = comparison.runs["base"].standings.pivot(index="season", columns="team", values="points")
    before = (points.cumsum() - points).stack().to_dict()
    for variant in ("both", "ties"):
        games = regular(comparison.runs[variant], "games")
        edge = np.sign(
            [before[game.season, game.home] - before[game.season, game.visitor] for game in games.itertuples()]
        )
        won = (1 + edge * np.sign(games.home_goals - games.visitor_goals))[edge != 0] / 2
        found = rows(comparison, variant)["mean"][["favourite_win_share", "shootout_favourite_win_share"]]
        assert list(found) == pytest.approx([won.mean(), won[games.ending == "SO"].mean()], nan_ok=True)
    assert rows(comparison, "base")["mean"]["points_spread"] == pytest.approx(
        points.std(axis=1, ddof=0).mean(), abs=1e-3
    )


def test_the_net_loss_to_injuries_is_that_of_the_regulars(comparison):
    run = comparison.runs["base"]
    league = run.setup.league
    cards = pd.DataFrame({"team": c.team, "back": c.is_defenseman, "depth": c.depth} for c in league.skaters)
    dresses = cards.groupby(["team", "back"]).depth.rank() <= np.where(cards.back, league.defensemen, league.forwards)
    played = run.skater_seasons.groupby("player_id").games.mean()[dresses].mean()
    assert rows(comparison, "base")["mean"]["games_per_regular"] == pytest.approx(played)
    assert any("net change for its regulars" in said and "Rule 2.1" in said for said in comparison.findings["healthy"])


def test_odds_that_could_differ_have_a_width_and_are_never_the_same(comparison):
    odds = [change for change in comparison.changes("chart").values() if change.metric.is_odds]
    assert any(change.mean == change.baseline == 0 for change in odds)
    assert all(change.low < change.high and change.verdict != "same" for change in odds)
    assert {change.verdict for change in comparison.changes("twin").values()} <= {"same", "not measured"}


def test_how_often_things_end_otherwise(comparison):
    base, both = (comparison.runs[name] for name in ("base", "both"))
    ours, theirs = (regular(run, "games") for run in (both, base))
    shootouts = (ours.ending == "SO") & (theirs.ending == "SO")
    flipped = (ours.home_goals > ours.visitor_goals) != (theirs.home_goals > theirs.visitor_goals)

    def seasons_that_differ(picked):
        differs = picked(both.standings) != picked(base.standings)
        return differs.groupby(base.standings.season).any().mean()

    expected = {
        "shootout_winner_changed": flipped[shootouts].mean(),
        "playoff_place_changed": seasons_that_differ(lambda standings: standings.playoff_round > 0),
        "champion_changed": seasons_that_differ(lambda standings: standings.champion),
    }
    found = rows(comparison, "both").loc[list(expected)]
    assert found["mean"].to_dict() == pytest.approx(expected)
    assert (found.baseline == 0).all() and (found["mean"] > 0).all()
    assert math.isnan(rows(comparison, "short")["mean"]["shootout_winner_changed"])  # they are not the same games


def test_seasons_are_paired_though_the_parts_are_cut_elsewhere(comparison):
    short, base = (comparison.runs[name].standings.query("team == 'ASH'").points for name in ("short", "base"))
    margin = 2.001 * (short - base).std() / math.sqrt(SEASONS)  # t for 59 degrees of freedom
    row = rows(comparison, "short").loc["points:ASH"]
    assert (row.high - row.difference, row.difference - row.low) == pytest.approx((margin, margin), rel=1e-4)


@pytest.mark.parametrize("variant", ["base", "twin"])
def test_the_baseline_over_again_differs_by_exactly_nothing(comparison, variant):
    measured = rows(comparison, variant).dropna(subset="mean")
    assert len(measured) > 70
    assert (measured[["difference", "low", "high"]] == 0).all(axis=None)


def test_another_shootout_leaves_every_game_alone_until_then(comparison):
    chart = rows(comparison, "chart")
    same = [name for name, metric in comparison.metrics.items() if metric.group == "games" and name != "home_win_share"]
    assert {comparison.changes("chart")[name].verdict for name in same} == {"same"}
    assert (chart.loc[[*same, "penalty_shot_conversion"], ["difference", "low", "high"]] == 0).all(axis=None)
    assert chart.low["shootout_conversion"] > 0


def test_an_estimate_has_the_runs_luck_taken_out_and_is_what_is_told(comparison):
    def by_season(variant):
        games = regular(comparison.runs[variant], "games")
        goals = games.home_goals + games.visitor_goals - (games.ending == "SO")
        luck = goals - games.home_expected_goals - games.visitor_expected_goals
        return pd.DataFrame({"goals": goals, "luck": luck}).groupby(games.season).mean()

    for variant in ("healthy", "short", "ties"):  # the last has no box scores
        gaps = by_season(variant) - by_season("base")
        line, change = stats.linregress(gaps.luck, gaps.goals), comparison.changes(variant)["goals_per_game"]
        assert (change.estimate, change.margin) == pytest.approx(
            (line.intercept, 2.002 * line.intercept_stderr), abs=2e-5
        )
        assert any(
            change.metric.show_change(line.intercept, change.estimate_high) in said
            for said in comparison.findings[variant]
        )
    healthy = rows(comparison, "healthy")
    kept = (healthy.estimate_high - healthy.estimate_low) / (healthy.high - healthy.low)
    assert kept["goals_per_game"] < 0.5 and kept.max() < 1.05
    assert (kept[["home_win_share", "favourite_win_share", "points:ASH", "points:FJO"]] < 0.9).all()


def test_what_cannot_be_measured_is_null_and_what_is_none_is_zero(comparison):
    ties, healthy, base = (rows(comparison, name) for name in ("ties", "healthy", "base"))
    unknown = ["shootout_conversion", "shootout_rounds", "shootout_odds", "shootout_winner_changed", "champion_changed"]
    unknown += ["injuries_per_game", "games_lost_per_team", "fatigued_start_share", "playoff_odds:ASH"]
    assert ties.loc[unknown, ["mean", "difference", "low", "high"]].isna().all(axis=None)
    assert math.isnan(base["mean"]["shootout_deke_share"])
    assert (ties["mean"][["shootout_share", "overtime_share"]] == 0).all()
    assert ties["mean"]["tie_share"] == (regular(comparison.runs["ties"], "games").ending == "TIE").mean() > 0
    assert (healthy["mean"][["injuries_per_game", "games_lost_per_team", "fatigued_start_share"]] == 0).all()
    assert any(note.startswith("ties: Injuries, fatigue, excitement and starts") for note in comparison.notes)


def test_intervals_from_the_kernel_cover_a_known_difference(tmp_path):
    """With every shooter ★ and every goalie ☆☆, the chart gives 1/2; a 7 that is a save takes away 1/6."""
    league = small_league()
    write_league(replace(league, skaters=tuple(replace(s, shot_stars=1) for s in league.skaters)), tmp_path / "league")
    rolls = ["SAVE", "DEKE", "DEKE", "DEKE", "SAVE", "SAVE", "DEKE", "SHOT", "SHOT", "SHOT", "SHOT"]
    (tmp_path / "hard.toml").write_text(f"[net_approach]\nrolls = {rolls}")
    settings = {"league": tmp_path / "league", "detail": "seasons", "rules.shootout": "chart"}
    settings |= {"rules.overtime_cards": 0, "season.playoffs": "none"}
    variants = {"variants": {"base": {}, "hard": {"rules": {"charts": str(tmp_path / "hard.toml")}}}}
    trials, each = 400, 15
    played = sim.compare(seasons=trials * each, out=tmp_path / "out", settings=settings | variants, quiet=True)
    metric = played.metrics["shootout_conversion"]
    sides = [stored_ratios(played.runs[name], [metric]) for name in ("hard", "base")]
    pair = PairedRatios(trials)
    pair.add(*(side.reshape(each, trials, 3) for side in sides))
    found = pair.estimates()
    assert np.mean((found.low <= -1 / 6) & (found.high >= -1 / 6)) == pytest.approx(
        0.95, abs=0.035
    )  # three standard errors
    assert rows(played, "hard").difference["shootout_odds"] == pytest.approx(-1 / 6)
    # The teams are copies of one another. Going by the same season's standings would give about 70%.
    assert rows(played, "base")["mean"]["favourite_win_share"] == pytest.approx(0.5, abs=0.006)


def test_kept_scores_count_in_the_standings_only(tmp_path):
    kept = Fixture(visitor="T0", home="T1", visitor_goals=51, home_goals=50, ending="SO")
    write_league(small_league(schedule=(kept, Fixture(visitor="T2", home="T3"))), tmp_path / "half")
    write_league(small_league(teams_of([2]), schedule=(kept,)), tmp_path / "over")
    variants = {"base": {}, "over": {"league": str(tmp_path / "over")}}
    settings = {"season.keep_results": True, "variants": variants}
    played = sim.compare(league=tmp_path / "half", seasons=5, out=tmp_path / "out", settings=settings, quiet=True)
    base, over = (rows(played, name)["mean"] for name in variants)
    assert base["goals_per_game"] == len(regular(played.runs["base"], "goals")) / 5
    assert (base["points:T0"], base["points:T1"], over["points:T0"]) == (2, 1, 2)
    assert over[["goals_per_game", "shootout_share", "games_lost_per_team", "points:T3"]].isna().all()
    assert math.isnan(over["champion_changed"])
    assert any("no regular-season games left" in finding for finding in played.findings["over"])
    assert any(note.startswith("over: Its teams are not the baseline's") for note in played.notes)


def test_a_house_rules_own_events_are_compared():
    """Rows made up for a rule that counts two kinds of event, since playing it would need a compile."""
    given = {"league": SAMPLE, "rules.house": str(PROJECT / "configs" / "rules" / "referees.py")}
    refereed, plain = read_setup(None, given), read_setup(None, {"league": SAMPLE})
    rows = Simulator(plain).play(1, 1, ["games", "standings"])
    events = np.array([(1, 0, 0, 336, 0), (1, 1, 0, 336, 0), (1, 0, 1, 84, 0)], TABLES["house_events"].row)
    metrics = metrics_for([plain, refereed])
    own = [metrics[f"events_per_game:{name}"] for name in ("fouls_let_go", "soft_calls")]
    assert ratios_of(own, count_seasons(refereed, rows | {"house_events": events})).tolist() == [
        [[672, 336, 0], [84, 336, 0]]
    ]
    assert ratios_of(own, count_seasons(plain, rows)).tolist() == [[[0, 336, 0], [0, 336, 0]]]


def test_one_season_has_no_intervals_and_says_so(tmp_path):
    played = sim.compare(league=SAMPLE, seasons=1, out=tmp_path, quiet=True)
    assert played.table[["low", "high"]].isna().all(axis=None)
    assert rows(played, "chart").difference["goals_per_game"] == 0
    assert played.findings["chart"][1].startswith("More goals? Too few seasons to say.")
    assert any("One season gives no intervals" in note for note in played.notes)
