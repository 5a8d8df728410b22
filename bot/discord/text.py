"""Shows members' words and names so that they cannot ping, format, link or overflow.

They go in code spans and blocks, where Discord interprets nothing, and lose the one character that
could end those.
"""

import re

from analysis.wording import counted

# Control codes, and the marks that reverse or hide what follows.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff]"
)
_MENTION_MARK = re.compile("[<＜](?=[@#])|@(?=everyone|here)")


def _inert(text: str, longest: int) -> str:
    text = " ".join(_UNSAFE.sub(" ", text).replace("`", "ˋ").split())
    # Discord's notifications and search still find mentions inside code.
    text = _MENTION_MARK.sub(lambda mark: "＠" if mark[0] == "@" else "＜", text)
    return (text if len(text) <= longest else f"{text[: longest - 1]}…") or "…"


def code(text: str, longest: int = 32) -> str:
    """Show a name or a few words inline. A phone copies them with a tap or a long press."""
    return f"`{_inert(text, longest)}`"


def block(text: str, longest: int = 280) -> str:
    """Show a quotation."""
    return f"```\n{_inert(text, longest)}\n```"


def when(time: float, style: str = "R") -> str:
    """Show a time in the reader's own zone."""
    return f"<t:{int(time)}:{style}>"


def jump(server: int | str, channel: int | str, message: int | str) -> str:
    """Return the link to a message."""
    return f"https://discord.com/channels/{server}/{channel}/{message}"


def duration(seconds: int) -> str:
    """Name a length of time in its largest whole unit."""
    units = (("week", 604_800), ("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
    unit, size = next(unit for unit in units if seconds % unit[1] == 0)
    return counted(seconds // size, unit)


def fitted(items: list[str], separator: str = "\n", longest: int = 1000) -> str:
    """Join as many whole items as fit, and count the rest."""
    kept: list[str] = []
    room = longest - 20
    for item in items:
        room -= len(item) + len(separator)
        if room < 0:
            return separator.join([*kept, f"and {len(items) - len(kept):,} more"])
        kept.append(item)
    return separator.join(kept)
