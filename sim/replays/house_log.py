"""Words for what users' house rules roll, change and count."""

from collections.abc import Callable, Iterator
from typing import Any

from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Point
from sim.model import codes, house
from sim.model.codes import CHANCES, PENALTIES, SURE_THING
from sim.replays.game import Event, Replay
from sim.replays.narrator import CHANCE_NAMES, Narrator, Phrases, one_die

PHRASES: Phrases = Phrases()
RESULTS = {codes.GOAL: "goal", codes.REBOUND: "rebound", codes.MISSED: "miss"}

# What is changed at each point, and a word for each of its values.
CHANGES: dict[int, tuple[str, Callable[[int], Any]]] = {
    Point.STARTER: ("starter", int),
    Point.DRESS: ("place", ("sitting out", "free to dress").__getitem__),
    Point.FACE_OFF: ("Face-off rating", int),
    Point.CHECK: ("check", ("clean", "a foul").__getitem__),
    Point.PENALTY: ("penalty", PENALTIES.__getitem__),
    Point.CHANCE: ("chance", lambda kind: CHANCE_NAMES[CHANCES[kind]] if kind < codes.NO_CHANCE else "none"),
    Point.SHOT: ("shot", lambda outcome: RESULTS.get(outcome, "save")),
    Point.INJURY: ("games out", int),
    Point.SHOOTOUT_ORDER: ("claim to shoot", lambda odds: round(odds / SURE_THING, 3)),
    Point.ONE_ON_ONE: ("attempt", ("no goal", "goal").__getitem__),
}


def _deed(replay: Replay, at: int) -> dict[str, Any]:
    """The event at this place, as a row of `deeds`."""
    rules, league, event = replay.setup.house, replay.setup.league, replay.events[at]
    if event.what == Roll.HOUSE:
        return {"rule": rules[event.who].name, "did": "roll", "what": f"d{event.detail}", "value": event.value}
    if event.what == Note.HOUSE_EVENT:
        file, name, _ = house.declared(rules, house.Event)[event.who]
        return {"rule": file.name, "did": "count", "what": name, "who": league.teams[event.value].team, "value": 1}
    if event.what == Note.HOUSE_COUNTER:
        file, name, counter = house.declared(rules, house.Counter)[event.who]
        owners = {"team": [team.team for team in league.teams], "player": [card.name for card in league.players]}
        who = owners[counter.of][event.detail] if counter.of in owners else None
        return {"rule": file.name, "did": "set", "what": name, "who": who, "value": event.value}
    (what, word), change = CHANGES[event.detail], replay.events[at + 1]
    was, now = (word(value) for value in (change.detail, change.value))
    if event.detail == Point.STARTER:
        who, was, now = league.players[now].team, league.players[was].name, league.players[now].name
    else:
        who = league.players[event.who].name
    return {"rule": rules[event.value].name, "did": "change", "what": what, "who": who, "was": was, "value": now}


def deeds(replay: Replay) -> Iterator[dict[str, Any]]:
    """Every roll, change and count of a game's house rules, with the last action card drawn before it."""
    card = 0
    for at, event in enumerate(replay.events):
        card = event.detail + 1 if event.what == Roll.ACTION_CARD else card
        if event.what in PHRASES and event.what != Note.HOUSE_CHANGE:
            yield {"card": card} | dict.fromkeys(["rule", "did", "what", "who", "was"]) | _deed(replay, at)


@PHRASES.tells(Roll.HOUSE, Note.HOUSE_RULE, Note.HOUSE_COUNTER, Note.HOUSE_EVENT)
def house_rule(n: Narrator, event: Event) -> None:
    deed = _deed(n.replay, n.at)
    what = deed["what"] + (f" for {deed['who']}" if deed.get("who") else "")
    told = {
        "roll": f"rolls a {what}",
        "count": f"counts one of {what}",
        "set": f"sets {what} to {deed['value']}",
        "change": f"changes the {what} from {deed.get('was')} to {deed['value']}",
    }
    n.write(
        f"House rule {deed['rule']} {told[deed['did']]}.",
        one_die(event, event.detail) * (event.what == Roll.HOUSE),
        "house",
    )


@PHRASES.tells(Note.HOUSE_CHANGE)
def change(n: Narrator, event: Event) -> None:
    """It was told with the event before it."""
