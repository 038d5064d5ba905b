"""Dice and the split deck.

A stream is seeded by hashing the seed, season, game and purpose (and, for play, the card) with SplitMix64. Its
rolls come from the high bits of a 64-bit linear congruential generator.
"""

import numpy as np

from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.events import OPTIONAL, PLAY, ROLLS_A_STREAM, STREAMS, Roll
from sim.kernel.runtime.points import show_dice, show_split
from sim.kernel.runtime.recorder import is_coached, record_if
from sim.kernel.runtime.state import Game, SplitCard
from sim.model.codes import NULL

GOLDEN_RATIO, MULTIPLIER, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD1342543DE82EF95), np.uint64(32)
FIRST_D6 = np.repeat(np.arange(1, 7, dtype=np.uint8), 6)
ROW_OF_2D6 = FIRST_D6 + np.tile(np.arange(1, 7, dtype=np.uint8), 6) - 2
STREAM_COUNT = len(STREAMS)


@inline_rule
def mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline_rule
def stream_of(purpose: int) -> int:
    """The stream of dice that a `Roll` comes from."""
    return purpose // ROLLS_A_STREAM


@inline_rule
def restart(g: Game, stream: int, place: int) -> None:
    """Seeds a stream for this place in the game, whatever was rolled before."""
    g.dice[stream] = mix(g.dice_key + np.uint64((place << 8) + stream) * GOLDEN_RATIO)


@inline_rule
def seed_card(g: Game, card: int) -> None:
    """Each has dice of its own, so that one that went differently does not move the later cards' dice."""
    restart(g, PLAY, card)
    g.card_dice[card - g.period_start] = g.dice[PLAY]


@inline_rule
def restart_optional(g: Game, purpose: int, place: int) -> None:
    """The optional rules share a stream. It is seeded afresh for each roll, so that no rule moves another's dice."""
    restart(g, OPTIONAL, place * ROLLS_A_STREAM + purpose % ROLLS_A_STREAM)


@inline_rule
def restart_optional_for_a_chance(g: Game) -> None:
    """For a roll that comes with every chance. It scrambles the dice of play, which are well mixed already."""
    g.dice[OPTIONAL] = (g.dice[PLAY] ^ (g.dice[PLAY] >> HALF)) * np.uint64(0xD6E8FEB86659FD93)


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
def roll_if(g: Game, wanted: bool, purpose: int, who: int, faces: int) -> int:
    return record_if(g, wanted, purpose, who, below(g, stream_of(purpose), faces) + 1, faces)


@inline_rule
def rolls_within_if(g: Game, wanted: bool, purpose: int, who: int, highest: int) -> bool:
    """Whether a d20 is no more than `highest`, which must be 0 if the roll is not wanted."""
    return record_if(g, wanted, purpose, who, below(g, stream_of(purpose), 20) + 1, highest) <= highest


@inline_rule
def roll_row_if(g: Game, wanted: bool, stream: int, purpose: int, who: int) -> int:
    """The row of a column that 2d6 give."""
    both = below(g, stream, 36)
    total = record_if(g, wanted, purpose, who, ROW_OF_2D6[both] + 2, FIRST_D6[both])
    if is_coached(g) and wanted:
        both = 6 * max(g.recorder.first_die - 1, 0)  # a rule file reads only the first die from it
    is_the_goalies = (purpose == Roll.GOALIE) | (purpose == Roll.ONE_ON_ONE_GOALIE)
    show_dice(g, is_the_goalies, total * (wanted | (not is_the_goalies)), both)
    return total - 2


@inline_rule
def roll_two(g: Game, purpose: int, faces: int) -> int:
    first, second = below(g, stream_of(purpose), faces) + 1, below(g, stream_of(purpose), faces) + 1
    return record_if(g, True, purpose, NULL, first + second, first)


@inline_rule
def roll(g: Game, purpose: int, who: int, faces: int) -> int:
    return roll_if(g, True, purpose, who, faces)


@inline_rule
def roll_against(g: Game, purpose: int, who: int, faces: int, against: int) -> int:
    """A die, recorded with the figure that it is read against."""
    return record_if(g, True, purpose, who, below(g, stream_of(purpose), faces) + 1, against)


@inline_rule
def rolls_within(g: Game, purpose: int, who: int, faces: int, highest: int) -> bool:
    return roll_against(g, purpose, who, faces, highest) <= highest


@inline_rule
def roll_row(g: Game, purpose: int, who: int) -> int:
    return roll_row_if(g, True, stream_of(purpose), purpose, who)


@inline_rule
def roll_side(g: Game, purpose: int) -> int:
    """A d6: 1-3 the visitors, 4-6 the home team."""
    return int(roll(g, purpose, NULL, 6) > 3)


@inline_rule
def misses_split(g: Game, wanted: bool, purpose: int, split: int, is_shown: bool) -> bool:
    """A result with no split has one of 20, and one that does not count has NULL. Neither needs a roll."""
    is_rolled = wanted & (NULL < split < 20)
    die = record_if(g, is_rolled, purpose, NULL, below(g, stream_of(purpose), 20) + 1, split)
    show_split(g, wanted, split * (is_rolled & is_shown), die * (is_rolled & is_shown))
    return die > split


@inline_rule
def draw_split_card(g: Game, purpose: int) -> SplitCard:
    return g.charts.split_deck[roll(g, purpose, NULL, g.charts.split_cards) - 1]
