import subprocess
import sys

import pytest
from hypothesis import settings

from analysis.scoring import ScoringPool
from models.scorer import FastScorer

settings.register_profile("simmer", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("simmer")


@pytest.fixture(scope="session")
def pool():
    with ScoringPool(FastScorer()) as pool:
        yield pool


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Keep every test away from the developer's own settings, key and database."""
    monkeypatch.setenv("SIMMER_CONFIG_DIR", str(tmp_path / "settings"))
    monkeypatch.setenv("SIMMER_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("SIMMER_DB_KEY", raising=False)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def simmer():
    """Run the installed command in a process of its own."""

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "bot", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)

    return run
