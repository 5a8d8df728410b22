"""Discord's markup, reduced to the words that the author says."""

import re

MENTION = "@user"

_LINK = re.compile(r"<?(?:https?://|www\.)[^\s>]+>?")
_MASKED_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\(<?https?://[^\s)]{1,2000}\)")
# "@ss" and "@sshole" are disguises, not names.
_MENTION = re.compile(r"<@[!&]?\d+>|(?<![\w@])@(?![s$]{2})\w(?:[\w.]*\w)?")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_WIDGET = re.compile(r"<(?:#\d+|t:-?\d+(?::\w)?|/[\w -]{1,100}:\d+|id:\w+)>")
_FENCE = re.compile(r"```(?:[a-z+#]{1,12}\n(?!\s*```))?")
_LINE_MARK = re.compile(r"^ *(?:#{1,3}|-#) +", re.MULTILINE)
_ESCAPE = re.compile(r"\\([*_~`|>#])")
_ALWAYS_MARKS = re.compile(r"`|\|\||~~")
# An opening mark inside a word must close in that word, or "f**k this s**t" would lose its stars.
_EMPHASIS = re.compile(
    r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^\n]{0,500}?[^\s*_])\1|(\*{1,3}|__)(\w{1,30}?)\3"
)
_HAS_MARKUP = re.compile(r"[<>@\[`*_~|#\\]|://|www\.")
_LETTER = re.compile(r"[^\W\d_]")
_EMOJI_NAME = re.compile(r":\w+:")


def has_words(text: str) -> bool:
    """Say whether a text holds a letter outside its mentions."""
    return _LETTER.search(text.replace(MENTION, "")) is not None


def _unformat(text: str) -> str:
    text = _LINE_MARK.sub("", _ESCAPE.sub(r"\1", _FENCE.sub(" ", text)))
    text = _ALWAYS_MARKS.sub("", text)
    for _nesting in range(2):
        text = _EMPHASIS.sub(r"\2\4", text)
    return text


def _without_references(text: str) -> str:
    text = _LINK.sub(" ", _MASKED_LINK.sub(r"\1", text))
    text = _CUSTOM_EMOJI.sub(r" \1 ", _WIDGET.sub(" ", text))
    return _MENTION.sub(MENTION, text)


def own_words(text: str) -> str:
    """Drop quoted lines, unless they are all that the message says."""
    if "> " not in text:
        return text
    own: list[str] = []
    unmarked: list[str] = []
    quoting_rest = False
    for line in text.split("\n"):
        start = line.lstrip(" ")
        quoting_rest = quoting_rest or start.startswith(">>> ")
        if quoting_rest or start.startswith("> "):
            unmarked.append(start.lstrip("> "))
        else:
            own.append(line)
            unmarked.append(line)
    said = "\n".join(own)
    says_more = has_words(_EMOJI_NAME.sub("", _without_references(said)))
    return said if says_more else "\n".join(unmarked)


def strip_markup(text: str) -> str:
    """Remove links, formatting and others' quoted words; make every mention `@user`."""
    if not _HAS_MARKUP.search(text):
        return text
    return _unformat(_without_references(own_words(text)))
