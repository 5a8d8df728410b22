"""The script that Streamlit runs for each visit. Its one argument is the settings file, if any."""

import sys
from pathlib import Path

import streamlit as st

from analysis.history.html import part
from bot.settings import load_settings
from bot.web.history_tab import history_tab
from bot.web.text_tab import text_tab
from bot.web.widgets import problems_shown

st.set_page_config(page_title="Simmer", layout="wide")
st.html(part("style"))
st.html("<style>.stMainBlockContainer { max-width: 76rem; padding-top: 2.5rem; }</style>")
st.title("Simmer", anchor=False)
st.caption("How a conversation's mood drifts, and where it boils over. All stays on this machine.")
with problems_shown():
    settings = load_settings(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
    text, history = st.tabs(["A text", "Your server's history"])
    with text:
        text_tab(settings)
    with history:
        history_tab(settings)
