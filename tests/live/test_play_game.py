"""`sim.play_game`, as a player uses it."""

import json
import shutil
from fractions import Fraction

import pytest

import sim
from sim.files.config import setup_for
from sim.kernel.runtime.events import Note, Roll
from sim.live.asks import OWN, STOPS
from sim.live.game import begin
from sim.live.origins import FromASetup
from sim.live.tape import NAMES, PLACE, Entry
from tests.house.test_hostile import FILES
from tests.kernel.tabletop import column, plain_league, plain_setup, unit
from tests.places import SAMPLE

TEAMS = {"visitor": f"{SAMPLE}:ASH", "home": f"{SAMPLE}:BAY"}
QUIET = 30  # in a plain deck, the number of a card on which nothing happens


def plain(deck=(), coach="H", own=(), stops=(), **options):
    """V at H, as tests/kernel/tabletop.py has them. The cards of `deck` are numbers 1, 2 and so on."""
    return begin(FromASetup(plain_setup(deck, random_line_order=False, **options), 1, 1, 1), coach, own, stops, None)


def until(game, name):
    """Quiet cards, and the computer's dice and choices, until this is asked for."""
    while getattr(game.asks, "name", "") != name:
        game.roll(QUIET) if getattr(game.asks, "name", "") == "action_card" else game.step("decision")
    return game.asks


def on_ice(game, side=1):
    return [game.scene.narrator.name(who) if who >= 0 else None for who in game.scene.ice[side]]


def names(options):
    return [option.name for option in options]


@pytest.fixture(scope="module")
def origin():
    return sim.play_game(**TEAMS).origin


# ---- His own dice ----


def test_each_roll_is_asked_for_by_name_and_read_on_the_card():
    game = plain(["IN-SELF"], own=["dice", "cards"], cards={"H 1C": {"inside": column("X-C", on_9="GOAL")}})
    assert game.asks.text == "d20 on the face-off chart"
    assert game.roll(3).asks.text == "An action card for H 1C"
    assert game.roll(1).asks.text == "2d6 on H 1C's Inside column"
    assert game.roll(4, 5).score == (0, 1) and game.asks.name == "faceoff"  # the computer has timed it
    assert game.take_back().roll(8).score == (0, 0) and "2d6 8 " in str(game)
    assert game.take_back().take_over(own=OWN).roll(9).asks.text == "2d20 for the time of the goal"
    assert game.roll(20, 13).step().scene.clock == "0:33"


@pytest.mark.parametrize("dice", [(1,), (13,), (7, 1), (0, 6), (3, 3, 3), (), (2.5,), ("7",), (True,), (10**30,)])
def test_what_the_dice_cannot_give_is_refused(dice):
    game = plain(["IN-SELF"], own=["dice", "cards"]).roll(3).roll(1)
    before = game.position
    with pytest.raises(sim.InputError, match="2d6 on H 1C's Inside column"):
        game.roll(*dice)
    assert game.position is before


def test_a_card_is_drawn_once_a_period_by_either_of_them(origin):
    game = begin(origin, None, "cards", None, None)
    for card in (30, 7):
        until(game, "action_card")
        game.roll(card)
    until(game, "action_card")
    with pytest.raises(sim.InputError, match="action card 7 has been drawn already"):
        game.roll(7)
    assert game.origin.engine().play({**game.position.entries, game.cursor: Entry("action_card", 7)}).refused
    game.step("period")
    drawn = [it.value + 1 for it in game.position.tape.events if it.what == Roll.ACTION_CARD and it.detail < 30]
    assert drawn[:2] == [30, 7] and len(set(drawn)) == len(drawn) > 15
    assert until(game, "action_card").drawn == set()


def test_a_rule_file_that_reads_doubles_gets_both_dice(write, without_the_compiler):
    rule = write("@on.shot\ndef mine(result, doubles):\n    return Shot.GOAL if doubles else result")
    game = plain(["OUT-SELF"], own=["dice", "cards"], rule_files=[rule]).roll(3).roll(1)
    with pytest.raises(sim.InputError, match="give each die"):
        game.roll(8)
    assert (game.roll(4, 4).score, game.take_back().roll(2, 6).score) == ((0, 1), (0, 0))


# ---- The coach ----


