"""Explores a dropped export: its incidents, its channels' heat and its members' mood reports."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from analysis.charts.canvas import Chart
from analysis.charts.mood import mood_chart
from analysis.detection.tuning import Sensitivity
from analysis.history.html import report_page
from analysis.history.members import Members
from analysis.history.overview import ROWS_A_CHART, Overview
from analysis.history.review import Review, review_log
from analysis.logs.dates import DAY, AmbiguousDatesError, DateOrder
from analysis.logs.loading import load_log
from analysis.logs.sources import DEMO, Source
from analysis.reports.mood import FEWEST_MESSAGES
from bot.settings import Settings
from bot.web.widgets import problems_shown, shared_pool, show

ORDERS = {"Day first": DateOrder.DMY, "Month first": DateOrder.MDY}
PERIODS = {"All": None, "Last week": 7 * DAY, "Last day": DAY, "Last hour": 3600}


@dataclass(slots=True)
class _Explored:
    """A visit's replayed log. Its temporary file goes when this does."""

    key: object
    review: Review
    members: Members
    charts: dict[Sensitivity, Chart | None] = field(default_factory=dict)


def _replayed(
    uploads: Sequence[UploadedFile], order: DateOrder | None, settings: Settings
) -> _Explored:
    key = ([upload.file_id for upload in uploads], order)
    known: _Explored | None = st.session_state.get("explored")
    if known and known.key == key:
        return known
    sources = [Source.of(upload.name, upload.getvalue()) for upload in uploads]
    bar = st.progress(0.0, "Reading")
    try:
        log = load_log(sources or [Source.at(DEMO)], order, lambda x: bar.progress(x, "Reading"))
        members = Members(log)
        review = review_log(
            log,
            shared_pool(settings),
            settings.window.size,
            members=members,
            progress=lambda share: bar.progress(share, "Replaying"),
        )
    finally:
        bar.empty()
    st.session_state["explored"] = explored = _Explored(key, review, members)
    return explored


def _show_incidents(explored: _Explored) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.radio("Sensitivity", list(map(str, Sensitivity)), index=1, horizontal=True)
        overview = Overview(explored.review, Sensitivity(chosen))
        st.download_button(
            "Save the full report",
            lambda: "".join(report_page(overview)),
            "simmer-report.html",
            "text/html",
            on_click="ignore",
        )
    left, right = st.columns(2, gap="medium")
    with left:
        if overview.chosen not in explored.charts:
            explored.charts[overview.chosen] = next(overview.heat_charts(), None)
        if chart := explored.charts[overview.chosen]:
            show("chart", chart)
            show("about_heat")
        if len(explored.review.log.channels) > ROWS_A_CHART:
            st.caption("These are the hottest channels. The full report has them all.")
        show("levels", overview)
    with right:
        cases = overview.cases
        if not cases:
            st.info("No incidents at this sensitivity.")
            return
        number = st.selectbox(
            "Incident", range(len(cases)), format_func=lambda n: f"{n + 1}. {cases[n].title}"
        )
        show("incident", overview, cases[number])


def _show_moods(members: Members, settings: Settings) -> None:
    if not (names := members.names()):
        st.info(f"A report needs {FEWEST_MESSAGES} scored messages, and no member has that many.")
        return
    sharing = Counter(names.values())
    labels = {key: f"{name} ({key})" if sharing[name] > 1 else name for key, name in names.items()}
    left, right = st.columns(2, gap="medium")
    with left:
        member = st.selectbox("Member", list(labels), format_func=labels.__getitem__)
        period = st.radio("Up to their last message", list(PERIODS), horizontal=True)
        report = members.report(member, settings.window.size, PERIODS[period])
        if report is None:
            st.info(f"A report needs {FEWEST_MESSAGES} scored messages: choose a longer period.")
            return
        st.text(report.sentence)
        st.caption("This describes some messages, not the person.")
    with right:
        show("chart", mood_chart(report))


@st.fragment
def history_tab(settings: Settings) -> None:
    """Draw the tab."""
    uploads = st.file_uploader(
        "Drop DiscordChatExporter's JSON or CSV files, or Simmer's own log",
        accept_multiple_files=True,
    )
    with st.container(horizontal=True):
        wants_demo = not uploads and st.toggle("Try the model-written demo chat")
        choice = None
        if uploads:
            choice = st.radio(
                "Dates such as 05/02/2024", ["As the files show", *ORDERS], horizontal=True
            )
    if not (uploads or wants_demo):
        st.session_state.pop("explored", None)
        return
    with problems_shown():
        try:
            explored = _replayed(uploads, ORDERS.get(choice or ""), settings)
        except AmbiguousDatesError as error:
            show("problem", f"{error.doubt} Choose Day first or Month first above.")
            return
        show("read", explored.review)
        incidents, moods = st.tabs(["Incidents", "Mood reports"])
        with incidents:
            _show_incidents(explored)
        with moods:
            _show_moods(explored.members, settings)
