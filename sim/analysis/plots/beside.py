"""One thing beside another: a run and the real season, or a variant and its baseline."""

import itertools

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis import accuracy, variants
from sim.analysis.plots import style
from sim.analysis.plots.style import BLUE, GREY, MARKS, plot_of
from sim.analysis.wording import STAT_NAMES
from sim.model.errors import InputError, did_you_mean, shown


@plot_of(accuracy.real_against_simulated, "name", size=lambda _: (style.WIDTH, 3.6))
def plot_real_against_simulated(table: pd.DataFrame, ax: Axes, *, stat: str | None = None) -> None:
    """Each card's or team's mean season against the real one, in `stat`: by default goals, save_pct or points."""
    stats = [column.removeprefix("real_") for column in table.columns if column.startswith("real_")]
    stat = stat or next((usual for usual in ("goals", "save_pct", "points") if usual in stats), "")
    if stat not in stats:
        raise InputError(f"there is no real {shown(stat)} to plot; {did_you_mean(stat, stats or ['goals'])}")
    if stat == "save_pct" and "regular" in table:  # a few games' figure says little, and would set the scale
        table = table[table.regular]
    known = table.dropna(subset=[stat, f"real_{stat}"])
    if known.empty:
        style.say_empty(ax)
        return
    real, simulated = known[f"real_{stat}"], known[stat]
    ax.plot(real, simulated, "o", color=BLUE, markersize=4, markeredgewidth=0, alpha=0.45 if len(known) > 99 else 0.8)
    ends = min(ax.get_xlim()[0], ax.get_ylim()[0]), max(ax.get_xlim()[1], ax.get_ylim()[1])
    ax.plot(ends, ends, color=GREY, linewidth=0.8, zorder=1)
    ax.set(xlim=ends, ylim=ends)
    who = "Teams" if "player_id" not in table else "Goalies" if "save_pct" in stats else "Skaters"
    style.describe(ax, f"{who}' {STAT_NAMES.get(stat, stat).lower()}", "Real", "Simulated")


def _size_for_variants(table: pd.DataFrame) -> tuple[float, float]:
    kinds = table.variant.nunique()
    height = max(table.metric.nunique() * (style.ROW + 0.06 * (kinds - 1)), kinds * style.ROW)
    return style.WIDTH + 1, 1.2 + 0.2 * (kinds // 3) + height


@plot_of(variants.by_variant, "label", "is_share", "variant", *variants.FIGURES, size=_size_for_variants)
def plot_by_variant(table: pd.DataFrame, ax: Axes, *, change: bool = False) -> None:
    """Each variant's figure for each metric or, with `change`, its difference from the baseline and the interval."""
    moved = (table.difference.fillna(0) != 0) | (table.high > table.low)
    moves = moved.groupby(table.variant, sort=False).any()
    # Grey is for a first variant that never moves, as a baseline does not.
    marks = dict(zip(moves.index, itertools.cycle(MARKS[int(moves.iloc[0]) :])))
    table = table.dropna(subset="difference" if change else "mean")
    if change and moves.any():
        table = table[table.variant.isin(moves.index[moves])]
    if table.empty:
        style.say_empty(ax)
        return
    labels, groups = list(table.label.unique()), table.groupby("variant", sort=False)
    alone = len(labels) == 1  # then the rows are the variants
    title, names = (labels[0], list(table.variant)) if alone else _title_and_rest(labels)
    rows = style.name_rows(ax, names, longest=36)
    for number, (variant, own) in enumerate(groups):
        shift = (number - (len(groups) - 1) / 2) * 0.7 / len(groups)
        places = [number] if alone else own.label.map(labels.index) + shift
        colour, marker = marks[variant]
        values = own.difference if change else own["mean"]
        # The space keeps in the legend a name that starts with an underscore.
        ax.plot(values, places, marker, color=colour, markersize=5, label=f" {variant}")
        if change:
            ax.hlines(places, own.low, own.high, color=colour, linewidth=1)
    for row in rows[1::2]:
        ax.axhspan(row - 0.5, row + 0.5, color=style.WASH, zorder=0)
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    if table.is_share.all():
        style.in_percent(ax.xaxis)
    style.describe(ax, title, "Change from the baseline, with its 95% interval" if change else "", grid="x")
    if not alone:
        style.legend(ax)


def _title_and_rest(labels: list[str]) -> tuple[str, list[str]]:
    """The words that all the labels start or end with make a title, and the rest tell them apart."""
    words = [label.split() for label in labels]
    start, end = _shared(words), _shared([own[::-1] for own in words])
    if end and not start:
        return " ".join(words[0][-end:]).capitalize(), [" ".join(own[:-end]) for own in words]
    return " ".join(words[0][:start]).rstrip(",:") or "By variant", [" ".join(own[start:]) for own in words]


def _shared(words: list[list[str]]) -> int:
    """How many first words are common to all, leaving each at least one."""
    alike = [len(set(nth)) == 1 for nth in zip(*words, strict=False)]
    return [*alike[:-1], False].index(False)
