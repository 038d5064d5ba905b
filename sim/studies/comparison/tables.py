"""A variant's changes as tables. Their intervals are drawn as marks, as matplotlib would cost more than a short run."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sim.display.blocks import (
    Block,
    Column,
    Heading,
    Mark,
    Paragraph,
    Section,
    Table,
    columns_of,
    figures,
    pairs,
    words,
)
from sim.model.values import STAR_SPELLINGS
from sim.model.words import counted
from sim.studies.comparison.changes import Change, team_measures, worth_showing
from sim.studies.comparison.findings import WORTH_A_MENTION

WIDEST_HEADING, MOST_THE_SAME, MOST_UNCLEAR = 12, 3, 5
ALWAYS, MOST_AT_A_GLANCE = ("goals_per_game", "home_win_share", "shootout_share", "shootout_conversion"), 9
HOW_TO_READ = (
    "± and the line through a dot give the 95% interval of a change; shares change by percentage points. "
    "A figure is called changed, and its dot is solid, only if that is beyond luck among all that were looked at."
)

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
    "skill": "Skill or luck",
    "excitement": "Excitement",
    "playoffs": "Playoffs",
    "house": "House rules",
    "shootouts": "Shootouts",
    "penalty shots": "Penalty shots",
    "odds": "Exact odds",
}


def at_a_glance(changes: Mapping[str, Change]) -> Table:
    """The figures that everybody asks for, and then those that have clearly moved the most."""
    moved = [change for change in worth_showing(changes, [], 0) if change.metric.headline]
    moved = [change for change in moved if abs(change.estimate) > WORTH_A_MENTION * change.baseline > 0]
    moved.sort(key=lambda change: -abs(change.estimate) / change.baseline)
    rows = {change.metric.name: change for change in (*(changes[name] for name in ALWAYS), *moved)}
    shown = [change for change in rows.values() if change.verdict != "not measured"][:MOST_AT_A_GLANCE]
    *columns, change = columns_of(("Figure", "Before", "Now", "Change"), (change.cells() for change in shown))
    clear = [row for row, each in enumerate(shown) if each.verdict == "changed"]
    return Table([*columns, replace(change, boxed=clear)], "At a glance", style="glance")


def news_table(changes: Mapping[str, Change], news: Mapping[str, Change], *names: str) -> Iterator[Block]:
    """A table of the news, and then the main figures that are not in it. `names` are the baseline's and its own."""
    if news:
        columns = names if max(map(len, names)) <= WIDEST_HEADING else ("Baseline", "Variant")
        yield Table.of(["Figure", *columns, "Change"], [change.cells() for change in news.values()])
    rest = [change for name, change in changes.items() if name not in news]
    rest = [change for change in rest if change.metric.headline and change.metric.group not in ("odds", "outcomes")]
    unmeasured, unclear, same = (
        [change for change in rest if change.verdict == verdict] for verdict in ("not measured", "unclear", "same")
    )
    # Skill and excitement come first, as every comparison is asked about them.
    blurred = sorted((c for c in unclear if c.at_most), key=lambda c: c.metric.group not in ("skill", "excitement"))
    lists = {
        "Not measured": [change.metric.in_a_sentence for change in unmeasured],
        "No clear change, with the most that could have been missed": _the_first(
            MOST_UNCLEAR, [f"{c.metric.in_a_sentence} ({c.metric.show_size(c.at_most)})" for c in blurred]
        ),
        "Equal in these seasons": _the_first(MOST_THE_SAME, [c.metric.in_a_sentence for c in unclear if not c.at_most]),
        "Exactly the same": _the_first(MOST_THE_SAME, [change.metric.in_a_sentence for change in same]),
    }
    yield from (Paragraph(f"{title}: {', '.join(labels)}.") for title, labels in lists.items() if labels)


def _the_first(most: int, labels: list[str]) -> list[str]:
    return labels if len(labels) <= most + 1 else [*labels[:most], f"and the other {len(labels) - most}"]