def test_he_names_who_dresses_who_starts_and_the_lines():
    game = plain(stops="lineup", roster=(12, 6, 2), dress=(11, 5), bench_shifts=False)
    men = [name for name in names(game.asks.options) if name not in ("H 1LW", "H 2RD")]
    with pytest.raises(sim.InputError, match="8 at forward and 5 on defense; dress 9 to 11 and 4 to 5"):
        game.choose(men[3:])
    with pytest.raises(sim.InputError, match="12 at forward and 6 on defense"):
        game.choose(game.asks.options)
    game.choose(men).choose("H G2")
    with pytest.raises(sim.InputError, match="H 1LD cannot play 1C"):
        game.choose({"1C": "H 1LD"})
    game.choose({"1C": "H F12", "1RD": "H 1LD"})
    assert (on_ice(game)[1], on_ice(game)[3:]) == ("H F12", ["H 1RD", "H 1LD"])
    sheet = game.step("game").scoresheet()
    lines = sheet.table("skater_games").set_index("name")
    assert set(lines.index[lines.team == "H"]) == set(men)
    assert (lines.toi_s["H F12"], lines.toi_s["H 1C"]) == (
        34 * 40,
        0,
    )
    assert sheet.table("goalie_games").name.tolist() == ["V G1", "H G2"]


def test_a_drive_has_its_exact_odds_and_goes_as_he_says():
    cards = {
        "H 1C": {"outside": column("X-C", on_2="GOAL"), "inside": column("X-C", on_7="GOALIE RATING", on_4="GOAL 1-5")},
        "V G1": {"rolls": column("X-C", on_6="GOAL")},
        "V 1C": {"defense": 1},
        "V 1RD": {"defense": 5},
    }
    charts = {"penetration": {"2": [16, 12, 9, 6, 2]}}
    game = plain(["DRIVE-SELF"], own=["dice", "cards"], stops="drive", cards=cards, charts=charts).roll(3).roll(1)
    inside = Fraction(16 + 9 + 2, 60) * (Fraction(6, 36) * Fraction(5, 36) + Fraction(3, 36) * Fraction(5, 20))
    assert [option.odds for option in game.asks.options] == [1 / 36, float(inside)]
    assert game.choose("Shoot").asks.text == "2d6 on H 1C's Outside column"
    assert game.take_back().choose("Penetrate").asks.name == "defender"


@pytest.mark.parametrize("man", ["H 1LW", "H 1RD"])
def test_he_picks_among_those_who_fit_an_any(man):
    cards = {"H 1LW": {"offense": 3}, "H 1RD": {"offense": 4}}
    game = plain(["IN-ANY3"], own="cards", stops="any", cards=cards).step().roll(1)
    assert names(game.asks.options) == ["H 1LW", "H 1RD"]
    with pytest.raises(sim.InputError, match="not one of the choices"):
        game.choose("H 1RW")
    assert game.choose(man, "game").scoresheet().table("goals").scorer[0] == man


def test_he_names_special_teams_within_the_rules():
    cards = {"H 3RW": {"point": "POINT*", "offense": 1}}
    game = plain(["DEFENSE"], coach="both", own=["dice", "cards"], stops="special_teams", cards=cards)
    killers = game.roll(3).roll(1).roll(7).roll(1).asks
    assert list(killers.places) == ["LW", "RW", "LD", "RD"] and "V 1C" not in names(killers.options)
    assert names(killers.places["LW"]) == ["V 1LW", "V 2C", "V 2LW", "V 3C", "V 3LW"]  # a wing only on his own side
    game.choose(["V 3LW", "V 3RW", "V 2RD", "V 1LD"])
    with pytest.raises(sim.InputError, match="H 2RW cannot play RD"):
        game.choose({"RD": "H 2RW"})
    with pytest.raises(sim.InputError, match="H 1C is named twice"):
        game.choose(["H 1C", "H 1C", "H 1RW", "H 1LD", "H 1RD"])
    game.choose(["H 1RW", "H 3C", "H 1LW", "H 1LD", "H 3RW"])
    assert on_ice(game, 0) == ["V 3LW", None, "V 3RW", "V 2RD", "V 1LD"]
    assert on_ice(game) == ["H 1RW", "H 3C", "H 1LW", "H 1LD", "H 3RW"]
    game.take_over(own=())
    assert names(until(game, "killers").last_time) == ["V 3LW", "V 3RW", "V 2RD", "V 1LD"]
    assert "H 3RW" not in names(until(game, "power_play").places["RD"])  # once a game


def test_he_is_asked_at_each_line_change_if_he_likes():
    game, cards = plain(stops="change", overtime_cards=0), []
    while game.scene.period < 2:
        cards.append(game.scene.card + 1)
        game.step("decision")
    assert cards == [1, 11, 16, 21] and names(game.asks.default) == unit("H", 1, 1)
    assert on_ice(game.choose(unit("H", 3, 2))) == unit("H", 3, 2)


