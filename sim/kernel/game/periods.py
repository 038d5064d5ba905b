"""Rules 3.1, 3.2, 4.3, 11.1 and 11.2: a game, card by card, from the lineups to the final score."""

from sim.kernel.game.box_score import open_box_score
from sim.kernel.game.by_hand import dress_as_entered
from sim.kernel.game.chances import play_chances
from sim.kernel.game.clock import end_of_period, final_card, is_level
from sim.kernel.game.goalies import change_goalies, go_in_net, make_ordered_changes, name_goalies
from sim.kernel.game.injuries import check_for_injury
from sim.kernel.game.lineups import ask_for_lines, roll_shifts, set_lineup
from sim.kernel.game.one_on_one import play_shootout
from sim.kernel.game.orders import carry_out_orders, flips_this_card, has_orders
from sim.kernel.game.penalties import call_penalty
from sim.kernel.game.plays import end_shift_at_the_goal
from sim.kernel.game.puck import ask_who_checks, face_off, loose_puck, move_puck
from sim.kernel.game.results import ask_for_result
from sim.kernel.game.rink import id_at, opponent, skater_at
from sim.kernel.game.shifts import call_the_shift, count_ice_time, is_by_shift_chart, plan_shifts, send_out
from sim.kernel.game.tactics import (
    ask_for_tactics,
    choose_tactic,
    set_tactic,
    size_up_the_game,
    tactic_of,
    tactics_matter,
)
from sim.kernel.runtime.declarations import either, inline_rule, new_game, rule
from sim.kernel.runtime.dice import below, misses_split, pick_up_dice, restart, roll_row_if, roll_side, seed_card
from sim.kernel.runtime.events import DECK, LINEUPS, PLAY, Note, Roll
from sim.kernel.runtime.points import (
    READS_THE_TABLE,
    Point,
    ask_house,
    has_house_rules,
    is_any_asked,
    is_asked,
    show_split,
    tell_house,
)
from sim.kernel.runtime.recorder import is_coached, is_watched, keeps_plays, note, record_if
from sim.kernel.runtime.state import Game, Play
from sim.model.codes import (
    DEFENSE,
    HOME,
    LOOSE,
    MOST_PLAYOFF_OVERTIMES,
    NO_SHOOTOUT,
    NOBODY,
    NULL,
    OVERTIME,
    PASS,
    PENALTY,
    PERIOD_CARDS,
    REGULATION,
    REGULATION_CARDS,
    SHOOTOUT,
    TIE,
    VISITOR,
)

WELL_RESTED = 99  # days off, where the dates are not known
BEFORE_A_COLUMN, AFTER_A_COLUMN = 1 << Point.ACTION_CARD | 1 << Point.CHECKER, 1 << Point.PASSING | 1 << Point.DEFENSE
WITH_THE_PUCK = 1 << Point.PUCK | 1 << Point.SHOOTER | 1 << Point.DRIVE
ON_EVERY_CARD = 1 << Point.CARD | BEFORE_A_COLUMN | AFTER_A_COLUMN | WITH_THE_PUCK | READS_THE_TABLE


@rule
def shuffle(g: Game) -> None:
    """Rule 3.1."""
    for card in range(PERIOD_CARDS):
        place = below(g, DECK, card + 1)
        g.deck[card] = g.deck[place]
        g.deck[place] = card
        seed_card(g, g.period_start + card)  # here, so that play need not wait for it


@inline_rule
def read_column(g: Game, action: Play, checker: int) -> Play:
    """Rule 3.2: the result on the Passing or Defense column that a card calls for, or else the card's own."""
    passing, defending = action.play == PASS, action.play == DEFENSE
    carrier, defender = skater_at(g, g.puck), skater_at(g, checker)
    purpose = either(defending, Roll.DEFENDING, Roll.PASSING)
    row = roll_row_if(g, passing | defending, PLAY, purpose, either(defending, defender, carrier).player_id)
    return either(defending, defender.defending[row], either(passing, carrier.passing[row], action))


