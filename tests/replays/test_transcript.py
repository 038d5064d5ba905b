"""Every card and die in words.

After a change to the dice, the events or the words, run `python -m tests.analysis.replay.test_transcript` to write
whole_game.txt again, and read the difference against the rules.
"""

import csv
import datetime
import re
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from sim.files.config import setup_for
from sim.files.league import read_league
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.simulator import Simulator
from sim.model.league import Fixture
from sim.replays.game import watch
from sim.replays.scoresheet import scoresheet
from sim.replays.transcript import PHRASES, as_text, transcript
from tests.places import PROJECT, SAMPLE

WHOLE_GAME = Path(__file__).with_name("whole_game.txt")
CHARTS = tomllib.loads((PROJECT / "sim" / "data" / "charts.toml").read_text(encoding="utf-8"))
OPTIONS = dict.fromkeys(["rules.pull_goalie", "rules.open_ice_overtime", "rules.play_for_the_point"], True)
BY_CHART = {"rules.shootout": "chart", "rules.penalty_shot": "chart"}
IN_A_GAME = {*Roll, *Note} - {Roll.LOT}


def short_league(**every_skater):
    """Six games of the sample league's, so that the seventh is a playoff game."""
    league = read_league(SAMPLE)
    pairs = [("ASH", "BAY"), ("BAY", "ASH")] * 3
    return replace(
        league,
        teams=league.teams[:2],
        skaters=tuple(replace(card, **every_skater) for card in league.skaters if card.team in ("ASH", "BAY")),
        goalies=tuple(card for card in league.goalies if card.team in ("ASH", "BAY")),
        schedule=tuple(Fixture(visitor=visitor, home=home) for visitor, home in pairs),
    )


def replays(league, settings, seasons):
    setup = setup_for(league, settings)
    simulator = Simulator(setup)
    return [watch(setup, season, game, simulator) for season in range(1, seasons + 1) for game in (1, 6, 7)]


@pytest.fixture(scope="module")
def ordinary():
    return replays(short_league(), OPTIONS | BY_CHART, 70) + replays(short_league(), {"seed": 2}, 70)


@pytest.fixture(scope="module")
def modern():
    """Every optional rule, with a game on each day."""
    switches = "shift_chart two_units pull_goalie_chart rest_goalies long_absences playmakers_first goalie_form"
    rules = dict.fromkeys(switches.split(), True) | {"score_effect": 4, "long_change": 10, "dump_in": 12}
    league = short_league()
    days = tuple(replace(game, date=datetime.date(2026, 1, day)) for day, game in enumerate(league.schedule, 1))
    return replays(
        replace(league, schedule=days), OPTIONS | {f"rules.{name}": value for name, value in rules.items()}, 10
    )


@pytest.fixture(scope="module")
def strange():
    """Nobody can score; everybody is in the box; and every shot comes back."""
    saves, rebounds = ("X",) * 11, ("X-REB",) * 11
    bouncing = {"split_deck": {"cards": [{"rebound": "O-C", "loose": "O-C", "assists": ""}]}}
    return [
        *replays(short_league(outside=saves, inside=saves, rebound=saves), {}, 1),
        *replays(short_league(defending=("PENALTY",) * 11, penalty="AA"), OPTIONS, 3),
        *replays(replace(short_league(rebound=rebounds), charts=bouncing), {}, 1),
    ]


def whole_game():
    """Of the sample league's first hundred games, the one in which the most kinds of thing happen."""
    setup = setup_for(read_league(SAMPLE), OPTIONS | BY_CHART)
    simulator = Simulator(setup)
    games = (watch(setup, 1, game, simulator) for game in range(1, 101))
    return as_text(transcript(max(games, key=lambda game: len({event.what for event in game.events})))).lstrip() + "\n"


def test_a_whole_game_reads_as_it_did():
    assert whole_game() == WHOLE_GAME.read_text(encoding="utf-8")


def test_every_roll_and_note_has_words(ordinary, modern, strange):
    assert set(PHRASES) == IN_A_GAME
    assert {event.what for game in ordinary + modern + strange for event in game.events} == {
        what for what in IN_A_GAME if not what.name.startswith("HOUSE")
    }


def test_every_roll_has_a_line_of_its_own(ordinary, modern, strange):
    rolls = set(Roll)
    for game in ordinary + modern + strange:
        lines = transcript(game)
        shown = [int(re.search(r"(\d+)( of \d+)?$", line.dice)[1]) for line in lines if re.search(r"\d", line.dice)]
        assert shown == [e.value + (e.what == Roll.ACTION_CARD) for e in game.events if e.what in rolls]


def test_a_column_is_read_as_the_league_file_has_it(ordinary):
    cards = {}
    for name in ("skaters.csv", "goalies.csv"):
        with (SAMPLE / name).open(encoding="utf-8") as file:
            cards |= {(row["name"], row["team"]): row for row in csv.DictReader(file)}
    columns = {"Reb/Bkwy": "rebound", "Defense": "defending", "in goal": "roll"}
    read = Counter()
    for line in (line for game in ordinary for line in transcript(game) if line.dice.startswith("2d6")):
        if found := re.match(r"(.+?) \((\w+).*?\), (.+?): (.+?)\.", line.text):
            name, team, column, result = found.groups()
            first, second, total = map(int, re.findall(r"\d+", line.dice[4:]))
            assert first + second == total
            assert cards[name, team][f"{columns.get(column, column.lower())}_{total}"] == result
            read[column] += 1
    assert set(read) == {"Outside", "Inside", "Reb/Bkwy", "Passing", "Defense", "in goal"}


