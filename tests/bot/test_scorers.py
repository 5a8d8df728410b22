import subprocess
import sys

import pytest

from bot.scorers import chosen_engines, load_questions, open_pool
from bot.settings import Settings
from models.errors import SimmerError
from tests import tiny_models


def test_the_command_line_overrules_the_settings():
    settings = Settings(engines={"vad": "ridge", "sentiment": "sst2", "emotion": "deberta"})
    chosen = chosen_engines(settings, ["vad=fast", "Anger = NLI", "emotion=me/My-Model"])
    assert chosen == {"sentiment": "sst2", "emotion": "me/My-Model", "anger": "nli"}


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("ridge", "is not SIGNAL=NAME"),
        ("vad=", "is not SIGNAL=NAME"),
        ("hostility=nli", "is not SIGNAL=NAME"),
        ("vad=rigde", "no vad engine 'rigde': choose ridge"),
        ("emotion=nli", "no emotion engine 'nli': choose distilroberta"),
    ],
)
def test_a_wrong_choice_is_explained(choice, message):
    with pytest.raises(SimmerError, match=message):
        open_pool(Settings(), [choice])


def test_live_chat_refuses_nli_and_says_why():
    with pytest.raises(SimmerError, match=r"too slow for live chat.*one message a second"):
        open_pool(Settings(engines={"anger": "nli"}), live=True)


def test_without_the_extra_the_install_command_is_given(monkeypatch):
    monkeypatch.setattr("models.extras.find_spec", lambda _: None)
    for choice in ("vad=ridge", "anger=nli", "sentiment=sst2", "emotion=distilbert"):
        with pytest.raises(SimmerError, match=r'pip install "\.\[papers\]"'):
            open_pool(Settings(), [choice])
    with pytest.raises(SimmerError, match=r'--ask .* pip install "\.\[papers\]"'):
        load_questions(Settings(), ["envy"])


def test_the_default_scorer_leaves_torch_alone():
    code = (
        "import sys, bot.cli.main, bot.scorers as s; s.open_pool(s.Settings()); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"torch", "transformers", "sklearn"} & set(modules.stdout.split())


def test_live_chat_takes_the_other_engines(pool, tmp_path):
    engines = {
        "emotion": tiny_models.constant(tmp_path / "e", {"envy": 0.9, "awe": 0.1}),
        "sentiment": tiny_models.constant(tmp_path / "s", {"negative": 0.1, "positive": 0.9}),
    }
    texts = ["you are a complete idiot", ""]
    with open_pool(Settings(engines=engines), live=True) as layered:
        signals, nothing = layered.score(texts)
    assert (signals.emotion, signals.sentiment, nothing) == ("envy", "positive", None)
    assert signals.hostility == pool.score(texts)[0].hostility
    assert layered.name != pool.name
