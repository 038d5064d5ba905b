"""Dice are keyed by what they decide, so that a change in one place leaves the others' dice alone."""

from sim.files.config import read_setup
from sim.kernel.runtime.events import Roll
from sim.kernel.simulator import Simulator
from tests.kernel.tabletop import Tables, play
from tests.places import SAMPLE


def test_a_card_that_goes_differently_does_not_move_the_later_cards_dice():
    shots = dict.fromkeys(range(10, 30, 2), "IN-SELF")
    one, other = (play(shots | first) for first in ({}, {2: "IN-LW", 4: "IN-RW"}))
    rolls = [[event.value for event in game.seen(Roll.SHOT) if event.card >= 10] for game in (one, other)]
    assert rolls[0] == rolls[1]
    assert len(rolls[0]) == 10 and len(set(rolls[0])) > 2


def test_a_longer_series_elsewhere_does_not_move_this_ones_dice():
    def openers(best_of):
        """The first game of each series in the first round."""
        setup = read_setup(None, {"league": SAMPLE, "season.playoff_teams": 8, "season.best_of": best_of})
        firsts = {}
        for game in Tables(Simulator(setup).play(1, 1), setup).games:
            if game.playoff_round == 1:
                firsts.setdefault(frozenset([game.home, game.visitor]), game)
        return list(firsts.values())

    short, long = openers(1), openers(7)
    assert [game.game for game in short[1:]] != [game.game for game in long[1:]]
    assert [vars(game) | {"game": 0} for game in short] == [vars(game) | {"game": 0} for game in long]
