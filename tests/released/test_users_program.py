"""A program that follows the README and the manual of commit 6b2dfbf works in every later release.

It uses each Python name, argument and member of a result that those pages show. Never take one out, or change a call
to suit a new release. What a rule may read and answer is in `wild.py`, which test_shipped_games.py plays.
"""

import json
import shutil
from fractions import Fraction
from inspect import signature
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.axes import Axes

import sim
from sim import analysis
from tests.released.pinned import PINNED, STORED

RANGE = "least low median high most"
PLAYING = {"league": "league", "seed": 3, "workers": 1, "scheduler": None, "quiet": True, "trust_rules": False}


@pytest.fixture(scope="module", autouse=True)
def in_a_copy(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(shutil.copytree(STORED, tmp_path_factory.mktemp("program") / "mine"))
        yield
    plt.close("all")


@pytest.fixture(scope="module")
def run(in_a_copy):
    settings = {"rules.shootout": "chart", "charts.net_approach.rolls.3": "SAVE"}
    sim.run(seasons=2, settings=settings, out="results/first", overwrite=True, **PLAYING)
    return sim.run(seasons=3, settings=settings, out="results/first", resume=True, **PLAYING)


def has(table, names):
    assert not set(names.split()) - set(table)


def shows_in_a_notebook(result):
    assert "<" in result._repr_html_()


def test_the_public_names():
    names = "InputError analysis compare export house init load make_league odds print_cards replay report run season"
    has(sim.__all__, f"{names} series sweep try_rules tune validate worth")
    house = "Chance Game Goalie Penalty PenaltyRating Shot Skater Strength Team column counter event number on roll"
    has(sim.house.__all__, house)
    for module in (sim, sim.house, analysis):
        assert all(hasattr(module, name) for name in module.__all__)
    for word, values in {
        "Chance": "OUTSIDE DRIVE INSIDE REBOUND BREAKAWAY NONE",
        "Shot": "GOAL SAVE REBOUND MISS",
        "Penalty": "MINOR BOTH FIGHT MISCONDUCT",
        "Strength": "EVEN POWER_PLAY SHORT_HANDED PENALTY_SHOT",
        "PenaltyRating": "AA A B C D",
    }.items():
        assert all(hasattr(getattr(sim.house, word), value) for value in values.split())


def test_results(run):
    assert len(run.standings.groupby("team", observed=True).points.mean()) == 4
    loaded = sim.load("results/first")
    assert loaded.complete and loaded.seasons == [1, 2, 3] and loaded.folder.samefile("results/first")
    assert loaded.engine == "rules-1" and loaded.settings["rules"]["shootout"] == "chart"
    for name, columns in PINNED["columns"].items():
        has(getattr(loaded, name), columns)
    goals = run.table("goals", seasons=2, columns=["game", "scorer_id"], names=True)
    assert list(goals) == ["game", "scorer_id", "scorer"]
    has(run.table(name="skater_games", seasons=None, columns=None, names=True), "player_id name")
    hat_tricks = sum((part.goals >= 3).sum() for part in run.parts("skater_games", columns="goals"))
    assert hat_tricks == (run.skater_games.goals >= 3).sum()
    for games, goals in zip(run.parts("games", seasons=2), run.parts("goals", seasons=2, names=True), strict=True):
        assert set(games.season) == set(goals.season) == {2}
    has(json.loads((run.folder / "run.json").read_text()), "format complete version engine inputs tables settings")
    shows_in_a_notebook(run)


@pytest.mark.parametrize(
    ("summary", "arguments", "columns"),
    [
        ("league_rates", {}, "rate label value nhl_low nhl_high"),
        ("goal_rates", {"by": "team"}, "team name goals per_game per_60 against against_per_game against_per_60"),
        ("fatigue_rates", {}, "goalie shots goals per_shot if_fresh"),
        ("score_distribution", {"of": "team_goals"}, "share poisson"),
        ("final_scores", {}, "winner loser games share"),
        ("points_ranges", {}, f"team wins losses league_rank points {RANGE}"),
        ("playoff_odds", {}, "team playoffs title"),
        ("leaders", {"stat": "points", "top": 10}, f"name team goals assists points {RANGE}"),
        ("plus_minus", {"top": 3}, f"name team plus_minus {RANGE}"),
        ("games_lost", {"by": "team"}, f"team injuries games_lost {RANGE}"),
    ],
)
def test_a_summary_and_its_plot(run, summary, arguments, columns):
    function, plot = getattr(analysis, summary), getattr(analysis, f"plot_{summary}")
    frame = function(run, **arguments)
    has(frame, columns)
    assert function(run, seasons=range(1, 4), **arguments).equals(frame)
    axes = plt.figure().add_subplot()
    assert plot(frame.head(8), ax=axes) is axes
    assert isinstance(plot(run, seasons=2, **arguments), Axes)
    plt.close("all")


def test_each_choice_of_the_summaries(run):
    assert len(analysis.goal_rates(run, by=None)) == 1
    for key in ("period", "minute", "strength", "shot", "venue", "score_state"):
        has(analysis.goal_rates(run, key), f"{key} goals per_game per_60")
    for figure in ("total_goals", "margin"):
        has(analysis.score_distribution(run, of=figure), "share poisson")
    stats = "goals assists plus_minus shots pim pp_goals sh_goals winning_goals wins shutouts"
    for stat in stats.split():
        has(analysis.leaders(run, stat, top=5), stat)
    assert len(analysis.leaders(run, top=None)) > 10
    has(analysis.games_lost(run, by="player"), "name games_lost")
    analysis.plot_goal_rates(run, "minute").figure.savefig("minutes.png")
    assert isinstance(analysis.plot_goal_rates(run, ["venue", "period"]), Axes)
    brief = sim.run(seasons=1, settings={"detail": "seasons", "season.playoff_teams": 4}, out="brief", **PLAYING)
    has(sim.analysis.playoff_odds(brief), "round_2")
    with pytest.raises(sim.InputError):
        analysis.fatigue_rates(brief)


def test_compare():
    comparison = sim.compare("comparison.toml", seasons=3, out="results/compared", resume=False, **PLAYING)
    has(comparison.table.query("metric == 'goals_per_game'"), "variant metric mean baseline difference low high")
    assert len(comparison.runs["mine"].standings) == 12
    assert sim.load("results/compared").findings == comparison.findings
    for sentences in (comparison.findings["mine"], comparison.differences["mine"], comparison.notes):
        assert sentences and all(isinstance(sentence, str) for sentence in sentences)
    changes = comparison.changes("mine")
    goals = changes["goals_per_game"]
    assert goals.low <= goals.difference <= goals.high and goals.mean - goals.baseline == pytest.approx(
        goals.difference
    )
    assert {change.verdict for change in changes.values()} <= {
        "changed",
        "unclear",
        "same",
        "no interval",
        "not measured",
    }
    assert comparison.metrics["goals_per_game"].label and comparison.metrics["goals_per_game"].group
    assert (comparison.baseline, comparison.seasons, comparison.complete) == ("base", [1, 2, 3], True)
    assert comparison.folder.samefile("results/compared")
    shows_in_a_notebook(comparison)

    has(analysis.by_variant(comparison), "metric label is_share variant mean baseline difference low high verdict")
    assert {"goals_per_game", "points:ASH"} <= set(analysis.by_variant(comparison, "goals_per_game", "points").metric)
    assert isinstance(analysis.plot_by_variant(comparison, "points", change=True), Axes)
    assert sim.export(comparison, "compared.xlsx").files


def test_sweep():
    vary = {"rules.overtime_cards": range(0, 13, 12), "rules.shootout": "base,chart"}
    swept = sim.sweep(vary=vary, seasons=2, out="results/cards", settings={}, overwrite=True, resume=False, **PLAYING)
    has(swept.table.query("metric == 'shootout_share'"), "rules.overtime_cards rules.shootout metric mean low high")
    assert swept.vary == {"rules.overtime_cards": [0, 12], "rules.shootout": ["base", "chart"]}
    assert swept.seasons == 2 and swept.metrics["shootout_share"].label and swept.folder.samefile("results/cards")
    assert all(isinstance(sentence, str) for name in vary for sentence in swept.findings[name])
    axes = plt.figure().add_subplot()
    assert swept.plot(metric="shootout_share", by="rules.overtime_cards", ax=axes) is axes
    assert isinstance(swept.plot("shootout_share"), Axes) and isinstance(swept.plot("tie_share", by=list(vary)), Axes)
    assert sim.load("results/cards").table.equals(swept.table)
    has(json.loads((swept.folder / "sweep.json").read_text()), "format complete version engine vary settings")
    shows_in_a_notebook(swept)


def test_tune():
    tuned = sim.tune(
        targets={"goals_per_game": (5.0, 5.75), "shootout_share": "90% ± 0.5"},
        free=["rules.goal_split_bonus", "rules.overtime_cards=4..6"],
        out="results/low-scoring",
        seasons=16,
        settings={},
        overwrite=True,
        **PLAYING,
    )
    assert not tuned.met and all(isinstance(sentence, str) for sentence in tuned.obstacles["shootout_share"])
    has(tuned.table, "target wanted_low wanted_high before mean low high met")
    axes = plt.figure().add_subplot()
    assert isinstance(tuned.plot("goals_per_game"), Axes) and tuned.plot(target=None, ax=axes) is axes
    has(tuned.json(), "met changes targets obstacles")
    assert tuned.config == tuned.folder / "tuned.toml" and tuned.changes
    by_changes = sim.run(settings=tuned.changes, seasons=1, out="by-changes", **PLAYING)
    assert sim.run(tuned.config, seasons=1, out="by-config", quiet=True).games.equals(by_changes.games)
    shows_in_a_notebook(tuned)


def test_odds():
    cell = sim.odds(shot="★", save="☆☆")
    assert cell.table.goal.tolist() == [0.5] and Fraction(cell.table.exactly.iloc[0]) == Fraction(1, 2)
    assert cell.json() == sim.odds(shot="1", save="1.5").json() == {"goal": 0.5}
    assert len(sim.odds(settings={"charts.net_approach.rolls.3": "SAVE"}).table) == 63
    has(sim.odds(league="league").conversion, "base chart")
    pair = sim.odds(league="league", shooter="Kai Viburnum", goalie="Uli Upas")
    has(pair.json(), "base base_fatigued chart")
    has(pair.table, "goal exactly")
    assert "Kai Viburnum" in str(pair)
    shows_in_a_notebook(pair)


def test_replay(run):
    game = sim.replay("results/first", season=3, game=7, rolls=True, trust_rules=False)
    assert "Ashford Anvils" in str(game) and "Ashford Anvils" in str(sim.replay(run, season=1, game=1))
    sheet, lists = game.to_dict(), "goals penalties injuries attempts skater_games goalie_games rolls"
    has(sheet, f"format league season game date playoff_round ending kept by_hand visitor home {lists}")
    has(sheet["home"], "team name goals shots goals_by_period shots_by_period")
    assert all(len(game.table(name)) == len(sheet[name]) for name in lists.split())
    has(game.table("goals"), "scorer_id scorer")
    has(game.table("rolls"), "kind dice text")
    has(sim.replay("season", game=4, trust_rules=True).to_dict()["house"][0], "rule count team player_id value")
    shows_in_a_notebook(game)


def test_try_rules():
    game = sim.try_rules("rules/referees.py", dice={"referees": [6]})
    assert game.table("house").query("what == 'referee'").value.tolist() == [6] and "referees" in str(game)
    dice = "action_card face_off passing defense shot goalie split penalty power_play"
    with pytest.warns(match="never rolled"):
        game = sim.try_rules(
            "rules/referees.py",
            dice={name: [2] * 60 for name in dice.split()},
            visitor="CAP",
            home="BAY",
            league="league",
            seed=2,
            settings={"house.strict_odds": 9},
            games=2,
        )
    assert game.to_dict()["visitor"]["team"] == "CAP"


def test_series():
    odds = sim.series(
        "league:ASH",
        "builtin:BRI",
        best_of=5,
        times=20,
        seed=2,
        workers=1,
        quiet=True,
        settings={"rules.fatigue": False},
    )
    assert len(odds.teams) == 2 and len(odds.scorers) == 10 and "Ashford Anvils" in str(odds)
    has(odds.to_dict(), "best_of times seed moves across_leagues scorers teams")
    has(odds.to_dict()["teams"][0], "wins chance margin low high in_games goals_per_game")
    shows_in_a_notebook(odds)


def test_worth():
    options = {"seed": 2, "workers": 1, "settings": {}, "overwrite": True, "quiet": True, "trust_rules": False}
    worth = sim.worth("league", seasons=1, out="results/worth", **options)
    has(worth.table[worth.table.position != "G"].head(10), "player_id name team position games goals points")
    has(worth.table, "goals_low goals_high points_low points_high goals_a_game")
    assert isinstance(worth.plot(), Axes)
    assert Path("results/worth/worth.xlsx").exists() and Path("results/worth/worth.png").exists()
    shows_in_a_notebook(worth)


@pytest.mark.usefixtures("without_pictures")
def test_files_for_the_league(run):
    sim.report(run, out="first.html")
    sim.report("results/first", season=2, out="first.html", overwrite=True)
    (workbook,) = sim.export(run, "first.xlsx", season=None, overwrite=False).files
    assert workbook.samefile("first.xlsx")
    assert len(sim.export("results/first", "season-2", season=2).files) == 5
    cards = sim.print_cards("builtin", "cards.html", teams=["AMB", "BRI"])
    sim.print_cards("league", "cards.html", config="modern.toml", settings={"rules.fatigue": False}, overwrite=True)
    shows_in_a_notebook(cards)
    sim.init("starter")
    assert all(Path(file).exists() for file in ("first.html", "cards.html", "starter/rules/momentum.py"))


def test_make_league_and_validate():
    league = sim.make_league(
        "leagues/made",
        skaters="statistics/skaters.csv",
        goalies="statistics/goalies.csv",
        schedule="statistics/schedule.csv",
        season="2024-25",
        columns={"Skott": "shots"},
        config="modern.toml",
        settings={"rules.shootout": "chart"},
        workers=1,
        overwrite=True,
        quiet=True,
    )
    has(signature(sim.make_league).parameters, "teams databank league invented")  # each would be another fit
    run = sim.run(league=league, seasons=3, out="results/replay", quiet=True)
    found = sim.validate(run)
    assert all(len(getattr(found, name)) for name in ("figures", "shape", "misses", "skaters", "goalies", "teams"))
    shows_in_a_notebook(found)
    for who, figure in (("skaters", "assists"), ("goalies", "goals_against"), ("teams", "points")):
        has(analysis.real_against_simulated(run, who=who), f"{figure} real_{figure}")
    assert isinstance(analysis.plot_real_against_simulated(run, stat="assists"), Axes)


def test_draft_leagues():
    drafted = sim.make_league("leagues/draft", from_leagues=["league"], draft=2, quiet=True)
    assert Path(drafted, "teams.csv").exists()
    players = sim.load("run").players.query("team in ['ASH', 'BAY']")
    players[["team", "name"]].to_csv("rosters.csv", header=["Team", "Player"], index=False)
    chosen = sim.make_league("leagues/chosen", from_leagues="league", rosters="rosters.csv", quiet=True)
    assert Path(chosen, "skaters.csv").exists()


def test_season():
    sim.season.start("spring", "modern.toml", league="league", mine=["DUN"], seed=2, settings={"rules.fatigue": False})
    step = sim.season.play("spring")
    assert step.games.game.tolist() == [1]
    assert {key: str(step.next_game[key]) for key in ("game", "date", "visitor", "home")} == {
        "game": "2",
        "date": "2026-01-01",
        "visitor": "CAP",
        "home": "DUN",
    }
    shows_in_a_notebook(step)
    sim.season.sheet("spring")
    sim.season.sheet(folder="spring", out="sheets", overwrite=True)
    assert all(Path(file).exists() for file in ("game-0002.html", "sheets/game-0002.xlsx"))
    sim.season.enter("spring", {"visitor": {"goals": 3}, "home": {"goals": 2}})
    sim.season.move("spring", "Kai Viburnum", "DUN", depth=1)
    sim.season.move(folder="spring", player="Olli Yew", to="out")
    sim.season.undo(folder="spring")
    has(sim.season.odds("spring", times=5).table, f"team points {RANGE} playoffs title games_now points_now")
    assert sim.season.play("spring", games=1).games.game.tolist() == [3]
    assert sim.season.play("spring", until="2026-01-04").games.game.tolist() == [4, 5, 6]
    assert sim.season.play("spring", to_end=True).next_game is None
    assert analysis.points_ranges(sim.load("spring")).points.sum() >= 24
