"""The chart of a pulse: the hottest channels, the trend, and the hours of the day."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.charts.canvas import BLUE, RED, Chart, figure, finish, label
from analysis.charts.mood import share_bars, time_axis
from analysis.reports.pulse import Count, Pulse

MOST_CHANNELS, MOST_BARS = 5, 30
MARKS = {"escalating": "▲", "easing": "▼"}


def _draw_trend(axes: Axes, hours: Mapping[int, Count]) -> None:
    span = max(hours) - min(hours) + 1
    step = next((s for s in (1, 3, 6, 24) if span <= s * (MOST_BARS + 1)), 7 * 24)
    totals: defaultdict[int, Count] = defaultdict(Count)
    for hour, count in hours.items():
        totals[hour - hour % step] += count
    starts = [datetime.fromtimestamp(hour * 3600, UTC) for hour in totals]
    shares = [count.share for count in totals.values()]
    axes.bar(starts, shares, timedelta(hours=0.85 * step), align="edge", color=BLUE)  # type: ignore[arg-type]
    end = max(starts) + timedelta(hours=step)
    axes.set(xlim=(min(*starts, end - timedelta(hours=6)), end), ylim=(0, max(0.04, *shares) * 1.1))
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    time_axis(axes)


def pulse_chart(pulse: Pulse, names: Mapping[int, str]) -> Chart:
    """Draw a pulse, given its channels' names."""
    top = list(pulse.channels.items())[:MOST_CHANNELS]
    titles = [label(f"#{names[channel]}", 16) for channel, _ in top]
    with figure(5.4 + 0.32 * len(top)) as drawing:
        where, trend, when = drawing.subplots(3, height_ratios=[0.25 * len(top) + 0.05, 1, 1])
        share_bars(
            where,
            titles,
            [change.whole.share for _, change in top],
            [RED if change.trend == "escalating" else BLUE for _, change in top],
            [f"{change.whole.share:.1%} {MARKS.get(change.trend, '')}" for _, change in top],
        )
        where.set_title("Hostile share, by channel")
        _draw_trend(trend, pulse.hours)
        trend.set_title(f"Hostile share: {pulse.overall.trend}")
        counts = [count.hostile for count in pulse.by_hour_of_day]
        when.bar(range(24), counts, 0.85, align="edge", color=BLUE)
        when.set(title="Hostile messages, by hour", xlabel="hour of the day (UTC)")
        when.set(xlim=(0, 24), xticks=range(0, 25, 6), ylim=(0, max(1, *counts) * 1.1))
        when.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        places = ", ".join(
            f"{title} {change.whole.share:.1%} and {change.trend}"
            for title, (_, change) in zip(titles, top, strict=True)
        )
        peak = "" if pulse.hottest_hour is None else f" Most came at {pulse.hottest_hour}:00 UTC."
        return finish(drawing, f"{pulse.sentence} By channel: {places}.{peak}")
