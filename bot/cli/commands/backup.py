"""`simmer backup`: an encrypted copy of the database."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from typer import Argument

from bot.cli.options import Config
from bot.cli.saving import writing
from bot.cli.terminal import err, out, plain


def backup(
    target: Annotated[
        Path, Argument(help="A new file, or a folder to put a dated one in.")
    ] = Path(),
    config: Config = None,
) -> None:
    """Copy the database, encrypted. The bot can stay running."""
    from analysis.store.backup import back_up
    from analysis.store.keys import key_source
    from bot.settings import load_settings, settings_folder

    folder = load_settings(config).storage.folder
    with writing(target, "the backup's path"):
        if target.is_dir():
            target /= f"simmer-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.db"
        back_up(folder, settings_folder(), target)
    out.print(plain(str(target)), soft_wrap=True)
    err.print(
        plain(
            f"Keep the key too, apart from the backup: it is in {key_source(settings_folder())}, "
            "and nothing can read the backup without it."
        ),
        soft_wrap=True,
    )
