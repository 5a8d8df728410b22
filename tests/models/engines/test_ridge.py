import json

import pytest

from models.errors import SimmerError
from tests import tiny_models

pytest.importorskip("sentence_transformers")
from models.engines.choices import MINILM
from models.engines.ridge import SHIPPED, Coefficients, RidgeEngine


def write(folder, width=32):
    encoder = tiny_models.encoder(folder / "encoder")
    fitted = {"encoder": encoder, "intercepts": [-3, 4.2, 99], "weights": [[0] * width] * 3}
    (folder / "ridge.json").write_text(json.dumps(fitted))
    return str(folder)


def test_ratings_stay_on_the_scale_and_have_no_intervals(tmp_path):
    engine = RidgeEngine(write(tmp_path))
    intervals = dict.fromkeys(["valence_interval", "arousal_interval", "dominance_interval"])
    assert engine.signals(["hi"]) == [{"valence": 1, "arousal": 4.2, "dominance": 10, **intervals}]
    assert engine.predict([]) == []


def test_the_shipped_coefficients_are_plain_json_for_minilm():
    shipped = Coefficients.model_validate_json(SHIPPED.read_bytes())
    assert shipped.encoder == MINILM
    assert [len(row) for row in shipped.weights] == [384] * 3
    assert all(5 < intercept < 6.5 for intercept in shipped.intercepts)


def test_coefficients_of_another_encoder_are_refused(tmp_path):
    with pytest.raises(SimmerError, match="does not fit its encoder"):
        RidgeEngine(write(tmp_path, width=7))


def test_a_missing_or_damaged_file_is_named(tmp_path):
    with pytest.raises(SimmerError, match=r"Cannot read .*ridge\.json"):
        RidgeEngine(str(tmp_path))
    (tmp_path / "ridge.json").write_bytes(b"\x80\x04")
    with pytest.raises(SimmerError, match="holds no ridge coefficients"):
        RidgeEngine(str(tmp_path))
