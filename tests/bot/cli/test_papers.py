"""`simmer analyze`, `compare`, `train ridge` and `train classifier`, run in this process."""

import io
import json
import re
from pathlib import Path

import pytest

from bot.cli.main import app
from models.errors import SimmerError
from tests import tiny_models

TEXT = "I am so happy today! Then you ruined it, you stupid idiot."
PNG = b"\x89PNG"


@pytest.fixture
def run(capsys):
    def invoke(*arguments):
        capsys.readouterr()
        app(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr()

    return invoke


@pytest.fixture
def labelled():
    rows = "".join(f"{text},{label}\n" for text, label in tiny_models.LABELLED)
    Path("labelled.csv").write_text(f"text,label\n{rows}no label here,\n")
    return "labelled.csv"


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setattr("models.extras.find_spec", lambda _: None)


def test_analyze_prints_the_timeline_and_draws_it(run):
    printed = run("analyze", TEXT, "--chart", "t.png").out
    assert re.search(r"I am so happy today! +joy", printed)
    assert "Drift 1.00, trend escalating" in printed
    assert Path("t.png").read_bytes().startswith(PNG)


def test_analyze_reads_standard_input(run, monkeypatch):
    piped = io.BytesIO("\ufeffgood morning\r\nhow are you".encode())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(piped))
    record = json.loads(run("analyze", "-", "--json").out)
    assert [sentence["text"] for sentence in record["sentences"]] == ["good morning", "how are you"]
    assert {"drift", "trend", "valence", "anger", "emotions"} <= set(record)


def test_analyze_shows_text_as_text(run):
    printed = run("analyze", "[red]hello[/red] \x1b[2J friend").out
    assert "[red]hello[/red]" in printed
    assert "\x1b" not in printed


def test_analyze_says_when_there_is_nothing_to_judge(run):
    assert "nothing to judge" in run("analyze", "https://example.com").out


def test_ask_gives_any_emotions_level(run):
    tiny_models.constant(Path("m"), {"entailment": 0.7, "not_entailment": 0.3})
    Path("config.toml").write_text("nli.models = ['m']")
    record = json.loads(run("analyze", TEXT, "--ask", "jealousy", "--json").out)
    assert record["asked"] == record["sentences"][1]["asked"] == {"jealousy": 0.7}
    assert re.search(r"(?s)jealousy.*0\.70", run("analyze", TEXT, "--ask", "jealousy").out)


def test_compare_sets_timelines_side_by_side(run):
    engines = [
        f"--engine=emotion={tiny_models.constant(Path(name), {name: 0.9, 'other': 0.1})}"
        for name in ("fear", "envy")
    ]
    printed = run("compare", TEXT, *engines).out
    assert re.search(r"joy +fear +envy", printed)
    assert re.search(r"drift +1\.00 +0\.00 +0\.00", printed)
    assert Path("simmer-compare.png").read_bytes().startswith(PNG)
    lines = run("compare", TEXT, *engines, "--json").out.splitlines()
    assert [json.loads(line)["engine"] for line in lines] == ["fast", "fear", "envy"]


@pytest.mark.usefixtures("no_extra")
def test_compare_without_the_extra_shows_the_fast_scorer(run, labelled):
    printed = run("compare", "--data", labelled, "--chart", "a.png")
    assert float(re.search(r"fast +([\d.]+)%", printed.out)[1]) > 60
    assert "neutral" in printed.out
    assert "pip install" in printed.err
    assert Path("a.png").read_bytes().startswith(PNG)
    with pytest.raises(SimmerError, match="pip install"):
        run("compare", TEXT, "--engine", "emotion=distilbert")


def test_compare_leaves_out_only_engines_that_nobody_named(run, monkeypatch, tmp_path):
    pytest.importorskip("torch")
    monkeypatch.setattr("bot.comparing.EMOTION_MODELS", [str(tmp_path / "absent")])
    assert "Left out" in run("compare", TEXT, "--json").err
    with pytest.raises(SimmerError, match="is no folder"):
        run("compare", TEXT, "--engine", f"emotion={tmp_path / 'absent'}")


