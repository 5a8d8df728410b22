"""The detector's rules, on readings with chosen scores."""

import json
import tracemalloc
from dataclasses import replace
from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from analysis.detection import detector as limits
from analysis.detection import tuning
from analysis.detection.detector import Detector, track_keys
from analysis.detection.incidents import Incident
from analysis.detection.tuning import Sensitivity
from analysis.messages import Mood, Reading
from analysis.replay import Replay, incidents_in

CALM = {"mood": Mood(5.8, 5.4, 5.6, 0.03, 0.01)}
INSULT = {"mood": Mood(2.8, 7, 6, 0.7, 0.95), "directed": 1.0}
GRUMBLE = {"mood": Mood(3, 7, 5, 0.75, 0.08)}
THREAT = {**INSULT, "threat": 0.999}
LAUGH = {**CALM, "playful": 0.95}
PLEA = {**CALM, "plea": 0.95}
_ids = count()


def say(author, time, kind=INSULT, channel="c", **more):
    return Reading(str(next(_ids)), "s", channel, author, time, **{**kind, **more})


def fight(start=0, people="ab", lines=4, gap=15, **more):
    return [say(people[n % 2], start + n * gap, **more) for n in range(lines)]


def incidents(readings, *policy):
    return incidents_in(sorted(readings, key=lambda r: r.time), Detector(*policy))


def test_a_fight_opens_by_its_third_insult_and_explains_itself():
    readings = [say("bystander", 0, CALM), *fight(10)]
    (incident,) = incidents(readings)
    assert incident.opened_by in [r.id for r in readings[2:4]]
    assert [e.id for e in incident.evidence] == [r.id for r in readings[1:]]
    assert incident.participants == ("a", "b")
    assert incident.reason(str.upper).startswith("A and B sent 4 hostile messages in a minute")


def test_one_insult_or_any_amount_of_grumbling_opens_nothing():
    assert not incidents([say("a", 0)])
    assert not incidents([say("a", n * 20, GRUMBLE, f"c{n % 3}") for n in range(30)])


def test_the_target_of_a_pile_on_is_no_attacker():
    readings = [say("v", 0, CALM), *(say(a, n * 20 + 9, target="v") for n, a in enumerate("abc"))]
    (incident,) = incidents(readings)
    assert (incident.attackers, incident.targets) == (("a", "b", "c"), ("v",))


def test_hounding_over_hours_is_seen_across_channels():
    readings = [say("a", n * 2400, channel=f"c{n}", target="v") for n in range(5)]
    (incident,) = incidents(readings)
    assert (incident.kind, incident.targets) == ("conflict", ("v",))


def test_a_busy_channel_is_not_hotter_for_being_busy():
    assert not incidents([say(f"m{n}", n, CALM if n % 25 else INSULT) for n in range(1000)])


def test_one_argument_stays_one_incident_through_a_thread_and_a_threat():
    moved = fight(100, channel="thread", parent="c")
    (incident,) = incidents([*fight(), *moved, say("b", 200, THREAT, "elsewhere")])
    assert incident.channels == ("c", "thread", "elsewhere")
    assert (incident.threats, incident.severity) == (1, "severe")


def test_unrelated_fights_are_separate_incidents():
    assert len(incidents([*fight(), *fight(5, "xy", channel="other")])) == 2
    assert len(incidents([*fight(), *fight(900, "xy")])) == 2
    pairs = [("a", "b"), ("x", "y"), ("b", "a"), ("y", "x")] * 2
    one_channel = [say(author, n * 9, target=target) for n, (author, target) in enumerate(pairs)]
    assert [set(i.participants) for i in incidents(one_channel)] == [{"a", "b"}, {"x", "y"}]


def test_many_fights_at_once_are_all_seen():
    readings = [r for n in range(300) for r in fight(0, (f"a{n}", f"b{n}"), channel=f"c{n}")]
    assert len(incidents(readings)) == 300


def test_an_incident_rises_cools_closes_and_reopens():
    replay = Replay(Detector())
    severities = [i.severity for r in fight(lines=10) for i in replay.observe(r)]
    assert list(dict.fromkeys(severities)) == ["warm", "hot", "severe"]
    assert [i.state for i in replay.detector.advance(135 + tuning.COOLS_AFTER)] == ["cooling"]
    assert [i.state for i in replay.detector.advance(135 + tuning.CLOSES_AFTER)] == ["closed"]
    for reading in fight(2400, lines=2):
        replay.observe(reading)
    assert [(i.state, i.reopened) for i in replay.incidents] == [("open", 1)]
    for reading in fight(86400):
        replay.observe(reading)
    assert len(replay.incidents) == 2


def test_laughing_excuses_insults_but_not_slurs():
    def teasing(**more):
        return [
            r for n in range(5) for r in (say("a", n * 20, **more), say("b", n * 20 + 9, LAUGH))
        ]

    assert not incidents(teasing())
    assert incidents(teasing(hate=0.95))


