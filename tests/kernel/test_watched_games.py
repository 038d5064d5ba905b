"""Games of random leagues, followed card by card, where the rules meet in ways that no scripted game has."""

from collections import Counter
from itertools import cycle
from math import inf

import numpy as np
import pytest

from sim.files.config import setup_for
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.simulator import Simulator
from sim.model.tables import TABLES
from tests.kernel.random_leagues import random_league
from tests.kernel.tabletop import SIDES, Game


class Bench:
    """One team's skaters, sent out by rules 2.3, 2.4, 3.1, 3.4, 3.5, 11.1 and 13.4."""

    def __init__(self, game, side):
        self.game, self.lineup = game, game.lineup(SIDES[side])
        dressed = [card for card in game.setup.league.skaters if card.name in self.lineup]
        self.dressed = {card.name: card for card in sorted(dressed, key=lambda card: card.depth)}
        self.lines, self.pairs = "123", "12"
        self.shifts = self.by_chart(side) if game.setup.settings.rules.shift_chart else None
        if game.setup.settings.rules.random_line_order and not self.shifts:
            self.lines = ["123", "132", "213", "231", "312", "321"][game.seen(Roll.LINE_ORDER)[side].value - 1]
            self.pairs = "12" if game.seen(Roll.PAIR_ORDER)[side].value <= 3 else "21"
        self.instead = {(game.name(shift.value), shift.detail): shift.who for shift in game.seen(Note.BENCH_SHIFT)}
        self.cards, self.back_for, self.ice = Counter(), Counter(), [None] * 5

    def by_chart(self, side):
        """The five of every shift in the game."""
        forwards, backs = (
            [name for name, card in self.dressed.items() if name in self.lineup[13:] and card.is_defenseman == kind]
            for kind in (False, True)
        )
        fourth = [(forwards + [None] * 2)[place] for place in (1, 0)] + [None]
        if len(forwards) == 3:
            centre = max(forwards, key=lambda name: (self.dressed[name].faceoff, "C" in self.dressed[name].positions))
            better, other = (name for name in forwards if name != centre)
            fourth = [other, centre, better] if self.dressed[better].positions[0] == "RW" else [better, centre, other]
        lines, pairs = self.lineup[:9] + fourth, self.lineup[9:13] + backs + [None] * 2
        turns, shifts = (cycle(self.lineup[:9]), cycle(self.lineup[9:13])), []
        for roll in self.game.seen(Roll.SHIFTS)[side::2]:
            for shift in self.game.setup.charts["shifts"][str(roll.value)]:
                on = [lines[3 * int(shift[place]) - 3 + place] for place in range(3)]
                on += [pairs[2 * int(shift[4 + place]) - 2 + place] for place in range(2)]
                for place in range(5):
                    on[place] = on[place] or next(name for name in turns[place >= 3] if name not in on)
                shifts.append(on)
        return shifts

    def due(self, card):
        period, played = divmod(card - 1, 30)
        if self.shifts and (period < 3 or self.game.row.playoff_round):
            return self.shifts[(card - 1) // 5].copy()
        line, pair = int(self.lines[played // 10]), int(self.pairs[played // 15])
        if period == 3 and not self.game.row.playoff_round:
            line = pair = 1 if played < self.game.setup.settings.rules.overtime_cards / 2 else 2
        regulars = self.lineup[3 * line - 3 : 3 * line] + self.lineup[7 + 2 * pair : 9 + 2 * pair]
        return [self.instead.get((name, period + 1), name) for name in regulars]

    def available(self, card, defensemen):
        group = [name for name, skater in self.dressed.items() if skater.is_defenseman == defensemen]
        return [name for name in group if self.back_for[name] <= card]

    def substitute(self, card, on, position):
        return min((name for name in self.available(card, position >= 3) if name not in on), key=self.cards.__getitem__)

    def send_out(self, card):
        on = self.due(card)
        for position in range(5):
            if self.back_for[on[position]] > card:
                on[position] = self.substitute(card, on, position)
        return on

    def take_out(self, name, card, back_for):
        defenseman = self.dressed[name].is_defenseman
        if len(self.available(card, defenseman)) > (3 if defenseman else 6):
            self.back_for[name] = back_for


def follow(game):
    benches = [Bench(game, side) for side in range(2)]
    bench_of = {name: bench for bench in benches for name in bench.dressed}
    for what, who, value, detail, card in game.events:
        if what == Note.ON_ICE:
            benches[value].ice[detail] = who
        elif what == Roll.ACTION_CARD:
            for bench in benches:
                assert bench.ice == bench.send_out(card), f"card {card}"
                bench.cards.update(bench.ice)
        elif what == Note.SUBSTITUTE:
            bench = bench_of[who]
            assert bench.back_for[bench.ice[detail]] > card and who == bench.substitute(card, bench.ice, detail)
            bench.ice[detail] = who
        elif what == Note.CHANCE:
            assert who in bench_of[who].ice and bench_of[who].back_for[who] <= card
        elif what == Note.FLIPPED:
            for bench in benches:
                on = [name for name in bench.ice if name]
                assert len(set(on)) == len(on) and all(bench.back_for[name] <= card for name in on)
                bench.cards.update(on * value)
        elif what == Note.PENALTY and who in bench_of:
            bench_of[who].take_out(
                who, card, card + game.setup.charts["penalty_length"][game.penalties[value].kind]["cards"]
            )
        elif what == Note.INJURY and who in bench_of and (length := game.injuries[value].length) != "OK":
            bench_of[who].take_out(who, card, (card + 29) // 30 * 30 + 1 if length == "PERIOD" else inf)
    for row in game.skater_games:
        assert row.toi_s == 40 * bench_of[row.player].cards[row.player]


@pytest.mark.parametrize("seed", range(300, 330))
def test_a_watched_game_is_the_game_that_was_played_and_its_shifts_follow_the_rules(seed):
    league, settings = random_league(seed, teams=3)
    setup = setup_for(league, settings)
    simulator = Simulator(setup)
    season = {name: rows.copy() for name, rows in simulator.play(3, 1, TABLES).items()}
    played = np.unique(season["skater_games"]["game"]).tolist()
    for number in played[:3] + played[-1:]:
        for name, rows in simulator.watch(3, number)[0].items():
            assert np.array_equal(rows, season[name][season[name]["game"] == number]), name
        follow(Game(simulator, setup, number, season=3))
