"""Writing a rule: what it sees and changes at each point, and how its mistakes are told. Nothing here is compiled."""

import datetime

import pytest

import sim
from sim.files.config import read_setup
from sim.kernel.builds import check_house_rules
from sim.kernel.house.binding import Bound
from sim.kernel.house.hooks import HOOKS
from sim.kernel.house.views import Game, Goalie, Skater, Team, _date_digits, facts
from sim.kernel.runtime.events import Roll
from sim.model.codes import SURE_THING
from tests.house.shipped import RULES, answering
from tests.kernel.tabletop import GOAL, INJURY, PENALTY, play, result, seasons
from tests.places import PROJECT, SAMPLE, read_variants

pytestmark = pytest.mark.usefixtures("without_pictures")


@pytest.mark.usefixtures("without_the_compiler")
class TestEachPoint:
    def test_a_goal_that_a_rule_gives_or_takes_away_counts_in_full_in_the_odds(self, write):
        """On these cards an inside shot always scores, and no other does."""
        files = [write(f"{SHOT}return Shot.SAVE if result == Shot.GOAL else Shot.GOAL\n{ALWAYS}")]
        game = play({1: GOAL, 9: "OUT-SELF", 19: "BKW-SELF"}, HAULED_DOWN=1, rule_files=files)
        shots = game.select("shots", "shot overruled result odds")
        assert shots[0] == ("IN", -1, "SAVE", 0) and shots[-1] == ("BKW", 1, "GOAL", SURE_THING)
        assert game.row.home_expected_goals == game.row.home_goals * SURE_THING > SURE_THING

    def test_dress(self, write):
        files = answering(write, "dress", "not (team.is_home and player.depth == 1)")
        game = play(roster=(10, 4, 2), rule_files=files)
        assert "H 1C" not in game.lineup("H") and "V 1C" in game.lineup("V")
        assert "H 1LD" in game.lineup("H")  # his team has only four defensemen

    @pytest.mark.parametrize("long_absences", [False, True])
    def test_games_that_a_rule_takes_stay_lost(self, write, long_absences):
        """Three men share two places. While the best is suspended the others play on, and then all is as usual."""
        cards = {"H 3LW": {"games": 14}, "H 3RW": {"games": 13}, "H F10": {"games": 13}}
        options = {"roster": (10, 4, 2), "dress": (9, 4), "games": 20, "cards": cards, "long_absences": long_absences}
        files = answering(write, "dress", "not (team.is_home and player.depth == 8 and 3 <= team.games_played < 9)")
        usual, played = seasons(**options), seasons(rule_files=files, **options)
        for name in cards:
            due, had = (set(each.select("skater_games", "game", player=name)) for each in (usual, played))
            assert had == (due - set(range(4, 10)) if name == "H 3LW" else due | set(range(4, 10)))
            assert had != due

    def test_starter(self, write):
        game = play(rule_files=answering(write, "starter", "backup if team.is_home else team.opponent.goalie"))
        assert game.select("goalie_games", "player") == ["V G1", "H G2"]

    def test_face_off(self, write):
        game = play(rule_files=answering(write, "face_off", "rating + 50 * team.is_home"))
        assert {event.detail for event in game.seen(Roll.FACEOFF)} == {2}

    def test_check(self, write):
        assert not play({5: PENALTY}, rule_files=answering(write, "check", "False")).penalties
        game = play({5: PENALTY}, cards={"*": {"defending": "TAKE"}}, rule_files=answering(write, "check", "True"))
        assert game.select("penalties", "player kind") == [("V 1C", "minor")]

    def test_penalty(self, write):
        game = play(
            {5: PENALTY}, rule_files=answering(write, "penalty", "Penalty.FIGHT if carrier.team.is_home else None")
        )
        assert game.select("penalties", "player minutes") == [("V 1C", 5), ("H 1C", 5)]

    @pytest.mark.parametrize(("answer", "goals", "shots"), [("INSIDE", 1, 1), ("OUTSIDE", 0, 1), ("NONE", 0, 0)])
    def test_chance(self, write, answer, goals, shots):
        row = play({90: "OUT-SELF"}, overtime_cards=0, rule_files=answering(write, "chance", f"Chance.{answer}")).row
        assert (row.home_goals, row.home_shots) == (goals, shots)

    @pytest.mark.parametrize(("answer", "goals", "shots"), [("GOAL", 1, 1), ("REBOUND", 0, 1), ("MISS", 0, 0)])
    def test_shot(self, write, answer, goals, shots):
        game = play({90: "OUT-SELF"}, overtime_cards=0, rule_files=answering(write, "shot", f"Shot.{answer}"))
        assert (game.row.home_goals, game.row.home_shots, game.player("V G1").shots_against) == (goals, shots, shots)

    @pytest.mark.parametrize(("answer", "games"), [("games + 2", 2), ("10**12", 999), ("-5", 0)])
    def test_injury(self, write, answer, games):
        game = play({5: INJURY}, INJURED_POSITION=1, INJURY_LENGTH=7, rule_files=answering(write, "injury", answer))
        assert game.injuries[0].games_out == games

    def test_one_on_one_and_the_order_of_shooters(self, write):
        files = [
            *answering(write, "one_on_one", "team.is_home"),
            write("@on.shootout_order\ndef mine(player):\n    return int(player.is_defenseman)", "order.py"),
        ]
        game = play(shootout="base", rule_files=files)
        assert game.score == (0, 1, "SO")
        assert game.select("attempts", "shooter", team="H") == ["H 1LD", "H 1RD"]

    def test_what_a_rule_sees_at_a_goal(self, write, capsys):
        file = write("""
            @on.after_goal
            def tell(game, team, player, goalie, chance, strength):
                print(game.period, game.card, game.cards_left, game.weekday, team.is_home, team.lead, player.goals)
                print(f"{goalie.goals_against} {chance} {strength}", len(team.on_ice), player == team.on_ice[1])
        """)
        play({35: GOAL}, schedule=[result("V", None, "H", None, date=datetime.date(2026, 1, 15))], rule_files=[file])
        assert capsys.readouterr().out.endswith("2 35 25 4 True 1 1\n1 Chance.INSIDE Strength.EVEN 5 True\n")

    def test_counters_last_as_long_as_they_are_declared_to_and_go_on_in_the_playoffs(self, write, capsys):
        file = write("""
            periods = counter("game")
            games = counter("team", lasts="season")
            in_net = counter("player")
            starts = counter("player", lasts="season")

            @on.period_start
            def count_periods(game):
                periods[game] += game.period <= 3

            @on.after_game
            def tell(game):
                games[game.home] += 1
                in_net[game.home.goalie] += 1
                starts[game.home.goalie] += 1
                goalie = game.home.goalie
                print(periods[game], games[game.home], in_net[goalie], starts[goalie], game.in_playoffs)
        """)
        options = {"playoffs": "league", "best_of": 1, "playoff_bench_goals": 0, "fatigue": False}
        seasons([GOAL], count=2, games=2, rule_files=[file], **options)
        assert capsys.readouterr().out.splitlines() == ["3 1 1 1 False", "3 2 1 2 False", "3 3 1 3 True"] * 2


