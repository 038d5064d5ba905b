"""Words for the run of play: action cards, chances, shots, goals, penalties, power plays and the shootout."""

from sim.kernel.packing.league import power_play_chart
from sim.kernel.runtime.events import Note, Roll
from sim.model import codes
from sim.model.codes import CARD_SECONDS, CHANCES, HOME, IN_PLAY, NULL, PERIOD_CARDS, POSITIONS, TARGETS
from sim.model.values import STAR_SPELLINGS
from sim.model.words import clock, counted, period_name
from sim.replays.benches import tell_tactics
from sim.replays.game import Event
from sim.replays.narrator import (
    CHANCE_NAMES,
    D6_CHARTS,
    PENALTY_NAMES,
    STRENGTH_NAMES,
    Narrator,
    Phrases,
    d20_faces,
    drawn_lot,
    needs,
    one_die,
    two_dice,
)

PHRASES: Phrases = Phrases()
SHOOTING = {codes.OUT: ("Outside", "outside"), codes.IN: ("Inside", "inside"), codes.REB: ("Reb/Bkwy", "rebound")}


@PHRASES.tells(*D6_CHARTS)
def d6_chart(n: Narrator, event: Event) -> None:
    chart = D6_CHARTS[Roll(event.what)]
    n.write(f"{chart.title}: {chart.faces[event.value - 1]}.", one_die(event, 6))


@PHRASES.tells(Note.PERIOD)
def period(n: Narrator, event: Event) -> None:
    name = period_name(event.value)
    n.write(f"{name} period" if event.value <= 3 else "Overtime" if name == "OT" else name, kind="heading")
    n.ice_as_told = [[NULL] * len(POSITIONS) for _ in n.codes]


@PHRASES.tells(Roll.ACTION_CARD)
def action_card(n: Narrator, event: Event) -> None:
    tell_tactics(n)
    n.carrier, played = event.who, event.detail % PERIOD_CARDS
    card = n.charts["action_deck"]["cards"][event.value]
    play = f"{card['home']} (home)" if "home" in card and n.side(event.who) == HOME else card["play"]
    text = f"Card {played + 1}, {clock(played * CARD_SECONDS)}, for {n.placed(event.who)}: {play}."
    n.write(text, f"action {event.value + 1}", "card")


@PHRASES.tells(Note.FACEOFF)
def faceoff(n: Narrator, event: Event) -> None:
    tell_tactics(n)
    men = n.cards[event.who], n.cards[event.value]
    centres = " against ".join(f"{man.name} ({code}, {man.faceoff})" for man, code in zip(men, n.codes, strict=True))
    n.write(f"Face-off {'in the zone' if event.detail else 'at centre ice'}: {centres}.")


@PHRASES.tells(Roll.FACEOFF)
def faceoff_chart(n: Narrator, event: Event) -> None:
    edge = abs(event.detail)
    result = n.charts["faceoff"][f"plus_{edge}" if edge else "even"][event.value - 1]
    n.write(f"Face-off chart, {f'+{edge}' if edge else 'even'}: {result}.", one_die(event, 20))


@PHRASES.tells(Roll.AT_RANDOM)
def at_random(n: Narrator, event: Event) -> None:
    n.write("At random among those who fit.", drawn_lot(event))


@PHRASES.tells(Note.PUCK)
def puck(n: Narrator, event: Event) -> None:
    n.carrier = event.who
    n.add(f"{n.placed(event.who)} has the puck.")


@PHRASES.tells(Note.NOBODY_NAMED)
def nobody_named(n: Narrator, event: Event) -> None:
    n.add(f"Nobody fits {TARGETS[event.value]}.")


@PHRASES.tells(Note.PASS)
def passes(n: Narrator, event: Event) -> None:
    n.carrier = event.value
    n.add(f"Pass to {n.placed(event.value)}.")


def _read(n: Narrator, event: Event, title: str, column: str) -> None:
    n.result = getattr(n.cards[event.who], column)[event.value - 2]
    n.write(f"{n.placed(event.who)}, {title}: {n.result}.", two_dice(event))


@PHRASES.tells(Roll.PASSING)
def passing(n: Narrator, event: Event) -> None:
    _read(n, event, "Passing", "passing")


@PHRASES.tells(Roll.DEFENDING)
def defending(n: Narrator, event: Event) -> None:
    _read(n, event, "Defense", "defending")


@PHRASES.tells(Roll.SHOT, Roll.ONE_ON_ONE_SHOT)
def shot(n: Narrator, event: Event) -> None:
    _read(n, event, *SHOOTING[n.coming(Note.READ).detail])


@PHRASES.tells(Roll.GOALIE, Roll.ONE_ON_ONE_GOALIE)
def goalie(n: Narrator, event: Event) -> None:
    _read(n, event, "in goal", "rolls")


