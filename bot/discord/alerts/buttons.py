"""Claim, Resolve, Not a problem and Details, and the checks that every click on a card passes."""

from contextlib import suppress

import discord

from analysis.store.cases import Action, Case, Outcome
from analysis.store.servers import QUIET_SECONDS
from bot.discord.access import can_read
from bot.discord.alerts.card import case_from
from bot.discord.alerts.drawing import draw, posted_card
from bot.discord.asking import Ask
from bot.discord.components import control
from bot.discord.text import duration
from models.errors import SimmerError

TEST_CASE = 0


async def open_case(ask: Ask, case_id: int) -> Case:
    """Return a case to a moderator who can read every channel that it draws on."""
    ask.require_moderator()
    if case_id == TEST_CASE:
        raise SimmerError(
            "This is a test card, so its buttons change nothing. On a real one, they work."
        )
    cases, clicked = ask.bot.store.cases, ask.interaction.message
    if clicked and not clicked.flags.ephemeral:
        await cases.adopt(case_from(clicked, ask.guild.id, case_id, ask.bot.now()))
    case = await cases.get(ask.guild.id, case_id)
    if case is None or not case.channels:
        raise SimmerError("This incident has expired, and Simmer keeps nothing of it.")
    for spot in await ask.bot.spots(ask.guild, case.channels):
        # Nobody can read a deleted channel, but what the card shows openly is no secret.
        gone_but_shown = spot.home is None and not case.restricted and case.card_message
        if not gone_but_shown and not await can_read(ask.bot, ask.member, spot):
            raise SimmerError(
                "You cannot read a channel of this incident, so it is not yours to handle."
            )
    return case


async def record(
    ask: Ask,
    case: Case,
    what: str,
    subject: str = "",
    vacant: tuple[str, ...] = (),
    **columns: object,
) -> None:
    """Put an action on the card, or tell the clicker who was quicker."""
    cases = ask.bot.store.cases
    action = Action(ask.bot.now(), ask.member.id, what, subject)
    if await cases.act(case, action, vacant, **columns):
        ask.bot.outbox.wake(case.server, at_once=case.id)
        return
    case = await cases.get(case.server, case.id) or case
    if case.outcome:
        raise SimmerError("This has been settled already: the card shows by whom.")
    raise SimmerError(f"<@{case.claimed_by}> has already claimed this.")


async def _settle(ask: Ask, case: Case, outcome: Outcome, what: str) -> None:
    await record(ask, case, what, vacant=("outcome",), outcome=outcome, outcome_at=ask.bot.now())


@control("claim")
async def claim(ask: Ask, case_id: int) -> None:
    """Take an incident, so that other moderators need not."""
    case = await open_case(ask, case_id)
    await record(
        ask, case, "claimed it", vacant=("claimed_by", "outcome"), claimed_by=ask.member.id
    )
    await ask.reply("It is yours. The card now says so.")


@control("resolve")
async def resolve(ask: Ask, case_id: int) -> None:
    """Mark an incident as handled."""
    await _settle(ask, await open_case(ask, case_id), "resolved", "resolved it")
    await ask.reply("Resolved. The card reopens if it flares up again.")


@control("dismiss")
async def dismiss(ask: Ask, case_id: int) -> None:
    """Mark an incident as a false alarm, and quiet its channels."""
    case = await open_case(ask, case_id)
    await _settle(ask, case, "dismissed", "marked it not a problem")
    await ask.bot.store.servers.quiet(ask.guild.id, case.channels, ask.bot.now())
    await ask.reply(
        f"Marked as not a problem. For {duration(QUIET_SECONDS)}, only threats alert there."
    )


async def card_if_readable(ask: Ask, case: Case) -> discord.Message | None:
    """Fetch a case's card for its names and quotes, and do without if that fails."""
    with suppress(discord.HTTPException):
        return await posted_card(ask.bot, case)
    return None


@control("details")
async def details(ask: Ask, case_id: int) -> None:
    """Show a restricted card in full, to its clicker alone."""
    case = await open_case(ask, case_id)
    if case.incident is None:
        raise SimmerError("The details of this incident have been erased or have expired.")
    ask.pace("card", 20, 60)
    face, chart = await draw(ask.bot, case, case.incident, None)
    await ask.reply(face.content, embed=face.embed, chart=chart, view=face.view)
