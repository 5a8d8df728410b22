"""The drift paper's page: a text's timeline, drift and overall scores, and engines compared."""

import streamlit as st

from analysis.charts.comparison import comparison_chart
from analysis.charts.timeline import timeline_chart
from analysis.reports.timeline import Timeline, analyze
from bot.cli.commands.analyze import NOTHING_TO_JUDGE
from bot.scorers import build_scorer, chosen_engines
from bot.settings import Settings
from bot.web.widgets import problems_shown, shared_pool, show
from models.engines.choices import BUILT_IN, SHORT_NAMES
from models.errors import SimmerError
from models.extras import has_extra, install_command
from models.signals import VAD, Scorer, Signals

EXAMPLE = (
    "I was so excited for the update! Then it wiped my save, and I'm really sad about that. "
    "Nobody has answered my ticket in a week. This is outrageous and I am furious."
)
MOST_ENGINES = 4
_LEVELS = ("anger", "hostility", "threat")


@st.cache_resource(
    max_entries=MOST_ENGINES,
    show_spinner="Loading the engine, which is downloaded on first use",
    hash_funcs={Settings: Settings.model_dump_json},
)
def _scorer(settings: Settings, choice: str | None) -> Scorer:
    return build_scorer(settings, chosen_engines(Settings(), [choice] if choice else []))


def _cells(signals: Signals | None) -> list[str]:
    if signals is None:
        return ["not scored"]
    return [
        signals.emotion or "",
        *(f"{getattr(signals, name):.1f}" for name in VAD),
        *(f"{getattr(signals, name):.2f}" for name in _LEVELS),
    ]


def _show_overall(timeline: Timeline, whole: Signals) -> None:
    drift, trend, sentiment, *scales = st.columns([1, 1.4, 1.3, 1.2, 1.2, 1.2])
    drift.metric("Drift", f"{timeline.drift.score:.2f}")
    drift.caption("changes of emotion per step")
    trend.metric("Trend", timeline.drift.trend)
    sentiment.metric("Overall sentiment", whole.sentiment)
    for column, name in zip(scales, VAD, strict=True):
        column.metric(f"{name.capitalize()}, 1 to 10", f"{getattr(whole, name):.1f}")
        if interval := getattr(whole, f"{name}_interval"):
            column.caption(f"90% interval {interval[0]:.1f} to {interval[1]:.1f}")


def _show_timeline(timeline: Timeline) -> None:
    if timeline.whole:
        _show_overall(timeline, timeline.whole)
    chart, table = st.columns([2, 3], gap="medium")
    with chart:
        show("chart", timeline_chart(timeline))
    with table:
        rows = [[f"{n}. {s.text}", *_cells(s.signals)] for n, s in enumerate(timeline.sentences, 1)]
        show("table", ["sentence", "emotion", "V", "A", "D", *_LEVELS], rows)


def _compare(text: str, settings: Settings) -> None:
    st.subheader("Compare engines", anchor=False)
    if not has_extra("papers"):
        st.caption(f"The papers' engines need an extra: `{install_command('papers')}`")
        return
    choices = st.multiselect(
        "Engines to set beside the fast scorer",
        [f"{signal}={name}" for signal, names in SHORT_NAMES.items() for name in names],
        max_selections=MOST_ENGINES - 1,
        accept_new_options=True,
        placeholder="Choose, or type emotion= and a hub name or folder",
    )
    timelines = {}
    for choice in choices:
        with problems_shown():
            timelines[choice] = analyze(text, _scorer(settings, choice))
    if not timelines:
        return
    timelines = {BUILT_IN: analyze(text, _scorer(settings, None)), **timelines}
    chart, table = st.columns([2, 3], gap="medium")
    with chart:
        show("chart", comparison_chart(timelines))
    with table:
        rows = [
            [name, f"{t.drift.score:.2f}", t.whole and t.whole.sentiment, *_cells(t.whole)[:-2]]
            for name, t in timelines.items()
        ]
        show("table", ["engine", "drift", "sentiment", "emotion", "V", "A", "D", "anger"], rows)


@st.fragment
def text_tab(settings: Settings) -> None:
    """Draw the tab."""
    with st.form("text", border=False):
        text = st.text_area("Paste a message, a review or a rant", EXAMPLE)
        st.form_submit_button("Analyze", type="primary")
    with problems_shown():
        timeline = analyze(text, shared_pool(settings))
        if not any(sentence.signals for sentence in timeline.sentences):
            raise SimmerError(NOTHING_TO_JUDGE)
        _show_timeline(timeline)
        _compare(text, settings)
