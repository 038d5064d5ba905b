"""Part 18, and the points at which a rule file stands in for a coach or a referee. Nothing here is compiled."""

import pytest

from sim.kernel.runtime.events import Note, Roll
from sim.kernel.simulator import Simulator
from tests.house.shipped import answering
from tests.kernel.tabletop import CHARTS, GOAL, PENALTY, V_GOAL, Game, column, plain_setup, play, seasons, unit

pytestmark = pytest.mark.usefixtures("without_the_compiler")

FOR_THE_PERIOD = 2 + CHARTS["injury_length"]["rolls"].index("PERIOD")
ONE_SHOT = {"test": "4s", "at_least": 0, "strong": ["IN-C"], "weak": []}


def power_play(**row):
    """A chart with the same row for every roll. By default it is a sure goal."""
    return {"charts": {"power_play": dict.fromkeys(CHARTS["power_play"], ONE_SHOT | row)}}


@pytest.fixture
def called(write):
    return lambda penalty: answering(write, "penalty", f"Penalty.{penalty}")


@pytest.fixture
def on_card(write):
    """A rule that does this once, before a card is drawn. `team` is the home team."""

    def files(card, deed):
        text = f"""
            done = counter("game")
            @on.card
            def mine(game, team):
                if team.is_home and game.card == {card} and not done[game]:
                    done[game] = 1
                    {deed}
        """
        return [write(text)]

    return files


def test_18_1_a_double_minor_is_two_power_plays(called):
    game = play({2: PENALTY}, rule_files=called("DOUBLE_MINOR"), **power_play())
    assert game.select("penalties", "player minutes kind") == [("V 1C", 4, "double_minor")]
    assert (game.row.home_pp_chances, game.row.home_pp_goals, game.drawn[:3]) == (2, 2, [1, 2, 8])
    assert "V 1C" in game.ice("V", 8) and all("V 1C" not in killers for killers in game.special_teams("V"))


@pytest.mark.parametrize(("die", "goals"), [(4, 3), (5, 2)])
def test_18_1_no_goal_ends_a_major(called, die, goals):
    game = play({1: PENALTY}, HOUSE_LAST_CARDS=die, rule_files=called("MAJOR"), **power_play())
    assert (game.row.home_pp_chances, game.row.home_pp_goals, game.row.visitor_pim) == (1, goals, 5)
    assert game.drawn[:2] == [1, 9] and "V 1C" in game.ice("V", 9)


def test_18_1_an_ejection_gives_no_power_play(called):
    game = play({2: PENALTY}, rule_files=called("EJECTION"))
    assert (game.select("penalties", "kind minutes"), game.row.home_pp_chances) == ([("ejection", 10)], 0)
    assert game.player("V 1C").toi_s == 80


def test_18_1_a_penalty_shot_goes_to_the_man_who_was_fouled(called):
    game = play({2: PENALTY}, cards={"H 1C": {"rebound": "GOAL"}}, rule_files=called("PENALTY_SHOT"))
    assert game.select("goals", "scorer strength") == [("H 1C", "PS")]
    assert (game.select("penalties", "kind minutes"), game.row.home_pp_chances) == ([("penalty_shot", 0)], 0)
    assert "V 1C" in game.ice("V", 3)


@pytest.mark.parametrize(("cards", "shots", "next_card"), [(0, 0, 3), (1, 1, 3), (6, 2, 8), (7, 3, 9)])
def test_18_2_each_three_cards_are_a_roll_on_the_chart(write, cards, shots, next_card):
    dice = {"HOUSE_LAST_CARDS": 2} if cards % 3 else {}
    files = answering(write, "power_play", cards)
    game = play({2: PENALTY}, rule_files=files, **power_play(strong=["OUT-C"]), **dice)
    assert (game.row.home_shots, game.row.home_pp_chances, game.drawn[2]) == (shots, cards > 0, next_card)
    assert ("V 1C" in game.ice("V", next_card)) == (cards > 0)


def test_18_2_a_goal_ends_a_long_minor_and_lets_him_out(write):
    game = play({2: PENALTY}, rule_files=answering(write, "power_play", 9), **power_play())
    assert (game.row.home_goals, game.drawn[2]) == (1, 5) and "V 1C" in game.ice("V", 5)


