"""The charts that a setup's rules read, as they are printed."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sim.kernel.packing.league import power_play_chart
from sim.kernel.runtime.events import Roll
from sim.model.codes import MOST_BEHIND, PERIOD_CARDS, SHIFTS
from sim.model.house import house_files
from sim.model.league import Charts
from sim.model.settings import Rules
from sim.model.setup import Setup
from sim.model.values import STAR_SPELLINGS
from sim.replays.narrator import D6_CHARTS, d20_faces

RARE_PENALTIES = ("double_minor", "major", "ejection", "penalty_shot")


class Chart(NamedTuple):
    title: str
    rule: str
    headings: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    wide: bool = False


class InPlay(NamedTuple):
    """Parts of the game that no one setting turns on."""

    playoffs: bool
    shootout: bool
    hauled_down: bool  # rule 5.4
    penalty_shots: bool
    alone_by_cards: bool  # rule 12.1
    alone_by_chart: bool  # rule 12.2
    shootout_charts: bool  # a rule file may read them too
    empty_net: bool
    open_ice: bool
    caution: bool  # rule 13.3
    push: bool
    overtime_push: bool
    fatigue_by_goals: bool
    rare_penalties: list[str]  # those of rule 18.1 that a rule file names
    long_power_plays: bool  # rule 18.2
    orders: bool  # rule 18.3
    added_cards: bool  # rule 18.4


def in_play(setup: Setup) -> InPlay:
    rules, hauled_down = setup.settings.rules, setup.charts["odds"]["penalty_shot"] > 0
    rare = [kind for kind in RARE_PENALTIES if _is_named(setup, rf"(?<!Strength)\.{kind.upper()}")]
    penalty_shots = hauled_down or "penalty_shot" in rare
    methods = (rules.shootout, penalty_shots and rules.penalty_shot)
    return InPlay(
        playoffs=setup.settings.season.playoffs != "none",
        shootout=rules.shootout != "none",
        hauled_down=hauled_down,
        penalty_shots=penalty_shots,
        alone_by_cards="base" in methods,
        alone_by_chart="chart" in methods,
        shootout_charts="chart" in methods or _is_named(setup, r"\.shot_stars"),
        empty_net=rules.pull_goalie and (rules.pull_goalie_chart or rules.pull_goalie_cards > 0),
        open_ice=rules.open_ice_overtime and rules.overtime_cards > 0,
        caution=rules.play_for_the_point and rules.play_for_the_point_cards > 0,
        push=any((rules.score_effect, rules.long_change, rules.matchups, rules.home_push)),
        overtime_push=rules.overtime_push != 0 and rules.overtime_cards > 0,
        fatigue_by_goals=rules.fatigue and rules.fatigue_period_goals + rules.fatigue_game_goals > 0,
        rare_penalties=rare,
        long_power_plays="major" in rare or any("power_play" in file.points for file in setup.house),
        orders=_is_named(setup, r"\.(penalize|injure|sit|give_chance|change_goalie)"),
        added_cards=_is_named(setup, r"\.add_cards"),
    )


def _is_named(setup: Setup, pattern: str) -> bool:
    """By the rule files' text, as they are not run."""
    return any(re.search(rf"{pattern}\b", text) for text in house_files(setup.house).values())


def printed_charts(setup: Setup) -> list[Chart]:
    """The wide ones come first, so that the others can share columns."""
    charts, rules, has = setup.charts, setup.settings.rules, in_play(setup)
    printed = [
        _power_play(charts, rules),
        _d6_charts(rules, has),
        *_puck_charts(charts),
        *_penalty_charts(charts, rules, has),
        *_optional_charts(charts, rules),
        *(_injury_charts(charts) if rules.injuries or has.orders else ()),
        *(_shootout_charts(charts) if has.shootout_charts else ()),
    ]
    return sorted(printed, key=lambda chart: not chart.wide)


def _span(first: int, last: int) -> str:
    return "none" if last < first else str(first) if last == first else f"{first}-{last}"


