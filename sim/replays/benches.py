"""Words for who is playing (lineups, changes, goalies, tactics and injuries), and for the optional rules' dice."""

from sim.kernel.packing.rosters import injury_rating
from sim.kernel.runtime.events import Note, Roll
from sim.model.codes import FIRST_PAIR, HOME, LINEUP, NULL, ON_BENCH, POSITIONS, PRESSING, RD, SIDES, VISITOR
from sim.model.words import clock, counted, period_name
from sim.replays.game import Event
from sim.replays.narrator import Narrator, Phrases, absence, d20_faces, drawn_lot, needs, one_die, two_dice

PHRASES: Phrases = Phrases()


def _unit(n: Narrator, positions: tuple[str, ...], skaters: list[int]) -> str:
    return ", ".join(f"{place} {n.name(who)}" for place, who in zip(positions, skaters, strict=True) if who != NULL)


@PHRASES.tells(Note.LINEUP)
def lineup(n: Narrator, event: Event) -> None:
    side, place = event.value, event.detail
    dressed = n.dressed[side]
    if not dressed:
        n.write(f"Lineup: {n.replay.teams[side].name} ({n.codes[side]}, {SIDES[side]})", kind="heading")
    dressed.setdefault(place, []).append(event.who)
    if place == ON_BENCH:
        if n.last.detail == ON_BENCH:
            n.lines[-1].text += f", {n.name(event.who)}"
        else:
            n.write(f"Bench: {n.name(event.who)}")
    elif place in range(2, FIRST_PAIR, 3):
        n.write(f"Line {place // 3 + 1}: {_unit(n, POSITIONS[:3], [dressed[place - i][0] for i in (2, 1, 0)])}")
    elif place in range(FIRST_PAIR + 1, LINEUP, 2):
        pair = (place - FIRST_PAIR) // 2 + 1
        n.write(f"Pair {pair}: {_unit(n, POSITIONS[3:], [dressed[place - 1][0], event.who])}")


@PHRASES.tells(Roll.BENCH_SHIFT)
def draw_bench_shift(n: Narrator, event: Event) -> None:
    n.write("Bench shift, at random:", drawn_lot(event))


@PHRASES.tells(Note.BENCH_SHIFT)
def bench_shift(n: Narrator, event: Event) -> None:
    n.add(f"{n.name(event.who)} for {n.name(event.value)} in the {period_name(event.detail)}.")


@PHRASES.tells(Note.STARTS_LEFT)
def starts_left(n: Narrator, event: Event) -> None:
    n.write(f"By his starts left, {n.name(event.who)} starts on {event.detail - event.value + 1}-{event.detail}.")


@PHRASES.tells(Roll.STARTER)
def draw_starter(n: Narrator, event: Event) -> None:
    n.write("The starter is drawn.", drawn_lot(event))


@PHRASES.tells(Note.IN_NET)
def in_net(n: Narrator, event: Event) -> None:
    n.write(f"{n.name(event.who)} {'starts' if event.detail else 'takes over'} in goal for {n.codes[event.value]}.")


@PHRASES.tells(Roll.FORM)
def form(n: Narrator, event: Event) -> None:
    told = "is on his game tonight" if event.value == 6 else "is in his usual form"
    n.write(f"{n.name(event.who)} {told}.", one_die(event, 6))


@PHRASES.tells(Roll.BIG_SAVE)
def big_save(n: Narrator, event: Event) -> None:
    n.write(f"A big save by {n.name(event.who)} {needs(event, 'he makes it', 'the puck is in')}", one_die(event, 20))


@PHRASES.tells(Note.FATIGUED)
def fatigued(n: Narrator, event: Event) -> None:
    n.write(f"{n.name(event.who)} is fatigued: FACEOFF* on his card is now a goal.")


@PHRASES.tells(Note.ON_ICE)
def on_ice(n: Narrator, event: Event) -> None:
    side = event.value
    n.ice[side][event.detail], n.tactics[side] = event.who, ""
    if event.detail == RD and n.ice[side] != n.ice_as_told[side]:
        n.write(f"{n.codes[side]}: {_unit(n, POSITIONS, n.ice[side])}", "on the ice")
        n.ice_as_told[side] = n.ice[side].copy()


@PHRASES.tells(Note.SUBSTITUTE)
def substitute(n: Narrator, event: Event) -> None:
    side = n.side(event.who)
    n.ice[side][event.detail] = n.ice_as_told[side][event.detail] = event.who
    n.write(f"{n.placed(event.who)} comes on for {n.name(event.value)}.")


