"""Dice and the split deck.

A stream is seeded by hashing the seed, season, game and purpose (and, for play, the card) with SplitMix64. Its
rolls come from the high bits of a 64-bit linear congruential generator.
"""

import numpy as np

from sim.kernel.runtime.compiling import either, inline_rule, rule
from sim.kernel.runtime.events import STREAMS
from sim.kernel.runtime.recorder import seen
from sim.kernel.runtime.state import Game, SplitCard
from sim.model.codes import NULL

GOLDEN_RATIO, MULTIPLIER, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD1342543DE82EF95), np.uint64(32)
FIRST_D6 = np.repeat(np.arange(1, 7, dtype=np.uint8), 6)
TWO_D6 = FIRST_D6 + np.tile(np.arange(1, 7, dtype=np.uint8), 6)
STREAM_COUNT = len(STREAMS)


@inline_rule
def mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline_rule
def restart(g: Game, stream: int, place: int) -> None:
    """Seeds a stream for this place in the game, whatever was rolled before."""
    g.dice[stream] = mix(g.dice_key + np.uint64((place << 8) + stream) * GOLDEN_RATIO)


@rule
def pick_up_dice(g: Game, game_key: int) -> None:
    season_key = mix(mix(g.seed + GOLDEN_RATIO) + np.uint64(g.season) * GOLDEN_RATIO)
    g.dice_key = mix(season_key + np.uint64(game_key) * GOLDEN_RATIO)
    for stream in range(STREAM_COUNT):
        restart(g, stream, 0)


@inline_rule
def below(g: Game, stream: int, faces: int) -> int:
    """One of 0 to `faces` - 1."""
    state = g.dice[stream]
    g.dice[stream] = state * MULTIPLIER + np.uint64(1)
    return int(((state >> HALF) * np.uint64(faces)) >> HALF)


# Rolling dice that turn out not to be `wanted` is quicker than asking first (see `either`). The recorder skips those.


@inline_rule
def roll_if(g: Game, wanted: bool, why: int, who: int, faces: int) -> int:
    return seen(g, wanted, why, who, below(g, why // 100, faces) + 1, faces)


@inline_rule
def rolls_within_if(g: Game, wanted: bool, why: int, who: int, highest: int) -> bool:
    """Whether a d20 is wanted, and is no more than `highest`."""
    return seen(g, wanted, why, who, below(g, why // 100, 20) + 1, highest) <= either(wanted, highest, 0)


@inline_rule
def roll_row_if(g: Game, wanted: bool, stream: int, why: int, who: int) -> int:
    """The row of a column that 2d6 give. The mask tells the compiler that it is not negative."""
    both = below(g, stream, 36)
    return (seen(g, wanted, why, who, TWO_D6[both], FIRST_D6[both]) - 2) & 15


@inline_rule
def roll_two(g: Game, why: int, faces: int) -> int:
    first, second = below(g, why // 100, faces) + 1, below(g, why // 100, faces) + 1
    return seen(g, True, why, NULL, first + second, first)


@inline_rule
def roll(g: Game, why: int, who: int, faces: int) -> int:
    return roll_if(g, True, why, who, faces)


@inline_rule
def rolls_within(g: Game, why: int, who: int, faces: int, highest: int) -> bool:
    return seen(g, True, why, who, below(g, why // 100, faces) + 1, highest) <= highest


@inline_rule
def roll_row(g: Game, why: int, who: int) -> int:
    return roll_row_if(g, True, why // 100, why, who)


@inline_rule
def roll_side(g: Game, why: int) -> int:
    """A d6: 1-3 the visitors, 4-6 the home team."""
    return int(roll(g, why, NULL, 6) > 3)


@inline_rule
def misses_split(g: Game, wanted: bool, why: int, split: int) -> bool:
    """A result with no split has one of 20, and needs no roll."""
    die = seen(g, wanted & (split < 20), why, NULL, below(g, why // 100, 20) + 1, split)
    return die > split


@inline_rule
def draw_split_card(g: Game, why: int) -> SplitCard:
    return g.charts.split_deck[roll(g, why, NULL, g.charts.split_cards) - 1]