def test_18_2_a_rule_says_whether_a_goal_ends_it(write):
    options = power_play(short_handed="BKW-LW", strong=["IN-C", "IN-LW"]) | {"cards": {"V *": {"rebound": "GOAL"}}}
    answers = ("ends", "True", "False")
    games = (play({2: PENALTY}, rule_files=answering(write, "power_play_goal", it), **options) for it in answers)
    assert [game.select("goals", "strength") for game in games] == [["SH", "PP"], ["SH"], ["SH", "PP", "PP"]]


@pytest.mark.parametrize(("answer", "shots"), [("NONE", []), ("DRIVE", ["OUT"]), ("INSIDE", ["IN"])])
def test_18_2_a_rule_shapes_each_shot(write, answer, shots):
    files = answering(write, "power_play_shot", f"Chance.{answer}")
    assert play({2: PENALTY}, rule_files=files, **power_play(strong=["REB-C"])).select("shots", "shot") == shots


def test_18_3_a_penalty_is_called_when_the_card_ends(on_card):
    game = play({5: GOAL}, rule_files=on_card(5, "team.lines[2][0].penalize(Penalty.MINOR)"))
    assert game.select("penalties", "player time_s") == [("H 3LW", 180)] == [("H 3LW", game.goals[0].time_s)]
    assert (game.row.visitor_pp_chances, game.drawn[5]) == (1, 8)


def test_18_3_a_second_power_play_begins_on_the_next_card(on_card):
    game = play({5: PENALTY}, rule_files=on_card(5, "team.on_ice[0].penalize(Penalty.MINOR)"))
    assert (game.row.home_pp_chances, game.row.visitor_pp_chances, game.drawn[5]) == (1, 1, 11)


@pytest.mark.parametrize(
    ("more", "other"), [("", "V 1RD"), ("; team.opponent.lines[2][1].penalize(Penalty.FIGHT)", "V 3C")]
)
def test_18_3_a_fight_takes_two(on_card, more, other):
    game = play(rule_files=on_card(2, f"team.on_ice[0].penalize(Penalty.FIGHT){more}"))
    assert game.select("penalties", "player kind") == [("H 1LW", "fight"), (other, "fight")]


def test_18_3_an_injury_a_chance_and_a_change_of_goalie(on_card):
    deeds = "team.on_ice[3].injure(); team.on_ice[2].give_chance(Chance.INSIDE); team.opponent.change_goalie()"
    game = play(INJURY_LENGTH=2, charts={"injury_length": {"rolls": ["GAME"] * 11}}, rule_files=on_card(4, deeds))
    assert (game.select("injuries", "player length"), game.player("H 1LD").toi_s) == ([("H 1LD", "GAME")], 160)
    assert game.select("goals", "scorer goalie") == [("H 1RW", "V G2")]
    assert game.player("V G1").toi_s == 120  # the change came before the fourth card


def test_18_3_a_chance_for_a_man_on_the_bench_is_ignored(on_card):
    assert not play(rule_files=on_card(4, "team.lines[2][0].give_chance(Chance.INSIDE)")).goals


def test_18_3_a_chance_on_a_power_play_follows_its_shots(write):
    text = "@on.power_play_shot\ndef mine(team, chance):\n    if chance == Chance.OUTSIDE:\n"
    files = [write(text + "        team.on_ice[3].give_chance(Chance.INSIDE)")]
    game = play({2: PENALTY}, rule_files=files, **power_play(strong=["OUT-C"]))
    assert game.select("shots", "shooter strength result") == [("H 1C", "PP", "SAVE"), ("H 1LD", "PP", "GOAL")]


def test_18_3_after_the_game_a_penalty_is_only_recorded(write):
    text = """
        @on.after_game
        def mine(game):
            game.home.on_ice[1].give_chance(Chance.INSIDE)
            game.home.on_ice[1].penalize(Penalty.MAJOR)
    """
    game = play(overtime_cards=0, rule_files=[write(text)])
    assert game.select("penalties", "period time_s kind") == [(3, 1160, "major")]
    assert (game.score, game.row.visitor_pp_chances) == ((0, 0, "TIE"), 0)