# What the words for a roll say, and what rules 4, 6, 8 and 10 then allow the next words to say.
FOLLOWS = [
    (r"(Outside|Inside|Reb/Bkwy): LOSE\.", r" (Blocked or wide|No goal)"),
    (r": GOAL\.", r" Scores!"),
    (r": GOALIE RATING\.", r"\n2d6 .* in goal"),
    (r": X-(LW|C|RW|LD|RD)\. Saved\.(?= )", r" [^(]*\(\w+ {0}\) has the puck"),
    (r"(?:Rebound|Loose puck): [OD]-(LW|C|RW|LD|RD)\.", r" [^(]*\(\w+ {0}\) has the puck"),
    (r"Face-off chart, [^:]+: \w+-(LW|RW|LD|RD)\.", r" [^(]*\(\w+ {0}\) has the puck"),
    (r"Any D player: (LW|C|RW|LD|RD)\.", r" [^(]*\(\w+ {0}\) has the puck"),
    (r"Passing: \w+-(LD|RD)\.(?= Pass)", r" Pass to [^(]*\(\w+ {0}\)"),
    (r"he is inside\.", r"\n2d6 .*, Inside: "),
    (r"he shoots from outside\.", r"\n2d6 .*, Outside: "),
    (r": PASS\.", r"\n2d6 .*, Passing: "),
    (r": DEFENSE\.", r"\n2d6 .*, Defense: "),
    (r"Penalty chart, \w+: (fight|minor)\.", r"\nPENALTY .*: {0}"),
    (r"Retaliation: (LW|C|RW)\.", r"\nPENALTY [^(]*\(\w+ {0}\)"),
    (r"Injured position: (LW|C|RW|LD|RD)\.", r"\n2d6 .* for [^(]*\(\w+ {0}\)"),
    (r"Injured team: visitors\.\n.*\n", r"[^(]*\({visitor}"),
    (r"First to shoot: visitors\.\n", r"[^(]*\({visitor}"),
    (r"Injury check: INJURY\.", r"\nd6 . Injured team"),
    (r"Net approach: GOAL\.", r" Scores!"),
]


def test_what_is_read_on_a_card_or_chart_is_what_happens_next(ordinary):
    met = Counter()
    for game in ordinary:
        text = "\n".join(f"{line.dice} {line.text}" for line in transcript(game))
        for cause, effect in FOLLOWS:
            for found in re.finditer(cause, text):
                after = text[found.end() : found.end() + 200]
                assert re.match(effect.format(*found.groups(), visitor=game.game["visitor"]), after), (found[0], after)
                met[cause] += 1
    assert len(met) == len(FOLLOWS)


def test_cards_go_by_their_numbers_in_the_decks(ordinary):
    for line in (line for game in ordinary[:30] for line in transcript(game)):
        deck, _, number = line.dice.partition(" ")
        if deck == "action":
            card = CHARTS["action_deck"]["cards"][int(number) - 1]
            assert f": {card['play']}." in line.text or f": {card['home']} (home)." in line.text
        elif deck == "split" and not line.text.startswith("Injury"):
            assert CHARTS["split_deck"]["cards"][int(number) - 1][re.match(r"\w+", line.text)[0].lower()] in line.text


def test_the_line_order_that_is_told_is_the_one_that_plays(ordinary):
    """The third period has no bench shifts, so the first centre out is that of the first line in the order."""
    for game in ordinary:
        if not game.rows["injuries"] and all(
            row["period"] != 2 or row["time_s"] < 440 for row in game.rows["penalties"]
        ):
            text = "\n".join(line.text for line in transcript(game))
            first = re.search(r"Line order: (\d)", text)[1]
            line = re.search(rf"Line {first}: (.*)", text)[1]
            assert f"3rd period\n{game.game['visitor']}: {line}" in text


def test_periods_add_up_to_the_game(ordinary, strange):
    for game in ordinary + strange:
        sheet = scoresheet(game)
        for team in (sheet["visitor"], sheet["home"]):
            assert sum(team["shots_by_period"]) == team["shots"]
            assert sum(team["goals_by_period"]) == sum(goal["team"] == team["team"] for goal in sheet["goals"])
            assert all(map(int.__le__, team["goals_by_period"], team["shots_by_period"]))


if __name__ == "__main__":
    WHOLE_GAME.write_text(whole_game(), encoding="utf-8", newline="\n")


def test_the_rows_that_are_told_are_the_recorded_ones_whatever_the_cards_say():
    """As under a house rule that adds to a face-off, or turns an outside shot into an inside one."""
    game = watch(setup_for(short_league(faceoff=1), {}), 1, 1)
    changes = {Roll.FACEOFF: {"detail": -2, "value": 20}, Note.READ: {"detail": 1}, Note.PENALTY: {"detail": 7}}
    told = as_text(transcript(replace(game, events=[e._replace(**changes.get(e.what, {})) for e in game.events])))
    assert set(re.findall(r"Face-off chart, (.*?)\.", told)) == {f"+2: {CHARTS['faceoff']['plus_2'][19]}"}
    assert set(re.findall(r", (Outside|Inside|Reb/Bkwy):", told)) == {"Inside"}
    assert set(re.findall(r"misses (\d+)\s+cards", told)) == {"7"}
