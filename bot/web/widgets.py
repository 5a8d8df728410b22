"""What both tabs share.

Streamlit reads most strings as Markdown, so anything from outside goes through `show`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from analysis.history.html import part
from analysis.scoring import ScoringPool
from bot.scorers import open_pool
from bot.settings import Settings
from models.errors import SimmerError


def show(name: str, *values: Any) -> None:
    """Show a part that the page shares with the HTML report, with its values escaped."""
    st.html(f'<div class="simmer">{part(name, *values)}</div>')


@contextmanager
def problems_shown() -> Iterator[None]:
    """Turn a mendable fault into a sentence on the page."""
    try:
        yield
    except SimmerError as error:
        show("problem", str(error))


@st.cache_resource(
    show_spinner="Loading the model", hash_funcs={Settings: Settings.model_dump_json}
)
def shared_pool(settings: Settings) -> ScoringPool:
    """Load the settings' scorer once for all visits."""
    return open_pool(settings)