def test_18_3_orders_have_a_limit(write):
    text = "@on.card\ndef mine(game):\n    for _ in range(50):\n        game.home.on_ice[1].give_chance(Chance.INSIDE)"
    goals = play(rule_files=[write(text)]).select("goals", "time_s")
    assert len(goals) == 200 and sum(time <= 40 for time in goals) == 16


@pytest.mark.parametrize(("cards", "drawn"), [(2, [4, 5, 5, 5, 6]), (-2, [4, 7, 8, 9, 10])])
def test_18_4_the_clock_stands_still_or_jumps(on_card, cards, drawn):
    game = play(overtime_cards=0, rule_files=on_card(5, f"game.add_cards({cards})"))
    assert (game.drawn[3:8], len(game.drawn), game.player("H G1").toi_s) == (drawn, 90 + cards, 3600)


@pytest.mark.parametrize(("card", "cards", "total"), [(1, 99, 105), (1, -99, 75), (28, -9, 87), (90, 3, 93)])
def test_18_4_a_period_changes_by_fifteen_cards_at_most_and_no_other_does(on_card, card, cards, total):
    assert len(play(overtime_cards=0, rule_files=on_card(card, f"game.add_cards({cards})")).drawn) == total


def test_18_4_cards_added_at_a_periods_end_are_its_own(write):
    files = [write("@on.period_end\ndef mine(game):\n    game.add_cards(game.period)")]
    game = play(overtime_cards=0, rule_files=files)
    assert [game.drawn.count(card) for card in (30, 31, 60, 90)] == [2, 1, 3, 4] and len(game.drawn) == 96


def test_18_4_cards_added_during_a_power_play_that_outlasts_the_period_go_with_it(write):
    files = [write("@on.after_power_play\ndef mine(game, goals):\n    game.add_cards(2 * goals)")]
    setup = plain_setup([PENALTY], rule_files=files, overtime_cards=0, **power_play())
    pile = [(Roll.ACTION_CARD, 0 if card == 29 else 29) for card in range(1, 100)]
    drawn = Game(Simulator(setup), setup, script=[(Roll.PENALTY, 1), *pile]).drawn
    assert (drawn[27:33], len(drawn)) == ([28, 29, 32, 32, 32, 33], 90)


@pytest.mark.parametrize(("added", "last_cards"), [(1, [89, 90]), (2, [89, 90]), (3, [90, 90])])
def test_18_4_a_power_play_on_the_last_card_flips_those_that_are_added(on_card, added, last_cards):
    files = on_card(90, f"game.add_cards({added}); team.on_ice[1].penalize(Penalty.MINOR)")
    game = play(overtime_cards=0, rule_files=files, **power_play())
    assert (game.row.visitor_pp_chances, game.score, game.drawn[-2:]) == (1, (1, 0, "REG"), last_cards)
    assert game.player("V G1").toi_s == 3600


def test_18_4_a_major_goes_on_through_added_cards(on_card):
    files = on_card(90, "game.add_cards(7); team.on_ice[1].penalize(Penalty.MAJOR)")
    game = play(overtime_cards=0, rule_files=files, HOUSE_LAST_CARDS=1, **power_play())
    assert (game.row.visitor_pp_goals, len(game.drawn)) == (3, 90)  # three cards, three, and the last two


def centres(game, team):
    """For each card that was drawn."""
    return [ice[1].split()[1] for _, ice in game._units(team, Roll.ACTION_CARD)]


def test_18_4_a_penalty_runs_down_on_added_cards_and_an_injury_for_the_period_does_not(write):
    text = """
        @on.period_start
        def mine(game):
            if game.period == 1:
                game.add_cards(6)
                game.home.on_ice[1].penalize(Penalty.BOTH)
                game.home.lines[2][1].injure()
    """
    game = play(overtime_cards=0, rule_files=[write(text)], INJURY_LENGTH=FOR_THE_PERIOD)
    home = centres(game, "H")
    assert [name == "1C" for name in home[:4]] == [True, False, False, True]
    assert "3C" not in home[:36] and "3C" in home[36:66]


def test_18_4_lines_change_on_added_cards_and_then_begin_again(on_card):
    game = play(overtime_cards=0, rule_files=on_card(1, "game.add_cards(5)"))
    assert centres(game, "H")[:36] == ["1C"] * 10 + ["2C"] * 10 + ["3C"] * 10 + ["1C"] * 6


