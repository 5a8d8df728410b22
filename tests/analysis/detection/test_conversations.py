"""Whole conversations, through the real model and the detector."""

import tomllib
from pathlib import Path

import pytest

from analysis.detection.detector import Detector
from analysis.messages import Message, first_mention
from analysis.reading import Reader
from analysis.replay import incidents_in

CASES = tomllib.loads(Path(__file__).with_name("conversations.toml").read_text("utf-8"))["case"]


def talk(lines, gap=15, channel="general", start=0):
    for n, line in enumerate(lines):
        author, text = line.split(": ", 1)
        time = start + n * gap
        yield Message(f"{channel}{time}", "s", channel, author, time, text, first_mention(text))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_a_moderator_would_agree(pool, case):
    readings = Reader(pool).read(list(talk(case["lines"], case.get("gap", 15))))
    assert len(incidents_in(readings, Detector())) == (case["expect"] == "alert")


def test_a_calm_member_turning_hostile_in_three_channels_is_one_spiral(pool):
    calm = ["m: the new map loads fine for me", "m: thanks, see you at eight"] * 25
    messages = list(talk(calm, 120))
    insults = ["you're all idiots", "shut up, you clown", "you are useless", "get lost, moron"]
    for n, insult in enumerate(insults):
        lines = [f"o{n}: has anyone got the link", f"m: {insult}"]
        messages += talk(lines, channel=f"room{n % 3}", start=7000 + n * 200)
    (incident,) = incidents_in(Reader(pool).read(messages), Detector())
    assert (incident.kind, incident.participants, len(incident.channels)) == ("spiral", ("m",), 3)


@pytest.mark.parametrize("size", [1, 2, 5])
def test_split_sentences_read_the_same_in_any_batch_size(pool, size):
    messages = list(
        talk([f"a: {word}" for word in ["i", "will", "find", "you", "and", "hurt", "you", "ok"]], 2)
    )
    reader = Reader(pool)
    batched = [
        r for n in range(0, len(messages), size) for r in reader.read(messages[n : n + size])
    ]
    assert batched == [reading for _, reading in Reader(pool).stream(messages)]
    assert max(reading.threat for reading in batched) > 0.8
