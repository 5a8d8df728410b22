"""`simmer doctor`: checks all that the bot needs."""

from bot.cli.options import Config
from bot.cli.terminal import out, plain
from models.errors import SimmerError

_STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red", "skip": "dim"}


def doctor(config: Config = None) -> None:
    """Check the settings, model, database, token, intent and permissions."""
    import asyncio

    from bot.checks import Finding, check_database, check_model
    from bot.discord.checks import check_discord
    from bot.settings import find_settings, load_settings

    levels = []

    def show(finding: Finding) -> None:
        levels.append(finding.level)
        mark = plain(f"{finding.level:<6}", _STYLES[finding.level])
        out.print(mark, plain(f"{finding.subject}: {finding.text}"), sep="", soft_wrap=True)

    async def ask_discord() -> None:
        async for finding in check_discord(servers, settings.shards):
            show(finding)

    try:
        settings = load_settings(config)
    except SimmerError as error:
        show(Finding("fail", "settings", str(error)))
        show(Finding("skip", "all else", "Mend the settings first."))
    else:
        show(Finding("ok", "settings", str(find_settings(config) or "no file, so the defaults")))
        show(check_model(settings))
        findings, servers = check_database(settings)
        for finding in findings:
            show(finding)
        asyncio.run(ask_discord())
    if failures := levels.count("fail"):
        raise SimmerError(f"{failures} check(s) failed: mend them, and run simmer doctor again.")
