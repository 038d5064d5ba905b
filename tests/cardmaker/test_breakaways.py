"""One breakaway in twenty is a penalty shot (5.4), so made cards must not use BKW as their ordinary good chance."""

from sim.files.config import read_setup
from sim.kernel.simulator import Simulator
from sim.model.codes import IN_PLAY


def test_a_game_has_a_few_breakaways_and_seldom_a_penalty_shot():
    rows = Simulator(read_setup()).play(1, 5, ["games", "attempts"])
    breakaways_a_game = 20 * (rows["attempts"]["kind"] == IN_PLAY).sum() / len(rows["games"])
    assert 0.5 < breakaways_a_game < 4