def up_to(highest: int) -> str:
    return _span(1, highest)


def _tendency(tries: list[int]) -> list[tuple[int, str]]:
    return list(enumerate(map(up_to, tries), 1))


def _runs(results: Iterable[str], first: int) -> list[tuple[str, str]]:
    """Each result beside the run of rolls that gives it."""
    rows = []
    for result, same in groupby(results):
        count = len(list(same))
        rows.append((_span(first, first + count - 1), result))
        first += count
    return rows


def _shared_out(shares: Mapping[str, int]) -> dict[str, str]:
    return dict.fromkeys(shares, "none") | {result: rolls for rolls, result in _runs(d20_faces(shares), 1)}


def _puck_charts(charts: Charts) -> Iterator[Chart]:
    columns = (charts["faceoff"][edge] for edge in ("even", "plus_1", "plus_2"))
    note = "By the gap in the centres' ratings. H home, V visitor; SUP the better centre's team, INF the other."
    yield Chart("Face-off", "4.1", ["d20", "Even", "+1", "+2"], list(zip(range(1, 21), *columns, strict=True)), note)
    yield Chart("Tendency", "5.2", ["Tendency", "Tries on a d20 of"], _tendency(charts["tendency"]["tries"]))
    yield Chart(
        "Penetration",
        "5.3",
        ["Penetration", *(f"Def {defense}" for defense in range(1, 6))],
        [[rating, *map(up_to, row)] for rating, row in charts["penetration"].items()],
        "The d20 that gets inside, by the carrier's Penetration and the defender's Defense rating.",
    )


def _penalty_charts(charts: Charts, rules: Rules, has: InPlay) -> Iterator[Chart]:
    yield Chart(
        "Penalty",
        "8.1",
        ["Rating", *(kind.capitalize() for kind in charts["penalty"]["AA"])],
        [[rating, *_shared_out(row).values()] for rating, row in charts["penalty"].items()],
        "A d20, by the offender's Penalty rating. In Both and Fight the carrier goes too.",
    )
    kinds = [*charts["penalty"]["AA"], *["goalie", "retaliation"] * rules.goalie_penalties, *has.rare_penalties]
    lengths = {kind: charts["penalty_length"][kind] for kind in kinds}
    yield Chart(
        "Penalty length",
        "8.1, 8.8",
        ["Penalty", "Minutes", "Cards missed"],
        [
            [kind.replace("_", " ").capitalize(), row["minutes"], "all" if kind == "ejection" else row.get("cards", 0)]
            for kind, row in lengths.items()
        ],
        "The cards missed count the one being played.",
    )


def _power_play(charts: Charts, rules: Rules) -> Chart:
    chart = power_play_chart(charts, rules)
    lists_breakaways = rules.short_handed_breakaways and any("short_handed" in row for row in chart.values())
    rows = [
        [
            roll,
            f"{row['at_least']} or more rated 4+" if row["test"] == "4s" else f"{row['test']} is {row['at_least']}+",
            *[row.get("short_handed", "")] * lists_breakaways,
            *(", ".join(row[shots]) or "no shots" for shots in ("strong", "weak")),
        ]
        for roll, row in chart.items()
    ]
    breakaway = ["If met: short-handed"] * lists_breakaways
    headings = ["d20", "Killers' PK defense", *breakaway, "If met: shots", "If not met: shots"]
    note = "Where one killer is tested and the chart gives no breakaway, he has one on a d6 within his SH breakaway."
    rule = "8.5, 8.6, 13.5" if rules.two_units else "8.5, 8.6"
    return Chart("Power play", rule, headings, rows, note if rules.short_handed_breakaways else "", wide=True)


