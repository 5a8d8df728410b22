"""The chart of a mood report: valence, arousal and dominance against the baseline, and emotions."""

from datetime import UTC, datetime, timedelta

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from analysis.charts.canvas import EMOTION_COLOURS, MUTED, SERIES, Chart, figure, finish, label
from analysis.drift import Window, average
from analysis.messages import Mood
from analysis.reports.mood import MoodReport

MOST_POINTS = 48
MOST_EMOTIONS = 5
SHORTEST_SPAN = timedelta(seconds=10)
_MEANINGS = {"valence": "pleasantness", "arousal": "energy", "dominance": "sense of control"}


def time_axis(axes: Axes) -> None:
    """Label an axis of datetimes sparsely enough for a phone."""
    locator = AutoDateLocator(minticks=2, maxticks=5)
    axes.xaxis.set_major_locator(locator)
    # By year, month, day, hour, minute and second. A bare day of the month would look like an hour.
    formats = ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S"]
    rounder = ["%Y", "%b", "%d %b", "%d %b", "%H:%M", "%H:%M:%S"]
    axes.xaxis.set_major_formatter(
        ConciseDateFormatter(locator, formats=formats, zero_formats=rounder, show_offset=False)
    )
    axes.set_xlabel("time (UTC)")


def _points(windows: list[Window]) -> list[tuple[datetime, Mood]]:
    step = -(-len(windows) // MOST_POINTS)
    groups = (windows[start : start + step] for start in range(0, len(windows), step))
    return [
        (datetime.fromtimestamp(group[-1].end, UTC), average([window.mood for window in group]))
        for group in groups
    ]


def share_bars(
    axes: Axes, names: list[str], shares: list[float], colours: list[str], notes: list[str]
) -> None:
    """Draw a bar for each name, with a note at its end in place of a scale."""
    bars = axes.barh(range(len(names)), shares, color=colours)
    axes.bar_label(bars, notes, padding=4)
    axes.set_yticks(range(len(names)), names)
    axes.set(xticks=[], xlim=(0, max(0.01, *shares) * 1.35))
    axes.invert_yaxis()
    axes.grid(False)
    axes.spines["bottom"].set_visible(False)


def _draw_mix(axes: Axes, shares: dict[str, float]) -> None:
    names = [label(emotion, 14) for emotion in shares]
    colours = [EMOTION_COLOURS.get(emotion, MUTED) for emotion in shares]
    share_bars(axes, names, [*shares.values()], colours, [f"{s:.0%}" for s in shares.values()])
    axes.set_title("Emotions")


def mood_chart(report: MoodReport) -> Chart:
    """Draw a mood report."""
    times, moods = zip(*_points(report.windows), strict=True)
    mix = dict(list(report.emotions.items())[:MOST_EMOTIONS])
    with figure(6.2 + 0.3 * len(mix)) as drawing:
        *panels, bars = drawing.subplots(4, height_ratios=[1, 1, 1, 0.25 * len(mix) + 0.05])
        for axes, name, (colour, marker) in zip(panels, _MEANINGS, SERIES, strict=False):
            usual, values = getattr(report.baseline, name), [getattr(m, name) for m in moods]
            reach = max(1.0, *(abs(value - usual) * 1.2 for value in values))
            axes.axhline(usual, color=MUTED, linestyle="--", linewidth=1.4)
            axes.plot(times, values, color=colour, marker=marker, markersize=5)
            axes.set_ylim(max(1, usual - reach), min(10, usual + reach))
            axes.set_title(f"{name.capitalize()}: {_MEANINGS[name]}")
            axes.set_title(
                f"- - usual {usual:.1f}", loc="right", color=MUTED, weight="normal", size=12
            )
            if axes is not panels[-1]:
                axes.sharex(panels[-1])
                axes.tick_params(labelbottom=False)
        if max(times) - min(times) < SHORTEST_SPAN:
            panels[-1].set_xlim(min(times) - SHORTEST_SPAN, max(times) + SHORTEST_SPAN)
        time_axis(panels[-1])
        _draw_mix(bars, mix)
        levels = ", ".join(
            f"{name} {getattr(report.mood, name):.1f} (usual {getattr(report.baseline, name):.1f})"
            for name in _MEANINGS
        )
        shares = ", ".join(f"{emotion} {share:.0%}" for emotion, share in mix.items())
        return finish(drawing, f"{report.sentence} On average: {levels}. Emotions: {shares}.")