def test_compare_measures_sentiment_engines_on_sentiment_labels(run):
    tiny_models.constant(Path("m"), {"NEGATIVE": 0.1, "POSITIVE": 0.9})
    Path("s.csv").write_text("text,label\nI love it so much,positive\nI hate it so much,negative\n")
    lines = run("compare", "--data", "s.csv", "--engine", "sentiment=m", "--json").out.splitlines()
    assert [json.loads(line)["accuracy"] for line in lines] == [1, 0.5]


def test_compare_leaves_out_an_engine_with_other_labels_until_they_are_mapped(run):
    tiny_models.constant(Path("m"), {"ham": 0.9, "spam": 0.1})
    Path("s.csv").write_text("text,label\nI love it so much,ham\nI hate it so much,spam\n")
    command = ("compare", "--data", "s.csv", "--engine", "emotion=m", "--json")
    printed = run(*command)
    assert json.loads(printed.out)["engine"] == "m"
    assert "Left out: fast gives" in printed.err
    lines = run(*command, "--map", "ham=love", "--map", "spam=anger").out.splitlines()
    assert [json.loads(line)["accuracy"] for line in lines] == [1, 0.5]


def test_a_trained_classifier_is_an_emotion_engine(run, labelled):
    encoder = tiny_models.encoder(Path("encoder"))
    printed = run("train", "classifier", labelled, "--encoder", encoder, "--rate", 0.01)
    assert "Dropped 1 of 82 rows" in printed.err
    assert re.search(r"dev, 8 rows +100\.00%", printed.out)
    engine = re.search(r"--engine (\S+)", printed.out)[1]
    line = run("compare", "--data", labelled, "--engine", engine, "--json").out.splitlines()[1]
    assert json.loads(line)["accuracy"] == json.loads(line)["macro_f1"] == 1
    record = json.loads(run("analyze", "I am glad now", "--engine", engine, "--json").out)
    assert (record["emotion"], set(record["emotions"])) == ("joy", set(tiny_models.FEELINGS))
    with pytest.raises(SimmerError, match="would overwrite"):
        run("train", "classifier", labelled, "--encoder", encoder, "--out", encoder)


def test_a_trained_ridge_is_a_vad_engine(run):
    vad = {"anger": "2,9,7", "joy": "9,6,6", "sadness": "2,2,2"}
    rows = "".join(f"{text},{vad[label]}\n" for text, label in tiny_models.LABELLED)
    Path("r.csv").write_text(f"text,valence,arousal,dominance\n{rows}a,1,,1\nb,NA,1,1\n")
    command = ("train", "ridge", "r.csv", "--encoder", tiny_models.encoder(Path("encoder")))
    printed = run(*command).out
    assert "dropped 2 with missing values" in printed
    assert "Fitted on 68 rows and tested on 13" in printed
    assert float(re.search(r"valence +(\S+)", printed)[1]) > 0.8
    assert run(*command).out == printed
    record = json.loads(run("analyze", "I am glad now", "--engine", "vad=runs/ridge", "--json").out)
    assert record["valence"] > 7
    assert record["valence_interval"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "a" * 100_001], "the limit is"),
        (["analyze", TEXT, "--ask", " "], "Give --ask an emotion"),
        (["analyze", TEXT, "--chart", "labelled.csv"], "ends in .png"),
        (["analyze", TEXT, "--chart", "absent/t.png"], "Cannot write"),
        (["compare"], "Give either"),
        (["compare", TEXT, "--data", "labelled.csv"], "Give either"),
        (["compare", "https://example.com"], "nothing to judge"),
        (["compare", "--data", "labelled.csv", "--engine", "vad=ridge"], "labels are emotions"),
        (["compare", "--data", "labelled.csv", "--map", "joy"], "not FROM=TO"),
        (["train", "ridge", "labelled.csv"], "no `valence`"),
        (["train", "ridge", "labelled.csv", "--scale", 5, 1], "lowest rating"),
        (["train", "classifier", "few.csv"], "at least 10"),
        (["train", "classifier", "labelled.csv", "--test", "few.csv"], "'envy' is in --dev or"),
        (["train", "classifier", "labelled.csv", "--out", "few.csv"], "Cannot write"),
    ],
)
@pytest.mark.usefixtures("labelled")
def test_a_mistake_is_explained(run, arguments, message):
    if arguments[0] == "train":
        pytest.importorskip("torch")
    Path("few.csv").write_text("text,label\nmine,envy\n")
    with pytest.raises(SimmerError, match=message):
        run(*arguments)
