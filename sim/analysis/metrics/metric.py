"""What a metric is, and how its figures are written."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from sim.analysis.wording import percent

Group = Literal["games", "playoffs", "house", "shootouts", "penalty shots", "odds", "outcomes", "teams"]
NOT_MEASURED = "n/a"


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    group: Group
    above: str = ""  # the count that is divided; exact odds have none
    below: str = ""  # the count that it is divided by
    share: bool = False  # from 0 to 1, and shown as a percentage
    places: int = 1
    headline: bool = True  # false for a detail, such as one of a breakdown by rating or team

    @property
    def in_a_sentence(self) -> str:
        return self.label if self.group == "teams" else self.label[0].lower() + self.label[1:]

    def show(self, value: float) -> str:
        """Such as "6.12" or "31.4%"."""
        if math.isnan(value):
            return NOT_MEASURED
        return percent(value, self.places) if self.share else f"{value:,.{self.places}f}"

    def show_both(self, baseline: float, mean: float) -> tuple[str, str]:
        """With a place or two more, if that is what it takes to tell them apart."""
        finer = (replace(self, places=self.places + more) for more in range(3))
        metric = next((metric for metric in finer if metric.show(baseline) != metric.show(mean)), self)
        return metric.show(baseline), metric.show(mean)

    def show_change(self, difference: float, high: float = math.nan) -> str:
        """Such as "+0.12 ± 0.03", given the top of the interval. A share changes by percentage points."""
        if math.isnan(difference):
            return NOT_MEASURED
        change, margin = (value * (100 if self.share else 1) for value in (difference, high - difference))
        if not change and not margin > 0:
            return "0"
        smallest = margin if margin > 0 else abs(change)
        places = min(max(self.places, -math.floor(math.log10(smallest))), self.places + 3)
        return f"{change:+z,.{places}f}" + (f" ± {margin:,.{places}f}" if margin > 0 else "")
