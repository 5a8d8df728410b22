"""`simmer score` against the papers' models, on the same cores in the same run."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import typer
from rich.table import Table
from sentence_transformers import SentenceTransformer
from transformers import pipeline

from benchmarks.common import DATA, Data, console
from models.scorer import FastScorer
from models.training.datasets import messages
from models.training.recipe import STUDENT

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
CHAT = (
    "trainable/irc/test", "trainable/gitter_docker/test", "evaluation/discord_disco/test",
    "evaluation/conda/dev",
)  # fmt: skip
BATCH = 32


def _seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def _simmer(*arguments: str) -> None:
    command = [sys.executable, "-m", "bot", *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)  # noqa: S603


def _papers_rate(texts: list[str]) -> float:
    """Time MiniLM and two DistilBERT pipelines, once loaded. Both hold SST-2's weights."""
    embedder = SentenceTransformer(STUDENT)
    classifiers = [pipeline("text-classification", SST2) for _ in range(2)]

    def run(batch: list[str]) -> None:
        embedder.encode(batch, batch_size=BATCH)
        for classifier in classifiers:
            classifier(batch, batch_size=BATCH, truncation=True)

    run(texts[:BATCH])
    return len(texts) / _seconds(lambda: run(sorted(texts, key=len)))


def _score_rate(texts: list[str]) -> float:
    """Time the whole command: start-up, reading, clean-up and writing included."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chat.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        return len(texts) / _seconds(lambda: _simmer("score", str(path)))


def main(data: Data = DATA, count: int = 24_000, peer_count: int = 2000) -> None:
    """Print throughput on distinct chat messages, and the time of single messages."""
    texts = sorted({message["text"] for name in CHAT for message in messages(data, name)})
    random.Random(1).shuffle(texts)
    ours, theirs = _score_rate(texts[:count]), _papers_rate(texts[:peer_count])
    table = Table("measure", "figure")
    table.add_row("simmer score, messages a second", f"{ours:,.0f}")
    table.add_row("the papers' models, messages a second", f"{theirs:,.1f}")
    table.add_row("ratio", f"{ours / theirs:.1f}")

    scorer, prose = FastScorer(), " ".join(texts[:5000])
    for length in (200, 4000):
        samples = (prose[n * length : (n + 1) * length] for n in range(41))
        took = _seconds(lambda rest=samples: scorer.score([next(rest)]), 41)  # type: ignore[misc]
        table.add_row(f"one message of {length:,} characters, median", f"{took * 1000:.1f} ms")
    cold = _seconds(lambda: _simmer("analyze", "That went well. Now it is broken again!"), 5)
    table.add_row("simmer analyze from cold, median", f"{cold:.2f} s")
    console.print(table)


if __name__ == "__main__":
    typer.run(main)