def test_he_is_asked_about_his_goalie_where_it_matters():
    game = plain(["IN-SELF"], coach="V", own="cards", stops="goalie", charts={"odds": {"empty_net": 0}})
    assert names(game.step().roll(1).step().asks.options) == ["Keep him in", "Pull him", "Change goalies"]
    game.choose("Change goalies").take_over(own=())
    while game.scene.period < 3:
        assert game.step("period").asks is None  # a starter who has been replaced does not come back
    assert game.step("decision").scene.clock == "16:00" and game.score[0] < game.score[1] <= 3
    assert game.choose("Pull him").scene.net_empty == [True, False]
    minutes = game.step("game").scoresheet().table("goalie_games").set_index("name").toi_s
    assert (minutes["V G1"], minutes["V G2"]) == (40, 3600 - 40 - 40)


def test_he_orders_the_shooters_who_have_their_exact_odds():
    cards = {"H 3LW": {"rebound": column("X-C", on_7="GOAL")}, "H 1LD": {"shootout_order": 1}}
    game = plain(stops="shooters", cards=cards, shootout="base").step("decision")
    assert [(option.name, option.odds) for option in game.asks.default[:3]] == [
        ("H 1LD", 0),
        ("H 3LW", 1 / 6),
        ("H 1C", 0),
    ]
    attempts = game.choose(["H 2RD", "H 2C"], "game").scoresheet().table("attempts")
    assert attempts[attempts.team == "H"].shooter.tolist()[:3] == ["H 2RD", "H 2C", "H 1LD"]


def test_any_choices_under_a_rule_that_answers_everywhere_make_a_whole_game(origin):
    setup = setup_for(origin.setup.source, {"rules.house": FILES[1:]})
    game, kinds = begin(FromASetup(setup, 1, 1, 1), "both", None, STOPS, None), set()
    for turn in range(40):
        asks = game.asks or game.step("decision").asks
        kinds.add(asks.name)
        men = []
        for allowed in asks.places.values():
            men.append(next(man for man in reversed(allowed) if man not in men))
        game.choose(men or (asks.default if asks.name == "dress" else asks.options[turn % 2]), "decision")
    assert len(kinds) >= 6 and game.origin.engine().play(game.position.entries).refused is None
    sheet = game.step("game").scoresheet().to_dict()
    assert sum(line["goals"] for line in sheet["skater_games"]) == len(sheet["goals"])


# ---- Pace, taking back, and chances ----


def test_each_pace_goes_as_far_as_it_says(origin):
    game = begin(origin, None, None, None, None)

    def so_far(what):
        return [event for event in game.position.tape.events[: game.scene.shown] if event.what == what]

    assert [len(game.step("card") and so_far(Roll.ACTION_CARD)) for _ in range(3)] == [1, 2, 3]
    for _ in range(4):
        shots = len(so_far(Roll.SHOT))
        assert len(game.step("shot") and so_far(Roll.SHOT)) == shots + 1
    assert sum(game.score) + 1 == sum(game.step("goal").score)
    assert (game.scene.period + 1, game.take_over(coach="both", own=OWN).step("period").scene.period) in (
        (2, 2),
        (3, 3),
    )
    assert game.step("game").over and game.asks is None and len(so_far(Note.GOAL)) >= sum(game.score) - 1
    with pytest.raises(sim.InputError, match="the game is over"):
        game.step()


def test_any_step_can_be_taken_back(origin):
    game, seen = begin(origin, "home", "dice", None, None), []
    for turn in range(30):
        seen.append((str(game.asks), game.score, game.scene.story))
        asks = game.asks
        if hasattr(asks, "totals"):
            game.roll(asks.totals[turn % len(asks.totals)])
        else:
            game.choose(asks.options[-1]) if asks and len(asks.default) == 1 else game.step()
    for earlier in reversed(seen):
        assert (str(game.take_back().asks), game.score, game.scene.story) == earlier
    with pytest.raises(sim.InputError, match="the game has had 0"):
        game.take_back()


def test_the_chances_are_those_of_the_rest_of_the_game():
    """One card a period gives H a shot that scores 1 time in 6, and it is drawn first in the third."""
    options = {"cards": {"H *": {"inside": column("X-C", on_7="GOAL")}}, "overtime_cards": 0}
    game = plain([{"play": "LOSE", "home": "IN-SELF"}], own=["dice", "cards"], **options)
    assert game.chances(400) == pytest.approx((0, 1 - (5 / 6) ** 3, (5 / 6) ** 3), abs=0.06)
    game.roll(3).roll(1)
    assert game.roll(7).chances(20) == (0, 1, 0)
    assert game.take_back().roll(2).chances(400).tie == pytest.approx((5 / 6) ** 2, abs=0.06)


