"""Finds the English in a message.

Whole-text language detectors guess on short chat and let foreign padding outvote an insult, so
each word is weighed: how much more common it is in English than in the likeliest other language.
"""

import re
from collections import Counter

from models.text.disguises import NOT_LATIN
from models.text.lexicon import english, foreign

COMMON_ZIPF = 4.0
FOREIGN_EVIDENCE = 4.5
ENGLISH_EVIDENCE = 1.4
ENGLISH_SHARE = 0.5

_WORD = re.compile(r"(?<![@:\w])[^\W\d_]+(?:'[a-z]+)?(?!\w)")


def _lean(word: str, language: str) -> float:
    """Return a word's evidence for English (positive) against a language."""
    here = english().get(word, 0.0)
    there = foreign(word).get(language)
    if there is not None:
        return max(-3.0, max(here, 2.0) - there)
    if here >= 3:
        return 1.5
    return -0.3 if word.isascii() else -1.0


def _other_language(words: list[str]) -> str | None:
    """Name the language that several of the words clearly belong to."""
    known = english()
    rare = [word for word in words if known.get(word, 0.0) < COMMON_ZIPF + 0.6]
    if sum(known.get(word, 0.0) < COMMON_ZIPF for word in rare) < 2:
        return None
    evidence: Counter[str] = Counter()
    count: Counter[str] = Counter()
    for word in set(rare):
        for language, there in foreign(word).items():
            gap = there - max(known.get(word, 0.0), 2.0)
            if gap >= 1.5 and len(word) > 1:
                evidence[language] += round(gap * 10)
                count[language] += 1
    for language, tenths in evidence.most_common(1):
        if count[language] >= 2 and tenths >= FOREIGN_EVIDENCE * 10:
            return language
    return None


def _english_runs(text: str, language: str) -> list[str]:
    runs: list[str] = []
    start, evidence = 0, 0.0
    for word in _WORD.finditer(text):
        lean = _lean(word[0].lower(), language)
        # "die" and "so" are German too, and stay where they carry on an English phrase.
        carries_on = evidence >= ENGLISH_EVIDENCE and english().get(word[0].lower(), 0.0) >= 5
        if lean > -0.5 or carries_on:
            evidence += max(lean, 0.0) if lean > 1 else 0.0
            continue
        if evidence >= ENGLISH_EVIDENCE:
            runs.append(text[start : word.start()])
        start, evidence = word.end(), 0.0
    if evidence >= ENGLISH_EVIDENCE:
        runs.append(text[start:])
    return runs


def english_part(text: str) -> tuple[str, bool]:
    """Return the text without its foreign passages, and whether those were most of it."""
    other_script = 0
    if not text.isascii():
        text, letters = NOT_LATIN.subn("", text)
        other_script = letters // 3
    words = _WORD.findall(text.lower())
    kept = len(words)
    if language := _other_language(words):
        text = " ".join(_english_runs(text, language))
        kept = len(_WORD.findall(text))
    return text, kept < ENGLISH_SHARE * (len(words) + other_script)
