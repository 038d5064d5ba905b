"""What a sweep says of itself, in a terminal, a notebook or its report."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from sim.analysis.wording import counted, listed
from sim.pages.report import settings, tables
from sim.pages.view import Block, Heading, Paragraph, Table
from sim.studies.choices import as_column, written
from sim.studies.sweeping.sweep import StoredSweep

MOST_ROWS, MOST_COLUMNS, MOST_PLOTS = 24, 3, 8


def sweep_view(sweep: StoredSweep) -> Iterator[Block]:
    yield Paragraph(f"{_scope(sweep)}, seed {sweep.manifest['settings']['seed']}.")
    for name, findings in sweep.findings.items():
        yield Heading(name)
        yield from (Paragraph(f"- {finding}") for finding in findings)
    if _points(sweep) <= MOST_ROWS:
        yield Table.of(_columns(sweep, MOST_COLUMNS), len(sweep.vary))
    yield from map(Paragraph, ["", *_notes(sweep)])


def sweep_page(sweep: StoredSweep) -> dict[str, Any]:
    from sim.pages.report.pictures import drawn

    manifest, pictures = sweep.manifest, []
    for metric in sweep.main_metrics(MOST_PLOTS):
        held = [name for name in sweep.effects if name not in sweep.mattering(metric.name)]
        caption = f"With {listed(f'{name} = {written(sweep.vary[name][0])}' for name in held)}." if held else ""
        pictures.append(drawn(partial(sweep.plot, metric.name), caption=caption))
    return {
        **{key: manifest[key] for key in ("league", "engine", "notices")},
        "scope": _scope(sweep),
        "seed": manifest["settings"]["seed"],
        "findings": sweep.findings,
        "notes": settings.to_be_mailed(_notes(sweep)),
        "pictures": pictures,
        "points": _columns(sweep, MOST_PLOTS),
        "settings": settings.listed(manifest["settings"]),
    }


def _points(sweep: StoredSweep) -> int:
    return math.prod(map(len, sweep.vary.values()))


def _scope(sweep: StoredSweep) -> str:
    dice = "" if "seed" in sweep.vary else " on the same dice"
    return f"{counted(_points(sweep), 'point')} of {counted(sweep.seasons, 'season')} each{dice}"


def _notes(sweep: StoredSweep) -> list[str]:
    notes = list(sweep.manifest["notes"])
    if len(sweep.effects) > 1:
        notes.append("Unless a sentence says otherwise, the other settings are at their first values.")
    if sweep.seasons == 1:
        return [*notes, "One season gives no intervals, so any difference may be luck."]
    return [*notes, "A difference is called clear only if it stands out among all those that were looked at."]


def _columns(sweep: StoredSweep, most: int) -> list[tables.Column]:
    """A row for each point."""
    points = list(product(*map(as_column, sweep.vary.values())))
    columns = [
        tables.words(name, map(written, own)) for name, own in zip(sweep.vary, zip(*points, strict=True), strict=True)
    ]
    for metric in sweep.main_metrics(most):
        rows = sweep.table[sweep.table.metric == metric.name]
        means = dict(zip(rows[list(sweep.vary)].itertuples(index=False, name=None), rows["mean"], strict=True))
        columns.append(tables.figures(metric.label, [means.get(point, math.nan) for point in points], metric.show))
    return columns
