"""What the accuracy benchmarks share: options, and a cache for the slow peers' scores."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal

from rich.console import Console
from rich.progress import track
from typer import Option

Data = Annotated[Path, Option(help="The public data, laid out as docs/training.md describes.")]
Model = Annotated[str | None, Option(help="A model folder. Default: the shipped one.")]
Peers = Annotated[bool, Option(help="Measure the peers too. Needs the `papers` extra.")]
Split = Annotated[Literal["tune", "report"], Option(help="Choose on tune; publish report.")]

DATA = Path("../shared/data")
CACHE = Path("runs/peers")
STEP = 256

console = Console(width=130)


def cached(
    name: str, texts: Sequence[str], score: Callable[[list[str]], list[list[float]]]
) -> list[list[float]]:
    """Score texts with a peer, keeping the results on disk so that it is run only once."""
    path = CACHE / f"{name}.json"
    known: dict[str, list[float]] = json.loads(path.read_bytes()) if path.exists() else {}
    keys = {text: hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts}
    missing = sorted((text for text, key in keys.items() if key not in known), key=len)
    CACHE.mkdir(parents=True, exist_ok=True)
    starts = range(0, len(missing), STEP)
    for start in track(starts, name, console=Console(stderr=True), disable=not missing):
        batch = missing[start : start + STEP]
        known.update(zip((keys[text] for text in batch), score(batch), strict=True))
        path.write_text(json.dumps(known))
    return [known[keys[text]] for text in texts]