def test_18_4_cards_that_are_taken_off_in_mid_card_are_those_after_it(write):
    files = [write("@on.after_goal\ndef mine(game):\n    game.add_cards(-2)")]
    assert play({5: GOAL}, rule_files=files).drawn[3:7] == [4, 5, 8, 9]


def test_18_4_a_whole_overtime_can_be_taken_off_as_it_starts(write):
    files = [write("@on.period_start\ndef mine(game):\n    if game.in_overtime:\n        game.add_cards(-8)")]
    assert len(play(rule_files=files).drawn) == 90


@pytest.mark.parametrize("point", ["period_end", "shootout_order"])
def test_18_3_a_goalie_can_be_changed_for_the_shootout(write, point):
    text = f"""
        @on.{point}
        def mine(game):
            if game.period == 4 and game.home.goalie.is_starter:
                game.home.change_goalie()
    """
    game = play(shootout="base", rule_files=[write(text)], cards={"H 1C": {"rebound": "GOAL"}})
    assert set(game.select("attempts", "goalie")) == {"V G1", "H G2"}
    assert game.select("goalie_games", "player toi_s decision", team="H") == [("H G1", 3920, None), ("H G2", 0, "W")]


def test_18_3_a_man_who_is_benched_misses_so_many_cards(write):
    files = [write("@on.after_goal\ndef mine(player):\n    player.sit(3)")]
    assert [name == "1C" for name in centres(play({2: GOAL}, rule_files=files), "H")[:6]] == [1, 1, 0, 0, 0, 1]


def test_a_big_save_has_no_split_to_widen(write):
    files = answering(write, "shot", "Shot.GOAL if 0 < split_die <= split + 2 else result")
    options = {"cards": {"H 1C": {"inside": "GOAL 1-10"}}, "goalie_form": True, "FORM": 6, "SPLIT": 1, "BIG_SAVE": 1}
    assert play({2: GOAL}, rule_files=files, **options).row.home_goals == 0


def test_18_4_lines_change_on_flipped_cards(on_card):
    game = play(overtime_cards=0, rule_files=on_card(8, "game.add_cards(-15)"))
    assert [game.player(f"H {line}C").toi_s for line in "123"] == [1200] * 3


@pytest.mark.parametrize(
    ("answer", "dressed"), [("goalie != team.goalies[0]", "G2"), ("goalie == team.goalies[2]", "G3"), ("False", "G1")]
)
def test_18_7_a_goalie_who_sits_does_not_start_unless_all_do(write, answer, dressed):
    game = play(roster=(9, 4, 3), rule_files=answering(write, "dress_goalie", answer))
    assert game.select("goalie_games", "player") == [f"V {dressed}", f"H {dressed}"]


def test_18_7_a_hurt_goalie_can_be_kept_out_and_is_no_backup_meanwhile(write):
    text = """
        out = counter("player", lasts="season")
        @on.period_start
        def hurts(game):
            if game.period == 2 and game.home.games_played < 2:
                game.home.goalie.injure()
        @on.after_game
        def counts(game):
            for goalie in game.home.goalies:
                out[goalie] = 2 if goalie.is_hurt else max(out[goalie] - 1, 0)
        @on.dress_goalie
        def sits(goalie):
            return out[goalie] == 0
    """
    played = seasons(games=4, overtime_cards=0, goalie_usage=False, rule_files=[write(text)])
    # In game 2 nobody could replace G2, so he is not hurt (10.3).
    expected = [(1, "H G1"), (1, "H G2"), (2, "H G2"), (3, "H G2"), (4, "H G1")]
    assert played.select("goalie_games", "game player", team="H") == expected


@pytest.mark.parametrize(("die", "goals"), [(10, 1), (12, 1), (13, 0)])
@pytest.mark.parametrize(
    "cards",
    [{"H 1C": {"inside": "GOAL 1-10"}}, {"H 1C": {"inside": "GOALIE RATING"}, "V G1": {"rolls": "GOAL 1-10"}}],
)
def test_a_rule_can_add_two_to_a_goals_split(write, cards, die, goals):
    files = answering(write, "shot", "Shot.GOAL if 0 < split_die <= split + 2 else result")
    assert play({2: GOAL}, cards=cards, rule_files=files, SPLIT=die).row.home_goals == goals