@PHRASES.tells(Roll.SPLIT, Roll.ONE_ON_ONE_SPLIT)
def split(n: Narrator, event: Event) -> None:
    n.write(f"The split {needs(event, 'made', 'missed')}", one_die(event, 20))


@PHRASES.tells(Note.READ)
def outcome(n: Narrator, event: Event) -> None:
    split_rolled = n.last.what in (Roll.SPLIT, Roll.ONE_ON_ONE_SPLIT)
    if "+" in n.result and event.value == codes.HELD and not split_rolled:
        n.add("The plus does not count.")
    if n.result == "FACEOFF*" and event.value == codes.GOAL:
        n.add("He is fatigued.")
    if n.one_on_one or event.value == codes.GOALIE_RATING:
        return  # the attempt, or the goalie's card, says what came of it
    goal = "It is going in." if n.replay.events[n.at + 1].what == Roll.BIG_SAVE else "Scores!"
    n.add({codes.MISSED: "Blocked or wide.", codes.GOAL: goal}.get(event.value, "Saved."))


@PHRASES.tells(Note.ON_GOAL)
def on_goal(n: Narrator, event: Event) -> None:
    """The scoresheet counts these. The shot's result has said it all."""


@PHRASES.tells(Roll.LOOSE_PUCK, Roll.REBOUND)
def loose_puck(n: Narrator, event: Event) -> None:
    card, name = n.split_card(event)
    title, entry = ("Rebound", "rebound") if event.what == Roll.REBOUND else ("Loose puck", "loose")
    n.write(f"{title}: {card[entry]}.", name)


@PHRASES.tells(Note.CHANCE)
def chance(n: Narrator, event: Event) -> None:
    played, written = CHANCES[event.value], CHANCES[event.detail]
    changed = f"{written} becomes {played}. " if written != played else ""
    text = f"{changed}{CHANCE_NAMES[played].capitalize()}{' shot' * (played == 'REB')}"
    if n.power_play:
        n.write(f"{text} for {n.placed(event.who)}.")
    else:
        n.add(f"{text}{'' if n.last.what in (Note.PASS, Note.PUCK) else f' for {n.name(event.who)}'}.")
    n.carrier = event.who


@PHRASES.tells(Note.TOO_MANY_CHANCES)
def too_many_chances(n: Narrator, event: Event) -> None:
    n.write(f"That makes {codes.MOST_CHANCES} chances on one card, so the whistle goes.")


@PHRASES.tells(Roll.TENDENCY)
def tendency(n: Narrator, event: Event) -> None:
    tried = needs(event, "he tries to get inside", "he shoots from outside")
    n.write(f"Tendency {n.cards[event.who].tendency} {tried}", one_die(event, 20))


@PHRASES.tells(Roll.PENETRATION)
def penetration(n: Narrator, event: Event) -> None:
    ratings = f"Penetration {n.cards[n.carrier].penetration} against {n.name(event.who)}'s Defense"
    tried = needs(event, "he is inside", "stopped")
    n.write(f"{ratings} {n.cards[event.who].defense} {tried}", one_die(event, 20))


@PHRASES.tells(Roll.HAULED_DOWN)
def hauled_down(n: Narrator, event: Event) -> None:
    n.write(f"A penalty shot {needs(event, 'he is hauled down', 'none is given')}", one_die(event, 20))


@PHRASES.tells(Roll.EMPTY_NET)
def empty_net(n: Narrator, event: Event) -> None:
    n.write(f"The empty net {needs(event, 'he scores', 'he misses')}", one_die(event, 20))


@PHRASES.tells(Roll.GOAL_TIME)
def goal_time(n: Narrator, event: Event) -> None:
    n.write(f"Time of the goal: {event.value} seconds into its card.", two_dice(event, 20))


@PHRASES.tells(Roll.ASSISTS)
def assists(n: Narrator, event: Event) -> None:
    card, name = n.split_card(event)
    unit = zip(POSITIONS, n.ice[n.side(n.carrier)], strict=True)
    ratings = [f"{place} {n.cards[who].assist}{'*' * n.cards[who].assist_star}" for place, who in unit if who != NULL]
    entry = f"{card['assists'] or 'none'}{', one assist only' * card.get('one_assist', False)}"
    n.write(f"Assists: {entry}. The ratings are {', '.join(ratings)}.", name)


@PHRASES.tells(Note.GOAL)
def goal(n: Narrator, event: Event) -> None:
    row = n.rows["goals"][event.value]
    n.score[n.side(event.who)] += 1
    helpers = [n.name(row[assist]) for assist in ("assist1_id", "assist2_id") if row[assist] is not None]
    credit = f"from {' and '.join(helpers)}" if helpers else "unassisted"
    when = f"{clock(row['time_s'])} of the {period_name(row['period'])}"
    n.write(f"{n.name(event.who)} {credit}, {STRENGTH_NAMES[row['strength']]}, at {when}. {n.score_line}.", "GOAL")


