"""Rules 3.2 and 4.3: playing one action card."""

from sim.kernel.chances import play_chances
from sim.kernel.codes import ALLOW, CHANCE, DEFENSE, LOSE, NO_CHANCE, NOBODY, PASS, PENALTY, PERIOD_CARDS
from sim.kernel.compiling import inline_rule, rule
from sim.kernel.dice import below, makes_split, restart, roll_row
from sim.kernel.events import DECK, PLAY, Roll
from sim.kernel.injuries import check_for_injury
from sim.kernel.penalties import call_penalty
from sim.kernel.puck import face_off, loose_puck, lose_puck, set_up
from sim.kernel.recorder import seen
from sim.kernel.rink import id_at, opponent, side_of, skater_at
from sim.kernel.state import Game

WHISTLE = -1  # in place of a chance


@rule
def shuffle(g: Game) -> None:
    """Rule 3.1."""
    for card in range(PERIOD_CARDS):
        place = below(g, DECK, card + 1)
        g.deck[card] = g.deck[place]
        g.deck[place] = card


@inline_rule
def read_defense(g: Game) -> int:
    """Rule 4.3."""
    defender = skater_at(g, opponent(g.puck))
    result = defender.defending[roll_row(g, Roll.DEFENDING, defender.today.player_id)]
    if result.play == PENALTY and makes_split(g, Roll.SPLIT, result.split):
        return WHISTLE
    if result.play != ALLOW:
        lose_puck(g)
    return result.kind


@inline_rule
def play_card(g: Game) -> None:
    """Rule 3.2: draws the next card and plays it to its end."""
    restart(g, PLAY, g.card)  # so that a card that went differently does not move the later cards' dice
    if g.faceoff_due:
        g.faceoff_due = False
        face_off(g, False)
    drawn = seen(g, Roll.ACTION_CARD, id_at(g, g.puck), g.deck[(g.card - g.period_start) & 31], g.card)
    card = g.charts.action_deck[drawn]
    result = card.plays[side_of(g.puck)]
    g.passer = NOBODY
    if result.play == DEFENSE:
        chance = read_defense(g)
    else:
        passing = result.play == PASS
        if passing:
            result = skater_at(g, g.puck).passing[roll_row(g, Roll.PASSING, id_at(g, g.puck))]
        if result.play == CHANCE:
            chance = set_up(g, result, passing)
        else:
            chance = lose_puck(g) if result.play == LOSE else loose_puck(g)
    if chance == WHISTLE:
        if call_penalty(g):
            return
    elif chance != NO_CHANCE:
        play_chances(g, chance)
    if card.injury and g.rules.injuries and not g.over:
        check_for_injury(g)
