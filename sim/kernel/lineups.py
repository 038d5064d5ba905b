"""Rules 2.1 to 2.4: who dresses, and with whom he plays."""

import numpy as np

from sim.kernel.codes import (
    DEFENSEMEN,
    FIRST_PAIR,
    FORWARDS,
    LINEUP,
    LW,
    NEVER,
    NOBODY,
    NULL,
    ON_BENCH,
    RW,
    C,
)
from sim.kernel.compiling import inline_rule, rule
from sim.kernel.dice import roll
from sim.kernel.events import Note, Roll
from sim.kernel.recorder import note
from sim.kernel.state import Game, Group, Side, Skater

LINE_ORDERS = np.array([[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]], np.uint8)
NO_BENCH_SHIFTS = 3  # the row of `lineups` after the three periods'
# Claims to a place: any healthy skater's beats any injured one's, which beats that of one who is with another team.
INJURED, ELSEWHERE, SITTING = -(1 << 40), -(1 << 41), 1 << 60


@rule
def set_pace(g: Game, group: Group, places: int) -> None:
    """Rule 2.1: Games beyond the group's places come off the last by Depth. Rule 15.3: the pace is within his span."""
    excess = -places * g.season_games
    for index in range(group.first, group.first + group.size):
        excess += g.skaters[index].games
    for index in range(group.first + group.size - 1, group.first - 1, -1):
        skater = g.skaters[index]
        cut = min(max(excess, 0), skater.games)
        excess -= cut
        skater.pace = (2 * (skater.games - cut) * g.season_games + skater.span) // (2 * skater.span)


@inline_rule
def is_with_team(skater: Skater, game: int) -> bool:
    """Rule 15.3."""
    return (skater.first_game <= game) & (game <= skater.last_game)


@inline_rule
def claim_to_dress(g: Game, skater: Skater, game: int, by_pace: bool) -> int:
    behind = skater.pace * (game - skater.first_game + 1) - skater.season.games * g.season_games
    games_to_miss = skater.fit_for - game
    claim = INJURED - games_to_miss if games_to_miss > 0 else behind * by_pace
    return claim if is_with_team(skater, game) else ELSEWHERE


@rule
def dress(g: Game, group: Group, game: int, places: int, fewest: int) -> None:
    """Rule 2.1."""
    by_pace = g.rules.skater_usage and g.playoff_round == 0
    healthy = 0
    for rank in range(group.size):
        claim = claim_to_dress(g, g.skaters[group.first + rank], game, by_pace)
        healthy += claim > INJURED
        g.keys[rank] = claim * 128 + (127 - rank)
    for _ in range(group.size - min(max(healthy, fewest), places)):
        weakest = SITTING
        for rank in range(group.size):
            weakest = min(weakest, g.keys[rank])
        g.keys[127 - (weakest & 127)] = SITTING
    count = 0
    for rank in range(group.size):
        dressed = g.keys[rank] != SITTING
        g.skaters[group.first + rank].back_at = NEVER * (1 - dressed)
        group.dressed[count] = group.first + rank
        count += dressed
    group.dressed_count = count


@inline_rule
def claim_to_centre(skater: Skater) -> int:
    return 2 * skater.faceoff + skater.lists_centre


@inline_rule
def form_line(g: Game, best: int, second: int, third: int) -> None:
    """Rule 2.2: leaves three forwards, given in order of depth, in `g.picks` as LW, C and RW."""
    claim_1, claim_2 = claim_to_centre(g.skaters[best]), claim_to_centre(g.skaters[second])
    third_centres = claim_to_centre(g.skaters[third]) > max(claim_1, claim_2)
    best_centres = (claim_1 >= claim_2) & (not third_centres)
    better_wing = best + (second - best) * best_centres
    other_wing = third + (second - third) * third_centres
    wing = RW * g.skaters[better_wing].right_winger
    g.picks[wing], g.picks[RW - wing] = better_wing, other_wing
    g.picks[C] = best + second + third - better_wing - other_wing


@rule
def set_lines(g: Game, side: Side, forwards: Group) -> None:
    """Rule 2.2."""
    for line in range(0, FIRST_PAIR, 3):
        form_line(g, forwards.dressed[line], forwards.dressed[line + 1], forwards.dressed[line + 2])
        for position in range(3):
            side.lineups[NO_BENCH_SHIFTS, line + position] = g.picks[position]


