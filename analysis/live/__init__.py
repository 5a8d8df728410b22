"""Messages as they arrive: queued, scored, judged and saved."""
