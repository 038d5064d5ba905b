"""Dice and the split deck. Streams are SplitMix64, keyed by seed, season, game and purpose."""

import numpy as np

from sim.kernel.codes import NULL
from sim.kernel.compiling import inline_rule, rule
from sim.kernel.events import STREAMS
from sim.kernel.recorder import seen
from sim.kernel.state import Game, SplitCard

STEP = np.uint64(0x9E3779B97F4A7C15)
HALF, LOW_HALF = np.uint64(32), np.uint64(0xFFFFFFFF)
STREAM_COUNT = len(STREAMS)


@inline_rule
def mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline_rule
def restart(g: Game, stream: int, place: int) -> None:
    """Moves a stream to its own stretch for this place in the game, whatever was rolled before."""
    dice = g.dice[stream]
    dice.state = g.dice_key + np.uint64((stream << 40) + (place << 20)) * STEP
    dice.next = mix(dice.state)


@rule
def pick_up_dice(g: Game, game_key: int) -> None:
    g.dice_key = mix(mix(mix(g.seed + STEP) + np.uint64(g.season) * STEP) + np.uint64(game_key) * STEP)
    for stream in range(STREAM_COUNT):
        restart(g, stream, 0)


@inline_rule
def next_bits(g: Game, stream: int) -> np.uint64:
    # Each roll is mixed one turn early, so that no rule waits for it.
    dice = g.dice[stream]
    bits = dice.next
    dice.state += STEP
    dice.next = mix(dice.state)
    return bits


@inline_rule
def scale(half: np.uint64, faces: int) -> int:
    """From 32 random bits to one of 0 to `faces` - 1."""
    return int((half * np.uint64(faces)) >> HALF)


@inline_rule
def below(g: Game, stream: int, faces: int) -> int:
    return scale(next_bits(g, stream) >> HALF, faces)


@inline_rule
def roll(g: Game, why: int, who: int, faces: int) -> int:
    return seen(g, why, who, below(g, why // 100, faces) + 1, faces)


@inline_rule
def rolls_within(g: Game, why: int, who: int, faces: int, highest: int) -> bool:
    return seen(g, why, who, below(g, why // 100, faces) + 1, highest) <= highest


@inline_rule
def roll_two(g: Game, why: int, who: int, faces: int) -> int:
    bits = next_bits(g, why // 100)
    first, second = scale(bits >> HALF, faces) + 1, scale(bits & LOW_HALF, faces) + 1
    return seen(g, why, who, first + second, first)


@inline_rule
def roll_row(g: Game, why: int, who: int) -> int:
    """The row of a column that 2d6 give."""
    return (roll_two(g, why, who, 6) - 2) & 15


@inline_rule
def roll_side(g: Game, why: int) -> int:
    """A d6: 1-3 the visitors, 4-6 the home team."""
    return int(roll(g, why, NULL, 6) > 3)


@inline_rule
def makes_split(g: Game, why: int, split: int) -> bool:
    return split >= 20 or rolls_within(g, why, NULL, 20, split)


@inline_rule
def draw_split_card(g: Game, why: int) -> SplitCard:
    return g.charts.split_deck[roll(g, why, NULL, g.charts.split_cards) - 1]
