"""`simmer run`: the bot."""

from bot.cli.options import Config


def run(config: Config = None) -> None:
    """Run the bot. It needs only DISCORD_TOKEN in the environment."""
    import asyncio
    import sys

    from bot.discord.client import Simmer
    from bot.discord.launch import find_token, serve, start_logging
    from bot.memory import tune_allocator
    from bot.scorers import SAMPLE, open_pool
    from bot.settings import load_settings

    settings, token = load_settings(config), find_token()
    start_logging()
    tune_allocator()
    # A message passes between threads several times, and a chart would hold each pass up 5 ms.
    sys.setswitchinterval(0.001)
    with open_pool(settings, live=True) as pool:
        # The word lists load on first use, which would hold up the first message.
        pool.score([SAMPLE])
        asyncio.run(serve(Simmer(settings, pool), token))
