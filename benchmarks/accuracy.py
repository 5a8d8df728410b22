"""The scorer's accuracy on the exported graph, beside its peers'."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer
from numpy.typing import ArrayLike
from rich.table import Table
from sklearn.metrics import f1_score, precision_recall_curve, roc_auc_score

from analysis.detection.tuning import LIMITS, Sensitivity
from analysis.scoring import ScoringPool
from benchmarks import peers as peer
from benchmarks.common import DATA, Data, Model, Peers, Split, console
from models.scorer import FastScorer
from models.signals import EMOTIONS, NEUTRAL, VAD, Signals
from models.training.calibration import emobank_rating
from models.training.datasets import Record, messages, records

GITHUB_ATTACKS = {"Insulting", "Mocking", "Identity attack/Name-Calling", "Threat", "Vulgarity"}
FALSE_THREATS_PER_1000 = 0.05

Line = tuple[str, str, str]
"""A measure, Simmer's figure and the peer's."""

_UNSCORED = Signals(
    NEUTRAL, NEUTRAL, NEUTRAL, (1, 10), (1, 10), (1, 10), dict.fromkeys(EMOTIONS, 0.0),
    anger=0, hostility=0, threat=0,
)  # fmt: skip


def _texts(rows: Sequence[Record]) -> list[str]:
    return [row["text"] for row in rows]


def _r(truth: ArrayLike, values: ArrayLike, unscored: float) -> str:
    return f"{np.corrcoef(np.asarray(truth), np.nan_to_num(values, nan=unscored))[0, 1]:.3f}"


def _best_threshold(truth: ArrayLike, shares: ArrayLike) -> float:
    precision, recall, thresholds = precision_recall_curve(truth, shares)
    return float(thresholds[(precision * recall / (precision + recall + 1e-9))[:-1].argmax()])


@dataclass
class Bench:
    """Measures one model on the `dev` splits (to choose) or the `test` splits (to report)."""

    pool: ScoringPool
    data: Path
    choosing: bool
    with_peers: bool

    @property
    def _split(self) -> str:
        return "dev" if self.choosing else "test"

    def _score(self, rows: Sequence[Record]) -> list[Signals]:
        return [signals or _UNSCORED for signals in self.pool.score(_texts(rows))]

    def vad(self) -> Iterator[Line]:
        """Measure correlation and interval coverage on EmoBank."""
        rows = records(self.data, f"trainable/emobank/{self._split}")
        ours = self._score(rows)
        ridge = np.array(peer.engine("vad=ridge", VAD, _texts(rows))) if self.with_peers else None
        for column, name in enumerate(VAD):
            truth = np.array([emobank_rating(row[name]) for row in rows])
            theirs = "" if ridge is None else f"ridge {_r(truth, ridge[:, column], NEUTRAL)}"
            yield f"EmoBank r, {name}", _r(truth, [getattr(s, name) for s in ours], 0), theirs
            low, high = np.array([getattr(s, f"{name}_interval") for s in ours]).T
            yield (
                "  inside its 90% interval",
                f"{np.mean((low <= truth) & (truth <= high)):.3f}",
                "",
            )

    def emotions(self) -> Iterator[Line]:
        """Measure macro-F1 on GoEmotions, with each emotion's threshold from `dev`."""
        tables = {}
        for split in {"dev", self._split}:
            rows = records(self.data, f"trainable/goemotions/{split}")
            truth = np.array([[e in row["emotions"] for e in EMOTIONS] for row in rows])
            shares = np.array(
                [[(s.emotions or {})[e] for e in EMOTIONS] for s in self._score(rows)]
            )
            tables[split] = truth, shares
        thresholds = [
            _best_threshold(t, s) for t, s in zip(*(m.T for m in tables["dev"]), strict=True)
        ]
        truth, shares = tables[self._split]
        yield (
            "GoEmotions macro-F1",
            f"{f1_score(truth, shares >= thresholds, average='macro'):.3f}",
            "",
        )

    def anger(self) -> Iterator[Line]:
        """Measure correlation with BRIGHTER's anger levels. `dev` is tiny, so `train` chooses."""
        rows = records(self.data, f"evaluation/brighter_en/{'train' if self.choosing else 'test'}")
        truth, theirs = [row["anger"] for row in rows], ""
        if self.with_peers:
            levels = np.ravel(peer.engine("anger=nli", ["anger"], _texts(rows)))
            theirs = f"NLI ensemble {_r(truth, levels, 0)}"
        yield "BRIGHTER anger r", _r(truth, [s.anger or 0 for s in self._score(rows)], 0), theirs

    def _attack_sets(self) -> Iterator[tuple[str, list[Record], list[bool]]]:
        conda = messages(self.data, f"evaluation/conda/{'train' if self.choosing else 'dev'}")
        conda = [row for row in conda if row["label"] in ("E", "O", "A")][:8000]
        yield "CONDA, E against O and A", conda, [row["label"] == "E" for row in conda]
        if not self.choosing:
            hate = records(self.data, "evaluation/hatecheck/test")
            yield "HateCheck", hate, [bool(row["hateful"]) for row in hate]
        github = messages(self.data, f"trainable/github_incivility/{self._split}")
        on_github = [row["label"] in GITHUB_ATTACKS for row in github]
        yield "GitHub incivility", github, on_github
        wiki = messages(self.data, f"evaluation/wikitactics/{self._split}")
        yield "WikiTactics", wiki, [bool(row["label"]) for row in wiki]

    def hostility(self) -> Iterator[Line]:
        """Measure how well hostility ranks attacks above the rest."""
        for name, rows, truth in self._attack_sets():
            ours, theirs = [s.hostility for s in self._score(rows)], ""
            if self.with_peers:
                toxic = [scores[0] for scores in peer.toxic_bert(_texts(rows))]
                theirs = f"toxic-bert {roc_auc_score(truth, toxic):.3f}"
            yield f"hostility AUC, {name}", f"{roc_auc_score(truth, ours):.3f}", theirs

    def threats(self) -> Iterator[Line]:
        """Measure the direct threats caught at the lowest threshold that keeps false ones rare."""
        if self.choosing:
            return
        suite = records(self.data, "evaluation/hatecheck/test")
        threats = [row for row in suite if row["functionality"] == "threat_dir_h"]
        talks = [t for t in records(self.data, "escalation/report") if t["slice"] == "ordinary"]
        ordinary = [row for talk in talks for row in talk["messages"]]
        allowed = int(len(ordinary) * FALSE_THREATS_PER_1000 / 1000)

        def caught(on_threats: ArrayLike, on_ordinary: ArrayLike) -> str:
            return f"{np.mean(np.asarray(on_threats) > np.sort(on_ordinary)[-1 - allowed]):.3f}"

        real, false = (
            np.array([s.threat for s in self._score(rows)]) for rows in (threats, ordinary)
        )
        theirs = ""
        if self.with_peers:
            scores = (np.array(peer.toxic_bert(_texts(rows)))[:, 1] for rows in (threats, ordinary))
            theirs = f"toxic-bert {caught(*scores)}"
        yield "direct threats caught, under .05 false per 1,000", caught(real, false), theirs
        limit = LIMITS[Sensitivity.NORMAL].threat
        yield f"  at the detector's limit of {limit}", f"{np.mean(real >= limit):.3f}", ""
        yield "  false per 1,000 at that limit", f"{np.mean(false >= limit) * 1000:.3f}", ""


def main(
    data: Data = DATA, model: Model = None, split: Split = "report", peers: Peers = True
) -> None:
    """Print the scorer's accuracy. The peers take half an hour once, and are then cached."""
    table = Table("measure", "Simmer", "peer")
    with ScoringPool(FastScorer(model)) as pool:
        bench = Bench(pool, data, split == "tune", peers)
        for measure in bench.vad, bench.emotions, bench.anger, bench.hostility, bench.threats:
            for line in measure():
                table.add_row(*line)
    console.print(table)


if __name__ == "__main__":
    typer.run(main)
