"""Turns a refusal or a failure into a private reply that says why."""

import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import discord
from discord import app_commands

from analysis.live.faults import log_fault
from analysis.store.database import StoreError
from models.errors import SimmerError

log = logging.getLogger(__name__)

Options = ParamSpec("Options")
Callback = Callable[Concatenate[discord.Interaction, Options], Coroutine[Any, Any, None]]


def _explain(error: BaseException) -> str:
    if isinstance(error, SimmerError) and not isinstance(error, StoreError):
        return str(error)
    if isinstance(error, app_commands.TransformerError):
        return "Simmer cannot see what you chose. If it is a channel, allow Simmer to view it."
    if isinstance(error, discord.Forbidden):
        return "Discord refused Simmer that: check its permissions with `/simmer status`."
    if isinstance(error, discord.NotFound):
        return "That no longer exists."
    log_fault(log, "to answer a command", error)
    return "That failed. Try again; if it goes on, Simmer's operator will find why in the log."


async def apologise(interaction: discord.Interaction, error: BaseException) -> None:
    """Replace an acknowledged interaction's reply with what went wrong."""
    with suppress(discord.HTTPException):
        await interaction.edit_original_response(
            content=_explain(error), embed=None, attachments=[], view=None
        )


def may_refuse(command: Callback[Options]) -> Callback[Options]:
    """Make a command's `SimmerError` its answer, and no fault."""

    @wraps(command)
    async def answer(
        interaction: discord.Interaction, /, *args: Options.args, **kwargs: Options.kwargs
    ) -> None:
        try:
            await command(interaction, *args, **kwargs)
        except SimmerError as error:
            await apologise(interaction, error)

    return answer
