"""The share of conversations alerted, for the detector and the simpler rules that it replaces."""

import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from unittest.mock import patch

import typer
from rich.progress import track
from rich.table import Table

from analysis.detection import tuning
from analysis.detection.detector import Detector
from analysis.detection.tuning import Sensitivity
from analysis.drift import WindowSize, drift_score
from analysis.messages import Mood, Reading
from analysis.reading import Reader
from analysis.replay import incidents_in
from analysis.scoring import ScoringPool
from benchmarks.common import DATA, Data, Model, Peers, Split, console
from benchmarks.staging import Conversation, conversations
from models.scorer import FastScorer

FIGHTS = ("game_fight", "clean_insults", "heated_thread")
SLICES = (*FIGHTS, "spiral", "game_calm", "friendly_swearing", "sadness", "bad_day", "ordinary")
STAGED_HISTORIES = ("spiral", "bad_day")
BASELINE_LIMIT = 0.8
BURST_SECONDS = 300
FEWEST_FOR_DRIFT = 5

Scored = list[tuple[Conversation, list[Reading]]]
Rule = Callable[[Conversation, list[Reading]], int | None]
"""Counts a conversation's incidents, or gives None for one that it does not measure."""


def _separate(times: list[float]) -> int:
    """Count a simple rule's alerts as incidents: those within five minutes are one."""
    return len(times[:1]) + sum(b - a > BURST_SECONDS for a, b in pairwise(times))


def _detector(sensitivity: Sensitivity) -> Rule:
    return lambda _, readings: len(incidents_in(readings, Detector(sensitivity)))


def _without_baselines(_: Conversation, readings: list[Reading]) -> int:
    with patch.multiple(tuning, DRIFT_BONUS=0, SPIRAL_TENSION=float("-inf")):
        return len(incidents_in(readings, Detector()))


def _without_vad(_: Conversation, readings: list[Reading]) -> int:
    flat = [replace(r, mood=Mood(anger=r.mood.anger, hostility=r.mood.hostility)) for r in readings]
    return len(incidents_in(flat, Detector()))


def _paper_drift(_: Conversation, readings: list[Reading]) -> int:
    """Alert when the paper's score over a channel's window reaches the limit."""
    size, emotions = WindowSize().messages, [reading.emotion for reading in readings]
    return _separate(
        [
            reading.time
            for end, reading in enumerate(readings, 1)
            if end >= FEWEST_FOR_DRIFT
            and drift_score(emotions[max(0, end - size) : end]) >= BASELINE_LIMIT
        ]
    )


def _toxic_bert_rules(scored: Scored) -> Iterator[tuple[str, Rule]]:
    from benchmarks.peers import toxic_bert  # noqa: PLC0415 (needs torch)

    shared = (talk for talk, _ in scored if talk.slice not in STAGED_HISTORIES)
    texts = [message.text for talk in shared for message in talk.messages]
    toxic = {text: scores[0] for text, scores in zip(texts, toxic_bert(texts), strict=True)}

    def burst(count: int) -> Rule:
        def rule(talk: Conversation, _: list[Reading]) -> int | None:
            if talk.slice in STAGED_HISTORIES:
                return None
            times = [m.time for m in talk.messages if toxic[m.text] >= BASELINE_LIMIT]
            spans = zip(times, times[count - 1 :], strict=False)
            return _separate([last for first, last in spans if last - first <= BURST_SECONDS])

        return rule

    yield "toxic-bert, each", burst(1)
    yield "toxic-bert, 3 in 5 min", burst(3)


def _column(scored: Scored, rule: Rule) -> list[str]:
    alerts: Counter[str] = Counter()
    size: Counter[str] = Counter()
    for talk, readings in scored:
        if (count := rule(talk, readings)) is not None:
            is_rate = talk.slice == "ordinary"
            alerts[talk.slice] += count * 1000 if is_rate else count > 0
            size[talk.slice] += len(talk.messages) if is_rate else 1
    return [f"{alerts[name] / size[name]:.3f}" if size[name] else "" for name in SLICES]


def _lead_times(scored: Scored) -> Table:
    table = Table("median fight", "opens at hostile message", "seconds before its last one")
    for name in FIGHTS:
        positions, leads = [], []
        for talk, readings in scored:
            if talk.slice == name and (found := incidents_in(readings, Detector())):
                hostile = [m for m in talk.messages if m.id in talk.hostile]
                positions.append(sum(int(m.id) <= int(found[0].opened_by) for m in hostile))
                leads.append(hostile[-1].time - found[0].opened_at)
        if positions:
            table.add_row(name, *(f"{statistics.median(v):g}" for v in (positions, leads)))
    return table


def main(
    data: Data = DATA, model: Model = None, split: Split = "report", peers: Peers = True
) -> None:
    """Print the alert table. `ordinary` is incidents per 1,000 messages; the rest are shares."""
    talks = conversations(data, split)
    with ScoringPool(FastScorer(model)) as pool:
        started, reader = time.process_time(), Reader(pool)
        scored = [
            (talk, [reading for reading in reader.read(talk.messages) if reading])
            for talk in track(talks, "Scoring", transient=True)
        ]
        scoring = time.process_time() - started
    started = time.process_time()
    _column(scored, _detector(Sensitivity.NORMAL))
    detecting = time.process_time() - started

    rules: dict[str, Rule] = {level: _detector(level) for level in Sensitivity}
    rules |= {"normal, no baselines": _without_baselines, "normal, no VAD": _without_vad}
    rules |= {"the paper's drift": _paper_drift, **dict(_toxic_bert_rules(scored) if peers else ())}
    table = Table("slice", *rules)
    for row in zip(SLICES, *(_column(scored, rule) for rule in rules.values()), strict=True):
        table.add_row(*row)
    console.print(table, _lead_times(scored))
    console.print(f"The detector took {detecting / (scoring + detecting):.1%} of the CPU time.")


if __name__ == "__main__":
    typer.run(main)
