import sys

import pytest

from bot.cli.commands.web import web
from models.errors import SimmerError


def test_without_its_extra_the_command_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "streamlit", None)
    with pytest.raises(SimmerError, match=r'pip install "\.\[web\]"'):
        web()
