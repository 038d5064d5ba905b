"""What a comparison says of itself, in a terminal or a notebook."""

from collections.abc import Iterator

from sim.analysis.wording import counted
from sim.pages.view import Block, Heading, Paragraph, Table
from sim.studies.comparison.comparison import Comparison

WIDEST_HEADING, MOST_THE_SAME = 12, 3
HOW_TO_READ = (
    "± gives the 95% interval of a change, paired by season. Shares change by percentage points. "
    "A change is called clear only if it stands out among all the figures that were looked at."
)
LEFT_OUT = {"not measured": "Not measured", "unclear": "No clear change", "same": "Exactly the same"}


def comparison_view(comparison: Comparison) -> Iterator[Block]:
    if not comparison.seasons or not comparison.findings:
        yield Paragraph(f"{comparison.folder} has no two variants with seasons to compare; finish it with --resume.")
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
