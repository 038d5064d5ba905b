"""`hockeysim compare`."""

import textwrap
from typing import TYPE_CHECKING

from sim.cli.playing import playing_command
from sim.cli.terminal import heading, say, show_table

if TYPE_CHECKING:
    from sim.analysis.comparison import Comparison

WIDTH, WIDEST_HEADING, MOST_THE_SAME = 80, 12, 3
HOW_TO_READ = (
    "± gives the 95% interval of a change, paired by season. Shares change by percentage points. "
    "A change is called clear only if it stands out among all the figures like it."
)
LEFT_OUT = {"not measured": "Not measured", "unclear": "No clear change", "same": "Exactly the same"}


def _show(comparison: "Comparison") -> None:
    from sim.analysis import wording
    from sim.store.comparison_folder import REPORT, TABLE

    baseline = comparison.runs[comparison.baseline]
    _say(f"{wording.seasons_played(baseline)} of each variant on the same dice, seed {baseline.settings['seed']}.")
    for variant, findings in comparison.findings.items():
        heading(f"{variant} against {comparison.baseline}")
        for finding in findings:
            _say(finding, "- ")
    for variant, differences in comparison.differences.items():
        heading(f"What changes with {variant}")
        for difference in differences:
            _say(difference, "  ")
        _show_changes(comparison, variant)
    say()
    for note in comparison.notes:
        _say(note)
    if len(comparison.seasons) > 1:
        _say(HOW_TO_READ)
    if any("shootout_odds" in comparison.changes(variant, brief=True) for variant in comparison.findings):
        _say("Shootout odds are exact, from every skater's card on an average goalie.")
    say(f"Every figure, by rating and by team, is in {comparison.folder / TABLE}")
    say(f"The page with plots is {comparison.folder / REPORT}")


def _show_changes(comparison: "Comparison", variant: str) -> None:
    from sim.analysis.comparison.findings import in_a_sentence

    news = comparison.changes(variant, brief=True)
    if news:
        names = [comparison.baseline, variant]
        say()
        columns = names if max(map(len, names)) <= WIDEST_HEADING else ["Baseline", "Variant"]
        show_table(["Regular season", *columns, "Change"], [change.cells() for change in news.values()])
    rest = [change for name, change in comparison.changes(variant).items() if name not in news]
    rest = [change for change in rest if change.metric.headline and change.metric.group not in ("odds", "outcomes")]
    said = []
    for verdict, title in LEFT_OUT.items():
        labels = [in_a_sentence(change) for change in rest if change.verdict == verdict]
        if verdict == "same" and len(labels) > MOST_THE_SAME + 1:
            labels[MOST_THE_SAME:] = [f"and the other {len(labels) - MOST_THE_SAME}"]
        if labels:
            said.append(f"{title}: {', '.join(labels)}.")
    if said:
        say()
    for text in said:
        _say(text)


def _say(text: str, bullet: str = "") -> None:
    # A figure is kept on one line with its margin.
    lines = textwrap.wrap(
        text.replace(" ± ", "\xa0±\xa0"),
        WIDTH,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )
    say("\n".join(lines).replace("\xa0", " "))


compare = playing_command("compare", _show, "Play house rules or trades on the same dice, and say what changes.")