def _d6_charts(rules: Rules, has: InPlay) -> Chart:
    line_order = rules.random_line_order and not rules.shift_chart
    is_read = {
        Roll.LINE_ORDER: line_order,
        Roll.PAIR_ORDER: line_order,
        Roll.RETALIATION: rules.goalie_penalties,
        Roll.KILLERS: rules.two_units,
        Roll.INJURED_TEAM: rules.injuries,
        Roll.FIRST_TO_SHOOT: has.shootout,
        Roll.WINNER: has.shootout or has.playoffs,
    }
    rows = [[chart.title, *chart.faces] for roll, chart in D6_CHARTS.items() if is_read.get(roll, True)]
    return Chart("One die", "", ["d6", *range(1, 7)], rows, wide=True)


def _injury_charts(charts: Charts) -> Iterator[Chart]:
    yield Chart("Injured position", "10.1", ["d20", "Position"], _runs(d20_faces(charts["injured_position"]), 1))
    yield Chart("Injury length", "10.2", ["2d6", "Out for"], _runs(charts["injury_length"]["rolls"], 2))
    rows = [[rating, row["games"]] for rating, row in charts["injury_rating"].items()]
    note = "The further games missed on RATING. From a range such as 1-3, pick at random."
    yield Chart("Injury rating", "10.2", ["Injury", "Games missed"], rows, note)


def _shootout_charts(charts: Charts) -> Iterator[Chart]:
    yield Chart("Net approach", "12.2", ["2d6", "Approach"], _runs(charts["net_approach"]["rolls"], 2))
    yield Chart(
        "Outcome of a deke or shot",
        "12.2",
        ["SHOT SAVE", *STAR_SPELLINGS.values()],
        [[rating, *map(up_to, row)] for rating, row in charts["outcome"].items()],
        "The third d6 that scores, with the shooter's SHOT across the top. This and the net approach are David "
        "Gambrill's chart.",
        wide=True,
    )


def _optional_charts(charts: Charts, rules: Rules) -> Iterator[Chart]:
    if rules.shift_chart:
        cards = [f"Cards {_span(5 * shift + 1, 5 * shift + 5)}" for shift in range(SHIFTS)]
        rows = [[roll, *row] for roll, row in charts["shifts"].items()]
        note = "Each team rolls before a period. 112-13 is line 1's LW and C, line 2's RW, pair 1's LD and pair 3's RD."
        yield Chart("Shifts", "13.4", ["d6", *cards], rows, note, wide=True)
    if rules.score_effect:
        extras = {"Other periods": 0, "Second period": rules.long_change} if rules.long_change else {"Its push": 0}
        rows = [
            [_score(behind), *(_push(rules.score_effect * behind + extra) for extra in extras.values())]
            for behind in range(MOST_BEHIND, -MOST_BEHIND - 1, -1)
        ]
        note = "A d20. Up: OUT and DRIVE become IN. Down: IN becomes OUT."
        more = " The sequence of play has more to add to it." if rules.matchups or rules.home_push else ""
        yield Chart("The push", "13.6, 13.7", ["The team is", *extras], rows, note + more)
    if rules.pull_goalie and rules.pull_goalie_chart:
        spans = zip(charts["pull_goalie"]["first"], charts["pull_goalie"]["last"], strict=True)
        rows = [
            [str(behind), _span(PERIOD_CARDS + 1 - first, PERIOD_CARDS + 1 - max(last, 1))]
            for behind, (first, last) in enumerate(spans, 1)
        ]
        yield Chart("Pulling the goalie", "13.8", ["Goals behind", "Cards of the third period"], rows)
    if rules.long_absences and rules.skater_usage:
        note = "For a healthy skater who is newly left out, as far as his Games allow."
        yield Chart("Absence", "13.11", ["d6", "Games"], list(enumerate(charts["absence"]["games"], 1)), note)


def _score(behind: int) -> str:
    goals = f"{abs(behind)}{'+' if abs(behind) == MOST_BEHIND else ''}"
    return "level" if behind == 0 else f"{goals} {'behind' if behind > 0 else 'ahead'}"


def _push(push: int) -> str:
    return "none" if push == 0 else f"{'up' if push > 0 else 'down'} on {up_to(min(abs(push), 20))}"
