import re
from pathlib import Path

import pytest

from bot.settings import Settings, load_settings, settings_folder
from models.engines.choices import ANGER_HYPOTHESES
from models.errors import SimmerError

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"
CLEAN = '[engines]\nvad = "ridge"\n\n[storage]\nretention_days = 7\n'


@pytest.fixture
def load(tmp_path):
    def write_and_load(content):
        path = tmp_path / "elsewhere" / "config.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(path)

    return write_and_load


def test_the_example_shows_the_defaults():
    assert load_settings(EXAMPLE) == load_settings() == Settings()


def test_the_examples_comments_are_settings_too(load):
    settings = load(re.sub(r"^# (\w+ = )", r"\1", EXAMPLE.read_text("utf-8"), flags=re.MULTILINE))
    assert settings.engines.anger == "nli"
    assert "I am jealous." in settings.nli.about("jealousy")


def test_the_file_here_comes_before_the_settings_folders():
    settings_folder().mkdir()
    (settings_folder() / "config.toml").write_text("[window]\nmessages = 5")
    assert load_settings().window.messages == 5
    Path("config.toml").write_text("[window]\nmessages = 6")
    assert load_settings().window.messages == 6


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{CLEAN}",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        '\n\n[ Engines ]\n\tVAD="ridge "\n[STORAGE]  \nRetention-Days = "7"  # a week\n',
    ],
)
def test_an_editors_file_reads_alike(load, content):
    assert load(content) == load(CLEAN) != Settings()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n[storage]\n\nretension_days = 7", "line 4: `storage.retension_days` is not a setting"),
        ("[window]\nMesages = 7\nminutes = 5", "line 2: .* mean `messages` under .window]"),
        ("[window]\nminutes = 5\n[engine]\nvad = 'ridge'", "line 3: .* mean .engines]"),
        ("retention_days = 7", "line 1: .* mean `retention_days` under .storage]"),
        ("[window]\nworkers = 2", "mean `workers` under .scorer]"),
        ("colour = 'red'", "remove `colour`"),
        ("[window]\nmessages = 1", "line 2: `window.messages` cannot be 1: .* equal to 2"),
        ("[window]\nminutes = nan", "`window.minutes` cannot be nan"),
        ("[window]\nminutes = 'soon'", "`window.minutes` cannot be 'soon'"),
        ("[scorer]\nworkers = true", "`scorer.workers` cannot be True"),
        ("window = 10", "`window` is a table"),
        ("[window]\nminutes = 5\nMinutes = 6", "`minutes` is given twice"),
        ('[storage]\nfolder = "C:\\temp\\new"', "line 2: .* single quotes"),
        ("[storage]\nfolder = ''", "`storage.folder` cannot be ''"),
        ("[nli]\ntemplates = [\n'a {emotion}',\n'b',\n]", "line 2: .* {emotion} in each"),
        ("[nli]\nmodels = []", "line 2: `nli.models` has an empty"),
        ("[nli.hypotheses]\na = 'x'\nEnvy = ['']", "line 3: `nli.hypotheses.envy` has an empty"),
        ("[engines]\nvad = “ridge”", "not valid TOML: .*line 2.* straight quotes"),
        (CLEAN.encode("utf-16"), "line 1: this is not UTF-8"),
        pytest.param("\n" * 2000, "longer than 1,000 lines", id="endless"),
    ],
)
def test_a_fault_is_named(load, content, message):
    with pytest.raises(SimmerError, match=f"config.toml.*{message}"):
        load(content)


@pytest.mark.parametrize("content", ["DISCORD_TOKEN = 'hunter2'", "[discord]\ntoken = 'hunter2'"])
def test_a_token_is_sent_to_the_environment_and_never_shown(load, content):
    with pytest.raises(SimmerError, match="DISCORD_TOKEN environment variable") as caught:
        load(content)
    assert "hunter2" not in str(caught.value)


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "absent.toml", tmp_path):
        with pytest.raises(SimmerError, match="Cannot read"):
            load_settings(path)


def test_paths_start_from_the_file_or_from_home(load, tmp_path):
    beside = tmp_path / "elsewhere"
    for name in ("mine", "ridge"):
        (beside / name).mkdir(parents=True)
    settings = load(
        "storage.folder = 'data'\nscorer.model = 'a/b'\nengines = {emotion = 'mine', vad = 'ridge'}"
    )
    assert (settings.storage.folder, settings.scorer.model) == (beside / "data", "a/b")
    assert (settings.engines.emotion, settings.engines.vad) == (str(beside / "mine"), "ridge")
    assert load("storage.folder = '~/data'").storage.folder == Path.home() / "data"


def test_an_emotion_has_its_own_hypotheses_or_the_templates(load):
    nli = load("[nli]\ntemplates = 'Such {emotion}.'\nhypotheses.Envy = 'I want it.'").nli
    assert nli.about("ENVY") == ("I want it.",)
    assert nli.about("awe") == ("Such awe.",)
    assert nli.about("anger") == ANGER_HYPOTHESES