def tried(files, **options):
    return sim.try_rules(files, league=SAMPLE, **options)


def test_scripted_dice_pick_the_referee_and_the_replay_tells_each_deed():
    game = tried(RULES / "referees.py", dice={"referees": [6, 1]})
    deeds = game.table("house").head(5)
    assert list(zip(deeds.did, deeds.what, deeds.value, strict=True))[:3] == [
        ("roll", "d6", 6),
        ("set", "referee", 6),
        ("roll", "d100", 1),
    ]
    assert "House rule referees rolls a d6." in str(game) and "House rule referees counts one of soft_calls" in str(
        game
    )
    assert "House rule referees changes the check for" in str(game)


@pytest.mark.parametrize(
    ("dice", "message"),
    [
        ({"referes": 6}, "did you mean referees"),
        ({"referees": 7}, "where it rolls a d6"),
        ({"shot": 13}, "cannot roll"),
    ],
)
def test_loaded_dice_must_be_ones_that_can_be_rolled(dice, message):
    with pytest.raises(sim.InputError, match=message):
        tried(RULES / "referees.py", dice=dice)


def test_each_rule_has_dice_of_its_own(write):
    text = "@on.period_start\ndef mine():\n    x = roll(1000) + roll(1000)"
    one, other = write(text, "one.py"), write(text, "other.py")
    alone, second = (tried(files).table("house") for files in ([one], [other, one]))
    assert list(alone.value) == list(second[second.rule == "one"].value) != list(second[second.rule == "other"].value)
    assert alone.value.nunique() == len(alone) >= 6


