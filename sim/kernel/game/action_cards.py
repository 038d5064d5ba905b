"""Rules 3.2 and 4.3: playing one action card."""

from sim.kernel.game.chances import play_chances
from sim.kernel.game.injuries import check_for_injury
from sim.kernel.game.penalties import call_penalty
from sim.kernel.game.puck import face_off, loose_puck, move_puck
from sim.kernel.game.rink import id_at, opponent, skater_at
from sim.kernel.runtime.declaring import either, inline_rule, rule
from sim.kernel.runtime.dice import below, misses_split, restart, roll_row_if
from sim.kernel.runtime.events import DECK, PLAY, Roll
from sim.kernel.runtime.points import Point, ask_house
from sim.kernel.runtime.recorder import record_if
from sim.kernel.runtime.state import Game, Play
from sim.model.codes import DEFENSE, LOOSE, PASS, PENALTY, PERIOD_CARDS


@rule
def shuffle(g: Game) -> None:
    """Rule 3.1."""
    for card in range(PERIOD_CARDS):
        place = below(g, DECK, card + 1)
        g.deck[card] = g.deck[place]
        g.deck[place] = card


@inline_rule
def read_column(g: Game, action: Play) -> Play:
    """Rule 3.2: the result on the Passing or Defense column that a card calls for, or else the card's own."""
    passing, defending = action.play == PASS, action.play == DEFENSE
    carrier, defender = skater_at(g, g.puck), skater_at(g, opponent(g.puck))
    purpose = either(defending, Roll.DEFENDING, Roll.PASSING)
    row = roll_row_if(g, passing | defending, PLAY, purpose, either(defending, defender, carrier).player_id)
    return either(defending, defender.defending[row], either(passing, carrier.passing[row], action))


@inline_rule
def is_a_foul(g: Game, action: Play, result: Play) -> bool:
    """Rule 4.3."""
    foul, defender = result.play == PENALTY and not misses_split(g, True, Roll.SPLIT, result.split), opponent(g.puck)
    if action.play != DEFENSE:
        return foul
    return ask_house(g, Point.CHECK, g.attacking ^ 1, g.ice[defender], g.ice[g.puck], foul) != 0


@inline_rule
def play_card(g: Game) -> None:
    """Rule 3.2: draws the next card and plays it to its end."""
    restart(g, PLAY, g.card)  # so that a card that went differently does not move the later cards' dice
    if g.faceoff_due:
        g.faceoff_due = False
        face_off(g, False)
    drawn = record_if(g, True, Roll.ACTION_CARD, id_at(g, g.puck), g.deck[g.card - g.period_start], g.card)
    card = g.charts.action_deck[drawn]
    action = card.plays[g.attacking]
    result = read_column(g, action)
    if is_a_foul(g, action, result):
        if call_penalty(g):
            return
    elif result.play == LOOSE:
        loose_puck(g)
    else:
        play_chances(g, move_puck(g, result, action.play == PASS))
    if card.injury and g.rules.injuries and not g.over:
        check_for_injury(g)
