"""Building the weights. Needs the `papers` extra."""
