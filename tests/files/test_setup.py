import datetime
import json
import pickle
import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from sim.files.config import Config, as_settings, parse_assignment, read_setup, setup_for
from sim.files.league import league_settings, read_league, write_league
from sim.files.writer import write_files
from sim.model.errors import InputError
from sim.model.league import Fixture
from sim.model.settings import Settings, setting_names
from sim.model.setup import differences
from sim.runs.folder import setup_files, stored_setup
from tests.files.leagues import edit, small_league
from tests.places import PROJECT, SHARED, needs_shared, read_variants

DAYS = [datetime.date(2026, 1, day) for day in (14, 15, 16, 17)]
PART_PLAYED = (
    Fixture(visitor="T0", home="T1", date=DAYS[0], visitor_goals=0, home_goals=0),
    Fixture(visitor="T2", home="T3", date=DAYS[1], visitor_goals=2, home_goals=1, ending="OT"),
    Fixture(visitor="T0", home="T2", date=DAYS[2], visitor_goals=5, home_goals=0),
    Fixture(visitor="T1", home="T3", date=DAYS[3]),
)


@needs_shared
def test_the_defaults_are_those_of_the_interface():
    stated = tomllib.loads(re.search("```toml(.*?)```", (SHARED / "interface.md").read_text("utf-8"), re.DOTALL)[1])
    del stated["variants"], stated["out"], stated["season"]["games"], stated["season"]["playoff_teams"]
    assert Settings.model_validate(stated) == Settings()


def test_the_manual_lists_every_setting_with_its_default():
    manual = (PROJECT / "docs/reference/settings.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| `([\w.]+)` \| (.*?) \|", manual, re.M))
    for name in setting_names(Settings):
        default = Settings()
        for part in name.split("."):
            default = getattr(default, part, None)
        if isinstance(default, int | str):
            assert rows[name] == f"`{json.dumps(default)}`"
        else:
            assert name in rows or name in ("season", "rules", "season.points") or name.startswith("moves.")


def test_league_then_config_then_command_line_then_variant(tmp_path, write):
    own = {"rules": dict.fromkeys(["shootout_rounds", "overtime_cards", "hot_max_goals", "fatigue_game_goals"], 1)}
    odds = dict.fromkeys(["penalty_shot", "first_power_play_line", "empty_net"], 1)
    charts = {"odds": odds, "tendency": {"tries": [1] * 4}}
    write_league(small_league(settings=own, charts=charts), tmp_path / "league")
    write("configs/config.charts", "odds = { penalty_shot = 2, first_power_play_line = 2, empty_net = 2 }")
    given = write("given.charts", "odds = { first_power_play_line = 3, empty_net = 3 }")
    write("configs/variant.charts", "odds.empty_net = 4")
    config = """
        league = "../league"
        rules = { overtime_cards = 2, hot_max_goals = 2, fatigue_game_goals = 2, charts = "config.charts" }
        [variants.a]
        [variants.b]
        rules = { fatigue_game_goals = 4, charts = "variant.charts" }
    """
    overrides = {"rules.hot_max_goals": 3, "rules": {"fatigue_game_goals": 3}, "rules.charts": given, "seed": None}
    a, b = read_variants(write("configs/study.toml", config), overrides).values()
    assert [getattr(b.settings.rules, name) for name in own["rules"]] == [1, 2, 3, 4]
    assert [b.charts["tendency"]["tries"][0], *(b.charts["odds"][name] for name in odds)] == [1, 2, 3, 4]
    assert b.settings.out == Path("results/study/b")
    assert differences(a, b) == [("rules.fatigue_game_goals", 3, 4), ("charts.odds.empty_net", 3, 4)]


def test_out_is_relative_to_where_it_was_given(folder, write):
    config = write("configs/study.toml", "league = '../league'\nout = 'here'")
    assert read_setup(config).settings.out == config.parent / "here"
    assert read_setup(config, {"out": "there"}).settings.out == Path("there")
    assert read_setup(None, {"league": folder}).settings.out == Path("results/run")