@pytest.mark.parametrize("result", ["X-C", "PENALTY 1-10"])
def test_a_save_has_no_split(write, result):
    files = answering(write, "shot", "Shot.GOAL if split or split_die else result")
    cards = {"H 1C": {"inside": "GOALIE RATING"}, "V G1": {"rolls": result}}
    assert play({2: GOAL}, cards=cards, rule_files=files).row.home_goals == 0


@pytest.mark.parametrize(("die", "minutes"), [(7, 2), (8, 0)])
def test_a_rule_can_add_two_to_a_penaltys_split(write, die, minutes):
    files = answering(write, "check", "0 < split_die <= split + 2")
    game = play({2: PENALTY}, cards={"V 1C": {"defending": "PENALTY 1-5"}}, rule_files=files, SPLIT=die)
    assert game.row.visitor_pim == minutes


def test_a_rule_sees_when_a_goal_was_timed(write):
    files = answering(write, "points", "game.seconds")
    game = play({2: GOAL}, rule_files=files, GOAL_TIME=7)
    assert game.season.select("standings", "points") == [47, 47]


def test_18_5_a_rule_fills_each_place_and_the_home_team_chooses_last(write):
    ours = "team.lines[team.opponent.on_ice[1].line - 1][place]"
    answer = f"player if place > 2 or game.period > 1 else {ours} if team.is_home else team.lines[2][place]"
    game = play(rule_files=answering(write, "place", answer))
    assert [game.ice(team, card) for team in "VH" for card in (1, 31)] == [
        unit(team, line, 1) for team in "VH" for line in (3, 1)
    ]


@pytest.mark.parametrize("answer", ["team.on_ice[0]", "team.on_ice[3]", "team.opponent.lines[2][0]"])
def test_18_5_one_who_is_on_already_or_of_the_other_team_is_ignored(write, answer):
    game = play(rule_files=answering(write, "place", answer))
    assert (game.ice("V", 1), game.ice("H", 1)) == (unit("V", 1, 1), unit("H", 1, 1))


def test_18_5_special_teams_are_asked_for_and_the_man_in_the_box_is_ignored(write):
    answer = "player if strength == Strength.EVEN else team.lines[2][2] if place == 4 else team.lines[0][1]"
    game = play({2: PENALTY}, rule_files=answering(write, "place", answer))
    [killers], [attackers] = game.special_teams("V"), game.special_teams("H")
    assert (killers[4], attackers[4]) == ("V 3RW", "H 3RW") and "V 1C" not in killers


def test_18_5_a_forward_fills_in_when_every_defenseman_is_on(write):
    files = answering(write, "place", "team.pairs[1][place] if place < 2 and game.card == 1 else player")
    game = play({2: PENALTY}, puck="LW", PENALTY=20, rule_files=files)  # coincidental minors, to H's LW and V's RD
    assert [event.who for event in game.seen(Note.SUBSTITUTE)] == ["H 1C", "V 1C"]


@pytest.mark.parametrize("shift_chart", [False, True])
def test_18_6_two_men_change_places_for_the_whole_game(write, shift_chart):
    answer = "team.lines[3][0] if team.is_home and (line, place) == (1, 1) else player"
    options = {"roster": (11, 5, 2), "shift_chart": shift_chart}
    usual, changed = play(**options), play(rule_files=answering(write, "lineup", answer), **options)
    other = {"H 1C": "H F10", "H F10": "H 1C"}
    for card in range(1, 91):
        assert changed.ice("H", card) == [other.get(man, man) for man in usual.ice("H", card)]
        assert changed.ice("V", card) == usual.ice("V", card)


@pytest.mark.parametrize("answer", ["team.opponent.lines[2][0]", "team.pairs[0][0] if place < 3 else team.lines[0][0]"])
def test_18_6_one_of_another_group_or_team_is_ignored(write, answer):
    game = play(rule_files=answering(write, "lineup", answer))
    assert (game.ice("V", 1), game.ice("H", 30)) == (unit("V", 1, 1), unit("H", 3, 2))


