"""The whole way from public data to a model folder. A finished stage is not run again."""

import logging
import random
import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from models.outputs import COLUMN, EMOTION_COLUMNS, LEVEL_COLUMNS, VAD_COLUMNS
from models.training.calibration import calibrate
from models.training.examples import Example, Row
from models.training.export import export
from models.training.fitting import Schedule, fit, predict
from models.training.labelled import labelled_examples
from models.training.network import Network
from models.training.noise import buried, chatty, laughing, nonsense, picture_examples
from models.training.public import PublicData
from models.training.written import written_examples

log = logging.getLogger(__name__)

STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
TEACHER = "FacebookAI/roberta-base"
_LOWER_LAYERS = ("embeddings", *(f"encoder.layer.{n}." for n in range(3)))
TEACHER_FEELINGS = Schedule(1, 5e-5, 1e-3, 800, _LOWER_LAYERS)
TEACHER_CONDUCT = Schedule(1, 4e-5, 1e-3, 640, _LOWER_LAYERS)
STUDENT_SCHEDULE = Schedule(4, 1.6e-4, 1.5e-3, 1280)
STUDENT_FINISH = Schedule(1, 3e-5, 2e-4, 1280, seed=2)
SWEARING_HOSTILITY, HAZE = 0.17, 0.25
_SWEARING = re.compile(
    r"f+[u*]+c*k|\bfc?k|shit|bitch|\bass(hole)?\b|cunt|\bdick\b|\bcock\b|pussy|\bsuck|\bwtf\b",
    re.IGNORECASE,
)
_HARMLESS = {"hostility": 0.005, "threat": 0, "hate": 0, "anger": 0.03}


def _share(examples: list[Example], share: float, rng: random.Random) -> list[Example]:
    return rng.sample(examples, int(len(examples) * share))


def taught(example: Example, teacher: Row) -> Example:
    """Fill an example's missing labels from the teacher, and soften those that it has."""
    trust = np.minimum(example.weight, 1) * 0.7
    trust[EMOTION_COLUMNS] *= 1.15
    weight = np.full_like(example.weight, 0.5)
    weight[EMOTION_COLUMNS] = 0.15
    weight[LEVEL_COLUMNS] = 0.7
    weight[COLUMN["directed"]] *= teacher[COLUMN["hostility"]]
    target = (trust * example.target + (1 - trust) * teacher).astype(np.float32)
    return replace(example, target=target, weight=np.maximum(weight, example.weight))


def polished(example: Example) -> Example:
    """Prepare an example for the last epoch, which stresses VAD and orders the low hostilities.

    The teacher leaves a haze of hostility on calm text, in which mere swearing is lost.
    """
    target, weight = example.target.copy(), example.weight.copy()
    hostility = example["hostility"]
    if _SWEARING.search(example.text):
        target[COLUMN["hostility"]] = max(hostility, SWEARING_HOSTILITY)
    elif hostility < HAZE:
        target[COLUMN["hostility"]] = hostility**2 / HAZE
    weight[VAD_COLUMNS] *= 2.5
    return replace(example, target=target, weight=weight)


