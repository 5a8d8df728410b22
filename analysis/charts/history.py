"""The chart of a replayed log: each channel's heat over time, with the incidents that opened."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
from matplotlib.dates import date2num

from analysis.charts.canvas import GRID, INK, MUTED, RED, Chart, figure, finish, label
from analysis.charts.mood import time_axis
from analysis.history.heat import STEPS, Heat

WIDTH_INCHES = 8.5
LOWEST_TOP = 3.0
"""The scale reaches at least this heat, or a single rude remark would look like a war."""
FILL = 0.78
CROWDED = 20


class HeatRow(NamedTuple):
    """A channel's line: its peaks, which are empty if it stayed cool, and its incidents' times."""

    name: str
    peaks: Sequence[float]
    opened: Sequence[float]


def heat_chart(rows: Sequence[HeatRow], heat: Heat, top: float) -> Chart:
    """Draw channels one above another. `top` is the heat that fills a row."""
    origin = date2num(datetime.fromtimestamp(heat.start, UTC))
    edges = origin + np.arange(STEPS + 1) * heat.step / 86_400
    top = max(top, LOWEST_TOP)
    with figure(1.3 + len(rows) * (0.7 if len(rows) <= 5 else 0.45), WIDTH_INCHES) as drawing:
        axes = drawing.subplots()
        floors = range(len(rows) - 1, -1, -1)
        marks: list[tuple[float, float]] = []
        for floor, row in zip(floors, rows, strict=True):
            axes.axhline(floor, color=GRID, linewidth=1.2, zorder=1)
            tops = floor + FILL * np.array(row.peaks or [0] * STEPS) / top
            if row.peaks:
                axes.stairs(tops, edges, baseline=floor, fill=True, color=RED, zorder=2)
            for time in row.opened:
                step = min(STEPS - 1, int((time - heat.start) / heat.step))
                marks.append(((edges[step] + edges[step + 1]) / 2, tops[step] + 0.12))
        if marks:
            size = 4 if len(set(marks)) > CROWDED * len(rows) else 7
            axes.plot(*zip(*marks, strict=True), "v", markersize=size, color=INK, clip_on=False)
        axes.set_yticks([floor + 0.15 for floor in floors], [label(row.name, 21) for row in rows])
        axes.tick_params(axis="y", length=0, labelcolor=INK)
        axes.yaxis.grid(False)
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.set(xlim=(edges[0], edges[-1]), ylim=(-0.05, len(rows)), title="Heat")
        key = f"▼ an incident opens; each row runs from 0 to {top:.0f}"
        axes.set_title(key, loc="right", color=MUTED, weight="normal", size=12)
        time_axis(axes)
        described = (
            f"{label(row.name)}: peak {max(row.peaks, default=0):.1f}, incidents {len(row.opened)}."
            for row in rows
        )
        return finish(drawing, f"Heat over time. {' '.join(described)}")
