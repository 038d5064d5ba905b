"""Rules 3.1, 3.4, 3.5 and 11.1: who is on the ice, and for how long."""

import numpy as np

from sim.kernel.game.clock import elapsed
from sim.kernel.game.plays import log_shift
from sim.kernel.game.rink import id_at, position_of, rate_the_unit, side_of, skater_at, spot_at, spot_of
from sim.kernel.runtime.declarations import either, inline_rule, rarely, rule
from sim.kernel.runtime.events import Note
from sim.kernel.runtime.points import IN_MID_CARD, Point, ask_house, has_house_rules, is_asked
from sim.kernel.runtime.recorder import is_watched, keeps_plays, note
from sim.kernel.runtime.state import Game, Group, Side
from sim.model.codes import (
    CARD_SECONDS,
    EVEN_STRENGTH,
    FIRST_PAIR,
    FORWARDS,
    LD,
    LW,
    NEVER,
    NO_BENCH_SHIFTS,
    NOBODY,
    NULL,
    PERIOD_CARDS,
    RD,
    REGULATION_CARDS,
    RW,
    SHIFTS,
)

FORWARD_SHIFT, DEFENSE_SHIFT, SHIFT_CARDS = 10, 15, PERIOD_CARDS // SHIFTS
# For each shift of five cards, the card of the period on which somebody next changes: by rule 3.1, and by 13.4.
NEXT_CHANGE = np.array([[10, 10, 15, 20, 30, 30], [5, 10, 15, 20, 25, 30]], np.uint8)
FEWEST_FORWARDS, FEWEST_DEFENSEMEN = 6, 3


@inline_rule
def is_available(g: Game, index: int) -> bool:
    return g.skaters[index].back_at <= g.card


@inline_rule
def count_ice_time(g: Game, side: Side, cards: int) -> None:
    """Rule 3.4: gives those now on the ice the cards up to `cards`. Called before anyone changes."""
    until = max(cards, side.counted) if has_house_rules(g) else cards  # the clock may stand still (18.4)
    if keeps_plays(g):
        log_shift(g, side, until)
    seconds = (until - side.counted) * CARD_SECONDS
    side.counted = until
    for position in range(5):
        skater_at(g, spot_at(side.side, position)).today.toi_s += seconds
    g.goalies[side.goalie].today.toi_s += seconds * (not side.net_empty)


@inline_rule
def group_at(g: Game, spot: int) -> Group:
    return g.teams[g.sides[side_of(spot)].team].groups[int(position_of(spot) >= LD)]


@rule
def find_substitute(g: Game, spot: int) -> int:
    """Rule 3.5: available, not due on the ice, and with the fewest cards today; ties by Depth."""
    group, best = group_at(g, spot), 1 << 60
    first, last = (LD, RD) if position_of(spot) >= LD else (LW, RW)
    left, right = spot_at(side_of(spot), first), spot_at(side_of(spot), last)
    for rank in range(group.dressed_count):
        index = group.dressed[rank]
        due = (index == g.ice[left]) | (index == g.ice[left + 1]) | (index == g.ice[right])
        free = is_available(g, index) & (not due)
        best = min(best, (either(free, g.skaters[index].today.toi_s, NEVER) << 16) + index)
    return best & 0xFFFF


@rule
def find_any_substitute(g: Game, spot: int) -> int:
    """Rule 18.5: as house rules may play a man anywhere, his own group may have nobody left."""
    groups, best = g.teams[g.sides[side_of(spot)].team].groups, 1 << 60
    for which in range(2):
        out_of_place = NEVER * (which != int(position_of(spot) >= LD))
        for rank in range(groups[which].dressed_count):
            index = groups[which].dressed[rank]
            if is_available(g, index) and spot_of(g, index) == NULL:
                best = min(best, ((out_of_place + g.skaters[index].today.toi_s) << 16) + index)
    return best & 0xFFFF


@inline_rule
def remember_who_was_on(g: Game, side: Side) -> None:
    if is_asked(g, Point.PLACE):
        for position in range(5):
            side.were_on[position] = g.ice[spot_at(side.side, position)]


@inline_rule
def ask_who_fills(g: Game, spot: int, detail: int) -> None:
    g.ice[spot] = ask_house(g, Point.PLACE, side_of(spot), g.ice[spot], detail + position_of(spot), g.ice[spot])


@rule
def ask_who_goes_out(g: Game, side: Side, strength: int) -> None:
    for spot in range(spot_at(side.side, LW), spot_at(side.side, RD) + 1):
        if g.ice[spot] != NOBODY:
            ask_who_fills(g, spot, 8 * strength)


