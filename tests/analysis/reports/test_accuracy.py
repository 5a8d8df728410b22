import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.reports.accuracy import macro_f1, measure_accuracy
from models.errors import SimmerError


def answering(*results):
    return lambda texts: [results[int(text)] for text in texts]


def test_labels_are_mapped_summed_and_reported():
    split = {"annoyance": 0.15, "disgust": 0.15, "joy": 0.2, "neutral": 0.5}
    rows = [("0", "anger"), ("0", "joy"), ("1", "fear"), ("0", "anger")]
    result = measure_accuracy("x", answering(split, None), rows)
    assert (result.accuracy, result.unscored, result.unreachable) == (0.5, 1, ["fear"])
    assert result.macro_f1 == pytest.approx(0.8 / 3)
    assert result.mapping == {
        "annoyance": "anger",
        "disgust": "anger",
        "joy": "joy",
        "neutral": None,
    }


def test_labels_with_nothing_in_common_need_a_map():
    predict, rows = answering({"LABEL_0": 0.9, "LABEL_1": 0.1}), [("0", "3")]
    with pytest.raises(SimmerError, match=r"x gives LABEL_0, LABEL_1, and the file has 3.*--map"):
        measure_accuracy("x", predict, rows)
    assert measure_accuracy("x", predict, rows, {"label_0": "joy", "3": "joy"}).accuracy == 1


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1))
def test_macro_f1_agrees_with_scikit_learn(pairs):
    metrics = pytest.importorskip("sklearn.metrics")
    truth, guesses = zip(*pairs, strict=True)
    expected = metrics.f1_score(truth, guesses, labels=sorted(set(truth)), average="macro")
    assert macro_f1(truth, guesses) == pytest.approx(expected)
