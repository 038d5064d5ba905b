"""`sim.odds`: exact odds one on one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.odds import SAVE_RATINGS, SHOT_RATINGS, WAYS_TO_ROLL, base_odds, chart_odds, find_pair
from sim.display.blocks import Block, Heading, Paragraph, Table
from sim.display.results import Shown
from sim.files.charts import full_charts
from sim.files.config import Config
from sim.model.charts import grid_of
from sim.model.errors import InputError
from sim.model.league import Goalie, Skater
from sim.model.settings import in_words
from sim.model.setup import Setup
from sim.model.values import STAR_SPELLINGS, Unfit, stars
from sim.model.words import listed, one_of, option, percent, shown

if TYPE_CHECKING:
    import pandas as pd

METHODS = {"base": "base (rule 12.1)", "base_fatigued": "base, with the goalie fatigued", "chart": "chart (rule 12.2)"}


@dataclass(frozen=True, repr=False)
class ChartOdds(Shown):
    """Cells of the shootout chart."""

    _cells: dict[tuple[float, float], Fraction]
    conversion: dict[str, float]  # to expect in a league's shootouts, by method; empty if no league was named

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each `shot` and `save` rating, with the odds of a `goal`, and the same as a fraction: `exactly`."""
        return _frame(((*ratings, float(goal), goal) for ratings, goal in self._cells.items()), "shot", "save")

    def json(self) -> Any:
        """What `hockeysim odds --json` prints."""
        cells = [{"shot": shot, "save": save, "goal": float(goal)} for (shot, save), goal in self._cells.items()]
        return {"goal": cells[0]["goal"]} if len(cells) == 1 else cells

    def view(self) -> list[Block]:
        shots, saves = (list(dict.fromkeys(ratings)) for ratings in zip(*self._cells, strict=True))
        if len(self._cells) == 1:
            goal = self._cells[shots[0], saves[0]]
            who = f"SHOT {STAR_SPELLINGS[shots[0]]} scores on SHOT SAVE {STAR_SPELLINGS[saves[0]]}"
            return [Paragraph(f"{who} with odds of {goal} ({_about(goal)}).")]
        blocks: list[Block] = [Paragraph("The odds of a goal on the shootout chart, with the shooter's SHOT across.")]
        for write in (str, _about):
            rows = [[STAR_SPELLINGS[save], *(write(self._cells[shot, save]) for shot in shots)] for save in saves]
            blocks.append(Table.of(["SHOT SAVE", *(STAR_SPELLINGS[shot] for shot in shots)], rows))
        if self.conversion:
            chart, base = (percent(self.conversion[method]) for method in ("chart", "base"))
            blocks += [
                Heading("In this league's shootouts"),
                Paragraph(f"Expect about {chart} of attempts to score by this chart, and {base} by the base rules."),
                Paragraph("That allows for coaches sending their best shooters first."),
            ]
        return blocks