def test_a_config_typed_in_a_word_processor(folder, tmp_path):
    text = "League = “league”\r\nSeasons = 3.0\r\n[RULES]\r\nshootout = ' Chart'\r\nPull-Goalie =\u00a0True\r\n"
    (tmp_path / "c.toml").write_bytes(text.encode("utf-16"))
    settings = read_setup(tmp_path / "c.toml").settings
    assert (settings.seasons, settings.rules.shootout, settings.rules.pull_goalie) == (3, "chart", True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules.shotout = 'chart'", "'rules.shotout' is not a setting; did you mean rules.shootout?"),
        ("shootout = 'chart'", "did you mean rules.shootout?"),
        ("[rules]\nseed = 2", "did you mean seed, above the first [table]?"),
        ("season = 5", "the number to play is seasons"),
        ("seasons = 0", "seasons = 0 is not a whole number from 1"),
        ("seasons = true", "seasons = true is not a whole number"),
        (f"seed = {2**63}", f"from 0 to {2**63 - 1}"),
        ("rules.overtime_cards = 31", "from 0 to 30"),
        ("rules.injuries = 'some'", "is not true or false"),
        ("rules.shootout = 'dice'", "is not 'base', 'chart' or 'none'"),
        ("season.best_of = [3, 4]", "is not an odd number from 1 to 15"),
        ("season.points.win = 1.5", "season.points.win = 1.5 is not a whole number"),
        ("season.keep_until = '01/02/2026'", "day and month"),
        ("seed = 1\nSeed = 2", "gives seed twice"),
        ("\nrules.shootout = chart", "line 2: 'rules.shootout = chart' is not TOML"),
        ('league = "C:\\Users"', "write a Windows path with /"),
        ('league = "my\\new"', "write a Windows path with /"),
        pytest.param(f"seed = [0x{'f' * 5000}]", "far too long", id="huge number"),
        ("variants.a.seed = 2", "variant 'a': all variants share seed"),
        *((f"[variants.'{name}']", "folder's name") for name in ["..", "../x", "a\\b", "/a", "NUL", "report.html", ""]),
    ],
)
def test_a_bad_config_is_explained(write, text, message):
    with pytest.raises(InputError) as raised:
        read_setup(config := write("c.toml", text))
    assert str(raised.value).startswith(str(config))
    assert message in str(raised.value)


def test_the_default_variants(folder):
    setups = read_variants(None, {"league": folder})
    assert {
        str(s.settings.out.as_posix()): (s.settings.rules.shootout, s.settings.rules.penalty_shot)
        for s in setups.values()
    } == {
        "results/compare/base": ("base", "base"),
        "results/compare/chart": ("chart", "base"),
        "results/compare/chart-and-penalty-shots": ("chart", "chart"),
    }


@pytest.mark.parametrize(
    ("text", "message"), [("[variants.a]", "needs 2"), ("variants = {a={}, A={}}", "share a folder")]
)
def test_variants_that_cannot_be_compared(write, text, message):
    with pytest.raises(InputError, match=message):
        read_variants(write("c.toml", text))


@pytest.mark.parametrize(
    ("assignment", "expected"),
    [
        ("rules.shootout=chart", ("rules.shootout", "chart")),
        ("season.best_of = [3, 7]", ("season.best_of", [3, 7])),
        ("season.keep_until=2026-01-15", ("season.keep_until", DAYS[1])),
        ("rules.charts=C:\\a=b.toml", ("rules.charts", "C:\\a=b.toml")),
        ("league=2026", ("league", "2026")),
    ],
)
def test_assignments(assignment, expected):
    assert parse_assignment(assignment) == expected


def test_an_assignment_needs_a_value():
    with pytest.raises(InputError, match="KEY=VALUE"):
        parse_assignment("rules.injuries")


@pytest.mark.parametrize(
    ("own", "overrides", "kept"),
    [
        ({}, {}, 0),
        ({}, {"season.keep_results": True}, 3),
        ({"keep_results": False}, {"season.keep_until": "15 Jan 2026"}, 2),
        ({"keep_until": DAYS[1]}, {"season.keep_results": False}, 0),
    ],
)
def test_kept_results(own, overrides, kept):
    league = small_league(schedule=PART_PLAYED, settings={"season": own, "rules": {"shootout": "none"}})
    setup = setup_for(league, overrides)
    assert setup.kept == PART_PLAYED[:kept]
    assert setup.to_play == tuple(Fixture(visitor=g.visitor, home=g.home, date=g.date) for g in PART_PLAYED[kept:])


def test_keep_until_needs_dates():
    with pytest.raises(InputError, match="with a date for every game"):
        setup_for(small_league(), {"season.keep_until": DAYS[0]})


def test_the_length_of_a_season():
    assert len(setup_for(small_league()).to_play) == 4 * 10 // 2
    assert len(setup_for(small_league(), {"season.games": 3}).to_play) == 4 * 3 // 2
    scheduled = setup_for(small_league(schedule=PART_PLAYED), {"season.games": 3})
    assert scheduled.settings.season.games == 2
    assert "season.games = 3 is not used" in scheduled.notes[0]


