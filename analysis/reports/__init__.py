"""Summaries of scored messages, for people to read."""
