import pytest

from models.errors import SimmerError
from tests import tiny_models

pytest.importorskip("torch")
from models.engines.nli import NliEngine


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    labels = ["contradiction", "neutral", "entailment"]
    return [tiny_models.classifier(tmp_path_factory.mktemp("nli"), labels)]


def test_each_models_label_order_comes_from_its_config(tmp_path):
    last = {"contradiction": 0.1, "neutral": 0.1, "entailment": 0.8}
    first = {"ENTAILMENT": 0.4, "NEUTRAL": 0.55, "CONTRADICTION": 0.05}
    models = [tiny_models.constant(tmp_path / n, s) for n, s in (("a", last), ("b", first))]
    assert NliEngine(models=models).signals(["hi", "ho"]) == [{"anger": 0.6}] * 2


def test_the_level_is_the_mean_over_hypotheses(models):
    texts, hypotheses = ["I am livid", "we are glad today"], ["I am angry", "I feel furious now"]
    first, second = (NliEngine([hypothesis], models).predict(texts) for hypothesis in hypotheses)
    assert first != pytest.approx(second, abs=1e-3)
    means = [(a + b) / 2 for a, b in zip(first, second, strict=True)]
    assert NliEngine(hypotheses, models).predict(texts) == pytest.approx(means, abs=2e-4)


def test_capitals_and_punctuation_reach_the_model(models):
    assert len(set(NliEngine(["I am angry"], models).predict(["stop", "STOP", "stop!!!"]))) == 3


def test_long_texts_and_no_texts(models):
    engine = NliEngine(["I am angry"], models)
    assert 0 <= engine.predict(["so long " * 500])[0] <= 1
    assert engine.predict([]) == []


def test_other_hypotheses_are_another_scorer(models):
    assert NliEngine(["I am angry"], models).name != NliEngine(["I am sad"], models).name


def test_a_model_without_entailment_is_refused(tmp_path):
    with pytest.raises(SimmerError, match="no entailment"):
        NliEngine(models=[tiny_models.classifier(tmp_path, ["LABEL_0", "LABEL_1", "LABEL_2"])])