@PHRASES.tells(Roll.PENALTY)
def penalty_chart(n: Narrator, event: Event) -> None:
    rating = n.cards[event.who].penalty
    n.write(f"Penalty chart, {rating}: {d20_faces(n.charts['penalty'][rating])[event.value - 1]}.", one_die(event, 20))


@PHRASES.tells(Note.PENALTY)
def penalty(n: Narrator, event: Event) -> None:
    row = n.rows["penalties"][event.value]
    cards = event.detail
    call = f"{PENALTY_NAMES[row['kind']]}, {row['minutes']} minutes{f', misses {cards} cards' if cards else ''}"
    n.write(f"{n.placed(event.who)} at {clock(row['time_s'])}: {call}.", "PENALTY")


@PHRASES.tells(Note.POWER_PLAY)
def power_play(n: Narrator, event: Event) -> None:
    n.write(f"Power play for {n.codes[event.value]}.")
    if any(n.tactics_as_told):
        n.add("It is played as usual, with both goalies in.")
        n.tactics_as_told = ["", ""]


@PHRASES.tells(Roll.POWER_PLAY_LINE)
def power_play_line(n: Narrator, event: Event) -> None:
    n.write(f"The first unit {needs(event, 'it goes out', 'the second goes out')}", one_die(event, 20))


@PHRASES.tells(Roll.POWER_PLAY)
def power_play_row(n: Narrator, event: Event) -> None:
    n.power_play = power_play_chart(n.charts, n.replay.setup.settings.rules)[str(event.value)]
    n.write("Power-play chart:", one_die(event, 20))


@PHRASES.tells(Note.CONDITION)
def condition(n: Narrator, event: Event) -> None:
    row, met = n.power_play or {}, event.value >= event.detail
    tested = "killers rated 4 or better" if row["test"] == "4s" else f"the {row['test']}'s PK defense"
    n.add(f"tests {tested} for {event.detail} or more, and finds {event.value}.")
    breakaway = f"Short-handed {row['short_handed']} first. " if met and "short_handed" in row else ""
    shots = ", ".join(row["strong" if met else "weak"]) or "none"
    n.write(f"The condition is {'met' if met else 'not met'}. {breakaway}Shots: {shots}.")


@PHRASES.tells(Roll.SH_BREAKAWAY)
def short_handed_breakaway(n: Narrator, event: Event) -> None:
    away = "he is away" if event.value <= event.detail else "no breakaway"
    n.write(f"{n.placed(event.who)}, SH breakaway {event.detail}: {away}.", one_die(event, 6))


@PHRASES.tells(Note.FLIPPED)
def flipped(n: Narrator, event: Event) -> None:
    n.power_play = None
    flips = f"{counted(event.value, 'card')} flipped"
    n.write(f"The power play goes on, with {flips}." if event.detail else f"The power play is over, with {flips}.")


@PHRASES.tells(Note.SHOOTOUT)
def shootout(n: Narrator, event: Event) -> None:
    n.write("Shootout", kind="heading")
    n.ice, n.score = [[], []], [0, 0]


@PHRASES.tells(Note.ONE_ON_ONE)
def skates_in(n: Narrator, event: Event) -> None:
    n.one_on_one = event.who, event.value
    text = f"{n.placed(event.who)} against {n.name(event.value)}."
    if event.detail == IN_PLAY:
        n.write(f"Penalty shot: {text}")
    else:
        n.write(text, "attempt", "card")


@PHRASES.tells(Roll.NET_APPROACH)
def net_approach(n: Narrator, event: Event) -> None:
    n.write(f"Net approach: {n.charts['net_approach']['rolls'][event.value - 2]}.", two_dice(event))


@PHRASES.tells(Roll.OUTCOME)
def outcome_chart(n: Narrator, event: Event) -> None:
    shooter, goalie = (n.cards[who] for who in n.one_on_one or ())
    stars = f"SHOT {STAR_SPELLINGS[shooter.shot_stars]} against SHOT SAVE {STAR_SPELLINGS[goalie.save_stars]}"
    n.write(f"{stars} {needs(event, 'made', 'missed')}", one_die(event, 6))


@PHRASES.tells(Note.ATTEMPT)
def attempt(n: Narrator, event: Event) -> None:
    row, n.one_on_one = n.rows["attempts"][event.value], None
    n.add("Scores!" if row["goal"] else "No goal.")
    if row["kind"] == "shootout":
        n.score[n.side(event.who)] += row["goal"]
        n.add(f"{n.score_line}.")
