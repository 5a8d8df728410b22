"""The training loop: seeded, in batches of even length, and resumable from a checkpoint."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from models.outputs import COLUMN, COLUMNS, SENTIMENT_COLUMNS, VAD_COLUMNS
from models.text.cleanup import clean
from models.text.spelling import spell_out
from models.training.examples import Example
from models.training.network import Network

log = logging.getLogger(__name__)

WARM_UP = 0.06
CHECKPOINT_SECONDS = 180


@dataclass(frozen=True)
class Schedule:
    """How one stage learns."""

    epochs: int
    rate: float
    head_rate: float
    batch_tokens: int
    frozen: tuple[str, ...] = ()
    """Prefixes of the encoder's parameters that stay as they are."""
    seed: int = 1


def as_read(text: str) -> str:
    """Return a raw text as the network will meet it in use."""
    cleaned = clean(text)
    return spell_out(cleaned.text) if cleaned else ""


def _batches(ids: list[list[int]], tokens: int, rng: random.Random) -> list[list[int]]:
    """Group texts of like length. The square root keeps a batch of long ones from being tiny."""
    batches: list[list[int]] = [[]]
    for index in sorted(range(len(ids)), key=lambda index: (len(ids[index]), rng.random())):
        if len(batches[-1]) * (20 * len(ids[index])) ** 0.5 > tokens:
            batches.append([])
        batches[-1].append(index)
    rng.shuffle(batches)
    return batches


def _column_weights() -> Tensor:
    weights = torch.ones(len(COLUMNS))
    weights[VAD_COLUMNS] = 5
    weights[SENTIMENT_COLUMNS] = 0.25
    for name, weight in {"anger": 2.5, "hostility": 2.5, "threat": 2.0}.items():
        weights[COLUMN[name]] = weight
    return weights


def _loss(outputs: Tensor, examples: list[Example]) -> Tensor:
    target = torch.from_numpy(np.stack([example.target for example in examples]))
    weight = torch.from_numpy(np.stack([example.weight for example in examples]))
    split = VAD_COLUMNS.stop
    squared = (outputs[:, :split] - target[:, :split]) ** 2
    entropy = binary_cross_entropy_with_logits(
        outputs[:, split:], target[:, split:], reduction="none"
    )
    return (torch.cat([squared, entropy], 1) * weight * _column_weights()).sum(1).mean()


def _optimizer(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    for name, parameter in network.encoder.named_parameters():
        parameter.requires_grad = not name.startswith(schedule.frozen)
    groups = [
        {"params": [p for p in network.encoder.parameters() if p.requires_grad]},
        {"params": [*network.hidden.parameters(), *network.heads.parameters()]},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)


def fit(
    network: Network,
    draw: Callable[[random.Random, int], list[Example]],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    """Train on a fresh draw of examples each epoch, going on from the checkpoint if it exists."""
    optimizer = _optimizer(network, schedule)
    reached = (0, 0)
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        reached = saved["reached"]

    def save(epoch: int, step: int) -> float:
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        torch.save({**state, "reached": (epoch, step)}, partial := checkpoint.with_suffix(".part"))
        partial.replace(checkpoint)
        return time.monotonic()

    network.train()
    saved_at = time.monotonic()
    for epoch in range(reached[0], schedule.epochs):
        rng = random.Random(f"{schedule.seed} {epoch}")
        examples = draw(rng, epoch)
        ids = network.tokenize([as_read(example.text) for example in examples])
        batches = _batches(ids, schedule.batch_tokens, rng)
        title = f"{checkpoint.stem}, epoch {epoch + 1} of {schedule.epochs}"
        log.info("%s: %d examples, %d tokens", title, len(ids), sum(map(len, ids)))
        first = reached[1] if epoch == reached[0] else 0
        for step in track(range(first, len(batches)), title, console=Console(stderr=True)):
            done = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
            pace = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            rates = (schedule.rate, schedule.head_rate)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * pace
            torch.manual_seed(schedule.seed + epoch * 1_000_000 + step)
            outputs = network([ids[index] for index in batches[step]])
            torch.autograd.backward(_loss(outputs, [examples[index] for index in batches[step]]))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                saved_at = save(epoch, step + 1)
                log.info("%s: step %d of %d", title, step + 1, len(batches))
        saved_at = save(epoch + 1, 0)


def predict(network: Network, texts: Sequence[str]) -> NDArray[np.float32]:
    """Return a row of VAD values and probabilities for each raw text."""
    ids = network.tokenize([as_read(text) for text in texts])
    rows = torch.zeros(len(ids), len(COLUMNS))
    network.eval()
    with torch.inference_mode():
        batches = _batches(ids, 2048, random.Random(0))
        for batch in track(batches, "Labelling", console=Console(stderr=True)):
            rows[batch] = network([ids[index] for index in batch])
    rows[:, VAD_COLUMNS.stop :].sigmoid_()
    return rows.numpy()
