"""The training stages, on a tiny encoder built on the spot."""

import gzip
import json
import random

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from transformers import BertConfig, BertModel, PreTrainedTokenizerFast  # noqa: E402

from models.outputs import COLUMN  # noqa: E402
from models.scorer import SHIPPED, FastScorer  # noqa: E402
from models.signals import EMOTIONS  # noqa: E402
from models.training.calibration import calibrate  # noqa: E402
from models.training.examples import Example, emotion_labels  # noqa: E402
from models.training.export import export  # noqa: E402
from models.training.fitting import Schedule, fit, predict  # noqa: E402
from models.training.network import Network  # noqa: E402
from models.training.noise import chatty  # noqa: E402
from models.training.public import PublicData  # noqa: E402
from models.training.written import written_examples  # noqa: E402

TEXTS = ["you are an idiot", "what a lovely day"]
LESSON = [
    Example.of(TEXTS[0], {"hostility": 1, "valence": -1, **emotion_labels(["anger"])}),
    Example.of(TEXTS[1], {"hostility": 0, "valence": 1, **emotion_labels(["joy"])}),
] * 40
SCHEDULE = Schedule(3, 3e-3, 1e-2, 80)


def write(data, name, rows):
    path = data / f"{name}.jsonl.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))


@pytest.fixture
def network(tmp_path):
    folder = tmp_path / "encoder"
    size = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    BertModel(BertConfig(num_hidden_layers=1, **size)).save_pretrained(folder)
    tokenizer_file = str(SHIPPED / "tokenizer.json")
    PreTrainedTokenizerFast(tokenizer_file=tokenizer_file, pad_token="[PAD]").save_pretrained(
        folder
    )

    def fresh():
        torch.manual_seed(0)
        return Network(str(folder))

    return fresh


def test_the_exported_graph_scores_as_the_trained_network_does(network, tmp_path):
    trained = network()
    fit(trained, lambda *_: LESSON, SCHEDULE, tmp_path / "run.pt")
    expected = predict(trained, TEXTS)
    comments = [{"text": TEXTS[n % 2], "emotions": [e]} for n, e in enumerate(EMOTIONS * 2)]
    write(tmp_path, "trainable/goemotions/dev", comments)
    ratings = [{"text": t, "valence": 3, "arousal": 3, "dominance": 3} for t in TEXTS * 3]
    write(tmp_path, "trainable/emobank/dev", ratings)
    export(trained, tmp_path / "model")
    calibrate(tmp_path / "model", tmp_path)

    insult, kind = FastScorer(str(tmp_path / "model")).score(TEXTS)
    assert insult.hostility > 0.8 > 0.2 > kind.hostility
    assert [insult.hostility, kind.hostility] == pytest.approx(
        expected[:, COLUMN["hostility"]], abs=0.02
    )
    assert insult.valence == pytest.approx(5.5 + 2.25 * expected[0, COLUMN["valence"]], abs=0.1)


def test_an_interrupted_run_resumes_to_the_same_weights(network, tmp_path):
    whole, resumed, draws = network(), network(), []
    fit(whole, lambda *_: LESSON, SCHEDULE, tmp_path / "whole.pt")

    def draw_once(*_):
        draws.append(1)
        if len(draws) == 2:
            raise KeyboardInterrupt
        return LESSON

    with pytest.raises(KeyboardInterrupt):
        fit(network(), draw_once, SCHEDULE, tmp_path / "cut.pt")
    fit(resumed, draw_once, SCHEDULE, tmp_path / "cut.pt")
    assert len(draws) == SCHEDULE.epochs + 1
    np.testing.assert_array_equal(predict(whole, TEXTS), predict(resumed, TEXTS))


def test_the_alert_benchmarks_texts_are_left_out(tmp_path):
    held, free = "This sentence is in the benchmark", "This one is not in any benchmark"
    for split in ("tune", "report"):
        write(tmp_path, f"escalation/{split}", [{"messages": [{"text": held}, {"text": "ok"}]}])
    write(tmp_path, "trainable/irc/train", [{"text": t} for t in (held.upper(), free, "ok")])
    assert [row["text"] for row in PublicData(tmp_path).rows("irc")] == [free, "ok"]


def test_every_written_line_is_well_formed_and_keeps_its_conduct_under_noise():
    rng = random.Random(0)
    examples = written_examples(rng)
    assert len(examples) > 8000
    for example in examples:
        noisy = chatty(example, rng)
        assert noisy.text
        assert (noisy["hostility"], noisy["threat"]) == (example["hostility"], example["threat"])
        assert 0 <= noisy["anger"] <= 1
