"""Undoes the spellings that hide a word from a filter but not from a reader."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

from models.text.lexicon import foreign, zipf

WORD_ZIPF = 2.7
SHORT_WORD_ZIPF = 3.5
LONGEST_WORD = 24

_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁһӏԛԝкмтнвпгьиАВЕКМНОРСТУХІЈЅαβεικνορτυχγηωΑΒΕΖΗΙΚΜΝΟΡΤΥΧօսոհց",
    "aeopcyxijsdhlqwkmthbnrbuABEKMHOPCTYXIJSabeikvoptuxynwABEZHIKMNOPTYXounhg",
)
_LEET = (str.maketrans("013457@$!89", "oieastasibg"), str.maketrans("013457@$!89", "oleastaslbg"))
_PUNCTUATION = str.maketrans("‘’ʼ“”", "'''\"\"")
# Zero-width and direction marks, fillers, variation selectors, tags, stacked accents, surrogates.
_INVISIBLE = re.compile(
    "[\u00ad\u0300-\u036f\u0483-\u0489\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u1ab0-\u1aff"
    "\u1dc0-\u1dff\u200b-\u200f\u202a-\u202e\u2060-\u206f\u20d0-\u20ff\ud800-\udfff\ufe00-\ufe0f"
    "\ufe20-\ufe2f\ufeff\U000e0000-\U000e01ef]"
)
# Boxed letters, and regional indicators other than the pairs that draw a flag.
_BOXED = re.compile(
    "[\U0001f150-\U0001f169\U0001f170-\U0001f189]"
    "|[\U0001f1e6-\U0001f1ff]{3,}|(?<![\U0001f1e6-\U0001f1ff])[\U0001f1e6-\U0001f1ff]"
    "(?![\U0001f1e6-\U0001f1ff])"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_ASCII_LETTER = re.compile("[A-Za-z]")
NOT_LATIN = re.compile(r"[^\W\d_\x00-\u02ff\u1d00-\u1eff\ua720-\ua7ff]")
_MAYBE_LEET = re.compile(r"[A-Za-z][\d@$]|[\d$][A-Za-z]|[A-Za-z]![A-Za-z]|@[s$]")
_LEET_WORD = re.compile(r"[A-Za-z\d@$]+(?:![A-Za-z\d@$]+)*")
_QUANTITY = re.compile(r"\$?\d+[A-Za-z]{0,2}")
_SPACED = re.compile(r"(?<![\w'@])[A-Za-z\d]([ .\-_*/,\n]|\. )(?:[A-Za-z\d]\1)+[A-Za-z\d](?![\w'])")
_BROKEN = re.compile(r"(?<![\w.\-])[A-Za-z]{1,8}(?:[.\-_][A-Za-z]{1,8}){1,5}(?![\w\-])")
_MAYBE_BROKEN = re.compile(r"[A-Za-z][.\-_][A-Za-z]")
_TRIPLE = re.compile(r"([A-Za-z])\1{2,}")
_ASCII_WORD = re.compile("[A-Za-z]+")


def _is_word(text: str) -> bool:
    return zipf(text) >= (WORD_ZIPF if len(text) > 3 else SHORT_WORD_ZIPF)


def visible(text: str) -> str:
    """Turn styled letters into plain ones and drop what cannot be seen."""
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("\u2800", " ")
    text = _BOXED.sub(lambda boxed: anyascii(boxed[0]).strip(":").lower()[:LONGEST_WORD], text)
    return text.translate(_PUNCTUATION)


def _latin(text: str) -> str:
    """Replace look-alike and accented letters where they stand for English ones."""
    all_look_alike = not NOT_LATIN.search(text.translate(_LOOK_ALIKES))
    may_be_english = all_look_alike and _ASCII_LETTER.search(text) is not None

    def fold(match: re.Match[str]) -> str:
        word = match[0]
        if word.isascii():
            return word
        plain = anyascii(word.translate(_LOOK_ALIKES))
        if NOT_LATIN.search(word):
            mixed = _ASCII_LETTER.search(word) and not NOT_LATIN.search(
                word.translate(_LOOK_ALIKES)
            )
            return plain if mixed or (may_be_english and _is_word(plain)) else word
        return plain if _is_word(plain) and not foreign(word.lower()) else word

    return _LETTERS.sub(fold, text)


def _unleet(word: str) -> str:
    if len(word) < 3 or word.isalpha() or _QUANTITY.fullmatch(word):
        return word
    plain = max((word.translate(table) for table in _LEET), key=zipf)
    is_model_number = len(word) == 3 and word[-1].isdigit() and zipf(plain) < 4.5
    if is_model_number or not _is_word(plain):
        return word
    return plain.upper() if word.isupper() else plain


@lru_cache(maxsize=1024)
def _segment(letters: str) -> str:
    """Return the likeliest English words that a run of letters spells."""
    best: list[tuple[float, int]] = [(0.0, 0)]
    for end in range(1, len(letters) + 1):
        options = [(best[end - 1][0] + max(zipf(letters[end - 1]), 3) - 10, end - 1)]
        for start in range(max(0, end - 14), end - 1):
            if _is_word(word := letters[start:end]):
                options.append((best[start][0] + zipf(word) - 9, start))
        best.append(max(options))
    words, end = [], len(letters)
    while end:
        words.append(letters[best[end][1] : end])
        end = best[end][1]
    return " ".join(reversed(words))


def _unspace(match: re.Match[str]) -> str:
    letters = match[0].replace(match[1], "")
    if sum(map(str.isdigit, letters)) * 2 >= len(letters):
        return match[0]
    words = _segment(letters.translate(_LEET[0]))
    return words if words.count(" ") < len(letters) - 1 else match[0]


def _unbreak(match: re.Match[str]) -> str:
    parts = _ASCII_WORD.findall(match[0])
    whole = "".join(parts)
    return whole if _is_word(whole) and min(map(zipf, parts)) < 5 else match[0]


def _unstretch(match: re.Match[str]) -> str:
    word = match[0]
    if not _TRIPLE.search(word):
        return word
    return max(_TRIPLE.sub(r"\1\1", word), _TRIPLE.sub(r"\1", word), key=zipf)


def undisguise(text: str) -> str:
    """Restore look-alike, spaced-out, leet, broken and stretched words."""
    if not text.isascii():
        text = _latin(text)
    text = _SPACED.sub(_unspace, text)
    if _MAYBE_LEET.search(text):
        text = _LEET_WORD.sub(lambda word: _unleet(word[0]), text)
    if _MAYBE_BROKEN.search(text):
        text = _BROKEN.sub(_unbreak, text)
    if _TRIPLE.search(text):
        text = _ASCII_WORD.sub(_unstretch, text)
    return text
