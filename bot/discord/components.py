"""Buttons and menus. All that one needs is in its id, so none expires or minds a restart."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Any

import discord
from discord import ButtonStyle

Handler = Callable[..., Awaitable[None]]

_PREFIX = "simmer"


def custom_id(name: str, *numbers: int) -> str:
    """Return the id of a control that carries these numbers."""
    return ":".join(map(str, (_PREFIX, name, *numbers)))


@dataclass(frozen=True, slots=True)
class Control:
    """A kind of button or menu. Its name is on posted cards for good, so it never changes."""

    name: str
    handle: Handler
    """Takes the `Ask`, the numbers in the id, and then those in the chosen value."""
    in_place: bool = False
    """That the reply replaces the private message that was clicked."""

    def button(
        self,
        label: str,
        *numbers: int,
        style: ButtonStyle = ButtonStyle.secondary,
        disabled: bool = False,
    ) -> discord.ui.Button[Any]:
        """Make a button."""
        return discord.ui.Button(
            label=label, custom_id=custom_id(self.name, *numbers), style=style, disabled=disabled
        )

    def menu(
        self, prompt: str, options: Iterable[discord.SelectOption], *numbers: int
    ) -> discord.ui.Select[Any]:
        """Make a menu whose values are numbers joined by colons."""
        return discord.ui.Select(
            custom_id=custom_id(self.name, *numbers), placeholder=prompt, options=list(options)
        )


def control(name: str, *, in_place: bool = False) -> Callable[[Handler], Control]:
    """Make a function the handler of a kind of control."""
    return lambda handle: Control(name, handle, in_place)


def parse(id_: str, values: Iterable[str] = ()) -> tuple[str, list[int]]:
    """Return a control's name and numbers."""
    _, name, *numbers = ":".join([id_, *values]).split(":")
    return name, [int(number) for number in numbers]


def panel(*items: discord.ui.Item[Any]) -> discord.ui.View:
    """Lay controls out. The view is stopped, so discord.py keeps nothing for it."""
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()
    return view
