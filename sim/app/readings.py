"""What lies on the table in a game that is being played: the rink, and the card or chart that is being read."""

from itertools import groupby
from typing import Any, NamedTuple

from sim.kernel.runtime.events import FIRST_NOTE, Note, Roll
from sim.live.asks import SPLIT_CARDS, USES, Dice
from sim.live.game import LiveGame
from sim.live.scene import Scene
from sim.model.codes import HOME, NULL, POSITIONS
from sim.model.setup import Setup
from sim.model.values import STAR_SPELLINGS
from sim.replays.game import Event
from sim.replays.narrator import D6_CHARTS, d20_faces
from sim.replays.play import SHOOTING
from sim.reports.cards import Face, faces_of
from sim.reports.cards.charts import Chart, printed_charts

# From LW to RD, in hundredths of the rink's length and width, for a team that attacks to the right.
FORMATIONS = {
    "face-off": ((43, 16), (43, 50), (43, 84), (27, 32), (27, 68)),
    "carrying": ((51, 15), (49, 50), (51, 85), (33, 32), (33, 68)),
    "checking": ((35, 20), (37, 50), (35, 80), (21, 35), (21, 65)),
    "attacking": ((81, 11), (82, 50), (81, 87), (56, 30), (56, 70)),
    "defending": ((31, 24), (31, 50), (31, 76), (18, 31), (18, 69)),
}
IN_GOAL, ALONE = (5.5, 50), (70, 50)
ROWS_AROUND = 2  # that are shown of a long chart, on each side of the one that is read

COLUMNS = {Roll.PASSING: ("Passing", "passing"), Roll.DEFENDING: ("Defense", "defending")}
COLUMNS |= dict.fromkeys((Roll.GOALIE, Roll.ONE_ON_ONE_GOALIE), ("Goalie", "rolls"))
SPLIT_ENTRIES = dict(zip(SPLIT_CARDS, ("loose", "rebound", "assists", "injury"), strict=True))
CHARTS = {
    Roll.FACEOFF: "Face-off",
    Roll.TENDENCY: "Tendency",
    Roll.PENETRATION: "Penetration",
    Roll.PENALTY: "Penalty",
    Roll.POWER_PLAY: "Power play",
    Roll.INJURED_POSITION: "Injured position",
    Roll.INJURY_LENGTH: "Injury length",
    Roll.NET_APPROACH: "Net approach",
    Roll.OUTCOME: "Outcome of a deke or shot",
    Roll.SHIFTS: "Shifts",
}


class Man(NamedTuple):
    who: int
    name: str
    position: str
    side: int
    x: float
    y: float
    has_puck: bool


def men_on_ice(scene: Scene) -> list[Man]:
    """The visitors attack to the right. An empty net has a man who is NULL."""

    def man(who: int, position: str, side: int, spot: tuple[float, float], has_puck: bool = False) -> Man:
        x, y = (100 - it if side == HOME else it for it in spot)
        return Man(who, "Empty net" if who == NULL else scene.narrator.name(who), position, side, x, y, has_puck)

    men = [
        man(NULL if is_empty else who, "G", side, IN_GOAL)
        for side, (who, is_empty) in enumerate(zip(scene.goalies, scene.net_empty, strict=True))
        if who != NULL
    ]
    if scene.alone != NULL:
        position = scene.narrator.cards[scene.alone].positions[0]
        return [*men, man(scene.alone, position, scene.side(scene.alone), ALONE, True)]
    for side, unit in enumerate(scene.ice if not scene.shootout else ()):
        if scene.attacking is not None:
            formation = "attacking" if side == scene.attacking else "defending"
        else:
            formation = "face-off" if not scene.puck else "carrying" if side == scene.puck[0] else "checking"
        for place, (who, spot) in enumerate(zip(unit, FORMATIONS[formation], strict=True)):
            men += [man(who, POSITIONS[place], side, spot, scene.puck == (side, place))] * (who != NULL)
    return men


class Reading(NamedTuple):
    """A player's card, a chart or a split card. `row` is None until the dice have been rolled."""

    kind: str
    what: Any
    row: int | None = None
    column: Any = None