# ---- Its folder ----


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games") / "game"
    game = sim.play_game(**TEAMS, playoff=True, seed=5, coach="BAY", own="dice", out=folder)
    game.step().choose(game.asks.options[-1]).choose({"1C": game.asks.default[5]}).roll(17).step("shot")
    return game


def test_it_goes_on_later_from_a_folder_that_stands_alone(stored, tmp_path):
    again = sim.play_game(shutil.copytree(stored.folder, tmp_path / "moved"))
    assert str(again) == str(stored) and again.scene.story == stored.scene.story and again.coach == ["BAY"]
    other = sim.play_game(again.folder)
    assert again.take_back(2).asks.name == "faceoff" and json.loads((again.folder / "match.json").read_text())["format"]
    with pytest.raises(sim.InputError, match="has been played on"):
        other.step()
    with pytest.raises(sim.InputError, match="already holds a game"):
        sim.play_game(**TEAMS, out=again.folder)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"format": 2}, "from a later hockeysim"),
        ({"cursors": [0, 10**6]}, "cursors do not fit"),
        ({"entries": [{"moment": -1, "what": "shot", "value": 7, "first": 0}]}, "not as a game lists them"),
        ({"entries": [{"moment": 0, "what": "shot", "value": 7, "first": 0}]}, "moment 0 does not fit"),
        ({"game": 9}, "has no game 9"),
        ({"inputs": {}}, "have been changed"),
    ],
)
def test_a_damaged_file_is_named(stored, tmp_path, edit, message):
    file = shutil.copytree(stored.folder, tmp_path / "game") / "match.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | edit))
    with pytest.raises(sim.InputError, match=message):
        sim.play_game(file.parent)


def test_the_kernel_itself_takes_no_entry_that_is_out_of_range():
    setup = setup_for(plain_league(roster=(12, 6, 2)), {"rules.shootout": "base"})
    engine = FromASetup(setup, 1, 1, 1).engine()
    tape = engine.play({})
    one_of_each = {moment.event.what: number for number, moment in enumerate(tape.moments)}
    assert len(one_of_each) > 25
    for what, number in one_of_each.items():
        for value, first in ((-1, 0), (2**31 - 1, 0), (1000, 999)):
            played = engine.play({number: Entry(NAMES[what], value, first)})
            assert played.refused == number and played.rows["games"] == tape.rows["games"], NAMES[what]
    last_home_place = one_of_each[PLACE]
    assert engine.play({last_home_place: Entry(NAMES[PLACE], 0)}).refused == last_home_place  # a visitor


def test_two_teams_may_come_from_two_leagues_and_the_home_teams_gives_the_rules(tmp_path):
    game = sim.play_game(visitor="AMB", home=f"{SAMPLE}:BAY", settings={"rules.overtime_cards": 3}, out=tmp_path / "g")
    assert sim.play_game(tmp_path / "g").step("game").score == sim.play_game(tmp_path / "g").score
    rules = game.origin.setup
    assert (game.codes, rules.league.name[:6], rules.settings.rules.overtime_cards) == (["AMB", "BAY"], "Sample", 3)


# ---- A season's game ----


def test_a_seasons_game_goes_in_its_books_once_whatever_is_played_meanwhile(tmp_path):
    season, folder = tmp_path / "season", tmp_path / "game"
    sim.season.start(season, league=SAMPLE, mine="ASH")
    sim.season.play(season, games=12)
    number = int(sim.season.fixtures(season, team="ASH").table.game[1])  # not even its next
    game = sim.play_game(season, game=number, coach="ASH", out=folder)
    game.step().choose(game.asks.options[-1]).step("period")
    twin = sim.play_game(season, game=number).step("game")
    with pytest.raises(sim.InputError, match="only once it is over"):
        game.enter()
    sim.season.play(season, games=number - 13)

    again = sim.play_game(folder)
    assert again.scene.story == game.scene.story
    sheet = again.step("game").scoresheet().to_dict()
    assert again.enter().games.game.tolist() == [number]
    in_the_books = sim.replay(season, 1, number).to_dict()
    assert all(in_the_books[part] == sheet[part] for part in ("goals", "penalties", "skater_games", "goalie_games"))
    for attempt, message in ((again.enter, "already"), (again.take_back, "undo"), (twin.enter, "no longer")):
        with pytest.raises(sim.InputError, match=message):
            attempt()
    assert len(sim.load(season).games) == number
    sim.season.undo(season)
    assert again.take_back().step("game").enter().games.game.tolist() == [number]
