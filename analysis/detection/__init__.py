"""The detector: scored messages in, incidents out."""