class Table:
    """The printed cards and charts of one game."""

    def __init__(self, setup: Setup, codes: list[str]) -> None:
        self.setup, self.cards = setup, setup.league.players
        self.printed = {chart.title: chart for chart in printed_charts(setup)}
        faces = [face for team in setup.league.teams if team.team in codes for face in faces_of(setup, team)]
        numbers = {id(card): number for number, card in enumerate(self.cards)}
        self.faces: dict[int, Face] = {numbers[id(face.card)]: face for face in faces}

    def reading(self, game: LiveGame) -> Reading | None:
        """The latest step's; or the card that is about to be read; or one from earlier on this action card."""
        scene, tape = game.scene, game.position.tape
        events, latest = tape.events, tape.shown(max(game.last_cursor, 0))
        rolls = [at for at in range(scene.begun, scene.shown)[::-1] if events[at].what < FIRST_NOTE]
        of_play = [at for at in rolls if not USES[events[at].what].is_chore]
        just_now = [at for at in of_play if at >= latest] or [at for at in rolls if at >= latest]
        coming = None
        if not game.over and tape.moments[game.cursor].event.what < FIRST_NOTE:
            coming = self.read_at(events, scene.shown)

        def first(places: list[int]) -> Reading | None:
            return next(filter(None, (self.read_at(events, at) for at in places)), None)

        unread = coming and coming._replace(row=None)
        next_card = unread if unread and unread.kind == "player" else None
        face_off = unread if unread and events[scene.shown].what == Roll.FACEOFF else None
        return first(just_now) or next_card or first(of_play) or face_off or self.carriers(scene)

    def carriers(self, scene: Scene) -> Reading | None:
        carrier = scene.puck and self.faces.get(scene.ice[scene.puck[0]][scene.puck[1]])
        return Reading("player", carrier) if carrier else None

    def results(self, game: LiveGame, dice: Dice) -> dict[int, str]:
        """What each roll would give, where one column or chart says so."""
        events, at, charts = game.position.tape.events, game.scene.shown, self.setup.charts
        event, said = events[at], []
        if column := _column(events, at):
            said = list(getattr(self.cards[event.who], column[1]))
        elif event.what == Roll.ACTION_CARD:
            said = [play_of(card, game.scene.side(event.who)) for card in charts["action_deck"]["cards"]]
        elif event.what in (Roll.LOOSE_PUCK, Roll.REBOUND):
            said = [card[SPLIT_ENTRIES[Roll(event.what)]] for card in charts["split_deck"]["cards"]]
        elif event.what == Roll.FACEOFF:
            said = [row[1 + abs(event.detail)] for row in self.printed[CHARTS[Roll.FACEOFF]].rows]
        elif event.what in D6_CHARTS:
            said = list(D6_CHARTS[Roll(event.what)].faces)
        else:
            said = self._by_roll(event)
        return dict(zip(dice.totals, said or [""] * len(dice.totals), strict=True))

    def _by_roll(self, event: Event) -> list[str]:
        charts, cards = self.setup.charts, list[Any](self.cards)
        if event.what == Roll.PENALTY:
            return d20_faces(charts["penalty"][cards[event.who].penalty])
        if event.what == Roll.INJURED_POSITION:
            return d20_faces(charts["injured_position"])
        by_2d6: dict[int, str] = {Roll.INJURY_LENGTH: "injury_length", Roll.NET_APPROACH: "net_approach"}
        return charts[by_2d6[event.what]]["rolls"] if event.what in by_2d6 else []

    def read_at(self, events: list[Event], at: int) -> Reading | None:
        what, who, value, _ = events[at]
        if column := _column(events, at):
            return Reading("player", self.faces[who], value - 2, column[0]) if who in self.faces else None
        if what in SPLIT_CARDS:
            card = self.setup.charts["split_deck"]["cards"][value - 1]
            return Reading("split", card, value, SPLIT_ENTRIES[Roll(what)])
        if what in D6_CHARTS:
            title, rule, faces = D6_CHARTS[Roll(what)]
            return Reading("chart", Chart(title, rule, ["d6", "Result"], list(enumerate(faces, 1))), value - 1, 1)
        if not (chart := self.printed.get(CHARTS.get(Roll(what), ""))):
            return None
        row, column = self._cell(chart, events, at)
        if what == Roll.POWER_PLAY:
            first = min(max(row - ROWS_AROUND, 0), len(chart.rows) - 2 * ROWS_AROUND - 1)
            chart, row = chart._replace(rows=chart.rows[first : first + 2 * ROWS_AROUND + 1]), row - first
        return Reading("chart", chart, row, column)

    def _cell(self, chart: Chart, events: list[Event], at: int) -> tuple[int, Any]:
        """Its row and column."""
        event, cards = events[at], list[Any](self.cards)

        def latest(what: int) -> Event:
            return next(it for it in reversed(events[:at]) if it.what == what)

        if event.what == Roll.FACEOFF:
            return event.value - 1, 1 + abs(event.detail)
        if event.what == Roll.TENDENCY:
            return cards[event.who].tendency - 1, 1
        if event.what == Roll.PENETRATION:
            return cards[latest(Roll.TENDENCY).who].penetration - 1, cards[event.who].defense
        if event.what == Roll.PENALTY:
            kinds, kind = self.setup.charts["penalty"], self._by_roll(event)[event.value - 1]
            return list(kinds).index(cards[event.who].penalty), 1 + list(kinds[cards[event.who].penalty]).index(kind)
        if event.what == Roll.POWER_PLAY:
            condition = events[at + 1]
            return event.value - 1, len(chart.headings) - 1 - (condition.value >= condition.detail)
        if event.what == Roll.OUTCOME:
            shooter, goalie = cards[event.who], cards[latest(Note.ONE_ON_ONE).value]
            return int(2 * goalie.save_stars), 1 + list(STAR_SPELLINGS).index(shooter.shot_stars)
        if event.what == Roll.SHIFTS:
            return event.value - 1, None
        up_to_here = self._by_roll(event)[: event.value - (event.what != Roll.INJURED_POSITION)]
        return len(list(groupby(up_to_here))) - 1, 1  # the chart has a row for each run of rolls


def _column(events: list[Event], at: int) -> tuple[str, str] | None:
    """The heading and the field of the column that a roll is read on."""
    if events[at].what in (Roll.SHOT, Roll.ONE_ON_ONE_SHOT):
        return SHOOTING[next(it.detail for it in events[at:] if it.what == Note.READ)]
    return COLUMNS.get(events[at].what)  # type: ignore[call-overload]


def play_of(card: dict[str, Any], side: int) -> str:
    return card.get("home", card["play"]) if side == HOME else card["play"]