def test_a_rule_reads_a_column_of_the_users_own(write, tmp_path, capsys):
    league = tmp_path / "league"
    league.mkdir()
    for file in SAMPLE.iterdir():
        head, first, *rest = file.read_text(encoding="utf-8").splitlines()
        more = {"teams.csv": "1.5", "goalies.csv": "7"}.get(file.name)
        lines = [f"{head},Thin Air", f"{first},{more}", *rest] if more else [head, first, *rest]
        (league / file.name).write_text("\n".join(lines), encoding="utf-8")
    text = "thin_air = column()\n@on.starter\ndef mine(team, goalie, backup):\n"
    file = write(f"{text}    print(thin_air[team], thin_air[goalie] + thin_air[backup])")
    sim.try_rules(file, league=league)
    assert capsys.readouterr().out == "1.5 7.0\n0.0 0.0\n"
    with pytest.raises(sim.InputError, match=r"mine\.py reads a column thin_air, and no card or team"):
        tried(file)
    with pytest.raises(sim.InputError, match="line 4: the file that player comes from has no column thin_air"):
        sim.try_rules(write("thin_air = column()\n@on.face_off\ndef mine(player): x = thin_air[player]"), league=league)


def test_dates_are_the_calendars():
    for ordinal in range(datetime.date(1899, 12, 1).toordinal(), datetime.date(2101, 4, 1).toordinal()):
        assert _date_digits(ordinal) == int(datetime.date.fromordinal(ordinal).strftime("%Y%m%d"))


def test_a_changed_file_or_helper_is_other_code_and_a_changed_number_is_not(write):
    def source(**settings):
        return Bound(read_setup(None, {"league": SAMPLE, "rules.house": [file]} | settings).house, False).sources

    write("def bonus(): return 1", "helper.py")
    file = write("import helper\nsize = number(1, 0, 5)\n@on.face_off\ndef mine(): return size + helper.bonus()")
    first = source()
    assert source(**{"house.size": 4}) == first
    write("def bonus(): return 2", "helper.py")
    assert source() != first


SHOT = "@on.shot\ndef mine(game, team, player, result):\n    "
ALWAYS = "@on.one_on_one\ndef scores(): return True"


def short(value):
    return str(value)[-50:]


def helpers(deep, calls):
    """Each on a line of its own, from f0. Each calls the one before it so many times."""
    chain = [f"def f{n}(): return {' + '.join([f'f{n - 1}()'] * calls)}" for n in range(1, deep + 1)]
    return "\n".join(["def f0(): return 1", *chain])


