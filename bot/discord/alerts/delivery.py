"""Brings one card up to date, in steps that a crash or a lost reply cannot double."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

import discord

from analysis.store.cases import Action, Case
from analysis.store.readings import first_id
from bot.discord.access import ALERT_NEEDS, is_restricted, lacking
from bot.discord.alerts.card import Face, case_on, channels_on, outlived_face, restricted_face
from bot.discord.alerts.drawing import draw, posted_card
from bot.discord.alerts.policy import LATE_SECONDS, has_flared, ping_reason
from bot.discord.asking import attach
from models.errors import SimmerError

if TYPE_CHECKING:
    from bot.discord.client import Simmer

log = logging.getLogger(__name__)

CLOCK_SKEW, MOST_SEARCHED = 60, 300


def alert_channel(guild: discord.Guild, channel_id: int | None) -> discord.TextChannel:
    """Return the channel for cards, or say what stops them. This costs no request."""
    return fit_for_cards(guild.get_channel(channel_id or 0), guild.me)


def fit_for_cards(channel: object, me: discord.Member) -> discord.TextChannel:
    """Refuse a channel that is gone, or that Simmer cannot post cards in."""
    if not isinstance(channel, discord.TextChannel):
        raise SimmerError("The alert channel no longer exists: choose one with `/simmer setup`.")
    if missing := lacking(channel.permissions_for(me), ALERT_NEEDS):
        raise SimmerError(
            f"Simmer lacks {missing} in {channel.mention}: allow that for Simmer under "
            "Edit Channel → Permissions."
        )
    return channel


class Delivery:
    """One attempt at one card."""

    def __init__(self, bot: "Simmer", guild: discord.Guild, case: Case) -> None:
        self._bot, self._guild, self._case = bot, guild, case
        self._cases, self._settings = bot.store.cases, bot.store.servers[guild.id]
        self._role = guild.get_role(self._settings.ping_role or 0)

    async def run(self) -> None:
        """Post or edit the card, and ping if that is due."""
        await self._reopen()
        if self._case.card_message is None and self._case.attempted_at is not None:
            await self._find_lost_post()
        if self._case.card_message is None:
            await self._post()
            return
        home = self._guild.get_channel(self._case.card_channel or 0)
        if home and home.id != self._settings.alert_channel and self._is_shut_out(home):
            home = None
        channel = home and alert_channel(self._guild, home.id)
        if channel and (card := await posted_card(self._bot, self._case)):
            await self._edit(channel, card)
            return
        log.warning("The card of incident %d in server %d is gone.", self._case.id, self._guild.id)
        await self._note(card_message=None)
        await self._post()

    def _is_shut_out(self, channel: discord.abc.GuildChannel) -> bool:
        return bool(lacking(channel.permissions_for(self._guild.me), ALERT_NEEDS))

    async def _note(self, **columns: object) -> None:
        await self._cases.note(self._case, **columns)
        self._case = replace(self._case, **columns)  # type: ignore[arg-type]

    async def _reopen(self) -> None:
        case = self._case
        if case.incident and has_flared(case, case.incident):
            cleared = dict.fromkeys(("outcome", "outcome_at", "claimed_by", "pinged_at"))
            flared = Action(case.incident.last_at, None, "Flared up again")
            await self._cases.act(case, flared, (), first_peak=0, **cleared)
            self._case = await self._cases.get(case.server, case.id) or case

    async def _find_lost_post(self) -> None:
        """Look for a card whose posting was never confirmed. A nonce lasts only minutes."""
        case = self._case
        channel = self._guild.get_channel(case.card_channel or 0)
        if not isinstance(channel, discord.TextChannel) or self._is_shut_out(channel):
            return
        after = discord.Object(first_id((case.attempted_at or 0) - CLOCK_SKEW))
        async for message in channel.history(limit=MOST_SEARCHED, after=after):
            if message.author.id == self._guild.me.id and case_on(message) == case.id:
                await self._posted(message, pinged="<@&" in message.content)
                return

    async def _face(
        self, channel: discord.TextChannel, card: discord.Message | None, *, hurry: bool = False
    ) -> tuple[Face, list[discord.File | discord.Attachment], bool]:
        case = self._case
        spots = await self._bot.spots(self._guild, case.channels)
        shown = channels_on(card)
        hidden = not spots or any(is_restricted(s, channel, shown=s.id in shown) for s in spots)
        if not hidden and case.incident:
            face, chart = await draw(self._bot, case, case.incident, card, chart=not hurry)
            return face, [attach(chart, face.embed)] if chart else [], False
        if not hidden and card and not case.restricted:
            return outlived_face(case, card), [*card.attachments], False
        return restricted_face(case), [], True

    async def _ping_reason(self) -> str | None:
        case = self._case
        if not self._role or not case.incident:
            return None
        last_ping = await self._cases.last_ping(case.server)
        return ping_reason(case, case.incident, self._bot.now(), last_ping)

    def _mentions(self, *, ping: bool) -> discord.AllowedMentions:
        roles = [self._role] if ping and self._role else False
        return discord.AllowedMentions(everyone=False, users=False, roles=roles, replied_user=False)

    async def _post(self) -> None:
        case, now = self._case, self._bot.now()
        incident = case.incident
        if incident is None or (case.posts and (case.outcome or incident.state != "open")):
            await self._note(shown=case.version)
            return
        channel = alert_channel(self._guild, self._settings.alert_channel)
        late = case.late or (not case.posts and now - incident.opened_at > LATE_SECONDS)
        await self._note(card_channel=channel.id, attempted_at=case.attempted_at or now, late=late)
        # In a flood a chart is slow to draw, so it is left to the first edit.
        hurry = self._bot.pipeline.queue.is_backed_up
        face, files, restricted = await self._face(channel, None, hurry=hurry)
        ping = await self._ping_reason() is not None
        card = await channel.send(
            f"{face.content}\n{self._role.mention}" if ping and self._role else face.content,
            embed=face.embed,
            view=face.view,
            files=[file for file in files if isinstance(file, discord.File)],
            allowed_mentions=self._mentions(ping=ping),
            nonce=f"{case.id:x}c{case.posts}",
        )
        # After an earlier attempt, the nonce may have brought back that older card.
        shown = case.version if case.attempted_at is None and not hurry else case.shown
        await self._posted(card, pinged=ping, shown=shown, restricted=restricted)

    async def _posted(self, card: discord.Message, *, pinged: bool, **columns: object) -> None:
        case, incident = self._case, self._case.incident
        if pinged and incident:
            columns |= {"pinged_at": self._bot.now(), "threats_seen": incident.threats}
        elif incident and not self._role:
            columns["threats_seen"] = incident.threats
        if incident and not case.posts:
            columns["first_peak"] = incident.peak
        await self._note(card_message=card.id, attempted_at=None, posts=case.posts + 1, **columns)

    async def _edit(self, channel: discord.TextChannel, card: discord.Message) -> None:
        case = self._case
        face, files, restricted = await self._face(channel, card)
        # Taking a role's mention away would also take away the highlight that it gave.
        kept = [f"<@&{id_}>" for id_ in card.raw_role_mentions if f"&{id_}>" not in face.content]
        partial = channel.get_partial_message(card.id)
        await partial.edit(
            content="\n".join([face.content, *kept]),
            embed=face.embed,
            view=face.view,
            attachments=files,
            allowed_mentions=self._mentions(ping=False),
        )
        threats = case.incident.threats if case.incident else case.threats_seen
        pinged_at = case.pinged_at
        if (reason := await self._ping_reason()) and self._role:
            await partial.reply(
                f"{self._role.mention} {reason}",
                allowed_mentions=self._mentions(ping=True),
                nonce=f"{case.id:x}p{case.threats_seen}{'t' if threats else 'r'}",
            )
            pinged_at = self._bot.now()
        await self._note(
            shown=case.version, restricted=restricted, threats_seen=threats, pinged_at=pinged_at
        )
