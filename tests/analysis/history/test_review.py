from datetime import timedelta

import pytest

from analysis.detection.tuning import Sensitivity
from analysis.drift import WindowSize
from analysis.history.heat import STEPS
from analysis.history.html import report_page
from analysis.history.members import Members
from analysis.history.overview import ROWS_A_CHART, Overview
from analysis.history.review import review_log
from analysis.logs.loading import load_log
from analysis.logs.sources import Source
from tests.chatfiles import CALM, FIGHT, START, chat, native


def load(text):
    return load_log([Source.of("a.jsonl", text.encode())])


@pytest.fixture(scope="module")
def reviewed(pool):
    """Two calm weeks in many channels, ending in a fight in one."""
    fight = chat(CALM * 2 + FIGHT * 2, start=START + timedelta(days=14))
    calm = (native(chat(CALM), f"room{n}") for n in range(ROWS_A_CHART))
    with load(native(fight) + "".join(calm)) as log:
        members = Members(log)
        review = review_log(log, pool, WindowSize(), members=members)
        yield Overview(review, Sensitivity.NORMAL), members


def test_heat_is_where_and_when_the_fight_was(reviewed):
    overview, _ = reviewed
    hottest, *others = overview.channels
    assert (hottest.label, len(hottest.incidents)) == ("#general", 1)
    assert not any(row.peak for row in others)
    peaks = overview.review.heat.channels["general"].peaks
    assert max(peaks[-2:]) > 3
    assert not any(peaks[: STEPS - 2])


def test_every_channel_is_charted(reviewed):
    overview, _ = reviewed
    alts = " ".join(chart.alt for chart in overview.heat_charts())
    assert all(f"{row.label}:" in alts for row in overview.channels)


def test_a_blatant_fight_is_raised_at_every_sensitivity(reviewed):
    overview, _ = reviewed
    (case,) = overview.cases
    assert overview.raised_at(case) == list(Sensitivity)
    assert [(level.total, round(level.weekly, 1)) for level in overview.levels] == [(1, 0.5)] * 3
    assert overview.others == []


def test_a_conversation_starts_before_the_first_insult(reviewed):
    ((*lines,),) = reviewed[0].cases[0].conversation()
    assert [line.text for line in lines] == [text for _, text in CALM[-3:] + FIGHT * 2]


def test_a_members_last_hour_is_set_against_their_earlier_messages(reviewed):
    _, members = reviewed
    assert list(members.names()) == ["ana", "bob", "cat"]
    report = members.report("bob", WindowSize(), 3600)
    assert report.count == 8
    assert report.mood.hostility > report.baseline.hostility + 0.4


def test_an_empty_log_still_has_a_page(pool):
    with load("") as log:
        overview = Overview(review_log(log, pool, WindowSize()), Sensitivity.NORMAL)
        assert "0 messages in 0 channels" in "".join(report_page(overview))
