"""The chart of a text: each sentence's emotion, and its anger and hostility."""

from matplotlib.ticker import MaxNLocator

from analysis.charts.canvas import (
    EMOTION_COLOURS,
    MUTED,
    SERIES,
    Chart,
    figure,
    finish,
    label,
)
from analysis.reports.timeline import Timeline


def emotion_rows(emotions: list[str]) -> list[str]:
    """Order the emotions that occur from unpleasant to pleasant, with an engine's own last."""
    return [e for e in dict.fromkeys([*EMOTION_COLOURS, *sorted(emotions)]) if e in emotions]


def timeline_chart(timeline: Timeline) -> Chart:
    """Draw a timeline that has at least one scored sentence."""
    scored = {n: s.signals for n, s in enumerate(timeline.sentences, 1) if s.signals}
    numbers, emotions = list(scored), [s.emotion or "neutral" for s in scored.values()]
    rows = emotion_rows(emotions)
    heights = [rows.index(emotion) for emotion in emotions]
    drift, crowded = timeline.drift, len(numbers) > 30
    upper = 0.9 + 0.32 * len(rows)
    with figure(upper + 2.9) as drawing:
        top, bottom = drawing.subplots(2, sharex=True, height_ratios=[upper, 1.9])
        top.plot(numbers, heights, color=MUTED, linewidth=1.4)
        colours = [EMOTION_COLOURS.get(emotion, MUTED) for emotion in emotions]
        top.scatter(numbers, heights, s=25 if crowded else 150, c=colours, zorder=3)
        top.set_yticks(range(len(rows)), [label(row, 14) for row in rows])
        top.set(ylim=(-0.6, len(rows) - 0.4), title=f"Drift {drift.score:.2f}, {drift.trend}")
        for name, (colour, marker) in zip(("hostility", "anger"), SERIES, strict=False):
            values = [getattr(signals, name) for signals in scored.values()]
            bottom.plot(numbers, values, color=colour, marker="" if crowded else marker, label=name)
        bottom.set(ylim=(-0.06, 1.06), yticks=[0, 0.5, 1], xlabel="sentence")
        bottom.set_xlim(0.5, len(timeline.sentences) + 0.5)
        bottom.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        bottom.legend(loc="lower left", bbox_to_anchor=(-0.03, 0.98), ncols=2)
        alt = f"Drift {drift.score:.2f}, {drift.trend}. Emotion by sentence: {', '.join(emotions)}."
        return finish(drawing, alt)
