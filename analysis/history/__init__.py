"""What Simmer would have made of a recorded log."""
