"""Words for what users' house rules roll, change, count and make happen."""

from collections.abc import Callable, Iterator
from typing import Any

from sim.kernel.house.counters import CHOOSE_A_SKATER
from sim.kernel.house.words import Play, Tactic
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.points import Order, Point
from sim.model import codes, house
from sim.model.codes import CHANCES, NULL, PENALTIES, SURE_THING
from sim.model.words import counted
from sim.replays.game import Event, Replay
from sim.replays.narrator import CHANCE_NAMES, PENALTY_NAMES, Narrator, Phrases, drawn_lot, needs, one_die

PHRASES: Phrases = Phrases()
DEEDS = (Roll.HOUSE, Note.HOUSE_RULE, Note.HOUSE_COUNTER, Note.HOUSE_EVENT, Note.HOUSE_ORDER)
RESULTS = {codes.GOAL: "goal", codes.REBOUND: "rebound", codes.MISSED: "miss"}


def _chance(kind: int) -> str:
    return CHANCE_NAMES[CHANCES[kind]] if kind < codes.NO_CHANCE else "none"


def _play(word: int) -> str:
    return Play(word).name


# What is changed at each point, and a word for each of its values.
CHANGES: dict[int, tuple[str, Callable[[int], Any]]] = {
    Point.STARTER: ("starter", int),
    Point.DRESS: ("place", ("sitting out", "free to dress").__getitem__),
    Point.DRESS_GOALIE: ("place", ("sitting out", "free to dress").__getitem__),
    Point.FACE_OFF: ("Face-off rating", int),
    Point.CHECK: ("check", ("clean", "a foul").__getitem__),
    Point.PENALTY: ("penalty", PENALTIES.__getitem__),
    Point.CHANCE: ("chance", _chance),
    Point.SHOT: ("shot", lambda outcome: RESULTS.get(outcome, "save")),
    Point.INJURY: ("games out", int),
    Point.SHOOTOUT_ORDER: ("claim to shoot", lambda odds: round(odds / SURE_THING, 3)),
    Point.ONE_ON_ONE: ("attempt", ("no goal", "goal").__getitem__),
    Point.LINEUP: ("lines", int),
    Point.PLACE: ("place", int),
    Point.CARD: ("tactic", lambda tactic: Tactic(tactic).name.lower().replace("_", " ")),
    Point.ACTION_CARD: ("action card", _play),
    Point.PASSING: ("Passing result", _play),
    Point.DEFENSE: ("Defense result", _play),
    Point.CHECKER: ("checker", int),
    Point.SHOOTER: ("shooter", int),
    Point.DRIVE: ("drive", ("a shot from outside", "a try to get inside").__getitem__),
    Point.PUCK: ("man with the puck", int),
    Point.POWER_PLAY: ("power play's cards", int),
    Point.POWER_PLAY_SHOT: ("chance", _chance),
    Point.POWER_PLAY_GOAL: ("power play", ("going on", "over").__getitem__),
    Point.POINTS: ("points", int),
}
ORDERS: dict[int, tuple[str, Callable[[int], Any]]] = {
    Order.PENALIZE: ("a penalty", lambda kind: PENALTY_NAMES[PENALTIES[kind]]),
    Order.INJURE: ("an injury", lambda _: None),
    Order.GIVE_CHANCE: ("a chance", _chance),
    Order.CHANGE_GOALIE: ("a change of goalie", lambda _: None),
    Order.SIT: ("a seat on the bench", lambda cards: counted(cards, "card")),
    Order.ADD_CARDS: ("more cards", int),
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
        teams = [team.team for team in league.teams]
        owners: dict[str, Any] = {"game": [None], "team": teams, "player": [card.name for card in league.players]}
        if counter.of == "rivals":
            who = " against ".join(teams[team] for team in divmod(event.detail, len(teams)))
        else:
            who = owners[counter.of][event.detail]
        return {"rule": file.name, "did": "set", "what": name, "who": who, "value": event.value}
    rule, change = rules[event.value].name, replay.events[at + 1]
    team = replay.teams[change.who].team
    who = team if event.who == NULL else league.players[event.who].name
    if event.what == Note.HOUSE_ORDER:
        (what, word), whose = ORDERS[event.detail], None if event.detail == Order.ADD_CARDS else who
        return {"rule": rule, "did": "order", "what": what, "who": whose, "value": word(change.value)}
    what, word = CHANGES[event.detail]
    was, now = word(change.detail), word(change.value)
    if event.detail in (Point.STARTER, *CHOOSE_A_SKATER):
        who, was, now = team, league.players[was].name, league.players[now].name
    return {"rule": rule, "did": "change", "what": what, "who": who, "was": was, "value": now}


def deeds(replay: Replay) -> Iterator[dict[str, Any]]:
    """Every roll, change, count and order of a game's house rules, with the last action card drawn before it."""
    card = 0
    for at, event in enumerate(replay.events):
        card = event.detail + 1 if event.what == Roll.ACTION_CARD else card
        if event.what in DEEDS:
            yield {"card": card} | dict.fromkeys(["rule", "did", "what", "who", "was"]) | _deed(replay, at)


@PHRASES.tells(*DEEDS)
def house_rule(n: Narrator, event: Event) -> None:
    deed = _deed(n.replay, n.at)
    what = deed["what"] + (f" for {deed['who']}" if deed.get("who") else "")
    told = {
        "roll": f"rolls a {what}",
        "count": f"counts one of {what}",
        "set": f"sets {what} to {deed['value']}",
        "change": f"changes the {what} from {deed.get('was')} to {deed['value']}",
        "order": f"calls for {what}" + ("" if deed["value"] is None else f": {deed['value']}"),
    }
    n.write(
        f"House rule {deed['rule']} {told[deed['did']]}.",
        one_die(event, event.detail) * (event.what == Roll.HOUSE),
        "house",
    )


@PHRASES.tells(Note.HOUSE_CHANGE)
def change(n: Narrator, event: Event) -> None:
    """It was told with the event before it."""


@PHRASES.tells(Roll.HOUSE_LAST_CARDS)
def last_cards(n: Narrator, event: Event) -> None:
    n.write(f"A roll on the chart {needs(event, 'there is time', 'there is no time')}", one_die(event, 6))


@PHRASES.tells(Roll.HOUSE_ADDED_CARD)
def added_card(n: Narrator, event: Event) -> None:
    n.write("The clock stands still for a card, which is taken at random.", drawn_lot(event))


@PHRASES.tells(Note.HOUSE_FLIPPED)
def flipped(n: Narrator, event: Event) -> None:
    n.write(f"The period is shortened, with {counted(event.value, 'card')} flipped.")
