import pytest

from models.engines.labels import counterpart

DAIR = ["anger", "fear", "joy", "love", "sadness", "surprise"]


@pytest.mark.parametrize(
    ("label", "targets", "expected"),
    [
        ("JOY", DAIR, "joy"),
        ("annoyance", DAIR, "anger"),
        ("annoyance", ["anger", "annoyance"], "annoyance"),
        ("disgust", DAIR, "anger"),
        ("disgust", ["anger", "disgust"], "disgust"),
        ("caring", DAIR, "love"),
        ("love", ["happy", "sad"], "happy"),
        ("neutral", DAIR, None),
        ("LABEL_0", DAIR, None),
    ],
)
def test_a_label_maps_to_itself_its_family_or_the_nearest(label, targets, expected):
    assert counterpart(label, targets) == expected
