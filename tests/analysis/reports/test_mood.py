from dataclasses import replace

from analysis.drift import WindowSize
from analysis.messages import Mood
from analysis.reports.mood import mood_report
from tests.stored import reading

CALM, ANGRY = Mood(6, 5, 5.5, 0.02), Mood(3.5, 7, 6, 0.6)


def report_on(moods, baseline=None):
    readings = [replace(reading(age=-60 * n), mood=mood) for n, mood in enumerate(moods)]
    return mood_report(readings, baseline, WindowSize())


def test_too_few_messages_give_no_report():
    assert report_on([CALM] * 4) is None


def test_a_late_turn_in_a_long_period_is_a_trend():
    assert report_on([CALM] * 110 + [ANGRY] * 10).drift.trend == "escalating"
    assert report_on([CALM] * 120).drift.trend == "steady"


def test_the_sentence_compares_with_the_members_own_baseline():
    assert "angrier than usual" in report_on([ANGRY] * 20, CALM).sentence
    assert "much as usual" in report_on([ANGRY] * 20, ANGRY).sentence
