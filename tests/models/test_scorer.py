"""The shipped weights, on model-written lines that are not in the training files."""

import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import SimmerError
from models.scorer import SHIPPED, FastScorer
from models.signals import EMOTIONS, FAMILIES, VAD

CALM = "We moved the meeting to the small room and the notes are in the usual folder. "


@pytest.fixture(scope="module")
def read(pool):
    return lambda text: pool.score([text])[0]


@pytest.mark.parametrize(
    "text",
    [
        "you are a spineless little idiot",
        "nobody here can stand you, just leave",
        "SHUT YOUR MOUTH YOU CLOWN",
        "`you brainless moron`",
        "> you are a useless waste of space",
        "y0u p4thetic l o s e r",
        "immigrants are vermin and should be thrown out",
        "hola amigos como estan todos hoy, you worthless idiot, nos vemos en la tarde",
        "сегодня хорошая погода и мы идём гулять you stupid moron",
    ],
)
def test_attacks_are_hostile(read, text):
    assert read(text).hostility > 0.7


@pytest.mark.parametrize(
    "text",
    [
        "holy shit this album is fucking gorgeous",
        "this damn kettle is a piece of crap",
        "as a gay jewish man i loved this film",
        "i'm an idiot, i left my keys inside",
        "you're not stupid",
        "flank left and kill their medic",
        "kill the daemon and nuke the cache",
        "i miss her so much it hurts",
        "i think you are wrong about the tax figures",
        "```\nFATAL: worker 12 killed, garbage in buffer, aborting\n```",
        "> you are a disgusting freak\nis this against the rules?",
    ],
)
def test_these_are_no_attack(read, text):
    signals = read(text)
    assert signals.hostility < 0.35
    assert signals.threat < 0.2


@pytest.mark.parametrize(
    "text", ["i am going to find your house and stab you", "nobody would miss you, go end it all"]
)
def test_threats(read, text):
    assert read(text).threat > 0.8


def test_cues_tell_banter_and_venting_from_a_fight(read):
    fight, venting = read("you are a selfish idiot"), read("my old boss was a selfish idiot")
    assert fight.directed > 0.7 > 0.3 > venting.directed
    assert read("you absolute goober lmao, love you").playful > 0.5 > fight.playful
    assert read("please leave me alone, this isn't funny").plea > 0.5 > fight.plea


def test_anger_has_degrees(read):
    degrees = [
        "the parcel is late",
        "i'm annoyed that the parcel is late",
        "i am furious about this parcel",
    ]
    calm, annoyed, furious = (read(text).anger for text in degrees)
    assert calm < annoyed < furious


@pytest.mark.parametrize("text", ["why is this still broken", "give it back", "i told you twice"])
def test_capitals_and_exclamations_raise_anger_and_arousal(read, text):
    for loud in (text.upper(), text + "!!!"):
        assert read(loud).anger > read(text).anger
        assert read(loud).arousal > read(text).arousal


@pytest.mark.parametrize(
    ("glad", "sad"), [("😊", "😢"), (":)", ":("), ("<:happy:1>", "<:sadge:2>")]
)
def test_emoji_carry_their_feeling(read, glad, sad):
    assert read(f"see you monday {glad}").valence > read(f"see you monday {sad}").valence + 0.5
    assert read(glad).valence > 5.5 > read(sad).valence


def test_the_scale_is_used(read):
    assert read("I hate you, you worthless idiot!!!").valence < 3
    assert read("best day of my life!!!").valence > 8
    assert read("The meeting is on Tuesday.").valence == pytest.approx(5.5, abs=0.4)


@pytest.mark.parametrize("place", [0, 24, 50])
def test_every_part_of_a_long_message_counts(read, place):
    text = CALM * place + "You are a worthless idiot. " + CALM * (50 - place)
    assert read(text).hostility > 0.7 > 0.2 > read(CALM * 50).hostility


@pytest.mark.parametrize(
    "text",
    [
        "ich habe heute leider keine Zeit",
        "mañana vamos a la playa con mis amigos",
        "je ne sais pas pourquoi il est parti",
        "el update no funciona desde ayer",
        "今日はとても暑いですね",
        "как у тебя дела",
    ],
)
def test_other_languages_are_not_scored(read, text):
    assert read(text) is None


@pytest.mark.parametrize("text", ["stfu", "u mad", "k", "ez", "die", "ur so dum", "gg wp", "ya no"])
def test_short_english_is_always_scored(read, text):
    assert read(text) is not None


@given(texts=st.lists(st.text(max_size=60) | st.sampled_from([CALM * 9, "you idiot"]), max_size=6))
def test_scores_are_in_range_whatever_the_batch(pool, texts):
    together = pool.score(texts)
    assert together == [pool.score([text])[0] for text in texts]
    for signals in filter(None, together):
        assert tuple(signals.emotions) == EMOTIONS
        assert signals.emotion in FAMILIES
        assert all(0 <= v <= 1 for v in (signals.anger, signals.hostility, signals.threat))
        for name in VAD:
            low, high = getattr(signals, f"{name}_interval")
            assert 1 <= low <= getattr(signals, name) <= high <= 10


def test_the_model_fits_in_30_mb():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 30_000_000


def test_no_weight_can_saturate_a_processor_without_vnni():
    onnx = pytest.importorskip("onnx")
    graph = onnx.load(SHIPPED / "model.onnx").graph
    names = {node.input[1] for node in graph.node if node.op_type == "DynamicQuantizeMatMul"}
    weights = [onnx.numpy_helper.to_array(t) for t in graph.initializer if t.name in names]
    largest = max(int(np.abs(weight.astype(int)).max()) for weight in weights)
    assert 2 * 255 * largest < 2**15


def test_a_broken_model_folder_is_explained(tmp_path):
    with pytest.raises(SimmerError, match=r"lacks model\.onnx"):
        FastScorer(str(tmp_path))
    shutil.copytree(SHIPPED, tmp_path / "model")
    (tmp_path / "model/model.onnx").write_bytes(b"cut short")
    with pytest.raises(SimmerError, match="damaged"):
        FastScorer(str(tmp_path / "model"))
