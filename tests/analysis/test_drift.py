import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.drift import WindowSize, drift_score, measure, windows
from analysis.messages import Mood, Reading

CALM, ANGRY, SAD = Mood(), Mood(3, 7.5, 6, 0.8, 0.5), Mood(2.5, 5, 4, 0.02)
GLAD = Mood(8.5, 7, 6)


@pytest.mark.parametrize(
    ("emotions", "score"),
    [([], 0), (["joy"], 0), (["fear", "fear", "anger"], 0.5), (["fear", "joy", "anger"], 1)],
)
def test_drift_is_changes_over_steps(emotions, score):
    assert drift_score(emotions) == score


@pytest.mark.parametrize(
    ("moods", "trend"),
    [
        ([CALM, CALM, ANGRY], "escalating"),
        ([ANGRY, CALM, CALM], "easing"),
        ([GLAD, SAD, GLAD, SAD], "volatile"),
        ([CALM, CALM, CALM, SAD, SAD, SAD], "steady"),
        ([ANGRY], "steady"),
    ],
)
def test_trend(moods, trend):
    assert measure(moods, [str(mood) for mood in moods]).trend == trend


@given(st.lists(st.floats(0, 20_000)))
def test_windows_hold_every_reading_once_within_their_size(times):
    readings = [Reading(str(t), "s", "c", "a", t, CALM) for t in sorted(times)]
    found = list(windows(readings, WindowSize()))
    assert sum(window.count for window in found) == len(times)
    assert all(w.count <= 10 and w.end - w.start <= 1800 for w in found)
