"""Reads recorded chat, and merges it into one log in order of time."""
