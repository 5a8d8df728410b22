"""Fine-tunes any encoder into a text classifier that can be the emotion engine."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import track
from transformers import AutoModelForSequenceClassification, get_linear_schedule_with_warmup

from models.engines.loading import load_tokenizer, loading, located
from models.errors import SimmerError

log = logging.getLogger(__name__)

SEED = 42
BATCH = 32
WARM_UP = 0.06
USUAL_EPOCHS, MOST_USUAL_EPOCHS, FEWEST_STEPS = 4, 30, 200

Labelled = Sequence[tuple[str, str]]
"""Texts, each with its label."""


@dataclass(frozen=True, slots=True)
class Best:
    """The epoch that was kept."""

    epoch: int
    accuracy: float


class _Batches:
    """Tokenized texts, served in batches of like length so that little is padding."""

    def __init__(self, rows: Labelled, tokenizer: Any, index: dict[str, int]) -> None:
        self._tokenizer = tokenizer
        self._ids = tokenizer([text for text, _ in rows], truncation=True)["input_ids"]
        self._targets = torch.tensor([index.get(label, -1) for _, label in rows])

    def draw(self, rng: random.Random) -> list[list[int]]:
        order = sorted(range(len(self._ids)), key=lambda n: len(self._ids[n]) + 4 * rng.random())
        batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        rng.shuffle(batches)
        return batches

    def run(self, model: Any, batch: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return a batch's logits and targets."""
        ids = {"input_ids": [self._ids[n] for n in batch]}
        inputs = self._tokenizer.pad(ids, return_tensors="pt")
        # Without the processor's own support, bfloat16 is slower than float32.
        with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
            return model(**inputs).logits.float(), self._targets[batch]

    def accuracy(self, model: Any) -> float:
        model.eval()
        with torch.inference_mode():
            results = (self.run(model, batch) for batch in self.draw(random.Random(0)))
            right = sum(int((logits.argmax(1) == targets).sum()) for logits, targets in results)
        return right / len(self._ids)


def hold_out(rows: Labelled) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Split into training and dev rows: a tenth for dev, but never the last of a label."""
    shuffled = random.Random(SEED).sample(list(rows), len(rows))
    lasts = set({label: n for n, (_, label) in enumerate(shuffled)}.values())
    spare = [n for n in range(len(rows)) if n not in lasts]
    held = set(spare[: max(1, len(rows) // 10)])
    if not held:
        raise SimmerError("Every row has a label of its own: check the column that --label names.")
    return [r for n, r in enumerate(shuffled) if n not in held], [shuffled[n] for n in sorted(held)]


def fine_tune(
    encoder: str, train: Labelled, dev: Labelled, out: Path, epochs: int | None, rate: float
) -> Best:
    """Train, and leave in `out` the epoch that is most accurate on `dev`."""
    torch.manual_seed(SEED)
    index = {label: n for n, label in enumerate(sorted({label for _, label in train}))}
    with loading(encoder) as options:
        model = AutoModelForSequenceClassification.from_pretrained(
            located(encoder),
            id2label=dict(enumerate(index)),
            label2id=index,
            problem_type="single_label_classification",
            ignore_mismatched_sizes=True,
            dtype=torch.float32,
            **options,
        )
    tokenizer = load_tokenizer(encoder, model.config)
    lessons, checks = _Batches(train, tokenizer, index), _Batches(dev, tokenizer, index)
    optimizer = torch.optim.AdamW(model.parameters(), rate, fused=True)
    batches = -(-len(train) // BATCH)
    epochs = epochs or min(max(USUAL_EPOCHS, FEWEST_STEPS // batches), MOST_USUAL_EPOCHS)
    steps = epochs * batches
    pace = get_linear_schedule_with_warmup(optimizer, int(steps * WARM_UP), steps)
    rng, best, console = random.Random(SEED), Best(0, -1), Console(stderr=True)
    for epoch in range(1, epochs + 1):
        model.train()
        title, hidden = f"Epoch {epoch} of {epochs}", not console.is_terminal
        for batch in track(lessons.draw(rng), title, console=console, disable=hidden):
            loss = torch.nn.functional.cross_entropy(*lessons.run(model, batch))
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            optimizer.step()
            pace.step()
            optimizer.zero_grad()
        accuracy = checks.accuracy(model)
        log.info("%s: dev accuracy %.2f%%", title, 100 * accuracy)
        if accuracy >= best.accuracy:
            best = Best(epoch, accuracy)
            model.save_pretrained(out)
            tokenizer.save_pretrained(out)
    return best
