"""The small chart on an alert card: how the incident's heat rose."""

from matplotlib.ticker import MaxNLocator

from analysis.charts.canvas import INK, MUTED, RED, Chart, figure, finish
from analysis.detection.incidents import Incident

_UNITS = (("hours", 3600), ("minutes", 60), ("seconds", 1))


def rise_chart(incident: Incident) -> Chart:
    """Draw the heat after each hostile message, against the level that raises an alert."""
    evidence = incident.evidence
    span = evidence[-1].time - evidence[0].time
    unit, seconds = next((u for u in _UNITS if span >= 3 * u[1]), _UNITS[-1])
    times = [(e.time - evidence[0].time) / seconds for e in evidence]
    heats, top = [e.heat for e in evidence], max(1.0, incident.peak) * 1.2
    with figure(2.1) as drawing:
        # Fixed margins, since fitting them would double the time to draw a card.
        drawing.set_layout_engine("none")
        axes = drawing.add_axes((0.075, 0.26, 0.9, 0.58))
        axes.axhline(1, color=MUTED, linestyle="--", linewidth=1.4)
        axes.fill_between(times, heats, color=RED, alpha=0.12, linewidth=0)
        axes.plot(times, heats, color=RED, marker="o", markersize=6)
        for time, entry in zip(times, evidence, strict=True):
            if entry.threat:
                axes.plot(time, entry.heat, color=INK, marker="X", markersize=12)
        reach = max(1.0, times[-1])
        axes.set(xlim=(-0.03 * reach, 1.03 * reach), ylim=(0, top))
        axes.set(title="Heat", xlabel=f"{unit} from the first hostile message")
        key = "✖ threat    " if incident.threats else ""
        axes.set_title(f"{key}- - alert level", loc="right", color=MUTED, weight="normal", size=12)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        return finish(
            drawing,
            f"Over {incident.count} hostile messages in {times[-1]:.0f} {unit}, heat went from "
            f"{heats[0]:.1f} to a peak of {incident.peak:.1f}. An alert is raised at 1.",
        )
