"""Jones's VAD regression: a linear map from a sentence embedding to three ratings."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, FiniteFloat, ValidationError
from sentence_transformers import SentenceTransformer

from models.engines.loading import digest, loading, located
from models.errors import SimmerError
from models.signals import SCALE_MAX, SCALE_MIN, VAD

FILE_NAME = "ridge.json"
SHIPPED = Path(__file__).with_name(FILE_NAME)


class Coefficients(BaseModel):
    """A fitted model as `ridge.json` holds it, in the order valence, arousal, dominance."""

    encoder: str
    intercepts: tuple[FiniteFloat, FiniteFloat, FiniteFloat]
    weights: tuple[list[FiniteFloat], list[FiniteFloat], list[FiniteFloat]]


class Embedder:
    """A sentence-transformers model, at which threads take turns."""

    def __init__(self, source: str) -> None:
        self._turn = threading.Lock()
        with loading(source) as options:
            self._model = SentenceTransformer(located(source), device="cpu", **options)
            self.width = self.embed(["a"]).shape[1]

    def embed(self, texts: Sequence[str], *, progress: bool = False) -> NDArray[np.float64]:
        """Return a unit vector for each of at least one text."""
        with self._turn:
            rows = self._model.encode(
                list(texts), normalize_embeddings=True, show_progress_bar=progress
            )
        return np.asarray(rows, np.float64)


class RidgeEngine:
    """The shipped EmoBank coefficients, or a folder that `simmer train ridge` made."""

    def __init__(self, source: str = "ridge") -> None:
        path = SHIPPED if source == "ridge" else Path(source).expanduser()
        path = path / FILE_NAME if path.is_dir() else path
        remedy = "Choose vad=ridge, or a folder made by `simmer train ridge`."
        try:
            content = path.read_bytes()
            fitted = Coefficients.model_validate_json(content)
        except OSError as error:
            raise SimmerError(f"Cannot read {path} ({error.strerror}). {remedy}") from error
        except ValidationError as error:
            raise SimmerError(f"{path} holds no ridge coefficients. {remedy}") from error
        self._embedder = Embedder(fitted.encoder)
        if any(len(row) != self._embedder.width for row in fitted.weights):
            raise SimmerError(f"{path} does not fit its encoder, {fitted.encoder}. {remedy}")
        self._weights, self._intercepts = np.array(fitted.weights).T, np.array(fitted.intercepts)
        self.name = f"ridge-{digest(content)}"

    def predict(self, texts: Sequence[str]) -> list[tuple[float, ...]]:
        """Return each text's valence, arousal and dominance, from 1 to 10."""
        if not texts:
            return []
        rows = self._embedder.embed(texts) @ self._weights + self._intercepts
        return [tuple(row) for row in rows.clip(SCALE_MIN, SCALE_MAX).round(2).tolist()]

    def signals(self, texts: Sequence[str]) -> list[dict[str, Any]]:
        """Give the three ratings. The method has no intervals."""
        intervals = {f"{name}_interval": None for name in VAD}
        return [dict(zip(VAD, row, strict=True)) | intervals for row in self.predict(texts)]
