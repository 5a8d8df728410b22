"""Spells out what MiniLM's tokenizer would lose: capitals, emoji and line breaks."""

import re
import unicodedata

from models.text.cleanup import EMOJI
from models.text.lexicon import zipf

# Two tokens of MiniLM's vocabulary that chat does not use.
SHOUT, PICTURE = "¤", "¶"
SHOUTED_ZIPF = 3.2
MOST_PICTURES = 12

_CAPITALS = re.compile(r"(?<![\w\[])[A-Z][A-Z']+\b(?:[ ,.!?]+[A-Z][A-Z']*\b)*")
_NAMED_EMOJI = re.compile(r"(?<!\w):([A-Za-z]\w{1,31}):")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_BARE_BREAK = re.compile(r"(?<=\w) ?\n\s*")


def _mark_shout(run: re.Match[str]) -> str:
    is_acronym = " " not in run[0] and (len(run[0]) < 3 or zipf(run[0]) < SHOUTED_ZIPF)
    return run[0] if is_acronym else f"{SHOUT} {run[0]}"


def _name_pictures(text: str) -> str:
    seen: set[str] = set()

    def name(picture: re.Match[str]) -> str:
        words = unicodedata.name(picture[0], "").lower()
        if not words or words in seen or "modifier" in words or len(seen) >= MOST_PICTURES:
            return " "
        seen.add(words)
        return f" {PICTURE} {words} {PICTURE} "

    return EMOJI.sub(name, text)


def _name_custom(emoji: re.Match[str]) -> str:
    return f"{PICTURE} {' '.join(_NAME_PART.findall(emoji[1])).lower()} {PICTURE}"


def spell_out(text: str) -> str:
    """Return a cleaned text as the network reads it."""
    if not text.isascii():
        text = _name_pictures(text.replace(SHOUT, " ").replace(PICTURE, " "))
    if ":" in text:
        text = _NAMED_EMOJI.sub(_name_custom, text)
    if "\n" in text:
        text = _BARE_BREAK.sub(". ", text)
    return _CAPITALS.sub(_mark_shout, text)
