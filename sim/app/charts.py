"""A chart as a form, laid out as it is printed."""

from typing import Any, NamedTuple

from sim.app.pages import Ask
from sim.model.charts import CHARTS, Place, Row, grid_of, is_optional, merge_charts, name_of, put, shape_at
from sim.model.league import Charts
from sim.model.settings import in_words, title_of
from sim.model.values import Unfit
from sim.studies.tuning.trials import SHOOTOUT_CHARTS


class Layout(NamedTuple):
    corner: str  # what the rows go by
    how: str
    headings: tuple[str, ...] = ()  # where the chart's own keys will not do
    turned: bool = False  # the roll goes down the side


_POWER_PLAY = Layout(
    "d20",
    "A killer's PK defense is tested, or with 4s the number rated 4 or more. Put commas between the shots",
    ("Test", "At least", "If met: short-handed", "If met: shots", "If not met: shots"),
)
LAYOUTS = {
    "net_approach": Layout("2d6", "On a DEKE or a SHOT, go on to the outcome chart (rule 12.2).", ("Approach",), True),
    "outcome": Layout(
        "SHOT SAVE", "The highest third d6 that scores. The shooter's SHOT is across the top (rule 12.2)."
    ),
    "faceoff": Layout(
        "d20",
        "By the gap in the centres' ratings. H is home, V visitor, SUP the better centre's team and INF the other "
        "(rule 4.1).",
        ("Even", "+1", "+2"),
        True,
    ),
    "penetration": Layout(
        "Penetration", "The highest d20 that gets inside (rule 5.3).", tuple(f"Def {n}" for n in "12345")
    ),
    "tendency": Layout("Tendency", "The highest d20 on which he tries to penetrate (rule 5.2).", ("Tries on",), True),
    "odds": Layout("", "The highest d20 on which each thing happens.", ("d20",)),
    "power_play": _POWER_PLAY._replace(how=f"{_POWER_PLAY.how} (rule 8.5)."),
    "two_unit_power_play": _POWER_PLAY._replace(how=f"{_POWER_PLAY.how} (rule 13.5)."),
    "penalty": Layout("Rating", "How many rolls of a d20 give each penalty. A row must add up to 20 (rule 8.1)."),
    "penalty_length": Layout("Penalty", "The minutes charged, and the cards missed (rule 8.1)."),
    "injured_position": Layout(
        "Position", "How many rolls of a d20 hit each. They must add up to 20 (rule 10.1).", ("Rolls",)
    ),
    "injury_length": Layout("2d6", "How long an injured player is out (rule 10.2).", ("Out for",), True),
    "injury_rating": Layout(
        "Rating",
        "The fewest games played, of 82, for each rating, and the further games missed (rules 1.3 and 10.2).",
        ("Forward", "Defenseman", "Games missed"),
    ),
    "absence": Layout("d6", "The games that a skater misses once he is left out (rule 13.11).", ("Games",), True),
    "shifts": Layout(
        "d6",
        "A period's six shifts. 112-13 is the lines of the LW, C and RW, and the pairs of the LD and RD (rule 13.4).",
    ),
    "pull_goalie": Layout(
        "Goals behind",
        "The first and last cards with the net empty, counted back from the end (rule 13.8).",
        ("First", "Last"),
        True,
    ),
    "action_deck": Layout(
        "Card", "Each is drawn once in a period (rule 3.2).", ("Play", "If home has the puck", "Injury")
    ),
    "split_deck": Layout("Card", "O is the team that had the puck, and D the other (rules 4.4, 6.3 and 7.2)."),
}


class Cell(NamedTuple):
    name: str
    kind: str  # as the macros have it: switch, number, choice or text
    allowed: Any
    value: Any
    is_changed: bool


def titles() -> dict[str, str]:
    """Of every chart, the shootout's first."""
    plain = {table: title_of(f"charts.{table}") for table in (*LAYOUTS, *CHARTS.cells)}
    return plain | {table: f"Shootout: {plain[table].lower()}" for table in SHOOTOUT_CHARTS}


def laid_out(table: str, charts: Charts, own: Charts) -> dict[str, Any]:
    """`own` are the league's charts, from which a cell may have been changed."""
    layout, grid = LAYOUTS.get(table, Layout("", "")), grid_of(table, charts)
    was = dict(cell for row in grid_of(table, own).values() for cell in row.values())
    keys = list(next(iter(grid.values())))
    rows = {label: [row.get(key) for key in keys] for label, row in grid.items()}
    if layout.turned:
        rows = {key: [row[key] for row in grid.values()] for key in keys}
    return {
        "layout": layout,
        "headings": layout.headings or list(map(in_words, keys)),
        "rows": {in_words(label): [cell and _cell(*cell, was) for cell in row] for label, row in rows.items()},
    }


def _cell(place: Place, value: Any, was: dict[Place, Any]) -> Cell:
    allowed, is_changed = getattr(shape_at(place), "allowed", ()), value != was.get(place)
    if allowed == (False, True):
        return Cell(name_of(place), "switch", allowed, value, is_changed)
    kind = "number" if isinstance(allowed, range) else "choice" if allowed else "text"
    allowed = ["", *allowed] if is_optional(place) else allowed
    return Cell(name_of(place), kind, allowed, "" if value is False else value, is_changed)


def as_typed(table: str, charts: Charts, ask: Ask) -> dict[str, Any]:
    """The form's chart, as entries. What is wrong with a cell goes into `ask.faults`."""
    typed = merge_charts({table: charts[table]})
    for place, _ in (cell for row in grid_of(table, charts).values() for cell in row.values()):
        with ask.blaming(name := name_of(place)):
            put(typed, place, False if is_optional(place) and not ask[name] else _read(shape_at(place), ask[name]))
    # A key that is left out would come back from the league's own chart.
    cleared = {key: dict.fromkeys(getattr(shape_at((table, key)), "optional", ()), False) for key in typed[table]}
    return {name_of((table, key)): cleared[key] | it if cleared[key] else it for key, it in typed[table].items()}


def _read(shape: Any, typed: str) -> Any:
    if not isinstance(shape, Row):
        return shape(typed)
    if len(entries := typed.replace(",", " ").split()) > shape.most:
        raise Unfit(f"has more than {shape.most} entries")
    return list(map(shape.cell, entries))