@rule
def follow_the_coach(g: Game, side: Side, group: Group, start: int, end: int) -> None:
    """Rule 15.1, for lineup places `start` to `end`. Leaves the bench at the end of `group.dressed`."""
    lineup, spare, kept_open = side.lineups[NO_BENCH_SHIFTS], 0, 0
    for place in range(start, end):
        lineup[place] = NOBODY
    for index in range(group.first, group.first + group.size):
        if g.skaters[index].line < LINEUP and is_with_team(g.skaters[index], g.teams[side.team].game):
            kept_open |= 1 << g.skaters[index].line
    for benched in range(2):
        for rank in range(group.dressed_count):
            index = group.dressed[rank]
            place = g.skaters[index].line
            if (place == ON_BENCH) != benched:
                continue
            if place < LINEUP and lineup[place] == NOBODY:
                lineup[place] = index
            else:
                g.keys[spare] = index
                spare += 1
    used = 0
    # Substitutes for absent men are picked last, so that nobody moves up from another line.
    for substitutes in range(2):
        for place in range(start, end):
            if lineup[place] == NOBODY and (kept_open >> place & 1) == substitutes:
                lineup[place] = g.keys[used]
                used += 1
    for line in range(start, min(end, FIRST_PAIR), 3):
        if kept_open >> line & 7 == 0:
            form_line(g, lineup[line + LW], lineup[line + C], lineup[line + RW])
            for position in range(3):
                lineup[line + position] = g.picks[position]
    for bench in range(spare - used):
        group.dressed[end - start + bench] = g.keys[used + bench]


@rule
def roll_line_order(g: Game, side: Side) -> None:
    """Rule 2.3."""
    lines = roll(g, Roll.LINE_ORDER, NULL, 6) - 1
    for shift in range(3):
        side.line_order[shift] = LINE_ORDERS[lines, shift]
    second_pair_first = roll(g, Roll.PAIR_ORDER, NULL, 6) > 3
    side.pair_order[0], side.pair_order[1] = second_pair_first, not second_pair_first


@rule
def give_bench_shifts(g: Game, side: Side, group: Group, start: int, end: int) -> None:
    """Rule 2.4, for lineup places `start` to `end`."""
    regulars = end - start
    for place in range(LINEUP):
        g.picks[place] = start + place
    lone_forward = start == 0 and group.dressed_count == regulars + 1
    not_yet_replaced = regulars
    for period in range(2 + lone_forward):
        for rank in range(regulars, group.dressed_count):
            who = g.skaters[group.dressed[rank]].today.player_id
            pick = roll(g, Roll.BENCH_SHIFT, who, not_yet_replaced) - 1
            place = g.picks[pick]
            not_yet_replaced -= 1
            g.picks[pick] = g.picks[not_yet_replaced]
            note(g, Note.BENCH_SHIFT, who, g.skaters[side.lineups[period, place]].today.player_id, period + 1)
            side.lineups[period, place] = group.dressed[rank]


@rule
def note_lineup(g: Game, side: Side, group: Group, start: int, end: int) -> None:
    for rank in range(group.dressed_count):
        regular = rank < end - start
        index = side.lineups[NO_BENCH_SHIFTS, start + rank] if regular else group.dressed[rank]
        note(g, Note.LINEUP, g.skaters[index].today.player_id, side.side, start + rank if regular else ON_BENCH)


@rule
def set_lineup(g: Game, side: Side) -> None:
    team = g.teams[side.team]
    forwards, defensemen = team.groups[FORWARDS], team.groups[DEFENSEMEN]
    dress(g, forwards, team.game, g.places[FORWARDS], FIRST_PAIR)
    dress(g, defensemen, team.game, g.places[DEFENSEMEN], LINEUP - FIRST_PAIR)
    if forwards.coached:
        follow_the_coach(g, side, forwards, 0, FIRST_PAIR)
    else:
        set_lines(g, side, forwards)
    if defensemen.coached:
        follow_the_coach(g, side, defensemen, FIRST_PAIR, LINEUP)
    else:
        for place in range(FIRST_PAIR, LINEUP):
            side.lineups[NO_BENCH_SHIFTS, place] = defensemen.dressed[place - FIRST_PAIR]
    if g.watched:
        note_lineup(g, side, forwards, 0, FIRST_PAIR)
        note_lineup(g, side, defensemen, FIRST_PAIR, LINEUP)
    for period in range(3):
        for place in range(LINEUP):
            side.lineups[period, place] = side.lineups[NO_BENCH_SHIFTS, place]
    roll_line_order(g, side)
    give_bench_shifts(g, side, forwards, 0, FIRST_PAIR)
    give_bench_shifts(g, side, defensemen, FIRST_PAIR, LINEUP)