@inline_rule
def is_a_foul(g: Game, action: Play, result: Play, checker: int) -> bool:
    """Rule 4.3."""
    show_split(g, True, 0, 0)
    foul = result.play == PENALTY and not misses_split(g, True, Roll.SPLIT, result.split, True)
    if not is_asked(g, Point.CHECK) or action.play != DEFENSE:
        return foul
    return ask_house(g, Point.CHECK, g.attacking ^ 1, g.ice[checker], g.ice[g.puck], foul) != 0


@inline_rule
def play_card(g: Game) -> None:
    """Rule 3.2: draws the next card and plays it to its end."""
    g.dice[PLAY] = g.card_dice[g.card - g.period_start]
    if g.faceoff_due:
        g.faceoff_due = False
        face_off(g, False)
    drawn = record_if(g, True, Roll.ACTION_CARD, id_at(g, g.puck), g.deck[g.card - g.period_start], g.card)
    card = g.charts.action_deck[drawn]
    action, checker = card.plays[g.attacking], opponent(g.puck)
    if is_any_asked(g, READS_THE_TABLE):
        g.house.drawn = drawn + 1
    if is_any_asked(g, BEFORE_A_COLUMN):
        action = ask_for_result(g, Point.ACTION_CARD, g.puck, action)
        checker = ask_who_checks(g, checker, False) if action.play == DEFENSE else checker
    result = read_column(g, action, checker)
    if is_any_asked(g, AFTER_A_COLUMN):
        if action.play == PASS:
            result = ask_for_result(g, Point.PASSING, g.puck, result)
        elif action.play == DEFENSE:
            result = ask_for_result(g, Point.DEFENSE, checker, result)
    if is_a_foul(g, action, result, checker):
        if call_penalty(g, checker):
            return
    elif result.play == LOOSE:
        loose_puck(g)
    else:
        play_chances(g, move_puck(g, result, action.play == PASS, checker))
    if card.injury and g.rules.injuries and not g.over:
        check_for_injury(g)


@rule
def start_game(g: Game, visitor: int, home: int, dice_key: int) -> None:
    """Part 2: all that comes before the first face-off."""
    new_game(g)
    new_game(g.logs)
    new_game(g.skaters[NOBODY])
    g.watched = g.game == g.recorder.game
    pick_up_dice(g, dice_key)
    overtime = MOST_PLAYOFF_OVERTIMES * PERIOD_CARDS if g.playoff_round else g.rules.overtime_cards
    g.last_card = REGULATION_CARDS + overtime - 1
    for which in range(2):
        side = g.sides[which]
        new_game(side)
        if keeps_plays(g):
            new_game(g.plays[which])
        side.team = home if which == HOME else visitor
        team = g.teams[side.team]
        team.game += 1
        side.days_off = max(g.date - team.last_date - 1, 0) if min(g.date, team.last_date) > 0 else WELL_RESTED
    tell_house(g, Point.NEW_GAME)
    for which in range(2):
        side = g.sides[which]
        restart(g, LINEUPS, 2 * which)
        set_lineup(g, side)
        restart(g, LINEUPS, 2 * which + 1)
        name_goalies(g, side)
        if g.entry.waiting:
            dress_as_entered(g, side)
        open_box_score(g, side)
        go_in_net(g, side, side.starter, True)
    if is_asked(g, Point.LINEUP) and not g.entry.waiting:
        for which in range(2):
            ask_for_lines(g, g.sides[which])
    tell_house(g, Point.BEFORE_GAME)


@inline_rule
def start_period(g: Game) -> None:
    """Rule 3.1. Cards owed to a power play are already behind `g.card`."""
    g.period += 1
    g.period_start, g.period_end = g.period_end, end_of_period(g, g.period_end)
    note(g, Note.PERIOD, NULL, g.period, 0)
    shuffle(g)
    for which in range(2):
        if is_by_shift_chart(g):
            roll_shifts(g, g.sides[which])
        else:
            plan_shifts(g, g.sides[which])
    g.faceoff_due = True
    if has_house_rules(g):
        g.house.cards_added, g.house.cards_stood = g.house.cards_owed, 0


