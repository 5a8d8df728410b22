"""The charts of `simmer compare`: engines' timelines of one text, and their accuracy."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.charts.canvas import BLUE, ORANGE, SERIES, Chart, figure, finish, label
from analysis.charts.timeline import emotion_rows
from analysis.reports.accuracy import Accuracy
from analysis.reports.timeline import Timeline


def _short(engine: str) -> str:
    """Keep the end of a path or hub name, which is what tells it from others."""
    return label(engine.rstrip("/").rpartition("/")[2], 32)


def comparison_chart(timelines: Mapping[str, Timeline]) -> Chart:
    """Draw a line of emotions for each engine's timeline of the same text."""
    lines = {
        engine: {n: s.signals.emotion or "" for n, s in enumerate(t.sentences, 1) if s.signals}
        for engine, t in timelines.items()
    }
    rows = emotion_rows([emotion for line in lines.values() for emotion in line.values()])
    count = max(len(timeline.sentences) for timeline in timelines.values())
    # Engines that agree would hide one another.
    gap = min(0.14, 0.6 / len(lines))
    with figure(1.5 + 0.5 * len(rows) + 0.3 * len(lines)) as drawing:
        axes = drawing.subplots()
        described = []
        for place, (engine, (colour, marker)) in enumerate(zip(lines, cycle(SERIES))):
            line, lift = lines[engine], gap * ((len(lines) - 1) / 2 - place)
            name = f"{_short(engine)}: drift {timelines[engine].drift.score:.2f}"
            heights = [rows.index(emotion) + lift for emotion in line.values()]
            size = 4 if count > 30 else 9
            axes.plot(list(line), heights, color=colour, marker=marker, markersize=size, label=name)
            described.append(f"{name} ({', '.join(line.values())}).")
        axes.set_yticks(range(len(rows)), [label(row, 14) for row in rows])
        axes.set(xlim=(0.7, count + 0.3), ylim=(-0.6, len(rows) - 0.4))
        axes.set(title="Emotion by sentence", xlabel="sentence")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        drawing.legend(handles=axes.lines, loc="outside lower left")
        return finish(drawing, " ".join(described))


def accuracy_chart(results: Sequence[Accuracy]) -> Chart:
    """Draw each engine's accuracy and macro-F1."""
    with figure(1.4 + 0.8 * len(results)) as drawing:
        axes = drawing.subplots()
        for name, values, lift, colour in (
            ("accuracy", [result.accuracy for result in results], -0.2, BLUE),
            ("macro-F1", [result.macro_f1 for result in results], 0.2, ORANGE),
        ):
            places = [n + lift for n in range(len(results))]
            bars = axes.barh(places, values, 0.36, color=colour, label=name)
            axes.bar_label(bars, fmt="{:.1%}", padding=3)
        axes.set_yticks(range(len(results)), [label(_short(r.engine), 18) for r in results])
        axes.set(xlim=(0, 1.22), xticks=[0, 0.5, 1], title="Agreement with the labels")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.grid(False)
        axes.invert_yaxis()
        drawing.legend(loc="outside lower left", ncols=2)
        alt = (
            f"{r.engine}: accuracy {r.accuracy:.1%}, macro-F1 {r.macro_f1:.1%}." for r in results
        )
        return finish(drawing, " ".join(alt))