def test_a_stored_setup_stands_alone(tmp_path, write):
    charts = write("mine.toml", "odds.empty_net = 3")
    moves = [{"player": "Rémi T0 F1", "to": "T1", "depth": 1}]
    overrides = {"rules.charts": charts, "moves": moves, "season.keep_until": DAYS[1], "season.best_of": [5]}
    setup = setup_for(small_league(schedule=PART_PLAYED), overrides)
    write_files(tmp_path / "run", setup_files(setup))
    charts.unlink()
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    again = stored_setup(moved, json.loads(json.dumps(setup.settings.model_dump(mode="json"))))
    assert differences(setup, again) == []
    assert replace(again, settings=setup.settings) == setup == pickle.loads(pickle.dumps(setup))


def test_differences_name_a_changed_card_and_sum_up_many(folder):
    before = read_setup(None, {"league": folder})
    edit(folder / "skaters.csv", 2, offense="1")
    assert differences(before, read_setup(None, {"league": folder})) == [("league.skaters[Rémi T0 F1].offense", 3, 1)]
    changed = small_league(skaters=tuple(replace(skater, pim=0) for skater in before.source.skaters))
    assert differences(before, setup_for(changed)) == [("league.skaters", "60 skaters", "60 of them changed")]


def test_house_rules_are_only_what_was_given(write):
    write("mine.toml", "odds.empty_net = 3")
    config = write("c.toml", "seasons = 5\nseason.points.win = 3\nrules.charts = 'mine.toml'")
    expected = {"season": {"points": {"win": 3}}, "rules": {"injuries": True}}
    given = Config(config, {"settings": {"rules.injuries": "yes"}})
    assert (league_settings(given.given), given.charts({})) == (expected, {"odds": {"empty_net": 3}})


def test_a_variant_takes_the_rules_of_a_config_but_not_its_league(tmp_path):
    (tmp_path / "lent").mkdir()
    (tmp_path / "lent" / "mine.py").write_text("from sim.house import number\nbonus = number(1, 0, 9)\n")
    (tmp_path / "lent" / "hard.toml").write_text("[odds]\nempty_net = 3\n")
    (tmp_path / "lent" / "theirs.toml").write_text(
        'league = "nowhere"\nseasons = 7\nseason.best_of = 3\nhouse.bonus = 4\ncharts.odds.penalty_shot = 2\n'
        '[rules]\npull_goalie = true\ndump_in = 5\ncharts = "hard.toml"\nhouse = ["mine.py"]\n'
        '[variants.again]\nconfig = "theirs.toml"\n'
    )
    config = tmp_path / "mine.toml"
    config.write_text('[variants.base]\n[variants.theirs]\nconfig = "lent/theirs.toml"\nrules.dump_in = 6\n')
    given = {"variants": {"base": {}, "theirs": {"config": tmp_path / "lent/theirs.toml", "rules": {"dump_in": 6}}}}
    for variants in (read_variants(config), read_variants(None, given)):
        assert {key: new for key, _, new in differences(*variants.values())} == {
            "season.best_of": 3,
            "house.bonus": 4,
            "rules.pull_goalie": True,
            "rules.dump_in": 6,
            "rules.house": "mine.py",
            "charts.odds.empty_net": 3,
            "charts.odds.penalty_shot": 2,
        }
        assert not variants["theirs"].house[0].trusted


@pytest.mark.parametrize(("name", "message"), [("lost.toml", "variant 'mine'.*lost.toml"), (3, "not the path")])
def test_a_variants_config_must_be_a_file(name, message):
    with pytest.raises(InputError, match=message):
        read_variants(None, {"variants": {"base": {}, "mine": {"config": name}}})


def test_a_league_knows_the_rules_that_its_cards_were_fitted_under(tmp_path):
    def turn_fatigue_off(folder):
        file = folder / "league.toml"
        file.write_text(file.read_text().replace("[rules]\n", "[rules]\nfatigue = false\n"))
        return read_league(folder)

    modern = tomllib.loads((PROJECT / "configs" / "modern.toml").read_text())["rules"]
    assert (read_league("builtin").fitted_under, read_league("builtin-modern").fitted_under) == ({}, modern)
    write_league(small_league(settings={"rules": {"dump_in": 3}}).as_fitted(), tmp_path / "made")
    assert turn_fatigue_off(tmp_path / "made").fitted_under == {"dump_in": 3}
    write_league(small_league(), tmp_path / "typed")
    assert read_league(tmp_path / "typed").fitted_under is None


def test_a_leagues_own_rule_files_in_another_order_are_a_change():
    own = ["momentum", "home-ice"]
    league = small_league(house=setup_for(small_league(), {"rules.house": own}).house)
    assert as_settings(setup_for(league, {"rules.house": own})) == {}
    assert as_settings(setup_for(league, {"rules.house": own[::-1]})) == {"rules.house": own[::-1]}
