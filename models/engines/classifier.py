"""Any Hugging Face text classifier, and the drift paper's two uses of one."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification

from models.engines.choices import EMOTION_MODELS, SST2
from models.engines.labels import family
from models.engines.loading import digest, load_tokenizer, loading, located
from models.errors import SimmerError
from models.signals import SENTIMENTS

BATCH_TOKENS = 1024


def _batches(lengths: list[int], tokens: int) -> Iterator[list[int]]:
    """Group texts of like length, so that little is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    yield batch


class Classifier:
    """A sequence classifier. Threads take turns, since torch spreads each batch over the cores."""

    def __init__(self, source: str) -> None:
        with loading(source) as options:
            self._model, report = AutoModelForSequenceClassification.from_pretrained(
                located(source), dtype=torch.float32, output_loading_info=True, **options
            )
        if report["missing_keys"]:
            raise SimmerError(
                f"The model {source!r} is not a trained classifier, so its answers would be "
                "random. Choose another, or fine-tune it with `simmer train classifier`."
            )
        config = self._model.config
        self._tokenizer = load_tokenizer(source, config)
        self._turn = threading.Lock()
        self._pads = None not in (self._tokenizer.pad_token_id, config.pad_token_id)
        self._independent = config.problem_type == "multi_label_classification"
        self.labels = tuple(str(config.id2label[n]) for n in range(config.num_labels))
        if len(self.labels) < 2:
            raise SimmerError(f"The model {source!r} has a single output: choose a classifier.")
        samples = (p.detach().flatten()[:256].numpy().tobytes() for p in self._model.parameters())
        self.fingerprint = digest(*samples, repr(self.labels).encode())
        # A model that loads but cannot run must fail now, and not leave every message unscored.
        with loading(source):
            self.probabilities(["a", "a b"])

    def probabilities(
        self, texts: Sequence[str], pairs: Sequence[str] | None = None
    ) -> NDArray[np.float64]:
        """Return a row for each text, or pair of texts, with a column for each label."""
        if not texts:
            return np.zeros((0, len(self.labels)))
        with self._turn, torch.inference_mode():
            encoded = self._tokenizer(
                list(texts),
                list(pairs) if pairs else None,
                truncation=True,
                # A typed "</s>" is text. BART fails on a batch that holds one as a token.
                split_special_tokens=True,
            )
            logits = torch.zeros(len(texts), len(self.labels))
            lengths = [len(ids) for ids in encoded["input_ids"]]
            for batch in _batches(lengths, BATCH_TOKENS if self._pads else 0):
                chosen = {key: [rows[n] for n in batch] for key, rows in encoded.items()}
                inputs = self._tokenizer.pad(chosen, self._pads, return_tensors="pt")
                logits[batch] = self._model(**inputs).logits.float()
            return (logits.sigmoid() if self._independent else logits.softmax(1)).double().numpy()


class EmotionEngine:
    """One emotion for each text, from a classifier given by short name, hub name or folder."""

    def __init__(self, source: str) -> None:
        self._classifier = Classifier(EMOTION_MODELS.get(source, source))
        self.labels = self._classifier.labels
        self.name = f"emotion-{self._classifier.fingerprint}"

    def predict(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """Return the probability of each of the classifier's own labels."""
        rows = self._classifier.probabilities(texts).round(4).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]

    def signals(self, texts: Sequence[str]) -> list[dict[str, Any]]:
        """Give `emotions`, and as `emotion` the leading label's family, if it has one."""
        return [
            {"emotions": shares, "emotion": family(max(shares, key=shares.__getitem__))}
            for shares in self.predict(texts)
        ]


class SentimentEngine:
    """Overall sentiment. SST-2 knows no neutral."""

    def __init__(self, source: str = "sst2") -> None:
        self._classifier = Classifier(SST2 if source == "sst2" else source)
        self._labels = [label.lower() for label in self._classifier.labels]
        if not set(self._labels) <= set(SENTIMENTS):
            raise SimmerError(
                f"The model {source!r} gives {', '.join(self._classifier.labels[:8])}, which are "
                "not sentiments. Choose sst2, or one that gives positive and negative."
            )
        self.name = f"sentiment-{self._classifier.fingerprint}"

    def predict(self, texts: Sequence[str]) -> list[str]:
        """Return each text's sentiment."""
        return [self._labels[n] for n in self._classifier.probabilities(texts).argmax(1)]

    def signals(self, texts: Sequence[str]) -> list[dict[str, Any]]:
        """Give `sentiment`."""
        return [{"sentiment": sentiment} for sentiment in self.predict(texts)]