@pytest.mark.parametrize(("tactic", "score"), [("USUAL", (0, 0)), ("PRESSING", (0, 1)), ("EMPTY_NET", (1, 1))])
def test_a_teams_tactic_for_a_card(write, tactic, score):
    files = answering(write, "card", f"Tactic.{tactic} if team.is_home and 3 <= game.card <= 8 else tactic")
    dice = {"EMPTY_NET": 1} if tactic == "EMPTY_NET" else {}
    game = play({3: "OUT-SELF", 8: "V OUT-SELF", 20: "OUT-SELF"}, rule_files=files, overtime_cards=0, **dice)
    assert (game.score[:2], game.player("H G1").toi_s) == (score, 3600 - 6 * 40 * bool(dice))


def test_a_rule_keeps_the_goalie_in(write):
    game = play({5: V_GOAL}, pull_goalie=True, rule_files=answering(write, "card", "Tactic.USUAL"))
    assert game.player("H G1").toi_s == 3600


@pytest.mark.parametrize(
    ("point", "card", "was", "answer", "scorer"),
    [
        ("action_card", "OUT-LD", "OUTSIDE", "INSIDE", "H 1LD"),
        ("action_card", "PASS", "PASS", "INSIDE", "H 1C"),
        ("passing", "PASS", "LOSE", "TAKE_INSIDE", "V 1C"),
        ("defense", "DEFENSE", "PENALTY", "INSIDE", "H 1C"),
    ],
)
def test_a_cards_or_a_columns_result(write, point, card, was, answer, scorer):
    files = answering(write, point, f"Play.{answer} if play == Play.{was} and game.card == 5 else play")
    assert play({5: card}, rule_files=files).select("goals", "scorer") == [scorer]


def test_who_checks_and_who_shoots(write):
    files = [*answering(write, "checker", "team.on_ice[3]"), *answering(write, "shooter", "team.on_ice[0]")]
    game = play({2: GOAL, 5: PENALTY}, rule_files=files)
    assert (game.select("goals", "scorer"), game.select("penalties", "player")) == (["H 1LW"], ["V 1LD"])


def test_whether_he_tries_to_get_inside(write):
    assert play({2: "DRIVE-SELF"}, PENETRATION=1, rule_files=answering(write, "drive", "True")).row.home_goals == 1


def test_who_has_the_puck(write):
    files = answering(write, "puck", "game.visitor.on_ice[4] if how == Puck.FACE_OFF else player")
    game = play(overtime_cards=0, rule_files=files)
    assert (game.carrier(1), game.row.visitor_faceoff_wins, game.row.home_faceoff_wins) == ("V 1RD", 3, 0)


def test_points_in_the_standings(write):
    played = seasons([GOAL], games=2, rule_files=answering(write, "points", "points + team.goals - 1"))
    assert played.select("standings", "team points") == [("V", 2 * -1), ("H", 2 * (2 + 3 - 1))]


def test_what_a_rule_sees_of_the_dice_the_assists_and_the_season(write, capsys):
    file = write("""
        grudge = counter("rivals")

        @on.shot
        def read(game, dice, doubles, goalie_dice):
            print("shot", game.action_card, dice, doubles, goalie_dice)

        @on.after_goal
        def credit(team, player, assists):
            grudge[team.opponent] += 1
            print("goal", assists[0] == team.on_ice[1], len(assists))

        @on.after_game
        def tell(game):
            home, man = game.home, game.home.lines[0][0]
            print("end", man.season_games, home.rank, game.visitor.rank, grudge[home], grudge[game.visitor] > 0)
    """)
    cards = {"*": {"inside": column("LOSE", on_12="GOALIE RATING"), "rolls": "GOAL"}}
    play({5: "IN-LW"}, SHOT=12, GOALIE=7, cards=cards, rule_files=[file])
    assert capsys.readouterr().out.endswith("shot 1 12 True 7\ngoal True 1\nend 0 1 1 0 True\n")


def test_a_mans_season_and_the_standings_are_those_before_today(write, capsys):
    text = "@on.before_game\ndef tell(game):\n    goals = sum(man.season_goals for man in game.home.dressed)\n"
    seasons([GOAL], games=3, rule_files=[write(text + "    print(goals, game.home.rank, game.visitor.rank)")])
    assert capsys.readouterr().out.splitlines() == ["0 1 1", "3 1 2", "6 1 2"]
