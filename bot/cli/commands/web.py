"""`simmer web`: a page for texts and exports, on this machine only."""

import socket
from importlib.resources import files
from typing import Annotated

import typer

from bot.cli.options import Config
from models.errors import SimmerError
from models.extras import require_extra

ADDRESS = "127.0.0.1"
MOST_UPLOAD_MB = 1000

# Flags outrank the user's Streamlit settings, so none of those can open the page to others.
_STREAMLIT = {
    "server.address": ADDRESS,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MOST_UPLOAD_MB,
    "browser.serverAddress": ADDRESS,
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "type",
    "runner.magicEnabled": False,
    "theme.primaryColor": "#c25400",
}


def _check_free(port: int) -> None:
    try:
        socket.create_server((ADDRESS, port)).close()
    except OSError as error:
        raise SimmerError(f"Port {port} is taken or barred: choose another with --port.") from error


def web(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 8501,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    config: Config = None,
) -> None:
    """Open a page on which to analyze a text or explore an export. Needs the `web` extra."""
    require_extra("web", "The web page")
    from streamlit.web.cli import main

    from bot.settings import load_settings

    load_settings(config)
    _check_free(port)
    options = _STREAMLIT | {"server.port": port, "server.headless": not browser}
    flags = [f"--{name}={value}" for name, value in options.items()]
    # A site that points its own name at this address must not be served as if it were local.
    flags += [f"--server.allowedHosts={host}" for host in (ADDRESS, "localhost")]
    script = str(files("bot.web") / "page.py")
    main(["run", script, *flags, "--", *([str(config)] if config else [])], "streamlit")