@dataclass(frozen=True, repr=False)
class PairOdds(Shown):
    """One shooter on one goalie."""

    _shooter: Skater
    _goalie: Goalie
    _methods: dict[str, Fraction]

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each `method`, with the odds of a `goal`, and the same as a fraction: `exactly`."""
        return _frame(((method, float(goal), goal) for method, goal in self._methods.items()), "method")

    def json(self) -> Any:
        """What `hockeysim odds --json` prints."""
        names = {"shooter": self._shooter.name, "goalie": self._goalie.name}
        return names | {method: float(goal) for method, goal in self._methods.items()}

    def view(self) -> list[Block]:
        shooter, goalie = self._shooter, self._goalie
        rows = [(METHODS[method], goal, _about(goal)) for method, goal in self._methods.items()]
        return [
            Paragraph(f"Shooter: {shooter.name} ({shooter.team}), SHOT {STAR_SPELLINGS[shooter.shot_stars]}"),
            Paragraph(f"Goalie: {goalie.name} ({goalie.team}), SHOT SAVE {STAR_SPELLINGS[goalie.save_stars]}"),
            Heading("The odds of a goal"),
            Table.of(["Method", "Exactly", "About"], rows),
        ]


def _about(goal: Fraction) -> str:
    return percent(float(goal))


def _frame(rows: Iterable[tuple[Any, ...]], *keys: str) -> "pd.DataFrame":
    import pandas as pd  # the command does without it, and so answers at once

    return pd.DataFrame(rows, columns=[*keys, "goal", "exactly"])


def odds(
    shot: float | str | None = None,
    save: float | str | None = None,
    *,
    league: Path | str | None = None,
    shooter: str | None = None,
    goalie: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> ChartOdds | PairOdds:
    """Exact odds one on one, with no dice. The result's `table` has them, both as numbers and as fractions.

    It gives the shootout chart's cells: all of them, or those of a `shot` or `save` rating, in stars or as a number.
    With a `league`, the whole chart comes with the `conversion` to expect in that league's shootouts.
    With the names of a `shooter` and a `goalie` in the league, it gives that pair's odds by each method.
    """
    config = Config(options={"settings": settings, "league": league})
    if shooter is None and goalie is None:
        shots, saves = _ratings("shot", shot, SHOT_RATINGS), _ratings("save", save, SAVE_RATINGS)
        setup = config.setup() if "league" in config.given else None
        charts = setup.charts if setup else full_charts(config.charts({}))
        cells = {(shot, save): chart_odds(charts, shot, save) for save in saves for shot in shots}
        return ChartOdds(cells, _conversions(setup) if setup and shot is None and save is None else {})
    if shooter is None or goalie is None or shot is not None or save is not None:
        pair, ratings = listed(map(option, ("shooter", "goalie"))), one_of(map(option, ("shot", "save")))
        raise InputError(f"give {pair} together, and without {ratings}")
    setup = config.setup()
    skater, in_goal = find_pair(setup.league, str(shooter), str(goalie))
    methods = {
        "base": base_odds(skater, in_goal, setup.settings.rules),
        "base_fatigued": base_odds(skater, in_goal, setup.settings.rules, fatigued=True),
        "chart": chart_odds(setup.charts, skater.shot_stars, in_goal.save_stars),
    }
    return PairOdds(skater, in_goal, methods)


def _conversions(setup: Setup) -> dict[str, float]:
    from sim.analysis.odds import expected_conversion

    def played_by(method: str) -> Setup:
        rules = setup.settings.rules.model_copy(update={"shootout": method})
        return replace(setup, settings=setup.settings.model_copy(update={"rules": rules}))

    return {method: expected_conversion(played_by(method)) for method in ("base", "chart")}


def odds_of_a_chart(table: str, setup: Setup) -> list[Block]:
    """What one chart's dice or cards give. There is nothing to say of one that only lists lengths or lines."""
    chart = setup.charts[table]
    if table in ("net_approach", "outcome"):
        cells = {(shot, save): chart_odds(setup.charts, shot, save) for save in SAVE_RATINGS for shot in SHOT_RATINGS}
        lede, _, in_percent, *in_the_league = ChartOdds(cells, _conversions(setup)).view()
        return [*in_the_league[1:], lede, in_percent]
    if table in ("penetration", "tendency", "odds", "penalty", "injured_position"):  # each is so many rolls of a d20
        grid = grid_of(table, setup.charts)
        rows = [[in_words(key), *(percent(rolls / 20, 0) for _, rolls in row.values())] for key, row in grid.items()]
        return [Table.of(["", *(in_words(key or "chance") for key in next(iter(grid.values())))], rows)]
    if table == "injury_length":
        return _shares(
            {"Chance": [it for ways, it in zip(WAYS_TO_ROLL, chart["rolls"], strict=True) for _ in range(ways)]}
        )
    if table == "faceoff":
        return _shares({in_words(edge): results for edge, results in chart.items()})
    if table == "action_deck":
        visitors, home = ([card.get(key, card["play"]) for card in chart["cards"]] for key in ("play", "home"))
        return _shares({"Visitors": visitors, "Home": home})
    if table == "split_deck":
        return _shares({in_words(key): [card[key] for card in chart["cards"]] for key in ("rebound", "loose")})
    if table.endswith("power_play"):
        shots = [sum(len(row[key]) for row in chart.values()) / len(chart) for key in ("strong", "weak")]
        return [
            Paragraph("On average a power play has {:.2f} shots if the test is met, and {:.2f} if not.".format(*shots))
        ]
    return []


def _shares(columns: Mapping[str, list[str]]) -> list[Block]:
    """Each column's results are equally likely. They are counted by the word before the dash."""
    kinds = [[result.partition("-")[0] for result in results] for results in columns.values()]
    rows = [[kind, *(percent(own.count(kind) / len(own)) for own in kinds)] for kind in dict.fromkeys(chain(*kinds))]
    return [Table.of(["Result", *columns], rows)]


def _ratings(name: str, given: float | str | None, every: tuple[float, ...]) -> tuple[float, ...]:
    try:
        return every if given is None else (stars(every[0])(str(given)),)
    except Unfit as fault:
        raise InputError(f"{option(name)} {shown(given)} {fault}") from None
