import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.text.cleanup import clean
from models.text.spelling import PICTURE, SHOUT, spell_out


@pytest.mark.parametrize(
    ("raw", "said"),
    [
        ("<@123456789012345678> look at <#42> https://example.com/a_b", "@user look at"),
        ("see [the guide](https://example.com/guide)", "see the guide"),
        ("nice <a:party_blob:123456789012345678>", "nice :party_blob:"),
        ("||you|| **big** *cl*own", "you big clown"),
        ("# __loud__ ~~news~~", "loud news"),
        ("```python\nprint(1)\n```", "print(1)"),
        ("```idiot\n```", "idiot"),
        ("> their words\nmy words", "my words"),
        (">>> only a quote\nover two lines", "only a quote\nover two lines"),
        ("> only a quote\n<@1> https://example.com", "only a quote\n@user"),
        ("f**k this s**t", "f**k this s**t"),
        ("use snake_case_names", "use snake_case_names"),
        ("meet at 5am with the ps4 and an mp3", "meet at 5am with the ps4 and an mp3"),
    ],
)
def test_markup_is_reduced_to_what_the_author_says(raw, said):
    assert clean(raw).text == said


@pytest.mark.parametrize(
    "disguise",
    [
        "you lo\u200bs\u2060er",
        "ｙｏｕ ｌｏｓｅｒ",
        "𝐲𝐨𝐮 𝓵𝓸𝓼𝓮𝓻",
        "ʏᴏᴜ ʟᴏꜱᴇʀ",
        "уоu lоѕеr",
        "y0u l0$3r",
        "you l o s e r",
        "y o u l o s e r",
        "you l.o.s.e.r",
        "you lo-ser",
        "youuuu looooser",
        "you l\u0336o\u0336s\u0336e\u0336r\u0336",
        "yóu lösér",
        "you 🇱 🇴 🇸 🇪 🇷",
    ],
)
def test_disguises_hide_nothing(disguise):
    assert clean(disguise).text == "you loser"


@pytest.mark.parametrize(
    "raw", ["", " \n", "12345", "...", "<@1>", "https://example.com", "\u200b"]
)
def test_nothing_to_judge(raw):
    assert clean(raw) is None


@given(st.text() | st.text("ab *_`>|<@:1\n.-"))
def test_any_text_can_be_cleaned_and_encoded(raw):
    cleaned = clean(raw)
    if cleaned:
        assert spell_out(cleaned.text).encode()


def test_shouting_is_marked_but_an_acronym_is_not():
    assert spell_out("STOP IT now") == f"{SHOUT} STOP IT now"
    assert spell_out("my SSH key") == "my SSH key"


def test_emoji_are_named_once():
    assert spell_out("no 😡😡").split() == ["no", PICTURE, "pouting", "face", PICTURE]
    assert spell_out(":sadCat:") == f"{PICTURE} sad cat {PICTURE}"
