"""The papers' worked examples, on real models: `pytest -m downloads`."""

import pytest

pytest.importorskip("torch")
from bot.scorers import load_questions, open_pool
from bot.settings import Settings
from models.engines.classifier import SentimentEngine
from models.engines.nli import NliEngine
from models.engines.ridge import RidgeEngine

pytestmark = pytest.mark.downloads

FIRST_REVIEW = "I am quite annoyed that this product doesn’t work"
SECOND_REVIEW = f"{FIRST_REVIEW}. This company is total scam and they should go to hell!!!!!"


def test_the_second_review_is_angrier_than_the_first():
    with open_pool(Settings(), ["anger=nli"]) as pool:
        calm, first, second = pool.score(["Thanks, that worked", FIRST_REVIEW, SECOND_REVIEW])
    assert calm.anger + 0.1 < first.anger < second.anger - 0.05


def test_hate_is_angrier_than_dislike_and_shouting_than_asking():
    dislike, hate, asked, shouted, _markup = NliEngine().predict(
        [
            "I don’t like this product",
            "I hate this product",
            "why is this still broken",
            "WHY IS THIS STILL BROKEN!!!",
            "a typed </s> is only text",
        ]
    )
    assert dislike < hate
    assert asked < shouted


def test_any_emotion_can_be_asked():
    level_of = load_questions(Settings(), ["jealousy"])["jealousy"]
    jealous, calm = level_of(
        ["Why does she get everything? It should be mine.", "Lunch is at one."]
    )
    assert jealous > calm + 0.2


def test_ridge_orders_valence():
    glad, grim = RidgeEngine().predict(["What a wonderful, happy day!", "This is a horrible loss."])
    assert grim[0] < 5.5 < glad[0]


def test_sst2_tells_the_sentiment():
    texts = ["I love this place.", "Nobody is responding, and I am frustrated."]
    assert SentimentEngine().predict(texts) == ["positive", "negative"]