class Recipe:
    """Trains a RoBERTa teacher, lets it label more text, and trains MiniLM on all of it."""

    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work
        self._public = PublicData(data)
        self._emobank = self._public.emobank()
        self._goemotions = self._public.goemotions()
        self._labelled = labelled_examples(self._public)
        work.mkdir(parents=True, exist_ok=True)

    def _written(self, rng: random.Random, files: str = "*.txt") -> list[Example]:
        return [e for e in written_examples(rng, files) if self._public.may_train_on(e.text)]

    def _conduct(self, rng: random.Random, _epoch: int) -> list[Example]:
        return [
            *self._emobank * 2,
            *_share(self._goemotions, 0.05, rng),
            *_share(self._public.valence(), 0.3, rng),
            *_share(self._labelled, 0.7, rng),
            *self._written(rng),
        ]

    def _teacher(self) -> Network:
        torch.manual_seed(TEACHER_FEELINGS.seed)
        teacher = Network(TEACHER)
        feelings = self._emobank + self._goemotions
        fit(teacher, lambda *_: feelings, TEACHER_FEELINGS, self._work / "teacher-feelings.pt")
        fit(teacher, self._conduct, TEACHER_CONDUCT, self._work / "teacher-conduct.pt")
        return teacher

    @cached_property
    def _taught(self) -> dict[str, list[Example]]:
        groups = {
            "goemotions": self._goemotions,
            "labelled": self._labelled,
            "unlabelled": [Example.of(t) for t in self._public.unlabelled(random.Random(1))],
            "prose": [Example.of(text) for text in self._public.prose(random.Random(2))],
        }
        paths = {name: self._work / f"taught-{name}.npy" for name in groups}
        if missing := [name for name in groups if not paths[name].exists()]:
            teacher = self._teacher()
            for name in missing:
                log.info("The teacher labels %d %s texts", len(groups[name]), name)
                np.save(paths[name], predict(teacher, [e.text for e in groups[name]]))
        return {
            name: [taught(*pair) for pair in zip(examples, np.load(paths[name]), strict=True)]
            for name, examples in groups.items()
        }

    def _lessons(self, rng: random.Random, epoch: int) -> list[Example]:
        """Draw one epoch for the student."""
        goemotions, labelled, unlabelled, prose = self._taught.values()
        written = [e for _ in range(2) for e in self._written(rng)]
        written += [e for _ in range(6) for e in self._written(rng, "patterns.txt")]
        scraps = rng.sample(self._public.everyday(36), 9000) + [nonsense(rng) for _ in range(1500)]
        calm = [
            example.text
            for example in unlabelled
            if example["hostility"] < 0.02 and example["anger"] < 0.08 and len(example.text) < 110
        ]
        chat = [*written, *labelled, *_share(unlabelled, 0.6, rng)]
        lessons = [
            *self._emobank,
            *_share(self._emobank, 0.3, rng),
            *(chatty(e, rng) if rng.random() < 0.15 else e for e in goemotions),
            *(chatty(example, rng) for example in chat),
            *(buried(example, calm, rng) for example in _share(written, 0.15, rng)),
            *picture_examples() * 3,
            *(Example.of(text, _HARMLESS, 0.7) for text in scraps),
            *_share(self._public.valence(), 0.4, rng),
            *_share(self._public.hate(), 0.6, rng),
            *self._public.arguments(rng),
        ]
        if epoch < STUDENT_SCHEDULE.epochs - 1:
            return lessons
        jokes = [e for e in _share(written + labelled, 0.07, rng) if e["threat"] < 0.3]
        lessons = _share(lessons, 0.85, rng) + self._emobank + prose
        return [polished(example) for example in lessons + [laughing(e, rng) for e in jokes]]

    def _finishing(self, rng: random.Random, _epoch: int) -> list[Example]:
        """Draw a short last lesson on idioms and ordinary chat, amid a share of all the rest."""
        rest = _share(self._lessons(rng, STUDENT_SCHEDULE.epochs - 1), 0.17, rng)
        idioms = [chatty(e, rng) for _ in range(12) for e in self._written(rng, "idioms.txt")]
        ordinary = rng.sample(self._public.everyday(140), 7000)
        return [*rest, *idioms, *(Example.of(text, _HARMLESS, 0.5) for text in ordinary)]

    def run(self, out: Path) -> None:
        """Train, export and calibrate into a folder."""
        log.info("The teacher has labelled %d texts", sum(map(len, self._taught.values())))
        torch.manual_seed(STUDENT_SCHEDULE.seed)
        student = Network(STUDENT)
        fit(student, self._lessons, STUDENT_SCHEDULE, self._work / "student.pt")
        fit(student, self._finishing, STUDENT_FINISH, self._work / "student-finish.pt")
        export(student, out)
        calibrate(out, self._data)
