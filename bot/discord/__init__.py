"""The Discord bot: it translates events, checks who may do what, and renders results."""
