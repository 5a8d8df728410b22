"""From a raw message to plain English, with its capitals, punctuation and emoji."""

import re
from dataclasses import dataclass

from models.text.disguises import undisguise, visible
from models.text.language import english_part
from models.text.markup import has_words, strip_markup

EMOJI = re.compile("[\u231a-\u23ff\u2600-\u27bf\u2b00-\u2b55\U0001f300-\U0001faff]")
_EMOTICON = re.compile(r"[:;=]['\-^]?[()\[\]/\\|*3]|[()]-?[:;]|</?3|[\^\->;][_.]*[\^<;]|-_+-")
_REPEATED_MARK = re.compile(r"([^\w\s])\1{3,}")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")


@dataclass(frozen=True, slots=True)
class Cleaned:
    """What a message says."""

    text: str
    mostly_foreign: bool
    """The text is a few English words picked from a message in another language."""


def clean(raw: str) -> Cleaned | None:
    """Clean a message, or return None if it holds nothing to judge."""
    text, mostly_foreign = english_part(undisguise(strip_markup(visible(raw))))
    text = _SPACES.sub(" ", _REPEATED_MARK.sub(r"\1\1\1", text)).strip()
    if has_words(text) or EMOJI.search(text) or _EMOTICON.search(text):
        return Cleaned(text, mostly_foreign)
    return None
