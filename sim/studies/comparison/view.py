"""What goes on a comparison's page. The page draws its own plots: matplotlib would cost more than a short variant."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim.display.blocks import Block, Heading, Paragraph, Table
from sim.model.errors import InputError
from sim.model.words import RESUME, counted
from sim.pages.report import settings
from sim.pages.report.tables import Column, Mark, figures, words
from sim.studies.comparison.changes import Change, team_measures
from sim.studies.comparison.comparison import Comparison

WIDEST_HEADING, MOST_THE_SAME = 12, 3
HOW_TO_READ = (
    "± gives the 95% interval of a change, paired by season. Shares change by percentage points. "
    "A change is called clear only if it stands out among all the figures that were looked at."
)
LEFT_OUT = {"not measured": "Not measured", "unclear": "No clear change", "same": "Exactly the same"}

VERDICTS = {
    "changed": "changed",
    "unclear": "unclear",
    "same": "the same",
    "no interval": "no interval",
    "not measured": "",
}
BREAKDOWNS = {
    "shootout_odds_shot": "Exact shootout odds on an average goalie, by SHOT rating",
    "shootout_conversion_shot": "Shootout conversion, by SHOT rating",
    "shootout_conversion_save": "Shootout conversion, by SHOT SAVE rating",
    "penalty_shot_conversion_shot": "Penalty-shot conversion, by SHOT rating",
    "penalty_shot_conversion_save": "Penalty-shot conversion, by SHOT SAVE rating",
}
TEAM_HEADINGS = {"points": "Points", "rank": "Rank", "playoff_odds": "Playoffs", "title_odds": "Title"}
GROUPS = {
    "games": "Games",
    "playoffs": "Playoffs",
    "house": "House rules",
    "shootouts": "Shootouts",
    "penalty shots": "Penalty shots",
    "odds": "Exact odds",
}


def comparison_view(comparison: Comparison) -> Iterator[Block]:
    if not comparison.seasons or not comparison.findings:
        yield Paragraph(f"{comparison.folder} has no two variants with seasons to compare; finish it with {RESUME}.")
        return
    seasons = counted(len(comparison.seasons), "season") + " (a partial comparison)" * (not comparison.complete)
    seed = comparison.runs[comparison.baseline].settings["seed"]
    yield Paragraph(f"{seasons} of each variant on the same dice, seed {seed}.")
    for variant, findings in comparison.findings.items():
        yield Heading(f"{variant} against {comparison.baseline}")
        yield from (Paragraph(f"- {finding}") for finding in findings)
    for variant, differences in comparison.differences.items():
        yield Heading(f"What changes with {variant}")
        yield from (Paragraph(f"  {difference}") for difference in differences)
        yield from _changes(comparison, variant)
    yield Paragraph("")
    yield from map(Paragraph, comparison.notes)
    if len(comparison.seasons) > 1:
        yield Paragraph(HOW_TO_READ)
    if any("shootout_odds" in comparison.changes(variant, brief=True) for variant in comparison.findings):
        yield Paragraph("Shootout odds are exact, from every skater's card on an average goalie.")


def _changes(comparison: Comparison, variant: str) -> Iterator[Block]:
    """A table of the news, and then the main figures that are not in it."""
    news = comparison.changes(variant, brief=True)
    if news:
        names = [comparison.baseline, variant]
        columns = names if max(map(len, names)) <= WIDEST_HEADING else ["Baseline", "Variant"]
        yield Table(["Figure", *columns, "Change"], [change.cells() for change in news.values()])
    rest = [change for name, change in comparison.changes(variant).items() if name not in news]
    rest = [change for change in rest if change.metric.headline and change.metric.group not in ("odds", "outcomes")]
    said = []
    for verdict, title in LEFT_OUT.items():
        labels = [change.metric.in_a_sentence for change in rest if change.verdict == verdict]
        if verdict == "same" and len(labels) > MOST_THE_SAME + 1:
            labels[MOST_THE_SAME:] = [f"and the other {len(labels) - MOST_THE_SAME}"]
        if labels:
            said.append(f"{title}: {', '.join(labels)}.")
    yield from map(Paragraph, ["", *said] if said else [])


def comparison_page(comparison: Comparison) -> dict[str, Any]:
    if not comparison.seasons or not comparison.findings:
        raise InputError(f"{comparison.folder} has no two variants with seasons to compare; finish it with {RESUME}")
    baseline, setups = comparison.runs[comparison.baseline], comparison.setups
    names = {team.team: team.name for setup in reversed(list(setups.values())) for team in setup.league.teams}
    partial = "" if comparison.complete else " (a partial comparison)"
    return {
        "league": setups[comparison.baseline].league,
        "scope": f"{counted(len(comparison.seasons), 'season')} of each variant on the same dice{partial}",
        "seed": baseline.settings["seed"],
        "engine": baseline.engine,
        "notices": list(dict.fromkeys(setup.league.notice for setup in setups.values() if setup.league.notice)),
        "notes": settings.to_be_mailed(comparison.notes),
        "baseline": comparison.baseline,
        "variants": [_variant(comparison, name, names) for name in comparison.findings],
        "settings": settings.listed(baseline.settings),
    }


def _variant(comparison: Comparison, name: str, teams: Mapping[str, str]) -> dict[str, Any]:
    changes = comparison.changes(name)
    measured = [change for change in changes.values() if not (math.isnan(change.mean) and math.isnan(change.baseline))]
    groups = {
        title: [change for change in measured if change.metric.group == group and not _by_a_rating(change)]
        for group, title in GROUPS.items()
    }
    breakdowns = {
        title: [change for change in measured if change.metric.name.startswith(f"{family}:")]
        for family, title in BREAKDOWNS.items()
    }
    return {
        "name": name,
        "findings": comparison.findings[name],
        "differences": [settings.without_folders(text) for text in comparison.differences[name]],
        "groups": {title: _figures(title, rows) for title, rows in groups.items() if _worth_a_table(title, rows)},
        "breakdowns": {title: _by_rating(rows) for title, rows in breakdowns.items() if _any_news(rows)},
        "teams": _teams(changes, teams),
        "outcomes": [change.cells()[::2] for change in measured if change.metric.group == "outcomes"],
    }


def _by_a_rating(change: Change) -> bool:
    return change.metric.name.partition(":")[0] in BREAKDOWNS


def _any_news(changes: Sequence[Change]) -> bool:
    """With one season nothing has an interval, and then any difference is shown."""
    unjudged = all(change.verdict in ("no interval", "not measured") for change in changes)
    return any(abs(change.difference) > 0 if unjudged else change.verdict == "changed" for change in changes)


def _worth_a_table(title: str, changes: Sequence[Change]) -> bool:
    return bool(changes) and (title != GROUPS["odds"] or _any_news(changes))


def _levels(changes: Sequence[Change]) -> list[Column]:
    _, baseline, mean, change = map(list, zip(*(change.cells() for change in changes), strict=True))
    headed = {"Baseline": baseline, "Variant": mean, "Change": change}
    return [Column(heading, cells, [""] * len(cells)) for heading, cells in headed.items()]


def _figures(title: str, changes: Sequence[Change]) -> list[Column]:
    intervals, reach = _intervals([(change, change.baseline) for change in changes])
    return [
        words(title, [change.metric.label for change in changes]),
        *_levels(changes),
        Column(f"±{reach:.0%} of the baseline", [], marks=intervals),
        words("Verdict", [VERDICTS[change.verdict] for change in changes]),
    ]


def _by_rating(changes: Sequence[Change]) -> list[Column]:
    marks = [None if math.isnan(c.difference) else Mark(c.baseline, c.mean, c.mean, hollow=c.baseline) for c in changes]
    ratings = [change.metric.label.split()[-1] for change in changes]
    baseline, variant, _ = _levels(changes)
    return [words("Rating", ratings), baseline, variant, Column("0 to 100%", [], marks=marks)]


def _teams(changes: Mapping[str, Change], names: Mapping[str, str]) -> list[Column] | None:
    teams = [team for team in names if not math.isnan(changes[f"points:{team}"].difference)]
    measures = team_measures(changes)
    first, better = measures[0], -1 if measures[0] == "rank" else 1
    teams.sort(key=lambda team: (-better * changes[f"{first}:{team}"].difference, -changes[f"points:{team}"].mean))
    columns = [words("Team", [names[team] for team in teams])]
    for family in measures:
        rows = [changes[f"{family}:{team}"] for team in teams]
        if all(math.isnan(row.mean) for row in rows):
            continue
        columns.append(figures(TEAM_HEADINGS[family], [row.mean for row in rows], rows[0].metric.show))
        keys = figures("", [row.difference for row in rows], "g").keys
        columns.append(Column("Change", [row.show_change() for row in rows], keys))
        if family == first:
            intervals, reach = _intervals([(row, 1) for row in rows], least=1)
            columns.append(
                Column(f"±{counted(int(reach), 'place' if first == 'rank' else 'point')}", [], marks=intervals)
            )
    return columns if teams else None


def _intervals(changes: Sequence[tuple[Change, float]], least: float = 0.01) -> tuple[list[Mark | None], float]:
    """Each change in its own unit, on one scale with 0 in the middle, and how far that scale reaches either way."""
    spans = [_span(change, unit) for change, unit in changes]
    furthest = max((abs(end) for span in spans if span for end in span), default=0)
    reach = max(1, math.ceil(furthest / least)) * least
    marks: list[Mark | None] = []
    for span, (change, _) in zip(spans, changes, strict=True):
        at = [0.5 + end / reach / 2 for end in span]
        marks.append(Mark(at[0], at[1], at[2], strong=change.verdict == "changed") if span else None)
    return marks, reach


def _span(change: Change, unit: float) -> list[float]:
    if math.isnan(change.difference) or not unit:
        return []
    ends = (change.low, change.difference, change.high)
    return [(change.difference if math.isnan(end) else end) / unit for end in ends]
