"""Words for penalties, power plays, penalty shots and the shootout."""

from sim.analysis.wording import counted
from sim.kernel.packing.charts import power_play_chart
from sim.kernel.runtime.events import Note, Roll
from sim.model.codes import IN_PLAY
from sim.model.values import STAR_SPELLINGS
from sim.pages.printing.dice import d20_faces
from sim.pages.replay.game import Event
from sim.pages.replay.narrator import Narrator, Phrases, needs, one_die, two_dice
from sim.pages.replay.words import PENALTY_NAMES, clock

PHRASES = Phrases()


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
    n.write(f"The power play is over, with {counted(event.value, 'card')} flipped.")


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
        n.add(f"{n.codes[0]} {n.score[0]}, {n.codes[1]} {n.score[1]}.")
