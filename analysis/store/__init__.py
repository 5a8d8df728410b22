"""The encrypted database. It holds ids, times and scores, and never a message's text."""
