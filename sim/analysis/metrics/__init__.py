"""The one register of metrics. A metric is one count over another, such as goals over games.

`register` names the metrics, and `counting` makes the counts from the kernel's rows or from a stored run.
"""

from sim.analysis.metrics.counting import Counts, count_seasons, ratios_of, stored_rows
from sim.analysis.metrics.metric import Metric
from sim.analysis.metrics.register import METRICS, exact_metrics, metrics_for

__all__ = ["METRICS", "Counts", "Metric", "count_seasons", "exact_metrics", "metrics_for", "ratios_of", "stored_rows"]
