"""What a card shows. Text is never stored, so a posted card is also read back for its quotes."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import discord
from discord import ButtonStyle

from analysis.detection.incidents import Incident
from analysis.store.cases import Action, Case
from bot.discord.components import custom_id, panel, parse
from bot.discord.text import block, code, fitted, jump, when

QUOTES, MOST_PEOPLE, MOST_ACTIONS = 3, 8, 8
HANDLING, WHERE = "Handling", "Where"

_KINDS = {"conflict": "Conflict", "spiral": "Rising hostility", "threat": "Possible threat"}
_COLOURS = {"warm": 0xE69F00, "hot": 0xD55E00, "severe": 0xB00020}
_QUIET, _DONE = 0x9AA4AF, 0x009E73
_STATES = {"cooling": "cooling", "closed": "quiet now"}
_OUTCOMES = {"resolved": "resolved", "dismissed": "not a problem"}
_PERSON = re.compile(r"^`([^`\n]+)` `(\d+)`", re.MULTILINE)
_QUOTE = re.compile(r'.*\[Jump\]\(\S+/(\d+)(?: "(\d+)")?\)\n```\n([^`]*)\n```')


@dataclass(slots=True)
class Words:
    """The names and quotes for a card, by member and by message."""

    names: dict[str, str] = field(default_factory=dict)
    quotes: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    """Where a quoted message now lives, if a proxy reposted it."""

    @classmethod
    def on(cls, card: discord.Message | None) -> Self:
        """Read them back from a posted card."""
        words = cls()
        if card:
            words.names = {member: name for name, member in _PERSON.findall(card.content)}
            for value in _fields(card).values():
                if found := _QUOTE.fullmatch(value):
                    link, original, text = found.groups()
                    words.quotes[original or link], words.links[original or link] = text, link
        return words

    def name(self, member: str) -> str:
        """Show a member's name."""
        return code(self.names.get(member, member))


class Face(NamedTuple):
    """A card's parts."""

    content: str
    embed: discord.Embed
    view: discord.ui.View


def _fields(card: discord.Message) -> dict[str, str]:
    return {f.name or "": f.value or "" for embed in card.embeds for f in embed.fields}


def case_on(message: discord.Message) -> int | None:
    """Return the case that one of Simmer's messages is the card of."""
    # discord.py leaves the attribute unset if Discord leaves the field out.
    for row in getattr(message, "components", ()):
        for item in getattr(row, "children", ()):
            name, numbers = parse(item.custom_id or ":")
            if name in ("claim", "details"):
                return numbers[0] or None
    return None


def channels_on(card: discord.Message | None) -> list[int]:
    """Return the channels that a posted card shows."""
    shown = _fields(card).get(WHERE, "") if card else ""
    return [int(id_) for id_ in re.findall(r"<#(\d+)>", shown)]


def case_from(card: discord.Message, server: int, case: int, now: float) -> Case:
    """Make up a case for a card that has outlived its own."""
    return Case(server, case, None, channels_on(card), now, 1, 1, card.channel.id, card.id)


def people(incident: Incident) -> tuple[str, ...]:
    """Return those whom a card lists, with room kept for some targets."""
    attackers = incident.attackers[: MOST_PEOPLE - min(3, len(incident.targets))]
    others = tuple(e.author for e in incident.key_messages(QUOTES))
    return tuple(dict.fromkeys((*attackers, *incident.targets, *others)))[:MOST_PEOPLE]


def buttons(case: Case) -> list[discord.ui.Button[Any]]:
    """Make a case's five buttons, in rows that fit a phone."""
    settled = case.outcome is not None
    layout = (
        ("claim", "Claim", ButtonStyle.primary, settled or case.claimed_by is not None, 0),
        ("resolve", "Resolve", ButtonStyle.success, settled, 0),
        ("dismiss", "Not a problem", ButtonStyle.secondary, settled, 0),
        ("slow", "Slow mode", ButtonStyle.secondary, False, 1),
        ("timeout", "Time out", ButtonStyle.danger, False, 1),
    )
    return [
        discord.ui.Button(
            custom_id=custom_id(name, case.id), label=label, style=style, disabled=off, row=row
        )
        for name, label, style, off, row in layout
    ]


