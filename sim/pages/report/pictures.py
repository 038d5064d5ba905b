"""Plots as pictures inside a page."""

import base64
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.analysis.plots.style import HEIGHT, WIDTH

# Text is left to the browser, which has fonts for every name. A fixed salt makes a run give the same file each time.
AS_TEXT = {"svg.fonttype": "none", "svg.hashsalt": "hockeysim"}
STYLE = '<style type="text/css">'
PAGE_FONT = 'text{font-family:-apple-system,"Segoe UI",Roboto,Helvetica,Arial,sans-serif!important}'


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    source: str


def picture(plot: Any, table: pd.DataFrame, caption: str = "", **options: Any) -> Picture:
    return drawn(partial(plot, table, **options), plot.size(table), caption)


def drawn(draw: Callable[..., Axes], size: tuple[float, float] = (WIDTH, HEIGHT), caption: str = "") -> Picture:
    """`draw` takes `ax=`."""
    svg = io.StringIO()
    with matplotlib.style.context(["default", AS_TEXT]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = Figure(size, layout="constrained")
        ax = draw(ax=figure.subplots())
        title = ax.get_title("left")
        ax.set_title("", loc="left")  # the page sets it, so that it wraps and can be searched for
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    content = svg.getvalue().replace(STYLE, STYLE + PAGE_FONT, 1)
    return Picture(title, caption, "data:image/svg+xml;base64," + base64.b64encode(content.encode()).decode())
