"""Lets `python -m bot` stand for `simmer`."""

from bot.cli.main import main

main()