def _line(action: Action, *, restricted: bool) -> str:
    who = f"<@{action.moderator}> " if action.moderator else ""
    subject = f": {action.subject}" if action.subject and not restricted else ""
    return f"{who}{action.what}{subject} {when(action.time, 't')}"


def _add_handling(embed: discord.Embed, lines: list[str]) -> None:
    if lines:
        embed.add_field(name=HANDLING, value=fitted(lines[-MOST_ACTIONS:]), inline=False)


def _standing(case: Case) -> str:
    if case.outcome:
        return _OUTCOMES[case.outcome]
    state = _STATES.get(case.incident.state, case.incident.severity) if case.incident else "past"
    return f"{state}, claimed" if case.claimed_by else state


def _frame(case: Case) -> discord.Embed:
    incident = case.incident
    colour = _COLOURS[incident.severity] if incident and incident.state == "open" else _QUIET
    kind = _KINDS["threat" if incident.threats else incident.kind] if incident else "Incident"
    title = f"{kind} · {_standing(case)}{' · late alert' if case.late else ''}"
    return discord.Embed(title=title, colour=_DONE if case.outcome else colour)


def restricted_face(case: Case) -> Face:
    """Show that something happened, and nothing of where, who or what."""
    embed = _frame(case)
    embed.description = (
        "Simmer cannot be sure that everyone who reads this channel may see where this is. "
        "**Details** shows it privately to moderators who can."
    )
    _add_handling(embed, [_line(action, restricted=True) for action in case.actions])
    details: discord.ui.Button[Any] = discord.ui.Button(
        custom_id=custom_id("details", case.id), label="Details", style=ButtonStyle.primary
    )
    return Face(f"**{embed.title}**", embed, panel(details))


def outlived_face(case: Case, card: discord.Message) -> Face:
    """Keep a card whose incident is gone as it is, but for what moderators have done since."""
    embed = card.embeds[0].copy() if card.embeds else _frame(case)
    lines = _fields(card).get(HANDLING, "").splitlines()
    if lines:
        embed.remove_field(len(embed.fields) - 1)
    lines += [_line(action, restricted=False) for action in case.actions]
    _add_handling(embed, list(dict.fromkeys(lines)))
    kind = (embed.title or "").partition(" · ")[0]
    content = card.content.replace(embed.title or "", title := f"{kind} · {_standing(case)}", 1)
    embed.title, embed.colour = title, _frame(case).colour
    if card.attachments:
        embed.set_image(url=f"attachment://{card.attachments[0].filename}")
    return Face(content, embed, panel(*buttons(case)))


def full_face(case: Case, incident: Incident, words: Words) -> Face:
    """Show what is happening, where, between whom and why."""

    def link(channel: str, message: str) -> str:
        return jump(case.server, channel, words.links.get(message, message))

    embed = _frame(case)
    embed.description = incident.reason(words.name)
    embed.add_field(
        name=WHERE,
        value=f"{fitted([f'<#{id_}>' for id_ in case.channels], ' ', 600)} · "
        f"[Jump to it]({link(incident.channel, incident.opened_by)})\n"
        f"Began {when(incident.evidence[0].time)}, latest {when(incident.last_at)}",
        inline=False,
    )
    for number, evidence in enumerate(incident.key_messages(QUOTES), 1):
        quote = words.quotes.get(evidence.id)
        # A reposted message's own id rides in the link's title, for `Words.on` to find.
        title = (
            f' "{evidence.id}"' if words.links.get(evidence.id, evidence.id) != evidence.id else ""
        )
        embed.add_field(
            name=f"Message {number}{', reads as a threat' if evidence.threat else ''}",
            value=f"{words.name(evidence.author)} · {when(evidence.time, 't')} · "
            f"[Jump]({link(evidence.channel, evidence.id)}{title})\n"
            f"{block(quote) if quote else '*Its text is no longer available.*'}",
            inline=False,
        )
    _add_handling(embed, [_line(action, restricted=False) for action in case.actions])
    embed.set_footer(text="A model's reading, which can be wrong. Read the chat before you act.")
    # Phones cannot copy from an embed, and leave it out of notifications.
    lines = [f"**{embed.title}** in <#{incident.channel}>"]
    for member in people(incident):
        role = " (target)" if member in incident.targets else ""
        lines.append(f"{words.name(member)} `{member}` <@{member}>{role}")
    return Face("\n".join(lines), embed, panel(*buttons(case)))
