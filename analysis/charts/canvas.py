"""What every chart shares.

A chart is narrow with large type, for a phone. It has its own opaque background, so it reads the
same in light and dark themes. Colours are Okabe and Ito's, and never the only cue.
"""

import asyncio
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import Any, TypeVarTuple

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

WIDTH_INCHES, DPI = 6.0, 130
INK, MUTED, GRID, PAPER = "#1f2328", "#59636e", "#dde1e6", "#ffffff"
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9",
)  # fmt: skip
SERIES = ((BLUE, "o"), (RED, "s"), (GREEN, "^"), (PURPLE, "D"), (ORANGE, "v"), (SKY, "P"))
"""A colour and a marker for each line of a chart."""
EMOTION_COLOURS = {
    "anger": RED, "disgust": GREEN, "fear": INK, "sadness": BLUE, "neutral": "#9aa4af",
    "surprise": SKY, "love": PURPLE, "joy": ORANGE,
}  # fmt: skip
LONGEST_ALT = 1024

_STYLE: dict[Any, Any] = {
    "font.size": 13,
    "text.color": INK,
    "text.parse_math": False,  # a member's "$" is a dollar sign
    "figure.facecolor": PAPER,
    "figure.constrained_layout.h_pad": 0.09,  # Discord rounds an image's corners
    "figure.constrained_layout.w_pad": 0.12,
    "axes.titlelocation": "left",
    "axes.titlesize": 14,
    "axes.titleweight": "bold",
    "axes.edgecolor": GRID,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 2.4,
    "legend.frameon": False,
    "timezone": "UTC",
}
# Matplotlib's style is global, and its fonts are not safe to share between threads.
_DRAWING = threading.Lock()
# Each thread that draws keeps fonts and buffers of its own, so the bot draws on one.
_ARTIST = ThreadPoolExecutor(1, "charts")

Inputs = TypeVarTuple("Inputs")


@dataclass(frozen=True, slots=True)
class Chart:
    """A picture, and what it shows in words."""

    png: bytes
    alt: str


@contextmanager
def figure(height: float, width: float = WIDTH_INCHES) -> Iterator[Figure]:
    """Give a styled figure. Draw on it and call `finish` inside the block, off the event loop."""
    with _DRAWING, mpl.rc_context(_STYLE), warnings.catch_warnings():
        # The warning would put a member's characters in the log.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        drawing = Figure((width, height), DPI, layout="constrained")
        FigureCanvasAgg(drawing)
        try:
            yield drawing
        finally:
            drawing.clear()


def finish(drawing: Figure, alt: str) -> Chart:
    """Render a figure."""
    png = BytesIO()
    drawing.savefig(png, format="png", pil_kwargs={"compress_level": 3})
    return Chart(png.getvalue(), alt[:LONGEST_ALT])


async def drawn(chart: Callable[[*Inputs], Chart], *inputs: *Inputs) -> Chart:
    """Draw a chart off the event loop."""
    return await asyncio.get_running_loop().run_in_executor(_ARTIST, chart, *inputs)


def label(text: str, longest: int = 28) -> str:
    """Fit a member's or a channel's name on one short line."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
