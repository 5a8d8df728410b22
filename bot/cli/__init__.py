"""The `simmer` command."""
