"""Rules 2.2 and 15.1: who plays with whom. Each leaves a group's bench at the end of its `dressed`."""

from sim.kernel.game.dressing import is_with_team
from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.state import Game, Group, Side, Skater
from sim.model.codes import FIRST_PAIR, LINEUP, LW, NO_BENCH_SHIFTS, NOBODY, ON_BENCH, RW, C


@inline_rule
def claim_to_centre(skater: Skater) -> int:
    return 2 * skater.faceoff + skater.lists_centre


@inline_rule
def form_line(g: Game, best: int, second: int, third: int) -> None:
    """Rule 2.2: leaves three forwards, given in order of depth, in `g.picks` as LW, C and RW."""
    claim_1, claim_2 = claim_to_centre(g.skaters[best]), claim_to_centre(g.skaters[second])
    third_centres = claim_to_centre(g.skaters[third]) > max(claim_1, claim_2)
    best_centres = (claim_1 >= claim_2) & (not third_centres)
    better_wing = either(best_centres, second, best)
    other_wing = either(third_centres, second, third)
    crossed = g.skaters[better_wing].right_winger
    g.picks[LW], g.picks[RW] = either(crossed, other_wing, better_wing), either(crossed, better_wing, other_wing)
    g.picks[C] = either(best_centres, best, either(third_centres, third, second))


@inline_rule
def set_line(g: Game, side: Side, place: int, best: int, second: int, third: int) -> None:
    form_line(g, best, second, third)
    for position in range(3):
        side.lineups[NO_BENCH_SHIFTS, place + position] = g.picks[position]


@rule
def set_by_depth(g: Game, side: Side, group: Group, start: int, end: int) -> None:
    """Rule 2.2, for lineup places `start` to `end`."""
    if start == FIRST_PAIR:
        for place in range(start, end):
            side.lineups[NO_BENCH_SHIFTS, place] = group.dressed[place - start]
    else:
        for place in range(start, end, 3):
            set_line(g, side, place, group.dressed[place], group.dressed[place + 1], group.dressed[place + 2])


@rule
def places_spoken_for(g: Game, side: Side, group: Group) -> int:
    """A bit for each lineup place that is somebody's, whether or not he is dressed."""
    places = 0
    for index in range(group.first, group.first + group.size):
        if g.skaters[index].line < LINEUP and is_with_team(g.skaters[index], g.teams[side.team].game):
            places |= 1 << g.skaters[index].line
    return places


@rule
def take_own_places(g: Game, side: Side, group: Group) -> int:
    """Puts men in their own places. Lists the rest in `g.keys`, those marked for the bench last, and counts them."""
    lineup, game, spare = side.lineups[NO_BENCH_SHIFTS], g.teams[side.team].game, 0
    for benched in range(2):
        for rank in range(group.dressed_count):
            index = group.dressed[rank]
            place = g.skaters[index].line
            if (place == ON_BENCH) != benched:
                continue
            if place < LINEUP and lineup[place] == NOBODY and is_with_team(g.skaters[index], game):
                lineup[place] = index
            else:
                g.keys[spare] = index
                spare += 1
    return spare


@rule
def arrange_free_units(g: Game, side: Side, start: int, end: int, spoken_for: int) -> None:
    """A line or pair in which no place is anybody's takes its positions by rule 2.2."""
    lineup, size = side.lineups[NO_BENCH_SHIFTS], 2 if start == FIRST_PAIR else 3
    for place in range(start, end, size):
        if (spoken_for >> place) % (1 << size):
            continue
        left, middle, right = lineup[place], lineup[place + 1], lineup[place + size - 1]
        best, worst = min(left, middle, right), max(left, middle, right)
        if size == 2:
            lineup[place], lineup[place + 1] = best, worst
        else:
            set_line(g, side, place, best, left + middle + right - best - worst, worst)


@rule
def follow_the_coach(g: Game, side: Side, group: Group, start: int, end: int) -> None:
    """Rule 15.1, for lineup places `start` to `end`."""
    lineup, spoken_for = side.lineups[NO_BENCH_SHIFTS], places_spoken_for(g, side, group)
    for place in range(start, end):
        lineup[place] = NOBODY
    spare, used = take_own_places(g, side, group), 0
    for substitutes in range(2):  # they are picked last, so that nobody moves up from another line
        for place in range(start, end):
            if lineup[place] == NOBODY and (spoken_for >> place & 1) == substitutes:
                lineup[place] = g.keys[used]
                used += 1
    arrange_free_units(g, side, start, end, spoken_for)
    for place in range(start, end):
        group.dressed[place - start] = lineup[place]
    for bench in range(spare - used):
        group.dressed[end - start + bench] = g.keys[used + bench]
