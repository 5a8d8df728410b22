import json

import pytest

from analysis.reports.timeline import analyze
from analysis.scoring import LONGEST_TEXT
from models.errors import SimmerError
from models.signals import Signals

EXAMPLE = (
    "I feel overwhelmed today. I tried to reach out for help. "
    "Nobody is responding, and I am frustrated."
)


class ByKeyword:
    """Gives the drift paper's DistilBERT timeline: fear, fear, anger."""

    name = "keyword"

    def score(self, texts):
        emotions = ("anger" if "frustrated" in text else "fear" for text in texts)
        return [
            Signals(emotion=e) if " " in t else None for t, e in zip(texts, emotions, strict=True)
        ]


def test_drift_is_the_papers_formula():
    timeline = analyze(EXAMPLE, ByKeyword())
    assert [s.signals.emotion for s in timeline.sentences] == ["fear", "fear", "anger"]
    assert timeline.drift.score == 0.5


def test_an_unscored_sentence_is_shown_but_is_no_step():
    timeline = analyze(f"https://example.com\n{EXAMPLE}", ByKeyword())
    assert [s["scored"] for s in timeline.as_dict()["sentences"]] == [False, True, True, True]
    assert timeline.drift.score == 0.5


def test_one_sentence_has_no_drift(pool):
    timeline = analyze("I love this!\n", pool)
    assert (timeline.drift.score, timeline.drift.trend) == (0, "steady")
    assert timeline.whole == timeline.sentences[0].signals is not None


def test_the_trend_follows_the_order(pool):
    calm, furious = "Thanks, this is lovely.", "I am FURIOUS, I hate you, you stupid idiot!"
    assert analyze(f"{calm} {furious}", pool).drift.trend == "escalating"
    assert analyze(f"{furious} {calm}", pool).drift.trend == "easing"


def test_quoted_lines_are_not_the_authors(pool):
    timeline = analyze("> you are an idiot\nPlease be kind.", pool)
    assert [sentence.text for sentence in timeline.sentences] == ["Please be kind."]


@pytest.mark.parametrize("text", ["", " \n", "https://example.com"])
def test_nothing_to_judge(pool, text):
    record = json.loads(json.dumps(analyze(text, pool).as_dict()))
    assert (record["scored"], record["drift"], record["anger"]) == (False, 0, None)


def test_questions_are_put_to_each_scored_sentence_and_the_whole(pool):
    questions = {"length": lambda texts: [len(text) for text in texts]}
    record = analyze(
        "**Good** morning.\nhttps://example.com\nHello there.", pool, questions
    ).as_dict()
    assert [s["asked"]["length"] for s in record["sentences"]] == [13, None, 12]
    assert record["asked"]["length"] > 25


def test_an_endless_text_is_refused():
    with pytest.raises(SimmerError, match="the limit is"):
        analyze("a" * (LONGEST_TEXT + 1), ByKeyword())
