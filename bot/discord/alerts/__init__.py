"""Alert cards: what they show, how they are delivered, and their buttons."""
