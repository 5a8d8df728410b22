"""Kills the bot again and again while chat and fights go on, and then takes stock."""

import asyncio
import random
from dataclasses import dataclass

from tests.chats import CALM, FIGHT, WORSE
from tests.standin.process import counted, value
from tests.standin.server import until

REGULAR, LINK = 3, "https://example.com/only-a-link"


@dataclass(frozen=True)
class Stock:
    """What there should be after the kills, or what there is."""

    whole: int
    """After how many kills the database passed its integrity check."""
    messages: int
    incidents: int
    hostile_in_incidents: int
    incidents_with_one_card: int
    baselines_never_fell: bool


async def _talk(discord, server, number, dice):
    """Start a fight, and carry the last one on, among chat that is calm or cannot be scored."""
    turns = [(REGULAR, line, None, server.general) for line in (*CALM, *CALM, LINK)]
    for fight, lines in ((number, FIGHT), (number - 1, WORSE * bool(number))):
        pair = (100 + 2 * fight, 101 + 2 * fight)
        turns += [
            (pair[n % 2], line, pair[1 - n % 2], 1000 + fight) for n, line in enumerate(lines)
        ]
    dice.shuffle(turns)
    for author, text, mention, channel in turns:
        await discord.say(server, author, text, channel=channel, mention=mention)
        await asyncio.sleep(dice.uniform(0, 0.06))
    return len(turns)


async def survive(discord, folder, kills, seed=0, on_kill=lambda: None):
    """Return the stock that is expected, and the one that is found."""
    dice, server = random.Random(seed), discord.add_server()
    for fight in range(kills):
        server.add_channel(1000 + fight, f"room{fight}")
    async with discord.bot(folder):
        await discord.set_up(server)
    sent, whole, learnt = 0, 0, []
    for number in range(kills):
        # Some kills fall in start-up, the rest in catching up, scoring and posting.
        early = dice.random() < 0.2
        async with discord.bot(folder, connected=not early):
            talking = asyncio.create_task(_talk(discord, server, number, dice))
            await asyncio.sleep(dice.uniform(0, 3 if early else 1.2))
        sent += await talking
        discord.nonces.clear()
        whole += value(folder, "PRAGMA integrity_check") == "ok"
        learnt.append(value(folder, "SELECT total(count) FROM baselines WHERE id = ?", REGULAR))
        on_kill()
    async with discord.bot(folder):
        await until(
            lambda: counted(folder) >= sent and not value(folder, "SELECT count(*) FROM gaps")
        )
        await until(lambda: not value(folder, "SELECT count(*) FROM cases WHERE shown < version"))
        learnt.append(value(folder, "SELECT total(count) FROM baselines WHERE id = ?", REGULAR))
    cards = [card["components"][0]["components"][0]["custom_id"] for card in discord.cards(server)]
    expected = Stock(kills, sent, kills, kills * len(FIGHT) + (kills - 1) * len(WORSE), kills, True)
    return expected, Stock(
        whole,
        int(counted(folder)),
        value(folder, "SELECT count(*) FROM cases"),
        value(folder, "SELECT sum(incident ->> 'count') FROM cases"),
        sum(cards.count(card) == 1 for card in cards),
        learnt == sorted(learnt) and learnt[-1] > 0,
    )
