"""The three papers' methods. Each takes plain texts alone, or gives one signal of a scorer."""
