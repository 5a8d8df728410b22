"""`python launcher.py PORT ARGUMENTS...` is `simmer ARGUMENTS...`, talking to loopback only.

The file named by STANDIN_PRELUDE is run first, to plant a fault or a probe.
"""

import os
import runpy
import sys

import discord
import yarl

from bot.cli.main import main

if __name__ == "__main__":
    port = int(sys.argv.pop(1))
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.Asset.BASE = f"http://127.0.0.1:{port}/cdn"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/")
    if prelude := os.environ.get("STANDIN_PRELUDE"):
        runpy.run_path(prelude)
    main()
