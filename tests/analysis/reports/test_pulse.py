import pytest

from analysis.reports.pulse import Change, Count, pulse_report


@pytest.mark.parametrize(
    ("earlier", "recent", "trend"),
    [
        ((300, 3), (100, 20), "escalating"),
        ((300, 60), (100, 1), "easing"),
        ((30, 1), (10, 1), "steady"),
        ((0, 0), (50, 25), "steady"),
    ],
)
def test_a_trend_needs_more_than_chance(earlier, recent, trend):
    assert Change(Count(*earlier), Count(*recent)).trend == trend


def test_one_rude_word_in_an_empty_channel_does_not_lead_and_threads_join_their_parent():
    channels = [(1, True, 1, 1), (2, True, 50, 10), (3, True, 50, 10)]
    pulse = pulse_report([(24 + 21, 101, 21)], channels, {3: 2})
    assert list(pulse.channels) == [2, 1]
    assert pulse.channels[2].whole == Count(100, 20)
    assert pulse.hottest_hour == 21


def test_a_few_messages_give_no_pulse():
    assert pulse_report([(1, 3, 3)], [(1, True, 3, 3)], {}) is None