@rule
def make_changes(g: Game) -> None:
    """All that can happen between two cards. It is skipped while `g.next_change` says that nothing would."""
    for which in range(2):
        side = g.sides[which]
        count_ice_time(g, side, g.card)
        if side.relief_due:
            change_goalies(g, side)
    new_period = g.card >= g.period_end
    while g.card >= g.period_end:  # house rules' power plays can outlast a period
        start_period(g)
    g.next_change = min(call_the_shift(g), g.next_tactics[min(g.card, REGULATION_CARDS)])
    for which in range(2):
        send_out(g, g.sides[which])
        if tactics_matter(g):
            choose_tactic(g, g.sides[which])
    if new_period | tactics_matter(g):
        size_up_the_game(g)
    if new_period:
        tell_house(g, Point.PERIOD_START)
    if has_orders(g):
        hurry_the_orders(g)


@rule
def hurry_the_orders(g: Game) -> None:
    """Of those given between two cards, a change of goalie is made at once, and the rest when the next has ended."""
    g.next_change = 0
    make_ordered_changes(g)


@rule
def change_substitutes(g: Game) -> None:
    """Rule 3.5: they are picked afresh for each card."""
    for which in range(2):
        side = g.sides[which]
        if side.has_substitute:
            count_ice_time(g, side, g.card)
            send_out(g, side)
            if is_watched(g):
                set_tactic(g, side, tactic_of(side))  # a transcript takes a change of skaters for its end


@rule
def sound_the_buzzer(g: Game) -> None:
    """Once a period, if its time is up. Cards that a rule then adds are still that period's."""
    if g.card >= g.period_end and g.period > g.house.periods_ended and not g.over:
        g.house.periods_ended = g.period
        g.card -= 1
        tell_house(g, Point.PERIOD_END)
        g.card += 1
        if has_orders(g):
            carry_out_orders(g)


@rule
def play_card_closely(g: Game) -> None:
    """With this copy apart, the compiler leaves every test for those points out of the other."""
    if is_asked(g, Point.CARD):
        ask_for_tactics(g)
        if has_orders(g):
            hurry_the_orders(g)
            if flips_this_card(g):
                return
    play_card(g)


@rule
def play_periods(g: Game) -> None:
    """Regulation, and any overtime."""
    while True:
        if g.card >= g.next_change:
            if has_orders(g) and g.period > 0:
                carry_out_orders(g)
            if is_asked(g, Point.PERIOD_END):
                sound_the_buzzer(g)
            if g.over or g.card > final_card(g):
                break
            make_changes(g)
            if has_orders(g) and flips_this_card(g):
                g.card += 1
                continue
        elif g.sides[VISITOR].has_substitute | g.sides[HOME].has_substitute:
            change_substitutes(g)
        if is_any_asked(g, ON_EVERY_CARD) or is_coached(g):
            play_card_closely(g)
        else:
            play_card(g)
        g.card += 1
    for which in range(2):
        count_ice_time(g, g.sides[which], g.card)
        if keeps_plays(g) and g.over:
            end_shift_at_the_goal(g, g.sides[which])


@rule
def break_the_tie(g: Game) -> None:
    """Rules 11.1 and 11.2: sets `g.ending`, and adds the goal that is nobody's."""
    if not is_level(g):
        g.ending = OVERTIME if g.over else REGULATION
    elif g.playoff_round:
        g.ending = OVERTIME
        g.sides[roll_side(g, Roll.WINNER)].goals += 1
    elif g.rules.shootout == NO_SHOOTOUT:
        g.ending = TIE
    else:
        g.ending = SHOOTOUT
        g.sides[play_shootout(g)].goals += 1
