"""Acknowledges every command and click before any work, and routes it."""

from typing import Any

import discord
from discord import app_commands

from bot.discord.alerts import buttons, slow_mode, time_out
from bot.discord.asking import Ask
from bot.discord.commands import analyze, incidents, manage, mood, privacy, pulse, scan, setup
from bot.discord.components import Control, parse
from bot.discord.refusals import apologise

_COMMANDS: tuple[Any, ...] = (
    analyze.analyze, analyze.analyze_message, mood.mood, mood.mood_of_member, privacy.privacy,
    pulse.pulse, scan.scan, incidents.incidents, manage.group,
)  # fmt: skip
_CONTROLS = {
    control.name: control
    for module in (buttons, slow_mode, time_out, incidents, manage, privacy, setup)
    for control in vars(module).values()
    if isinstance(control, Control)
}


class Tree(app_commands.CommandTree[discord.Client]):
    """Simmer's commands, for servers only."""

    def __init__(self, client: discord.Client) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for command in _COMMANDS:
            self.add_command(command)

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        """Acknowledge, which also makes the reply private."""
        await interaction.response.defer(ephemeral=True, thinking=True)
        return True

    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        """Tell the caller what went wrong."""
        await apologise(interaction, getattr(error, "original", error))


async def route_click(interaction: discord.Interaction) -> None:
    """Run the handler of a button or a menu."""
    data: dict[str, object] = dict(interaction.data or {})
    name, numbers = parse(str(data["custom_id"]), data.get("values", ()))  # type: ignore[arg-type]
    control = _CONTROLS[name]
    await interaction.response.defer(ephemeral=True, thinking=not control.in_place)
    try:
        await control.handle(Ask.of(interaction), *numbers)
    except Exception as error:  # noqa: BLE001 (the clicker is told, whatever it was)
        await apologise(interaction, error)