def test_a_plea_ends_the_excuse_of_joking():
    jokes = [say("a", n * 20, playful=0.9) for n in range(3)]
    assert not incidents([say("b", -5, CALM), *jokes])
    (incident,) = incidents([say("b", -5, CALM), *jokes, say("b", 10, PLEA)])
    assert (incident.targets, incident.unwelcome) == (("b",), True)


def test_an_edit_counts_once_and_never_lowers_an_incident():
    first = say("a", 0)
    worse = [replace(first, time=n, threat=n / 100) for n in range(1, 6)]
    assert not incidents([first, *worse])
    readings = fight()
    softened = [replace(r, time=100, **CALM) for r in readings]
    assert incidents(readings + softened) == incidents(readings)


def test_a_doubtful_threat_counts_only_from_someone_who_is_attacking():
    assert not incidents([say("a", 20, threat=0.9)])
    assert [i.kind for i in incidents([say("a", 0), say("a", 20, threat=0.9)])] == ["threat"]


def test_a_calm_message_edited_into_a_threat_is_seen():
    calm = say("a", 0, CALM)
    assert [i.kind for i in incidents([calm, replace(calm, time=60, **THREAT)])] == ["threat"]


def test_a_spiral_needs_no_history_and_a_hostile_history_excuses_no_conflict():
    spiral = [say("a", 90_000 + n * 200, channel=f"c{n % 3}") for n in range(4)]
    assert [i.kind for i in incidents(spiral)] == ["spiral"]
    habit = [say("a", n * 86400) for n in range(-80, 0)]
    assert len(incidents(habit + fight(people="aa"))) == 1


def test_a_baseline_is_not_dragged_up_by_an_episode():
    replay, calm = Replay(Detector()), [say("a", n * 60, CALM) for n in range(50)]
    for reading in [*calm, *fight(4000, lines=60), say("a", 90_000, CALM)]:
        replay.observe(reading)
    assert replay.detector.baseline(track_keys(calm[0])[0]).mood.anger < 0.04


def test_sensitivity_sets_how_soon_and_a_quieted_channel_hears_only_threats():
    readings = fight(lines=8)
    low, normal, high = (incidents(readings, level)[0].opened_at for level in Sensitivity)
    assert low > normal >= high
    quieted = incidents([*readings, say("a", 500, THREAT)], lambda _: None)
    assert [i.kind for i in quieted] == ["threat"]


def test_a_restart_carries_an_incident_on():
    before, after = fight(), fight(70)
    (saved,) = incidents(before)
    detector = Detector()
    detector.restore([Incident.from_json(json.loads(json.dumps(saved.to_json())))], before)
    (carried,) = incidents_in(after, detector)
    assert (carried.opened_by, carried.count) == (saved.opened_by, 8)


def test_memory_stops_growing_with_members(monkeypatch):
    for name in ("MOST_TRACKS", "MOST_ROOMS", "MOST_BLOWS"):
        monkeypatch.setattr(limits, name, 300)
    monkeypatch.setattr(limits, "BLOWS_BETWEEN_COUNTS", 10)
    detector, sizes = Detector(), []
    tracemalloc.start()
    for n in range(12_000):
        detector.observe(say(f"m{n}", n, CALM if n % 5 else INSULT, f"c{n}"))
        if n in (3999, 11_999):
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] < sizes[0] * 1.4


@st.composite
def chats(draw, server="s"):
    line = st.tuples(
        st.sampled_from("abcd"),
        st.sampled_from([1, 5, 20, 90, 700, 2500]),
        st.sampled_from([CALM, CALM, INSULT, INSULT, INSULT, GRUMBLE, THREAT, LAUGH, PLEA]),
        st.sampled_from(["c", "c", "d"]),
        st.sampled_from([None, None, "v"]),
    )
    readings, time = [], 0
    for author, gap, kind, channel, target in draw(st.lists(line, min_size=8, max_size=40)):
        time += gap
        readings.append(replace(say(author, time, kind, channel, target=target), server=server))
    return readings


@given(chats(), st.randoms(use_true_random=False))
def test_repeated_events_change_nothing(readings, rng):
    repeated = []
    for n, reading in enumerate(readings):
        repeated += [reading, *rng.choices(readings[: n + 1], k=rng.randrange(3))]
    assert incidents_in(repeated, Detector()) == incidents(readings)


@given(chats(), chats("other"))
def test_other_servers_change_nothing(ours, theirs):
    assert [i for i in incidents(ours + theirs) if i.server == "s"] == incidents(ours)


@given(chats(), st.integers(1, 9))
def test_batch_sizes_change_nothing(readings, size):
    """The live bot lets time pass between batches, which a replay does not."""
    replay = Replay(Detector())
    for n, reading in enumerate(readings):
        if n % size == 0:
            replay.detector.advance(reading.time)
        replay.observe(reading)

    def unstamped(found):
        return [replace(incident, state="open", revision=0) for incident in found]

    assert unstamped(replay.incidents) == unstamped(incidents(readings))
