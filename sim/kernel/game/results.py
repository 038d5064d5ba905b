"""The results of action cards and of the Passing and Defense columns, as house rules see and change them."""

from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.points import Point, ask_house
from sim.kernel.runtime.state import Game, Play
from sim.model.codes import CHANCE, HIS_OPPONENT, LOSE, NO_CHANCE, SELF, TAKE

# A result is one number: the kind of the carriers' chance, TAKEN plus that of the defender's, or PLAIN plus a play.
TAKEN, PLAIN = 8, 16


@inline_rule
def word_for(result: Play) -> int:
    if result.kind != NO_CHANCE:
        return result.kind + TAKEN * (result.play == TAKE)
    return PLAIN + (LOSE if result.play == TAKE else result.play)


@rule
def ask_for_result(g: Game, point: int, spot: int, result: Play) -> Play:
    """`spot` is that of the man whose card it is. A chance that changes its kind stays the same man's."""
    word = ask_house(g, point, spot >> 3, g.ice[spot], g.ice[g.puck], word_for(result))
    if word == word_for(result):
        return result
    new = g.house.results[int(point != Point.ACTION_CARD)]
    new.play, new.kind, new.target, new.split = max(word - PLAIN, 0), NO_CHANCE, HIS_OPPONENT, 20
    if word < TAKEN:
        new.play, new.kind, new.target = CHANCE, word, result.target if result.play == CHANCE else SELF
    elif word < PLAIN:
        new.play, new.kind = TAKE, word - TAKEN
    return new
