"""`simmer train`: rebuilds the shipped model, or fits one of the papers'."""

import logging
import math
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

from bot.cli.labels import LabelColumn, labelled_texts, print_accuracy
from bot.cli.saving import writing
from bot.cli.terminal import err, plain
from bot.cli.terminal import out as results
from models.engines.choices import MINILM
from models.errors import SimmerError
from models.extras import require_extra
from models.signals import SCALE_MAX, SCALE_MIN

FEWEST_ROWS = 10
MOST_LABELS = 200

app = typer.Typer()

Out = Annotated[Path, typer.Option(help="The folder that the model goes in.")]
Encoder = Annotated[str, typer.Option(help="The encoder's hub name or folder.")]


def _show_log() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("models").setLevel(logging.INFO)


@app.callback(invoke_without_command=True)
def train(
    context: typer.Context,
    data: Annotated[
        Path, typer.Option(help="The public data, laid out as docs/training.md describes.")
    ] = Path("../shared/data"),
    out: Annotated[Path, typer.Option(help="Where the model folder goes.")] = Path("runs/model"),
    work: Annotated[
        Path, typer.Option(help="Checkpoints. Run again with the same folder to resume.")
    ] = Path("runs/checkpoints"),
) -> None:
    """Rebuild the shipped model from public data, or train one of the papers' models."""
    require_extra("papers", "Training")
    if context.invoked_subcommand:
        return
    from models.training.recipe import Recipe

    _show_log()
    Recipe(data, work).run(out)
    results.print(f"The model is in {out}. To use it, set `model` under [scorer] in config.toml.")


def _check_enough(count: int) -> None:
    if count < FEWEST_ROWS:
        raise SimmerError(f"Only {count} rows are complete: give at least {FEWEST_ROWS}.")


def _say_how_to_use(signal: str, out: Path) -> None:
    # A bare name might be an engine's short name.
    folder = out if len(out.parts) > 1 else f"./{out}"
    usage = f"The model is in {out}. To use it: --engine {shlex.quote(f'{signal}={folder}')}"
    results.print(plain(usage), soft_wrap=True)


@app.command()
def ridge(
    files: Annotated[
        list[Path], typer.Argument(help="CSV or JSON Lines with text, valence, arousal, dominance.")
    ],
    out: Out = Path("runs/ridge"),
    scale: Annotated[
        tuple[float, float],
        typer.Option(metavar="LOW HIGH", help="The files' range, to be stretched over 1 to 10."),
    ] = (SCALE_MIN, SCALE_MAX),
    encoder: Encoder = MINILM,
) -> None:
    """Fit the VAD paper's ridge regression on your own ratings."""
    from analysis.files.labelled import read_ratings

    if not 0 < scale[1] - scale[0] < math.inf:
        raise SimmerError("Give --scale the lowest rating and then the highest, such as 1 5.")
    rows, dropped = read_ratings(files, *scale)
    results.print(
        f"Read {len(rows) + dropped:,} rows, and dropped {dropped:,} with missing values."
    )
    _check_enough(len(rows))
    if scale == (SCALE_MIN, SCALE_MAX) and max(max(vad) for _, vad in rows) <= 5:
        err.print("No rating is above 5. If they run from 1 to 5, add --scale 1 5.", style="yellow")
    with writing(out, "--out"):
        out.mkdir(parents=True, exist_ok=True)
    from models.engines.ridge import FILE_NAME, RidgeEngine
    from models.training.ridge import evaluate, fit, split

    learning, test = split(rows)
    with writing(out, "--out"):
        fit(learning, out / FILE_NAME, encoder)
    results.print(f"Fitted on {len(learning):,} rows and tested on {len(test):,}, from 1 to 10:")
    numbers = (Column(name, justify="right") for name in ("R²", "MAE", "r"))
    table = Table("", *numbers, box=None, pad_edge=False)
    for name, found in evaluate(RidgeEngine(str(out / FILE_NAME)), test).items():
        table.add_row(name, f"{found.r2:.3f}", f"{found.mae:.3f}", f"{found.r:.3f}")
    results.print(table)
    _say_how_to_use("vad", out)


def _check_labels(learning: Sequence[tuple[str, str]], held: Sequence[tuple[str, str]]) -> None:
    labels = {label for _, label in learning}
    if not 2 <= len(labels) <= MOST_LABELS:
        raise SimmerError(
            f"A classifier needs 2 to {MOST_LABELS} different labels, and the files have "
            f"{len(labels):,}: check the column that --label names."
        )
    if unknown := sorted({label for _, label in held} - labels):
        raise SimmerError(
            f"The label {unknown[0][:60]!r} is in --dev or --test but in no training row: "
            "spell it alike, or add rows that have it."
        )


def _prepare_folder(out: Path, encoder: str) -> None:
    """Replace an earlier classifier, but nothing else."""
    with writing(out, "--out"):
        out.mkdir(parents=True, exist_ok=True)
        others = not (out / "model.safetensors").exists() and any(
            (out / name).exists() for name in ("config.json", "tokenizer.json")
        )
    if others or out.resolve() == Path(encoder).expanduser().resolve():
        raise SimmerError(f"Training would overwrite other files in {out}: change --out.")


@app.command()
def classifier(
    files: Annotated[list[Path], typer.Argument(help="CSV or JSON Lines with text and label.")],
    out: Out = Path("runs/classifier"),
    dev: Annotated[
        Path | None, typer.Option(help="Chooses the best epoch. Default: a tenth of the rows.")
    ] = None,
    test: Annotated[Path | None, typer.Option(help="Measures the chosen epoch.")] = None,
    label: LabelColumn = None,
    encoder: Encoder = MINILM,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Default: 4, and more for a small file.")
    ] = None,
    rate: Annotated[
        float, typer.Option(help="The peak learning rate. Lower it for a large encoder.")
    ] = 1e-4,
) -> None:
    """Fine-tune an encoder into an emotion engine on your own labels."""
    from analysis.reports.accuracy import measure_accuracy

    if not 0 < rate < 1:
        raise SimmerError("Give --rate a number between 0 and 1, such as 5e-5.")
    learning = labelled_texts(files, label)
    held = {n: labelled_texts([path], label) for n, path in (("dev", dev), ("test", test)) if path}
    _check_enough(len(learning))
    _check_labels(learning, [row for rows in held.values() for row in rows])
    _prepare_folder(out, encoder)
    from models.engines.classifier import EmotionEngine
    from models.training.classifier import fine_tune, hold_out

    if not dev:
        learning, tenth = hold_out(learning)
        held = {"dev": tenth, **held}
    _show_log()
    with writing(out, "--out"):
        best = fine_tune(encoder, learning, held["dev"], out, epochs, rate)
    results.print(f"Trained on {len(learning):,} rows, and kept epoch {best.epoch}.")
    predict = EmotionEngine(str(out.resolve())).predict
    print_accuracy(
        "",
        [measure_accuracy(f"{n}, {len(rows):,} rows", predict, rows) for n, rows in held.items()],
    )
    _say_how_to_use("emotion", out)
