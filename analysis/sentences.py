"""Splits chat into sentences as a reader would."""

import re

from models.text.cleanup import EMOJI

_OPENERS, _CLOSERS = "\"'“‘«([*_~|`", "\"'”’»)]*_~|`"
_STOPS = ".!?…‼⁉。！？"
_PRONOUNS = r"i|im|you|ur|u|he|she|it|its|we|they|this"
_STARTERS = (
    rf"{_PRONOUNS}|the|a|an|that|these|those|there|my|your|his|her|our|their|but|and|so|then|"
    r"now|what|why|how|who|when|where|if|no|not|yes|nobody|everyone|please|thanks|do|don|let|is|are"
)
_PRONOUN = re.compile(rf"(?:{_PRONOUNS})\b(?!\.\w)", re.IGNORECASE)
_STARTER = re.compile(rf"(?=[A-Z])(?i:{_STARTERS})\b(?!\.)")

# Abbreviations, by what must follow for one to end its sentence.
_NEVER_ENDS = re.compile(r"mr|mrs|dr|prof|vs|e\.g|i\.e|cf|approx|a\.k\.a", re.IGNORECASE)
_ENDS_BEFORE_STARTER = re.compile(
    r"[A-HJ-Z]|Ms|St|Mt|Gen|Lt|Sgt|Capt|Col|Rev|Sen|Gov|Rep|"
    r"(?i:(?:[a-z]\.)+[a-z]|ph\.d|jr|sr|inc|ltd|corp|co|dept|ave|blvd)"
)
_ENDS_BEFORE_CAPITAL = re.compile(
    r"etc|al|est|esp|incl|misc|govt|mins?|secs?|hrs?|ft|lbs?|oz|st|rd|ms", re.IGNORECASE
)
_BEFORE_NUMBER = re.compile(
    r"no|p|pp|ch|fig|vol|ver|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec", re.IGNORECASE
)

_PICTURE = (
    rf"{EMOJI.pattern}|[\ufe0f\u200d\U0001f1e6-\U0001f1ff\U000e0020-\U000e007f]|"
    r"<a?:\w{1,32}:\d{1,20}>|:\w{2,32}:|>?[:;=]['\-]?[()DPp/|3]{1,8}(?!\w)|</?3|\b[xX]D\b"
)
_PICTURES = re.compile(rf"(?:{_PICTURE})++")
_ENDS_WITH_PICTURE = re.compile(rf"(?<!\d(?=:))(?:{_PICTURE})$")
_RUN_TOGETHER = re.compile(
    rf"(?<=[a-z]{{2}}\.)(?={_STARTER.pattern})|(?<=[a-z!?]{{2}}[!?])(?=[A-Za-z])|(?<=[。！？])(?=\w)"
)
_ADDRESS = re.compile(r"[/@=`]|www\.")
_LOOK_BACK = 60
_WHOLE_CLAUSE = 3


def _period_ends(stem: str, word: str) -> bool:
    """Say whether the period after `stem` ends its sentence."""
    if _NEVER_ENDS.fullmatch(stem) or (word[:1].isdigit() and _BEFORE_NUMBER.fullmatch(stem)):
        return False
    if _ENDS_BEFORE_STARTER.fullmatch(stem):
        return _STARTER.match(word) is not None
    if _ENDS_BEFORE_CAPITAL.fullmatch(stem):
        return word[:1].isupper() or _PRONOUN.match(word) is not None
    return True


def _ends(words: list[str], word: str) -> bool:
    """Say whether the sentence so far ends before the next word."""
    if _PICTURES.fullmatch(word) or not word.strip(_STOPS + _CLOSERS):
        return False
    word = word.lstrip(_OPENERS)
    # "I" is a capital anywhere, so it starts a sentence only after a whole clause.
    starts_anew = word[:1].isupper() and (len(words) >= _WHOLE_CLAUSE or not re.match(r"I\b", word))
    before = " ".join(part[-_LOOK_BACK:] for part in words[-8:])
    if _ENDS_WITH_PICTURE.search(before[-_LOOK_BACK:]):
        said = _PICTURES.sub("", before).rstrip().rstrip(_CLOSERS)
        return bool(said) and (starts_anew or (said[-1] in _STOPS and said[-2:] != ".."))
    bare = before.rstrip(_CLOSERS)
    if not bare.strip(_STOPS + " ") or bare[-1] not in _STOPS:
        return False
    in_passing = before[-1] in "\"'”’»)]" and bare[-1] != "."
    if in_passing or bare.endswith(("..", "…", ". .")):
        return starts_anew
    if bare[-1] != ".":
        return True
    stem = bare.rpartition(" ")[2].lstrip(_OPENERS)[:-1]
    numbers_a_list = len(words) == 1 and stem.isdigit() and len(stem) <= 2
    return not numbers_a_list and _period_ends(stem.lstrip("0123456789:"), word)


def split_sentences(text: str) -> list[str]:
    """Split at sentence ends and line breaks. Emoji stay with the words before them."""
    sentences: list[list[str]] = []
    for line in text.splitlines():
        words: list[str] = []
        for written in line.split():
            parts = [written] if _ADDRESS.search(written) else _RUN_TOGETHER.split(written)
            for number, word in enumerate(parts):
                if not words or number or _ends(words, word):
                    sentences.append(words := [])
                words.append(word)
    return [" ".join(words) for words in sentences]
