"""The fast scorer: one int8 ONNX network that gives every signal."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from models.errors import SimmerError
from models.outputs import (
    COLUMN,
    COLUMNS,
    EMOTION_COLUMNS,
    LEVEL_COLUMNS,
    LEVELS,
    PIECE_TOKENS,
    SENTIMENT_COLUMNS,
    VAD_COLUMNS,
    VAD_UNIT,
)
from models.signals import (
    EMOTIONS,
    FAMILIES,
    NEUTRAL,
    SCALE_MAX,
    SCALE_MIN,
    SENTIMENTS,
    Signals,
)
from models.text.cleanup import clean
from models.text.spelling import spell_out

SHIPPED = Path(__file__).with_name("weights")
GRAPH_FILE, TOKENIZER_FILE, DESCRIPTION_FILE = FILES = (
    "model.onnx",
    "tokenizer.json",
    "model.json",
)
PIECE_OVERLAP = 12
# The network is too sure of a stray word, and too mild on contempt spread over a paragraph.
# Hostility's logit moves by this slope for each e-fold in length, chosen on the tuning split.
LENGTH_SLOPE, USUAL_TOKENS = 0.5, 8
INSULT = 0.5
"""The hostility at which a few English words in a foreign message are worth reporting."""

Rows = NDArray[np.float64]

_HOSTILITY = COLUMN["hostility"]
_PEAKS = [COLUMN[name] for name in ("anger", "threat", "hate", "plea")]
_OF_THE_ATTACK = [COLUMN[name] for name in ("hostility", "directed", "playful")]
_FAMILY_NAMES = tuple(FAMILIES)
_MEMBERSHIP = np.array([[e in members for members in FAMILIES.values()] for e in EMOTIONS], float)


def find_model(source: str | None) -> Path:
    """Return the folder of a model given by folder or hub name; None is the shipped one."""
    folder = Path(source).expanduser() if source else SHIPPED
    remedy = "Give a folder made by `simmer train`, or remove the model setting."
    if source and not folder.exists():
        from huggingface_hub import snapshot_download  # noqa: PLC0415 (slow to import)

        try:
            folder = Path(snapshot_download(source, allow_patterns=list(FILES)))
        except Exception as error:
            problem = f"The model {source!r} is no folder, and could not be fetched from the hub."
            raise SimmerError(f"{problem} {remedy}") from error
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise SimmerError(f"The model in {folder} lacks {', '.join(missing)}. {remedy}")
    return folder


class FastScorer:
    """Runs one text at a time on the calling thread, so a score never depends on its batch."""

    def __init__(self, source: str | None = None) -> None:
        folder = find_model(source)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        try:
            description = json.loads((folder / DESCRIPTION_FILE).read_bytes())
            self.name: str = description["name"]
            self._slope, self._offset = np.array([description["columns"][c] for c in COLUMNS]).T
            self._width, self._widening = np.array(description["intervals"]).T
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self._session = onnxruntime.InferenceSession(
                folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:
            raise SimmerError(
                f"The model in {folder} is damaged or from another version of Simmer ({error}). "
                "Reinstall Simmer, or train the model again."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def _pieces(self, text: str) -> list[list[int]]:
        """Cut a text into overlapping pieces of even length."""
        ids = self._tokenizer.encode(spell_out(text)).ids
        if len(ids) <= PIECE_TOKENS:
            return [ids]
        first, *body, last = ids
        count = -(-(len(body) - PIECE_OVERLAP) // (PIECE_TOKENS - 2 - PIECE_OVERLAP))
        step = -(-(len(body) - PIECE_OVERLAP) // count)
        return [
            [first, *body[n * step : (n + 1) * step + PIECE_OVERLAP], last] for n in range(count)
        ]

    def _run(self, ids: list[int]) -> Rows:
        row: Rows = self._session.run(None, {"ids": [ids]})[0][0]
        row[_HOSTILITY] += LENGTH_SLOPE * math.log(len(ids) / USUAL_TOKENS)
        return row

    def _outputs(self, text: str) -> Rows:
        """Average feeling over a text's pieces, but take attacks from the worst piece."""
        rows = [self._run(ids) for ids in self._pieces(text)]
        if len(rows) == 1:
            return rows[0]
        pieces = np.array(rows)
        row: Rows = pieces.mean(0)
        row[_PEAKS] = pieces[:, _PEAKS].max(0)
        row[_OF_THE_ATTACK] = pieces[pieces[:, _HOSTILITY].argmax(), _OF_THE_ATTACK]
        return row

    def score(self, texts: Sequence[str]) -> list[Signals | None]:
        """Score each text, giving None where there is nothing to judge."""
        judged = {i: cleaned for i, text in enumerate(texts) if (cleaned := clean(text))}
        results: list[Signals | None] = [None] * len(texts)
        if judged:
            rows = np.array([self._outputs(cleaned.text) for cleaned in judged.values()])
            for (index, cleaned), signals in zip(judged.items(), self._read(rows), strict=True):
                if not cleaned.mostly_foreign or (signals.hostility or 0) >= INSULT:
                    results[index] = signals
        return results

    def _read(self, outputs: Rows) -> list[Signals]:
        rows = outputs * self._slope + self._offset
        vad = np.clip(NEUTRAL + VAD_UNIT * rows[:, VAD_COLUMNS], SCALE_MIN, SCALE_MAX)
        reach = self._width + self._widening * np.abs(vad - NEUTRAL)
        ends = np.clip(np.stack([vad - reach, vad + reach], 2), SCALE_MIN, SCALE_MAX)
        shares = 1 / (1 + np.exp(-rows))
        columns = zip(
            vad.round(2).tolist(),
            ends.round(2).tolist(),
            shares[:, EMOTION_COLUMNS].round(4).tolist(),
            (shares[:, EMOTION_COLUMNS] @ _MEMBERSHIP).argmax(1).tolist(),
            shares[:, SENTIMENT_COLUMNS].argmax(1).tolist(),
            shares[:, LEVEL_COLUMNS].round(4).tolist(),
            strict=True,
        )
        return [
            Signals(
                valence=values[0],
                arousal=values[1],
                dominance=values[2],
                valence_interval=tuple(intervals[0]),
                arousal_interval=tuple(intervals[1]),
                dominance_interval=tuple(intervals[2]),
                emotions=dict(zip(EMOTIONS, emotions, strict=True)),
                emotion=_FAMILY_NAMES[family],
                sentiment=SENTIMENTS[sentiment],
                **dict(zip(LEVELS, levels, strict=True)),
            )
            for values, intervals, emotions, family, sentiment, levels in columns
        ]