@PHRASES.tells(Note.STAYS_IN)
def stays_in(n: Narrator, event: Event) -> None:
    is_goalie = event.who >= len(n.replay.setup.league.skaters)
    why = "is not hurt: his net is empty, or nobody can replace him" if is_goalie else "plays on, as his team is short"
    n.write(f"{n.name(event.who)} {why}.")


@PHRASES.tells(Note.NET_EMPTY)
def net_empty(n: Narrator, event: Event) -> None:
    n.tactics[event.value] += f"pulls {n.name(event.who)} and "


@PHRASES.tells(Note.TACTIC)
def tactic(n: Narrator, event: Event) -> None:
    n.tactics[event.value] += (
        "presses: OUT and DRIVE become IN, and plus results count"
        if event.detail == PRESSING
        else "plays for the point: IN and DRIVE become OUT"
    )


def tell_tactics(n: Narrator) -> None:
    """Before play goes on. The kernel notes a tactic with every change of skaters, and never its end."""
    for code, now, told in zip(n.codes, n.tactics, n.tactics_as_told, strict=True):
        if now != told:
            n.write(f"{code} {now or 'plays as usual again, with its goalie in'}.")
    n.tactics_as_told = n.tactics.copy()


@PHRASES.tells(Roll.INJURY)
def injury_card(n: Narrator, event: Event) -> None:
    card, name = n.split_card(event)
    n.write(f"Injury check: {'INJURY' if card.get('injury') else 'nobody is hurt'}.", name)


@PHRASES.tells(Roll.INJURED_POSITION)
def injured_position(n: Narrator, event: Event) -> None:
    n.write(f"Injured position: {d20_faces(n.charts['injured_position'])[event.value - 1]}.", one_die(event, 20))


@PHRASES.tells(Roll.INJURY_LENGTH)
def injury_length(n: Narrator, event: Event) -> None:
    length = n.charts["injury_length"]["rolls"][event.value - 2]
    n.write(f"Injury length for {n.placed(event.who)}: {length}.", two_dice(event))
    if length == "RATING":
        rating = injury_rating(n.cards[event.who], n.replay.setup.league.season_games, n.charts)
        n.result = n.charts["injury_rating"][rating]["games"]
        n.add(f"Injury {rating} misses {n.result} more games.")


@PHRASES.tells(Roll.GAMES_OUT)
def games_out(n: Narrator, event: Event) -> None:
    if event.detail == 6:
        n.write("Games missed.", one_die(event, 6))
    else:
        n.write(f"Games missed, at random from {n.result}.", drawn_lot(event))


@PHRASES.tells(Note.INJURY)
def injury(n: Narrator, event: Event) -> None:
    row = n.rows["injuries"][event.value]
    n.write(f"{n.placed(event.who)} at {clock(row['time_s'])}: {absence(row['length'], row['games_out'])}.", "INJURY")


@PHRASES.tells(Roll.SHIFTS)
def shifts(n: Narrator, event: Event) -> None:
    side = HOME if n.last.what == Roll.SHIFTS else VISITOR
    n.write(f"Shift chart, {n.codes[side]}: {', '.join(n.charts['shifts'][str(event.value)])}.", one_die(event, 6))


@PHRASES.tells(Roll.PUSH)
def push(n: Narrator, event: Event) -> None:
    n.write(f"To change the chance, the push {needs(event, 'it changes', 'it stands')}", one_die(event, 20))


@PHRASES.tells(Roll.DUMP_IN)
def dump_in(n: Narrator, event: Event) -> None:
    n.write(
        f"A dump-in by {n.name(event.who)} {needs(event, 'he gives up the puck', 'he plays on')}", one_die(event, 20)
    )


@PHRASES.tells(Note.RESTED)
def rested(n: Narrator, event: Event) -> None:
    n.write(f"{n.name(event.who)} started last night, and rests if another goalie can start.")


@PHRASES.tells(Roll.ABSENCE)
def absence_chart(n: Narrator, event: Event) -> None:
    games = n.charts["absence"]["games"][event.value - 1]
    n.write(f"{n.name(event.who)} is left out. Absence chart: {games}.", one_die(event, 6))


@PHRASES.tells(Note.ABSENT)
def absent(n: Narrator, event: Event) -> None:
    n.add(f"He sits for {counted(event.value, 'game')}.")
