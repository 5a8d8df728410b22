"""Turning a chat message into the text that a model reads."""
