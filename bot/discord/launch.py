"""Starts the bot, says in one sentence why it cannot, and stops it on a signal."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import aiohttp
import discord

from bot.discord.access import ALERT_NEEDS, BUTTON_NEEDS
from bot.discord.client import Simmer
from bot.memory import Tidier
from models.errors import SimmerError

log = logging.getLogger(__name__)

PORTAL = "https://discord.com/developers/applications"
_BAD_TOKEN = (
    f"Discord does not accept DISCORD_TOKEN: at {PORTAL}, choose your application, then Bot, "
    "Reset Token, and use the new one."
)
_AUTHENTICATION_FAILED, _BAD_SHARDS = 4004, (4010, 4011)
SPARE_CONNECTIONS = 0.05
TIDY_SECONDS, STOP_SECONDS = 10, 9


def find_token() -> str:
    """Return the bot's token."""
    token = os.environ.get("DISCORD_TOKEN", "").strip().strip("\"'").removeprefix("Bot ")
    if not token:
        raise SimmerError(
            f"Set DISCORD_TOKEN to your bot's token, which you get at {PORTAL} under Bot, "
            "Reset Token."
        )
    if not token.isascii() or not token.isprintable():
        raise SimmerError(_BAD_TOKEN)
    return token


def invite_link(application: int, *, buttons: bool = True) -> str:
    """Return the link that asks for what alerts need, and what the buttons need if wanted."""
    permissions = ALERT_NEEDS | BUTTON_NEEDS if buttons else ALERT_NEEDS
    return discord.utils.oauth_url(application, permissions=permissions)


def start_logging() -> None:
    """Log to standard error. discord.py's lower levels would print messages and tokens."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    for name in ("bot", "analysis"):
        logging.getLogger(name).setLevel(logging.INFO)
    for name in ("discord", "aiosqlite"):
        logging.getLogger(name).setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def intent_remedy(application: int | None) -> str:
    """Say how to turn the Message Content intent on."""
    return (
        f"Turn on Message Content Intent at {PORTAL}/{application}/bot, under "
        "Privileged Gateway Intents, and start Simmer again."
    )


@contextmanager
def explained(bot: discord.Client) -> Iterator[None]:
    """Turn a failure to connect into a cause and a remedy."""
    try:
        yield
    except discord.LoginFailure:
        raise SimmerError(_BAD_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise SimmerError(intent_remedy(bot.application_id)) from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise SimmerError(_BAD_TOKEN) from None
        if error.code in _BAD_SHARDS:
            raise SimmerError(
                "Discord refuses these shards: raise `count` under [shards], or remove that table."
            ) from None
        raise SimmerError(
            f"Discord closed the connection (code {error.code}): start Simmer again."
        ) from None
    except (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound) as error:
        cause = f"status {error.status}" if hasattr(error, "status") else type(error).__name__
        raise SimmerError(
            f"Cannot reach Discord ({cause}): check this machine's network, and start Simmer again."
        ) from None


async def _spare_the_token(bot: Simmer) -> None:
    """Wait if restarts have nearly used the day's connections up, or Discord resets the token."""
    with suppress(discord.GatewayNotFound):
        limits = await bot.fetch_session_start_limits()
        if limits.remaining < limits.total * SPARE_CONNECTIONS:
            log.warning(
                "Simmer has connected so often today that Discord would soon reset its token, so "
                "it waits %d minutes. Run `simmer doctor` to find why it keeps restarting.",
                limits.reset_after / 60_000,
            )
            await asyncio.sleep(limits.reset_after / 1000)


async def _connect(bot: Simmer, token: str) -> None:
    with explained(bot):
        await bot.login(token)
        application = bot.application_id or 0
        log.info("Invite Simmer, then run /simmer setup: %s", invite_link(application))
        log.info("Or, without Slow mode and Time out: %s", invite_link(application, buttons=False))
        await _spare_the_token(bot)
        await bot.connect()


async def _tidy_until(stop: asyncio.Event) -> None:
    tidy = Tidier()
    while not stop.is_set():
        await tidy()
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), TIDY_SECONDS)
    # A dead connection can take longer to close than a service manager waits, and the database is
    # safe at any moment.
    deadline = threading.Timer(STOP_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()


async def serve(bot: Simmer, token: str) -> None:
    """Run until a signal, or a fault that reconnecting cannot mend."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Windows has no such handlers. There, Ctrl+C cancels this task, which also closes the bot.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with bot:
        tasks = [asyncio.create_task(job) for job in (_connect(bot, token), _tidy_until(stop))]
        done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()
        await asyncio.gather(*pending, return_exceptions=True)
        for task in done:
            task.result()
    log.info("Stopped.")