@rule
def take_out(g: Game, side: Side, index: int, back_at: int) -> None:
    """Rule 3.5: he is unavailable until that card, unless his team cannot spare him."""
    skater = g.skaters[index]
    group = g.teams[side.team].groups[skater.group]
    available = group.dressed_count
    if side.all_back_at > g.card:
        for rank in range(group.dressed_count):
            available -= not is_available(g, group.dressed[rank])
    if available <= (FEWEST_FORWARDS if skater.group == FORWARDS else FEWEST_DEFENSEMEN) and is_available(g, index):
        note(g, Note.STAYS_IN, skater.player_id, 0, 0)
        return
    skater.back_at = max(skater.back_at, back_at)
    side.all_back_at = max(side.all_back_at, back_at)


@rule
def fill_his_place(g: Game, spot: int) -> None:
    """Rule 3.5, in mid-card."""
    if is_available(g, g.ice[spot]):
        return
    side, leaving = g.sides[side_of(spot)], id_at(g, spot)
    count_ice_time(g, side, g.card + 1)
    if is_asked(g, Point.PLACE):
        remember_who_was_on(g, side)
        g.ice[spot] = find_any_substitute(g, spot)
        ask_who_fills(g, spot, 8 * EVEN_STRENGTH + IN_MID_CARD)
    else:
        g.ice[spot] = find_substitute(g, spot)
    note(g, Note.SUBSTITUTE, id_at(g, spot), leaving, position_of(spot))
    rate_the_unit(g, side)
    g.next_change = 0


@inline_rule
def added_cards_left(g: Game) -> int:
    return max(g.house.cards_owed, 0) if has_house_rules(g) else 0


@rule
def stand_still(g: Game, cards: int) -> None:
    """Rule 18.4: these added cards go by. They take no time on the clock, but count for penalties and shifts."""
    g.house.cards_stood += cards
    for side in range(2):
        for which in range(2):
            group = g.teams[g.sides[side].team].groups[which]
            for rank in range(group.dressed_count):
                skater = g.skaters[group.dressed[rank]]
                if skater.back_at < NEVER:
                    skater.back_at = max(skater.back_at - cards, skater.hurt_until)


@inline_rule
def is_regular_season_overtime(g: Game) -> bool:
    return g.card >= REGULATION_CARDS and g.playoff_round == 0


@inline_rule
def is_by_shift_chart(g: Game) -> bool:
    """Rule 13.4."""
    return g.rules.shift_chart and not is_regular_season_overtime(g)


@inline_rule
def overtime_change(g: Game) -> int:
    return REGULATION_CARDS + (g.rules.overtime_cards + 1) // 2


@inline_rule
def call_the_shift(g: Game) -> int:
    """Sets `g.shift` for this card, and returns the card of the next line change."""
    if is_regular_season_overtime(g):
        g.shift = g.card >= overtime_change(g)
        return g.period_end if g.shift else overtime_change(g)
    played = elapsed(g.card - g.period_start)
    if has_house_rules(g) and rarely(g.house.cards_stood > 0):
        played = (played + g.house.cards_stood) % PERIOD_CARDS
    g.shift = played // SHIFT_CARDS
    return min(g.card - played + NEXT_CHANGE[int(g.rules.shift_chart), g.shift], g.period_end)


@rule
def note_unit(g: Game, side: Side) -> None:
    for position in range(5):
        note(g, Note.ON_ICE, id_at(g, spot_at(side.side, position)), side.side, position)


@rule
def plan_shifts(g: Game, side: Side) -> None:
    """Rules 3.1 and 11.1: names the five for each shift of this period."""
    lineup, in_overtime = side.lineups[min(g.period - 1, NO_BENCH_SHIFTS)], is_regular_season_overtime(g)
    for shift in range(SHIFTS):
        line = shift & 1 if in_overtime else side.line_order[shift * SHIFT_CARDS // FORWARD_SHIFT]
        pair = shift & 1 if in_overtime else side.pair_order[shift * SHIFT_CARDS // DEFENSE_SHIFT]
        for position in range(3):
            side.shifts[shift, position] = lineup[3 * line + position]
        for position in range(2):
            side.shifts[shift, LD + position] = lineup[FIRST_PAIR + 2 * pair + position]


@inline_rule
def send_out(g: Game, side: Side) -> None:
    """Rule 3.5: the five for this card."""
    remember_who_was_on(g, side)
    on_ice, due = spot_at(side.side, 0), side.shifts[g.shift]
    for position in range(5):
        g.ice[on_ice + position] = due[position]
    side.has_substitute = False
    if side.all_back_at > g.card:
        for position in range(5):
            spot = spot_at(side.side, position)
            if not is_available(g, g.ice[spot]):
                g.ice[spot] = find_substitute(g, spot)
                side.has_substitute = True
    if is_asked(g, Point.PLACE):
        ask_who_goes_out(g, side, EVEN_STRENGTH)
    rate_the_unit(g, side)
    if is_watched(g):
        note_unit(g, side)
