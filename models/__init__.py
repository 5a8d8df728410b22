"""The scorer, its weights, the papers' engines and training."""
