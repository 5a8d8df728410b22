"""Splits chat into sentences as a reader would."""

import re

from models.text.cleanup import EMOJI

# These lead into the next word. Others, such as "etc." and "p.m.", end a sentence before a capital.
_LEADING = r"mr|mrs|ms|dr|prof|st|mt|vs|e\.g|i\.e|cf|approx|fig|vol|gen|lt|sgt|capt|rev|sen|gov"
_TRAILING = r"etc|inc|ltd|co|corp|jr|sr|dept|est|min|sec|hrs?|ft|lbs?|oz|(?:[a-z]\.)+[a-z]|ph\.d"
_NUMBERING = r"no|p|pp|ch|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
_LEADS_ON = re.compile(rf"(?:^|[\s(\"'])(?:(?i:{_LEADING})|[A-HJ-Z])\.$|^\s*\d{{1,2}}\.$")
_MAY_END = re.compile(rf"(?:^|[\s(\d])(?i:{_TRAILING})\.$|(?:\.\.|…)$|[.!?][\"')\]]$")
_BEFORE_NUMBER = re.compile(rf"(?:^|[\s(])(?i:{_NUMBERING})\.$")
_PICTURE = re.compile(rf"(?:{EMOJI.pattern}|:\w+:|[:;=][\-']?[()DPp/|]+|<3|[xX]D)")
_ENDS_WITH_PICTURE = re.compile(rf"{_PICTURE.pattern}$")
_ENDS_WITH_STOP = re.compile(r"[.!?…][\"')\]]?$")
_LOOK_BACK = 24


def _ends(before: str, word: str) -> bool:
    """Say whether a sentence ends between `before` and the next word."""
    if _PICTURE.match(word):
        return False
    starts_anew = word.lstrip("\"'(")[:1].isupper()
    if _ENDS_WITH_PICTURE.search(before):
        said = _PICTURE.sub("", before).rstrip()
        return bool(said) and (starts_anew or _ENDS_WITH_STOP.search(said) is not None)
    if not _ENDS_WITH_STOP.search(before) or _LEADS_ON.search(before):
        return False
    if word[0].isdigit() and _BEFORE_NUMBER.search(before):
        return False
    return starts_anew or not _MAY_END.search(before)


def split_sentences(text: str) -> list[str]:
    """Split at sentence ends and line breaks. Emoji stay with the words before them."""
    sentences: list[str] = []
    for line in text.splitlines():
        words: list[str] = []
        for word in line.split():
            if words and _ends(" ".join(words[-_LOOK_BACK:]), word):
                sentences.append(" ".join(words))
                words = []
            words.append(word)
        if words:
            sentences.append(" ".join(words))
    return sentences
