"""Some of a comparison's metrics, variant by variant."""

from typing import Any

import pandas as pd

from sim.model.errors import InputError
from sim.model.words import did_you_mean, shown

FIGURES = ("mean", "baseline", "difference", "low", "high", "verdict", "estimate", "estimate_low", "estimate_high")


def by_variant(comparison: Any, *metrics: str) -> pd.DataFrame:
    """A row per metric and variant, with a label and a verdict. "points" stands for every team's "points:TEAM"."""
    if not hasattr(comparison, "runs"):
        raise InputError(f"by_variant needs a comparison, as from sim.compare, not a {type(comparison).__name__}")
    known = comparison.metrics
    chosen = [] if metrics else [name for name, metric in known.items() if metric.headline]
    for asked in metrics:
        if not (found := [name for name in known if asked in (name, name.partition(":")[0])]):
            families = dict.fromkeys(name.partition(":")[0] for name in known)
            raise InputError(f"a comparison has no metric {shown(asked)}; {did_you_mean(str(asked), families)}")
        chosen += found
    changes = {variant: comparison.changes(variant) for variant in comparison.runs}
    rows = [
        (name, known[name].label, known[name].share, variant, *(getattr(own[name], figure) for figure in FIGURES))
        for name in dict.fromkeys(chosen)
        for variant, own in changes.items()
        if name in own
    ]
    return pd.DataFrame(rows, columns=["metric", "label", "is_share", "variant", *FIGURES])
