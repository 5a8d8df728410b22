from concurrent.futures import ThreadPoolExecutor

import pytest

from models.errors import SimmerError
from tests import tiny_models

pytest.importorskip("torch")
from models.engines.classifier import EmotionEngine, SentimentEngine

TEXTS = ["I am glad", "no", "a far longer text than the others, " * 20, "WHY?!", "[SEP] </s>"]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    return EmotionEngine(tiny_models.classifier(tmp_path_factory.mktemp("m"), ["a", "b", "c"]))


@pytest.mark.parametrize(
    ("leading", "emotion"), [("Annoyance", "anger"), ("happy", "joy"), ("Envy", "Envy")]
)
def test_emotions_are_its_own_labels_and_emotion_is_the_family(tmp_path, leading, emotion):
    shares = {"calm": 0.25, leading: 0.75}
    engine = EmotionEngine(tiny_models.constant(tmp_path, shares))
    assert engine.signals(["anything"]) == [{"emotions": shares, "emotion": emotion}]


def test_a_multi_label_model_is_not_forced_to_sum_to_one(tmp_path):
    odds = {"joy": 3.0, "love": 4.0}
    folder = tiny_models.constant(tmp_path, odds, problem_type="multi_label_classification")
    assert EmotionEngine(folder).predict(["hi"]) == [{"joy": 0.75, "love": 0.8}]


def test_a_text_scores_alike_alone_in_a_batch_and_on_many_threads(engine):
    alone = [pytest.approx(engine.predict([text])[0], abs=2e-4) for text in TEXTS]
    with ThreadPoolExecutor(4) as threads:
        for batch in threads.map(engine.predict, [TEXTS] * 12):
            assert batch == alone
    assert batch[0] != alone[1]
    assert engine.predict([]) == []


def test_a_model_that_cannot_pad_reads_one_text_at_a_time(tmp_path):
    engine = EmotionEngine(tiny_models.classifier(tmp_path, ["a", "b"], pad_token_id=None))
    assert engine.predict(TEXTS) == [engine.predict([text])[0] for text in TEXTS]


def test_the_name_follows_the_weights_and_not_the_folder(tmp_path):
    first, same, other = (
        EmotionEngine(tiny_models.constant(tmp_path / str(n), {"a": share, "b": 1 - share})).name
        for n, share in enumerate([0.5, 0.5, 0.6])
    )
    assert first == same != other


def test_sentiment_is_in_simmers_words(tmp_path):
    engine = SentimentEngine(tiny_models.constant(tmp_path, {"NEGATIVE": 0.9, "POSITIVE": 0.1}))
    assert engine.signals(["hi"]) == [{"sentiment": "negative"}]


def test_an_emotion_model_is_no_sentiment_engine(tmp_path):
    with pytest.raises(SimmerError, match="joy, fear, which are not sentiments"):
        SentimentEngine(tiny_models.classifier(tmp_path, ["joy", "fear"]))


def test_a_bare_encoder_is_refused(tmp_path):
    with pytest.raises(SimmerError, match="not a trained classifier"):
        EmotionEngine(tiny_models.encoder(tmp_path))


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer.json"])
def test_an_incomplete_folder_is_named(tmp_path, lost):
    folder = tiny_models.classifier(tmp_path, ["a", "b"])
    (tmp_path / lost).unlink()
    with pytest.raises(SimmerError, match="holds no model that can be loaded"):
        EmotionEngine(folder)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SimmerError, match="absent' is no folder"):
        EmotionEngine(str(tmp_path / "absent"))