MISTAKES = [
    ("@on.after_gaol\ndef mine(): pass", 2, "no point called after_gaol; did you mean after_goal"),
    ("@on.shot()\ndef mine(): pass", 2, "with no brackets"),
    ("@on.shot\ndef mine(scorer): pass", 3, "on.shot has no scorer to give; ask for game, team, player"),
    ("@on.shot\ndef mine(): pass\n@on.chance\ndef mine(): pass", 3, "mine is never called"),
    ("def mine(:", 2, "this is not Python"),
    ("import random", 2, "random cannot be imported"),
    ("size = number(0.5, 0, 1)", 2, "whole numbers"),
    ("size = number(3)", 2, r"write it as in size = number\(3, 0, 10\)"),
    ("size = number(3, 0, 5)\ndouble = size * 2", 3, "has a value only inside a rule's functions"),
    ('wins = counter("league")', 2, "a counter is for a 'game', 'team', 'player' or 'rivals'"),
    (SHOT + "x = round(1.5, ndigits=1)", 4, "with no names"),
    (SHOT + f"x = sum(1 {'for n in range(2) ' * 25})", 3, "too many parts within one another"),
    (SHOT + "x = 9223372036854775808", 4, "too large a whole number"),
    (SHOT + "x = " + " + ".join(["game.period"] * 600), 4, "more than 200 parts"),
    ("CHART = (1,) * 1001\n" + SHOT + "x = CHART[0]", 5, "at most 1,000 entries in a row"),
    (SHOT + "x = f11()\n" + helpers(11, calls=1), 7, "only 10 deep"),
    (SHOT + "x = f9()\n" + helpers(9, calls=9), 9, "too long to compile"),
    (SHOT + "while True: pass", 4, "a while loop"),
    (SHOT + "return 'GOAL'", 4, "words such as Shot.GOAL"),
    (SHOT + "return Shot.GAOL", 4, "did you mean GOAL"),
    (SHOT + "team.goals = 9", 4, "team.goals cannot be changed"),
    (SHOT + "Shot.GOAL", 4, "does nothing"),
    (SHOT + "if game.period < 4: bonus = 1\n    if roll(20) < bonus: pass", 5, "bonus may have no value here"),
    (SHOT + "for man in team.on_ice: best = man\n    if best.pim: pass", 5, "best may have no value here"),
    (SHOT + "if result == Shot.SAVE or Shot.MISS: pass", 4, "Shot.MISS is no test by itself"),
    (SHOT + "if game.period == 1 or 2: pass", 4, "2 is no test by itself"),
    (SHOT + "result = Shot.GOAL", 4, "changes nothing in the game; return it"),
    ("CHART = (None, 1)\n" + SHOT + "x = CHART[1]", 5, "CHART is or holds None"),
    ("grit = column(1)\n" + SHOT + "x = team.grit", 5, r"write grit\[team\]"),
    ("hits = event()\n" + SHOT + "hits[team] += 1", 5, r"hits.count\(team\)"),
    (SHOT + "if team.is_home(): pass", 4, "leave out the brackets"),
    (SHOT + "x = game._g.card", 4, "nothing in a game has _g"),
    (SHOT + "x = player.ofense", 4, "did you mean offense"),
    (SHOT + "x = goalie.fatigue", 4, "goalie is not defined; ask for it as an argument"),
    (SHOT + "open(1)", 4, "a rule cannot call open"),
    (SHOT + "mine(game, team, player, result)", 4, "calls itself"),
    ('wins = counter("team")\n' + SHOT + "wins += 1", 5, r"wins\[team\] = 1"),
    ("@on.after_game\ndef mine(): return 1", 3, "has nothing to change"),
]
WRONG_TYPES = [
    (SHOT + "return True", 4, "the result that on.shot returns must be a Shot such as Shot.GOAL, and this is True or"),
    (SHOT + "x = team.offense", 4, "a team has no offense"),
    ("def twice(team):\n    return team.pim\n" + SHOT + "twice(team)", 3, "a team has no pim"),
    ('wins = counter("team")\n' + SHOT + "wins[player] += 1", 5, "wins is counted for a team, and this is a skater"),
    ('wins = counter("team")\n' + SHOT + "wins[team] = 3 / 2", 5, "a counter holds a whole number.*use //"),
    (SHOT + "x = team + 1", 4, "do not go together"),
    (SHOT + "x = (1, 2) * 10**9", 4, "do not go together"),
    (SHOT + "x = (1, 1)" + "\n    x = (x, x)" * 40, 16, "10,000 in all"),
    (SHOT + "x = result == Chance.INSIDE", 4, "do not go together"),
]
IN_PLAY = [
    (SHOT + "x = 3 // (game.period - 2)", 4, "this divides by zero"),
    ("CHART = [1, 2]\n" + SHOT + "x = CHART[game.period]", 5, "CHART has no such entry"),
    (SHOT + "roll(game.period - 1)", 4, "a die needs at least one face"),
    (SHOT + "x = roll(2 ** -game.period)", 4, "a die's faces are a whole number"),
    (SHOT + "for n in range(1, 5, game.period - 1): pass", 4, "step cannot be 0"),
    (SHOT + "for n in range(1_000_000_000_000): pass", 4, "more than 1,000,000 turns in one game"),
]


