"""What every plot shares, and plots as pictures for a page. Nothing here touches matplotlib's global settings."""

import base64
import functools
import io
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from sim.display.blocks import Plot
from sim.model.errors import InputError

# Okabe and Ito's blue and vermilion, which colour-blind readers can tell apart. Shape or lightness differs too.
BLUE, VERMILION, PALE_BLUE = "#0072b2", "#d55e00", "#a6cee6"
INK, GREY, RULE, WASH = "#1b2430", "#5b6675", "#dfe3e8", "#f3f7fa"
MARKS = ((GREY, "o"), (BLUE, "s"), (VERMILION, "^"), (INK, "D"), ("#cc79a7", "v"), ("#009e73", "P"), ("#e69f00", "X"))
SHADES = LinearSegmentedColormap.from_list("shades", ["#f1f6fa", PALE_BLUE, "#005a8e"])
TEXT_SIZE = 9
WIDTH, HEIGHT, ROW = 4.7, 2.8, 0.19  # inches

Draw = Callable[..., None]
Size = Callable[[pd.DataFrame], tuple[float, float]]

# Text is left to the browser, which has fonts for every name. A fixed salt makes a run give the same file each time.
AS_TEXT = {"svg.fonttype": "none", "svg.hashsalt": "hockeysim"}
STYLE = '<style type="text/css">'
PAGE_FONT = 'text{font-family:-apple-system,"Segoe UI",Roboto,Helvetica,Arial,sans-serif!important}'
# On a page a plot is narrower, and its letters are larger on a phone than on a wide screen. They still fit, as the
# font that matplotlib measures is wider than the page's.
ON_A_PAGE = 0.86, 0.94  # of its width and height
LETTERS = "text{font-size-adjust:.58}@media(min-width:420px){text{font-size-adjust:.45}}"
LONGEST_LEGEND = 36  # letters in one line of it
_drawing = threading.Lock()  # a style holds for every thread while it lasts


def _usual_size(table: pd.DataFrame) -> tuple[float, float]:
    """A plot with a row for each name grows with them."""
    return WIDTH, 1.2 + ROW * max(len(table), 4) if "name" in table else HEIGHT


def plot_of(
    summary: Callable[..., pd.DataFrame], *needs: str, size: Size = _usual_size
) -> Callable[[Draw], Callable[..., Axes]]:
    """Makes a drawing into a plot that takes the summary's frame, or the summary's own arguments."""

    def decorate(draw: Draw) -> Callable[..., Axes]:
        def plot(data: Any, /, *args: Any, ax: Axes | None = None, **options: Any) -> Axes:
            own = {name: options.pop(name) for name in draw.__kwdefaults__ or () if name in options}
            table = data if isinstance(data, pd.DataFrame) else summary(data, *args, **options)
            if table is data and (args or options or not set(needs) <= set(table.columns)):
                raise InputError(
                    f"{draw.__name__} takes either a whole frame from {summary.__name__}, or that function's arguments"
                )
            ax = dressed(ax, size(table))
            if table.empty:
                say_empty(ax)
            else:
                draw(table, ax, **own)
            return ax

        functools.update_wrapper(plot, draw, assigned=("__module__", "__name__", "__qualname__"))
        del plot.__wrapped__  # type: ignore[attr-defined]  # so that help() shows the plot's own arguments
        plot.__doc__ = f"{draw.__doc__}\n\nTakes the frame that `{summary.__name__}` gives, or its arguments."
        vars(plot)["size"] = size
        return plot

    return decorate


def dressed(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """These axes, or those of a new figure, in our style."""
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=size, layout="constrained")
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.spines["bottom"].set_color(GREY)
    ax.tick_params(length=0, pad=5, labelsize=TEXT_SIZE, labelcolor=INK)
    ax.set_axisbelow(True)
    return ax


def say_empty(ax: Axes) -> None:
    ax.set_axis_off()
    ax.text(0.5, 0.5, "Nothing to show", ha="center", color=GREY, transform=ax.transAxes)


def describe(ax: Axes, title: str, x: str = "", y: str = "", grid: str = "y") -> None:
    ax.set_title(title, loc="left", fontsize=TEXT_SIZE + 2, fontweight="bold", color=INK, pad=10)
    ax.set_xlabel(x, fontsize=TEXT_SIZE, color=GREY)
    ax.set_ylabel(y, fontsize=TEXT_SIZE, color=GREY)
    if grid:
        (ax.xaxis if grid == "x" else ax.yaxis).grid(color=RULE, linewidth=0.8)


def legend(ax: Axes) -> None:
    """Under the axis label, where it covers nothing however tall the plot is."""
    below = ax.transAxes + ScaledTranslation(0, -0.45 if ax.get_xlabel() else -0.27, ax.figure.dpi_scale_trans)
    ax.legend(
        loc="upper right",
        bbox_to_anchor=(1, 0),
        bbox_transform=below,
        ncols=3 if len("".join(ax.get_legend_handles_labels()[1][:3])) <= LONGEST_LEGEND else 2,
        frameon=False,
        fontsize=TEXT_SIZE,
        labelcolor=INK,
        borderpad=0,
        columnspacing=1.2,
        handlelength=1.2,
        handletextpad=0.5,
    )


def name_rows(ax: Axes, names: Iterable[str], longest: int = 26) -> np.ndarray:
    """Labels a row for each name from the top down, as plain text, and gives the rows' places."""
    labels = [" ".join("".join(filter(_is_shown, str(name))).split()) for name in names]
    labels = [label if len(label) <= longest else f"{label[: longest - 1]}…" for label in labels]
    rows = np.arange(len(labels))
    ax.set_yticks(rows, labels, parse_math=False)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    return rows


def _is_shown(character: str) -> bool:
    return character.isprintable() or character.isspace()


def in_percent(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def in_whole_numbers(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def label_bars(ax: Axes, bars: Any, labels: Iterable[str]) -> None:
    ax.bar_label(bars, list(labels), padding=3, fontsize=TEXT_SIZE, color=INK)
    ax.margins(0.05, 0.14)


def plot_block(plot: Any, table: pd.DataFrame, caption: str = "", **options: Any) -> Plot:
    """`plot` is one that `plot_of` made."""
    return Plot(partial(plot, table, **options), caption, plot.size(table))


def as_svg(plot: Plot) -> tuple[str, str]:
    """Its title, and the picture as an address that holds it."""
    svg = io.StringIO()
    with _figure(plot, AS_TEXT) as (figure, ax):
        title = ax.get_title("left")
        ax.set_title("", loc="left")  # the page sets it, so that it wraps and can be searched for
        figure.set_size_inches(figure.get_size_inches() * ON_A_PAGE)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    content = svg.getvalue().replace(STYLE, STYLE + PAGE_FONT + LETTERS, 1)
    return title, "data:image/svg+xml;base64," + base64.b64encode(content.encode()).decode()


def as_png(plot: Plot, maker: str) -> bytes:
    picture = io.BytesIO()
    with _figure(plot, {}) as (figure, _):
        figure.savefig(picture, format="png", dpi=150, metadata={"Software": maker})
    return picture.getvalue()


@contextmanager
def _figure(plot: Plot, style: Any) -> Iterator[tuple[Figure, Axes]]:
    with _drawing, matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = Figure(plot.size or (WIDTH, HEIGHT), layout="constrained")
        yield figure, plot.draw(ax=figure.subplots())