def every_table(changes: Mapping[str, Change], baseline: str, teams: Mapping[str, str], number: int) -> Iterator[Block]:
    """`teams` are names by code, and `number` is the variant's on its page."""
    yield Paragraph(f"The baseline is {baseline}. {HOW_TO_READ}", "lede")
    measured = [change for change in changes.values() if not (math.isnan(change.mean) and math.isnan(change.baseline))]
    groups = {group: [c for c in measured if c.metric.group == group and not _by_a_rating(c)] for group in GROUPS}
    groups = {group: rows for group, rows in groups.items() if rows and (group != "odds" or _any_news(rows))}
    for place, (group, rows) in enumerate(groups.items(), 1):
        yield Table(_figures(GROUPS[group], rows), GROUPS[group], f"figures-{number}-{place}", "changes")
    panels: list[Section] = []
    for family, title in BREAKDOWNS.items():
        if _any_news(rows := [change for change in measured if change.metric.name.startswith(f"{family}:")]):
            rows = [row for row in rows if row.verdict != "no interval"] or rows  # a handful of attempts says nothing
            table = Table(_by_rating(rows), title, f"ratings-{number}-{len(panels) + 1}", "ratings")
            panels.append(Section(title, [Paragraph("○ baseline \xa0 ● variant", "key"), table], "panel"))
    if panels:
        yield pairs(panels)
    if standings := _teams(changes, teams):
        outcomes = [change.metric for change in measured if change.metric.group == "outcomes"]
        yield Heading("Standings")
        yield Paragraph(" ".join(f"{it.label}: {changes[it.name].cells()[2]}." for it in outcomes), "lede")
        yield Table(standings, "Standings", f"teams-{number}", "sortable")


def _by_a_rating(change: Change) -> bool:
    return change.metric.family in BREAKDOWNS


def _any_news(changes: Sequence[Change]) -> bool:
    """With one season nothing has an interval, and then any difference is shown."""
    unjudged = all(change.verdict in ("no interval", "not measured") for change in changes)
    return any(abs(change.estimate) > 0 if unjudged else change.verdict == "changed" for change in changes)


def _levels(changes: Sequence[Change]) -> list[Column]:
    return columns_of(("Baseline", "Variant", "Change"), (change.cells()[1:] for change in changes), 0)


def _figures(title: str, changes: Sequence[Change]) -> list[Column]:
    intervals, reach = _intervals([(change, change.baseline) for change in changes])
    return [
        words(title, [change.metric.label for change in changes]),
        *_levels(changes),
        Column(f"±{reach:.0%} of the baseline", [], marks=intervals),
        words("Verdict", [VERDICTS[change.verdict] for change in changes]),
    ]


def _by_rating(changes: Sequence[Change]) -> list[Column]:
    marks = [None if math.isnan(c.estimate) else Mark(c.baseline, c.mean, c.mean, hollow=c.baseline) for c in changes]
    ratings = [STAR_SPELLINGS[float(change.metric.name.partition(":")[2])] for change in changes]
    baseline, variant, _ = _levels(changes)
    return [words("Rating", ratings), baseline, variant, Column("0 to 100%", [], marks=marks)]


def _teams(changes: Mapping[str, Change], names: Mapping[str, str]) -> list[Column] | None:
    teams = [team for team in names if not math.isnan(changes[f"points:{team}"].estimate)]
    measures = team_measures(changes)
    first, better = measures[0], -1 if measures[0] == "rank" else 1
    teams.sort(key=lambda team: (-better * changes[f"{first}:{team}"].estimate, -changes[f"points:{team}"].level))
    columns = [words("Team", [names[team] for team in teams])]
    for family in measures:
        rows = [changes[f"{family}:{team}"] for team in teams]
        if all(math.isnan(row.mean) for row in rows):
            continue
        means, keys = (figures("", [getattr(row, name) for row in rows], "g").values for name in ("level", "estimate"))
        shown = [row.show_both()[1] if row.metric.is_odds else row.metric.show(row.level) for row in rows]
        columns.append(Column(TEAM_HEADINGS[family], shown, means))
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
    if math.isnan(change.estimate) or not unit:
        return []
    ends = (change.estimate_low, change.estimate, change.estimate_high)
    return [(change.estimate if math.isnan(end) else end) / unit for end in ends]