@pytest.mark.parametrize(("text", "line", "message"), MISTAKES + IN_PLAY, ids=short)
def test_a_mistake_is_told_with_its_file_and_line(write, text, line, message):
    with pytest.raises(sim.InputError, match=rf"mine\.py, line {line}: .*({message})"):
        tried(write(text))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (SHOT + "for n in range(20):\n        for m in range(60): pass", 5),
        (SHOT + "x = sum(n for n in range(20) for m in range(8) for k in range(8))", 4),
        (SHOT + "for n in range(400): x = f0() + f0()\ndef f0(): return 1", 5),
        ("@on.period_start\ndef mine():\n    for n in range(400): pass", 4),
    ],
    ids=["nested", "in a sum", "helpers", "over a whole game"],
)
def test_every_turn_counts_towards_the_limit(write, monkeypatch, text, line):
    monkeypatch.setattr("sim.kernel.house.rewriter.MOST_TURNS", 1000)
    with pytest.raises(sim.InputError, match=rf"mine\.py, line {line}: .*more than 1,000 turns"):
        tried(write(text))


def test_a_rule_within_the_limits_is_played(write, monkeypatch):
    monkeypatch.setattr("sim.kernel.house.rewriter.MOST_TURNS", 1000)  # and each of the two games has nearly as many
    branches = "\n    el".join(f"if game.card == {n}: x = {n}" for n in range(190))
    long_sum = " + ".join(["1"] * 190)
    text = f"@on.after_game\ndef mine(game):\n    total[game] = f9() + {long_sum}\n    {branches}\n"
    loop = "    for n in range(1_000_000_000_000):\n        if n == 980: break\n"
    deeds = tried(write(f'total = counter("game")\n{text}{loop}{helpers(9, calls=1)}'), games=2).table("house")
    assert deeds.value.tolist() == [191]


@pytest.mark.parametrize(("text", "line", "message"), WRONG_TYPES, ids=short)
def test_a_wrong_type_is_found_before_the_kernel_is_compiled(write, text, line, message):
    with pytest.raises(sim.InputError, match=rf"mine\.py, line {line}: .*({message})"):
        check_house_rules(read_setup(None, {"league": SAMPLE, "rules.house": write(text)}).house)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"house.momentum_card": 2}, "did you mean momentum_cards"),
        ({"house.momentum_cards": 1.5}, "is not a whole number from 0 to 30"),
        ({"rules.house": [RULES / "momentum.py"] * 2}, "give each rule once"),
        ({"rules.house": "nowhere.py"}, "there is no such file"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(sim.InputError, match=message):
        read_setup(None, {"league": SAMPLE, "rules.house": RULES / "momentum.py"} | settings)


def test_the_manual_has_every_point_and_everything_that_a_rule_sees():
    manual = (PROJECT / "docs/reference/rule-files.md").read_text(encoding="utf-8")
    names = [name for view in (Game, Team, Skater, Goalie) for name in facts(view) if name[0] != "_"]
    assert [name for name in names if f"`{name}`" not in manual] == []
    for name, hook in HOOKS.items():
        [row] = [line for line in manual.splitlines() if line.startswith(f"| `on.{name}` |")]
        assert all(f"`{argument}`" in row for argument in hook.arguments if argument != "game"), name


def test_a_later_list_of_files_replaces_an_earlier_one_and_numbers_stay_known():
    variants = read_variants(
        PROJECT / "configs/house-rules.toml", {"league": SAMPLE, "rules.house": RULES / "fights.py"}
    )
    assert {name: [file.name for file in setup.house] for name, setup in variants.items()} == {
        "base": ["fights"],
        "referees": ["referees"],
        "momentum": ["momentum"],
    }
    assert ["momentum_cards" in setup.settings.house for setup in variants.values()] == [False, False, True]
